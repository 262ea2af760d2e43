find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(fulldo_python NOMINSIZE NB_SUPPRESS_WARNINGS
  src/answers.cpp
  src/arrays.cpp
  src/bind_diagrams.cpp
  src/bind_files.cpp
  src/bind_learning.cpp
  src/bind_models.cpp
  src/bind_passes.cpp
  src/bind_pictures.cpp
  src/bind_questions.cpp
  src/bind_results.cpp
  src/bind_samples.cpp
  src/bind_slices.cpp
  src/bind_tables.cpp
  src/details.cpp
  src/engine.cpp
  src/goals.cpp
  src/interpreter.cpp
  src/module.cpp
  src/names.cpp
  src/rows.cpp
  src/settings.cpp
)
target_link_libraries(fulldo_python PRIVATE fulldo::model fmt::fmt TBB::tbb)
# nanobind's own sources are not ours to warn about or to lint.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# It only converts arguments, and is slow to optimise fully.
target_compile_options(fulldo_python PRIVATE -O2)
# Another module in the process may hold another version of the libraries.
target_link_options(fulldo_python PRIVATE LINKER:--exclude-libs,ALL)
set_source_files_properties(src/module.cpp PROPERTIES
  COMPILE_DEFINITIONS FULLDO_VERSION="${PROJECT_VERSION}")

# With this folder of the build tree on PYTHONPATH, the package works in place.
set(package ${CMAKE_CURRENT_BINARY_DIR}/fulldo)
set_target_properties(fulldo_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fulldo/*.py*)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source}
       SYMBOLIC)
endforeach()

# A wheel holds the module and the command. _build_backend.py then adds the shared libraries, which
# it finds through these search paths.
if(SKBUILD)
  set_target_properties(fulldo_python fulldo_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS fulldo_python fulldo_cli
    LIBRARY DESTINATION fulldo
    RUNTIME DESTINATION fulldo/bin)
  install(FILES BUNDLED.txt DESTINATION fulldo)
  install(FILES _fulldo_command.py DESTINATION .)
endif()
