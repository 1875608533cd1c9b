/* The random numbers that fill index arrays. From s = seed, each step is
 * s = s * 6364136223846793005 + 1442695040888963407 in 64 bits, and yields (s >> 33) % modulus. */
#ifndef WM_GEN_RANDOM_H
#define WM_GEN_RANDOM_H

#include "base/common.h"

enum { WM_RANDOM_DEFAULT_SEED = 1 };

/* Any number of steps is again s * times + plus. */
typedef struct {
    uint64_t times, plus;
} wm_random_leap;

/* Reaches any number of any sequence in a few multiplications, so that no array is stored. */
typedef struct {
    wm_random_leap leaps[8][256]; /* [k][n] takes n * 256^k steps */
} wm_random;

void wm_random_init(wm_random *random);
/* Number `index`, from 0, of the sequence. `modulus` must not be zero. */
uint32_t wm_random_at(const wm_random *random, uint64_t seed, uint64_t index, uint64_t modulus);

#endif
