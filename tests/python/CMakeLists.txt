if(NOT FULLDO_BUILD_PYTHON)
  return()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

function(fulldo_add_python_test name)
  add_test(NAME python_${name} COMMAND Python::Interpreter -B ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python_${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;FULLDO=$<TARGET_FILE:fulldo_cli>"
    TIMEOUT 600)
endfunction()

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" subject ${file})
  fulldo_add_python_test(${subject} -m pytest -q -p no:cacheprovider ${file})
endforeach()
fulldo_add_python_test(docs ../docs/run_blocks.py --languages python)
