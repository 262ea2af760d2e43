find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_executable(fulldo_bench
  timing/analyses.cpp
  timing/core_limits.cpp
  timing/deciding.cpp
  timing/export.cpp
  timing/feature_timer.cpp
  timing/features.cpp
  timing/main.cpp
  timing/model_features.cpp
  timing/shapes.cpp
  timing/stopwatch.cpp
  timing/workload.cpp
)
set_target_properties(fulldo_bench PROPERTIES OUTPUT_NAME fulldo-bench)
target_link_libraries(fulldo_bench PRIVATE
  fulldo::model CLI11::CLI11 fmt::fmt hwy::hwy nlohmann_json::nlohmann_json
  TBB::tbb)

# These only call the libraries and write JSON, and are slow to optimise fully.
target_compile_options(fulldo_bench PRIVATE -O2)

add_library(fulldo_call_loop MODULE peers/call_loop.cpp)
set_target_properties(fulldo_call_loop PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
