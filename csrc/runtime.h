/* Every OpenMP call and CPU query, with stand-ins for builds that lack them. */
#ifndef CONSENSA_RUNTIME_H
#define CONSENSA_RUNTIME_H

#ifdef _OPENMP
#include <omp.h>
#define CONSENSA_OPENMP 1
static inline int openmp_threads(void) {
    int wanted = omp_get_max_threads(), allowed = omp_get_num_procs();
    return wanted < allowed ? wanted : allowed;
}
#else
#define CONSENSA_OPENMP 0
static inline int openmp_threads(void) { return 1; }
#endif

/* libgomp's idle threads do not survive fork(). Returns 1 if a child may start its own. */
static inline int openmp_release(void) {
#if defined(_OPENMP) && !defined(__clang__) && __GNUC__ >= 9
    return omp_pause_resource_all(omp_pause_soft) == 0;
#else
    return 0;
#endif
}

/* 0: baseline, 1: AVX2, 2: AVX-512. */
static inline int cpu_level(void) {
#if defined(__x86_64__) && defined(__GNUC__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return 2;
    return __builtin_cpu_supports("avx2") ? 1 : 0;
#else
    return 0;
#endif
}

#endif
