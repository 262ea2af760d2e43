find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

foreach(subject analyses bad_input cases cases_reading commands corners data deciding details diagrams draw explore export hidden learning limits process questions report slices terminal trees)
  add_test(NAME cli_${subject}
           COMMAND Python3::Interpreter -B -m unittest test_${subject}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${subject} PROPERTIES
    ENVIRONMENT FULLDO=$<TARGET_FILE:fulldo_cli>
    TIMEOUT 600)
endforeach()
