/* A barrier in memory, as one 64-bit word. A phase ends when no arrival and no byte is pending. */
#ifndef WM_GEN_IR_MBARRIER_H
#define WM_GEN_IR_MBARRIER_H

#include "base/common.h"

/* Where each field starts. The counts have 20 bits, as on the GPU. */
enum {
    WM_MBARRIER_PENDING = 0,
    WM_MBARRIER_EXPECTED = 20,
    WM_MBARRIER_PHASE = 40,
    WM_MBARRIER_BYTES = 41,
    WM_MBARRIER_COUNT_MASK = (1 << WM_MBARRIER_EXPECTED) - 1
};

/* WM_ATOMIC_ARRIVE: adds `change`, a sum of signed amounts each shifted to its field. */
static inline uint64_t wm_mbarrier_after(uint64_t state, uint64_t change)
{
    const uint64_t now = state + change;
    if (now & WM_MBARRIER_COUNT_MASK || now >> WM_MBARRIER_BYTES)
        return now;
    const uint64_t expected = now >> WM_MBARRIER_EXPECTED & WM_MBARRIER_COUNT_MASK;
    return (now ^ UINT64_C(1) << WM_MBARRIER_PHASE) | expected;
}

#endif
