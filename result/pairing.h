/* Pairs the items of two lists, in passes that each ask less of a pair than the one before. */
#ifndef WM_RESULT_PAIRING_H
#define WM_RESULT_PAIRING_H

#include "base/index.h"

typedef enum { WM_BEFORE, WM_AFTER, WM_SIDE_COUNT } wm_side;

#define WM_UNPAIRED SIZE_MAX

typedef struct {
    size_t count[WM_SIDE_COUNT];
    size_t *partner[WM_SIDE_COUNT]; /* each item's place in the other list, or WM_UNPAIRED */
} wm_pairing;

/* Adds the parts of an item's key to `key`. Returns false, adding none, if the item sits out. */
typedef bool wm_pairing_key(const void *context, wm_side side, size_t item, wm_index *key);

typedef enum {
    WM_PAIR_IN_ORDER, /* the first of a key with the first, the second with the second */
    WM_PAIR_IF_ALONE  /* only where each side has one item of the key left */
} wm_pairing_rule;

/* Both return false without memory. */
bool wm_pairing_start(wm_pairing *pairing, size_t before, size_t after, wm_arena *arena);
/* Pairs those that are still unpaired and have equal keys, in linear time. */
bool wm_pairing_pass(wm_pairing *pairing, wm_pairing_key *key_of, const void *context,
                     wm_pairing_rule rule);

#endif
