find_package(Catch2 REQUIRED)

add_library(fulldo_test_main OBJECT main.cpp)
target_link_libraries(fulldo_test_main PUBLIC Catch2::Catch2)
# Catch2's macros take minutes to optimise fully, and the time is spent in the libraries anyway.
target_compile_options(fulldo_test_main PUBLIC -O1)

# fulldo_add_test(NAME SOURCES file... [LIBRARIES target...] [DEFINITIONS name=value...])
# builds bin/NAME and gives it to CTest.
function(fulldo_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;DEFINITIONS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE fulldo_test_main ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  add_test(NAME ${name} COMMAND ${name})
  # An emulator takes tens of times as long.
  if(NOT CMAKE_CROSSCOMPILING)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
  endif()
endfunction()

# One folder a subject.
add_subdirectory(analysis)
add_subdirectory(circuits)
add_subdirectory(cli)
add_subdirectory(deciding)
add_subdirectory(compiler)
add_subdirectory(inference)
add_subdirectory(formats)
add_subdirectory(fuzz)
add_subdirectory(export)
add_subdirectory(learning)
add_subdirectory(linking)
add_subdirectory(model)
add_subdirectory(package)
add_subdirectory(docs)
add_subdirectory(python)
