#include "result/pairing.h"

typedef struct {
    size_t left[WM_SIDE_COUNT]; /* how many items have the key */
    size_t first;               /* of those before that are still waiting */
} key_queue;

bool wm_pairing_start(wm_pairing *pairing, size_t before, size_t after, wm_arena *arena)
{
    *pairing = (wm_pairing){.count = {before, after}};
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        pairing->partner[side] = wm_arena_alloc(arena, pairing->count[side] + 1, sizeof(size_t));
        if (!pairing->partner[side])
            return false;
        for (size_t i = 0; i < pairing->count[side]; i++)
            pairing->partner[side][i] = WM_UNPAIRED;
    }
    return true;
}

static bool number_keys(const wm_pairing *pairing, wm_pairing_key *key_of, const void *context,
                        wm_index *index, wm_pairing *keys)
{
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        for (size_t i = 0; i < pairing->count[side]; i++)
            if (pairing->partner[side][i] == WM_UNPAIRED && key_of(context, side, i, index) &&
                !wm_index_find(index, &keys->partner[side][i]))
                return false;
    return true;
}

static void pair_by_number(wm_pairing *pairing, const wm_pairing *keys, wm_pairing_rule rule,
                           key_queue *queues, size_t *next)
{
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        for (size_t i = pairing->count[side]; i-- > 0;) {
            if (keys->partner[side][i] == WM_UNPAIRED)
                continue;
            key_queue *queue = &queues[keys->partner[side][i]];
            queue->left[side]++;
            if (side == WM_BEFORE) {
                next[i] = queue->first;
                queue->first = i;
            }
        }
    for (size_t i = 0; i < pairing->count[WM_AFTER]; i++) {
        if (keys->partner[WM_AFTER][i] == WM_UNPAIRED)
            continue;
        key_queue *queue = &queues[keys->partner[WM_AFTER][i]];
        const bool alone = queue->left[WM_BEFORE] == 1 && queue->left[WM_AFTER] == 1;
        if (!queue->left[WM_BEFORE] || (rule == WM_PAIR_IF_ALONE && !alone))
            continue;
        pairing->partner[WM_AFTER][i] = queue->first;
        pairing->partner[WM_BEFORE][queue->first] = i;
        queue->first = next[queue->first];
        queue->left[WM_BEFORE]--;
    }
}

bool wm_pairing_pass(wm_pairing *pairing, wm_pairing_key *key_of, const void *context,
                     wm_pairing_rule rule)
{
    wm_arena scratch = {0};
    wm_index index = {0};
    wm_pairing keys; /* in place of a partner, each item has the number of its key */
    const bool numbered =
        wm_pairing_start(&keys, pairing->count[WM_BEFORE], pairing->count[WM_AFTER], &scratch) &&
        number_keys(pairing, key_of, context, &index, &keys);
    key_queue *queues = wm_arena_alloc(&scratch, index.count + 1, sizeof *queues);
    size_t *next = wm_arena_alloc(&scratch, pairing->count[WM_BEFORE] + 1, sizeof *next);
    const bool fits = numbered && queues && next;
    if (fits)
        pair_by_number(pairing, &keys, rule, queues, next);
    wm_index_free(&index);
    wm_arena_free(&scratch);
    return fits;
}
