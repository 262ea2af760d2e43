# The oracle and the generators, which link to nothing that they check.
add_library(fulldo_oracle STATIC factor_sum.cpp generators.cpp oracle.cpp)
target_link_libraries(fulldo_oracle PUBLIC fulldo::circuits PRIVATE fmt::fmt)
target_include_directories(fulldo_oracle PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)
# Its enumerations are most of the tests' time, and it is not what the sanitizers are there for.
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  target_compile_options(fulldo_oracle PRIVATE -O2 -fno-sanitize=all)
endif()

fulldo_add_test(oracle_test SOURCES oracle_test.cpp LIBRARIES fulldo_oracle)

add_library(fulldo_answers STATIC answers.cpp)
target_link_libraries(fulldo_answers
  PUBLIC fulldo_oracle fulldo::compiler fulldo::runtime
  PRIVATE Catch2::Catch2 fmt::fmt)

fulldo_add_test(inference_test
  SOURCES
    batches_test.cpp
    derivatives_test.cpp
    limits_test.cpp
    mixed_test.cpp
    paper_test.cpp
    parts_test.cpp
    prepared_test.cpp
    questions_test.cpp
    range_test.cpp
    repeatability_test.cpp
    scope_test.cpp
    scopes.cpp
    slices_test.cpp
    stop_test.cpp
    wide_test.cpp
  LIBRARIES fulldo_answers hwy::hwy TBB::tbb)
# The longest test starts first, so that no core idles at the end.
set_tests_properties(inference_test PROPERTIES COST 100)

fulldo_add_test(logic_test SOURCES logic_test.cpp scopes.cpp LIBRARIES fulldo_answers fmt::fmt)

# Apart, because it replaces operator new for its whole program.
fulldo_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES fulldo_answers)

# Not a test: it prints what the engine runs, for those who work on it.
add_executable(fulldo_inspect inspect.cpp)
target_link_libraries(fulldo_inspect PRIVATE fulldo::runtime fmt::fmt TBB::tbb)
