find_package(CLI11 2.1 REQUIRED)
# libcsv has no CMake package. It is LGPL, so only the command links it, and dynamically.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# Apart from the command, so that the fuzzer can link it.
add_library(fulldo_csv STATIC
  answers/csv_writer.cpp
  cases/action_file.cpp
  cases/case_file.cpp
  cases/case_rows.cpp
  cases/collect.cpp
  cases/csv_parser.cpp
  cases/header.cpp
  cases/notes.cpp
)
target_include_directories(fulldo_csv SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
target_link_libraries(fulldo_csv PUBLIC fulldo::model fmt::fmt TBB::tbb ${CSV_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp commands/*.cpp)
# A sanitizer brings its own operator new.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize=")
  list(REMOVE_ITEM sources allocation.cpp)
endif()
add_executable(fulldo_cli
  ${sources}
  answers/csv_answer.cpp
  answers/json_answer.cpp
  answers/json_writer.cpp
  cases/pipeline.cpp
)
set_target_properties(fulldo_cli PROPERTIES OUTPUT_NAME fulldo)
target_link_libraries(fulldo_cli PRIVATE fulldo_csv CLI11::CLI11 TBB::tbb)
# CLI11 runs once, and is slow to optimise fully.
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_OPTIONS -O1
  COMPILE_DEFINITIONS FULLDO_VERSION="${PROJECT_VERSION}")
