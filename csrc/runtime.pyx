"""What the CPU and the OpenMP runtime offer."""

cdef extern from "runtime.h" nogil:
    bint CONSENSA_OPENMP
    int openmp_threads()
    bint openmp_release()
    int cpu_level()

HAS_OPENMP = CONSENSA_OPENMP


def max_threads():
    return openmp_threads()


def release_threads():
    return openmp_release()


def best_cpu_level():
    return cpu_level()
