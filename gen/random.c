#include "gen/random.h"

void wm_random_init(wm_random *random)
{
    wm_random_leap unit = {UINT64_C(6364136223846793005), UINT64_C(1442695040888963407)};
    for (size_t digit = 0; digit < WM_ARRAY_LEN(random->leaps); digit++) {
        wm_random_leap leap = {1, 0};
        for (size_t n = 0; n < WM_ARRAY_LEN(random->leaps[0]); n++) {
            random->leaps[digit][n] = leap;
            leap = (wm_random_leap){leap.times * unit.times, leap.plus * unit.times + unit.plus};
        }
        unit = leap;
    }
}

uint32_t wm_random_at(const wm_random *random, uint64_t seed, uint64_t index, uint64_t modulus)
{
    uint64_t state = seed;
    for (uint64_t steps = index + 1, digit = 0; steps; steps >>= 8, digit++) {
        const wm_random_leap leap = random->leaps[digit][steps & 0xff];
        state = state * leap.times + leap.plus;
    }
    const uint32_t number = (uint32_t)(state >> 33);
    if ((modulus & (modulus - 1)) == 0)
        return (uint32_t)(number & (modulus - 1));
    return modulus > number ? number : number % (uint32_t)modulus;
}
