find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# The pages' HTML, styles and scripts are embedded as they stand.
set(page_folder ${CMAKE_CURRENT_SOURCE_DIR}/src/pictures/page)
file(GLOB_RECURSE page_names CONFIGURE_DEPENDS RELATIVE ${page_folder}
     ${page_folder}/*.html ${page_folder}/*.css ${page_folder}/*.js)
set(page_files "")
foreach(name IN LISTS page_names)
  file(READ ${page_folder}/${name} text)
  string(APPEND page_files "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_folder}/${name})
endforeach()
configure_file(src/pictures/page_files.cpp.in embedded/page_files.cpp @ONLY)

# Every source belongs to the library, so a new question needs no line here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_library(fulldo_model ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded/page_files.cpp)
add_library(fulldo::model ALIAS fulldo_model)
set_target_properties(fulldo_model PROPERTIES EXPORT_NAME model)
target_include_directories(fulldo_model
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(fulldo_model
  PUBLIC fulldo::compiler fulldo::runtime
  PRIVATE
    $<BUILD_INTERFACE:Boost::headers>
    fmt::fmt
    TBB::tbb
    $<BUILD_INTERFACE:PkgConfig::utf8proc>
    $<INSTALL_INTERFACE:utf8proc>)
# Its time is spent in the passes, and it is slow to optimise fully.
target_compile_options(fulldo_model PRIVATE $<$<CONFIG:Release>:-O2>)
