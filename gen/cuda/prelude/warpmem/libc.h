/* The parts of the C library that device code may call, and the headers that nvcc includes. */
#pragma once

extern "C" {
/* clang turns printf into a call of vprintf. */
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t)
    __attribute__((noreturn));
}

static __WM_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                      const char *function)
{
    __assertfail(condition, file, line, function, sizeof(char));
}

static __WM_DEVICE void *memcpy(void *to, const void *from, size_t bytes)
{
    return __builtin_memcpy(to, from, bytes);
}
static __WM_DEVICE void *memset(void *to, int byte, size_t bytes)
{
    return __builtin_memset(to, byte, bytes);
}

static __WM_DEVICE long clock()
{
    return __nvvm_read_ptx_sreg_clock();
}
static __WM_DEVICE long long clock64()
{
    return __nvvm_read_ptx_sreg_clock64();
}
static __WM_DEVICE void __trap()
{
    __builtin_trap();
}
static __WM_DEVICE void __brkpt()
{
    asm volatile("brkpt;");
}
static __WM_DEVICE void __nanosleep(unsigned nanoseconds)
{
    asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>
