file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(fulldo_runtime ${sources})
add_library(fulldo::runtime ALIAS fulldo_runtime)
set_target_properties(fulldo_runtime PROPERTIES EXPORT_NAME runtime)
target_include_directories(fulldo_runtime
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(fulldo_runtime
  PUBLIC fulldo::circuits
  PRIVATE fmt::fmt hwy::hwy TBB::tbb
)
# The kernels are unrolled by hand, so -O3 mostly adds size. The loops over a row's states are not.
target_compile_options(fulldo_runtime PRIVATE "$<$<CONFIG:Release>:-O2;-ftree-vectorize;-ffunction-sections>")

# Prepared queries become machine code on x86-64. Elsewhere they run on the tape's interpreter.
option(FULLDO_MACHINE_CODE "Let prepared queries write machine code, with Xbyak" ON)
if(FULLDO_MACHINE_CODE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
  target_include_directories(fulldo_runtime SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
  target_compile_definitions(fulldo_runtime PRIVATE FULLDO_MACHINE_CODE)
endif()
