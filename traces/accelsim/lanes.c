#include "traces/accelsim/lanes.h"

#include <stdlib.h>

/* The digit in front of a line's addresses. */
enum { MODE_LIST, MODE_STRIDE, MODE_DELTAS };
/* Longer texts are those of scattered lanes, or have register values. They seldom come again. */
enum { LONGEST_SPELLING = 256 };

struct wm_spelling {
    wm_spelling_key key;
    const wm_shape *shape;
    uint64_t lead;   /* from the lowest address to the first */
    uint64_t extent; /* and to the highest */
    char text[];
};

static struct wm_spelling **find_slot(wm_lane_reader *reader, const wm_spelling_key *key)
{
    const wm_span text = key->rest;
    uint64_t hash = (uint64_t)key->mask << 32 | key->wanted;
    size_t at = 0;
    for (; at + 8 <= text.length; at += 8)
        hash = (hash << 7 | hash >> 57) + wm_scan_load(text.start + at) * WM_GOLDEN;
    const uint64_t tail =
        wm_scan_load(text.start + at) & wm_low_bits(8 * (uint32_t)(text.length - at));
    return &reader->spellings[wm_hash_add(wm_hash_add(0, hash), tail) >> (64 - WM_SPELLING_BITS)];
}

static bool recall(const struct wm_spelling *known, wm_lanes *lanes)
{
    const wm_spelling_key *key = &lanes->key;
    if (!known || known->key.mask != key->mask || known->key.wanted != key->wanted ||
        known->key.mode != key->mode || known->key.rest.length != key->rest.length ||
        memcmp(known->text, key->rest.start, key->rest.length) != 0)
        return false;
    lanes->shape = known->shape;
    lanes->lowest = lanes->first - known->lead;
    lanes->highest = lanes->lowest + known->extent;
    return lanes->highest >= lanes->lowest;
}

void wm_lanes_remember(const wm_lanes *lanes, const wm_shape *shape)
{
    if (!lanes->slot)
        return;
    free(*lanes->slot);
    struct wm_spelling *known = *lanes->slot = malloc(sizeof *known + lanes->key.rest.length);
    if (!known)
        return;
    *known = (struct wm_spelling){lanes->key, shape, lanes->first - lanes->lowest,
                                  lanes->highest - lanes->lowest};
    known->key.rest.start = memcpy(known->text, lanes->key.rest.start, lanes->key.rest.length);
}

static wm_status scan_others(const wm_lanes *lanes, const char **rest,
                             uint64_t addresses[WM_WARP_LANES], wm_error *err)
{
    const uint32_t mask = lanes->key.mask;
    const uint32_t mode = lanes->key.mode;
    const char *at = *rest;
    uint64_t step = 0;
    if (mode == MODE_STRIDE && !wm_scan_signed(&at, &step))
        return wm_scan_fail(at, "a stride", err);
    uint64_t address = addresses[wm_lowest_bit(mask)] = lanes->first;
    WM_FOR_EACH_BIT (lane, mask & (mask - 1)) {
        if (mode == MODE_DELTAS ? !wm_scan_signed(&at, &step)
                                : mode == MODE_LIST && !wm_scan_address(&at, &address))
            return wm_scan_fail(at, "an address for each active lane", err);
        addresses[lane] = address += step;
    }
    *rest = at;
    return WM_OK;
}

/* What follows the addresses is not needed, but it shows whether their number was right. An
 * immediate looks like one more delta. */
static wm_status check_trailer(wm_lane_reader *reader, wm_lanes *lanes, const char *at,
                               wm_error *err)
{
    const uint32_t mode = lanes->key.mode;
    if (*at == '\n' && mode == MODE_DELTAS && reader->trailers == WM_TRAILERS_ALWAYS)
        return wm_scan_fail(at, "an address for each active lane and then an immediate", err);
    if (*at != '\n' && mode != MODE_STRIDE && reader->trailers == WM_TRAILERS_NEVER) {
        reader->surplus++;
        lanes->slot = NULL;
    }
    return WM_OK;
}

static wm_status parse(wm_lane_reader *reader, wm_lanes *lanes, wm_error *err)
{
    uint64_t addresses[WM_WARP_LANES];
    const char *at = lanes->key.rest.start;
    WM_TRY(scan_others(lanes, &at, addresses, err));
    WM_TRY(check_trailer(reader, lanes, at, err));
    const uint32_t kept = lanes->key.mask & lanes->key.wanted;
    lanes->shape = kept ? &lanes->loose : NULL;
    if (!kept)
        return WM_OK;
    lanes->lowest = wm_shape_from_addresses(&lanes->loose, kept, addresses);
    lanes->highest = lanes->lowest + wm_shape_extent(&lanes->loose);
    return WM_OK;
}

/* addresses: 0 ADDRESS... | 1 ADDRESS STRIDE | 2 ADDRESS DELTA... */
wm_status wm_lanes_read(wm_lane_reader *reader, wm_span text, uint32_t mask, uint32_t wanted,
                        wm_lanes *lanes, wm_error *err)
{
    const char *at = text.start;
    const uint32_t mode = (uint32_t)(uint8_t)*at - '0';
    if (mode > MODE_DELTAS || !wm_scan_accept(&at, at, at + 1, 1))
        return wm_scan_fail(at, "an address mode of 0, 1 or 2", err);
    if (!wm_scan_address(&at, &lanes->first))
        return wm_scan_fail(at, "an address", err);
    lanes->key =
        (wm_spelling_key){mask, wanted, mode, {at, text.length - (size_t)(at - text.start)}};
    lanes->slot = NULL;
    if (mode == MODE_LIST || lanes->key.rest.length > LONGEST_SPELLING)
        return parse(reader, lanes, err);
    lanes->slot = find_slot(reader, &lanes->key);
    return recall(*lanes->slot, lanes) ? WM_OK : parse(reader, lanes, err);
}

void wm_lane_reader_free(wm_lane_reader *reader)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(reader->spellings); i++)
        if (reader->spellings[i])
            free(reader->spellings[i]);
}
