/* Sixteen int32 lanes, held in vectors of the target's own width. */
#ifndef CONSENSA_LANES_H
#define CONSENSA_LANES_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANE_PARTS 1
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANE_PARTS 2
#elif defined(__GNUC__)
#define LANE_PARTS 4
#else
#define LANE_PARTS 16
#endif

#ifdef __GNUC__
typedef int32_t lane_part __attribute__((vector_size(64 / LANE_PARTS), aligned(4), may_alias));
#else
typedef int32_t lane_part;
#endif

typedef struct { lane_part part[LANE_PARTS]; } lanes;

static inline void lanes_load(lanes *sum, const int32_t *from) {
    for (int i = 0; i < LANE_PARTS; i++) sum->part[i] = ((const lane_part *)from)[i];
}

static inline void lanes_add(lanes *sum, const int32_t *from) {
    for (int i = 0; i < LANE_PARTS; i++) sum->part[i] += ((const lane_part *)from)[i];
}

static inline void lanes_store(const lanes *sum, int32_t *to) {
    for (int i = 0; i < LANE_PARTS; i++) ((lane_part *)to)[i] = sum->part[i];
}

static inline void lanes_clear(lanes *sum, int32_t value) {
    for (int i = 0; i < LANE_PARTS; i++) {
#ifdef __GNUC__
        sum->part[i] &= sum->part[i] != value;
#else
        sum->part[i] *= sum->part[i] != value;
#endif
    }
}

static inline int32_t lanes_max(const lanes *sum) {
#if defined(__AVX512F__)
    return _mm512_reduce_max_epi32((__m512i)sum->part[0]);
#elif defined(__AVX2__)
    __m256i eight = _mm256_max_epi32((__m256i)sum->part[0], (__m256i)sum->part[1]);
    __m128i four = _mm_max_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_max_epi32(four, _mm_shuffle_epi32(four, 0x4e));
    return _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32(two, 0xb1)));
#else
    int32_t values[16], best = 0;
    lanes_store(sum, values);
    for (int i = 0; i < 16; i++) best = values[i] > best ? values[i] : best;
    return best;
#endif
}

#endif
