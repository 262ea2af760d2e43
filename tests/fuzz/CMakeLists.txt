add_library(fulldo_fuzz_targets OBJECT
  circuit_target.cpp
  inputs.cpp
  network_targets.cpp
  query_targets.cpp
  section_mutator.cpp
  table_targets.cpp
  targets.cpp
  word_mutator.cpp
)
target_link_libraries(fulldo_fuzz_targets PUBLIC fulldo_csv)

fulldo_add_test(fuzz_seeds_test
  SOURCES seeds_test.cpp
  LIBRARIES fulldo_fuzz_targets
  DEFINITIONS FULLDO_TESTS="${PROJECT_SOURCE_DIR}/tests")

# Every build compiles these, but only one that has libFuzzer can link them.
add_library(fulldo_fuzz_entry_points OBJECT entry_points.cpp)
target_link_libraries(fulldo_fuzz_entry_points PRIVATE fulldo::compiler)
if(CMAKE_CXX_FLAGS_SANITIZED MATCHES "fuzzer-no-link")
  add_executable(fulldo_fuzz)
  target_link_libraries(fulldo_fuzz PRIVATE fulldo_fuzz_entry_points fulldo_fuzz_targets -fsanitize=fuzzer)
endif()
