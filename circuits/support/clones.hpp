#pragma once

// Included for the C library's own macros.
#include <climits>

/// Marks a short loop that the compiler should also build for AVX2, and choose between at load
/// time. Kernels whose code depends on the instruction set use Highway instead.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__)
#define FULLDO_ALSO_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define FULLDO_ALSO_FOR_AVX2
#endif
