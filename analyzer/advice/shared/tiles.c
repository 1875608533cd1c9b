/* What one site writes and another reads lies in both of their ranges. So sites whose ranges
 * overlap need the same layout, and the others do not. */
#include "analyzer/advice/shared/tiles.h"

#include <stdlib.h>

typedef struct {
    const wm_site_sample *sampled;
    uint32_t owner; /* the array that it is searched with, or WM_NONE */
} member;

static bool is_inside(const wm_array *array, uint64_t low, uint64_t end)
{
    return low >= array->address && end - array->address <= array->bytes;
}

/* A pointer that may lead into either of two arrays ties their layouts together. */
static void join_reached_arrays(const wm_launch *launch, member *members, size_t count)
{
    const wm_array *arrays = launch->arrays.items;
    for (size_t i = 0; i < count; i++) {
        const wm_site_sample *from = members[i].sampled;
        const uint32_t own = from->site->array;
        if (own != WM_NONE && is_inside(&arrays[own], from->low, from->end))
            continue;
        for (size_t k = 0; k < count; k++) {
            const uint32_t other = members[k].sampled->site->array;
            if (other != WM_NONE && arrays[other].bytes && from->end > arrays[other].address &&
                from->low < arrays[other].address + arrays[other].bytes)
                members[k].owner = members[i].owner;
        }
    }
}

static bool places_arrays(const wm_launch *launch)
{
    for (size_t i = 0; i < launch->arrays.count; i++)
        if (launch->arrays.items[i].space == WM_SPACE_SHARED && launch->arrays.items[i].bytes)
            return true;
    return false;
}

static int by_owner_and_address(const void *left, const void *right)
{
    const member *a = left;
    const member *b = right;
    if (a->owner != b->owner)
        return WM_COMPARE(a->owner, b->owner);
    return a->sampled->low != b->sampled->low ? WM_COMPARE(a->sampled->low, b->sampled->low)
                                              : WM_COMPARE(a->sampled, b->sampled);
}

static wm_tile tile_of(const wm_array *array, const wm_site_sample **sites, size_t count)
{
    wm_tile tile = {.array = array, .sites = sites, .site_count = count, .narrowest = WM_MAX_WIDTH};
    uint64_t end = 0;
    tile.widest = 1;
    for (size_t i = 0; i < count; i++) {
        end = WM_MAX(end, sites[i]->end);
        tile.narrowest = WM_MIN(tile.narrowest, sites[i]->site->width);
        tile.widest = WM_MAX(tile.widest, sites[i]->site->width);
    }
    tile.start = sites[0]->low - sites[0]->low % tile.widest;
    tile.bytes = end - tile.start;
    return tile;
}

static wm_tile whole_of(const wm_launch *launch, const wm_array *array,
                        const wm_site_sample **sites, size_t count)
{
    wm_tile tile = tile_of(array, sites, count);
    tile.is_whole = array != NULL;
    for (size_t i = 0; i < count && tile.is_whole; i++)
        tile.is_whole = sites[i]->site->array == (uint32_t)(array - launch->arrays.items);
    if (!array || !tile.is_whole || !array->bytes)
        return tile;
    tile.is_whole =
        array->address % tile.widest == 0 && is_inside(array, tile.start, tile.start + tile.bytes);
    if (tile.is_whole) {
        tile.start = array->address;
        tile.bytes = array->bytes;
    }
    return tile;
}

/* How many sites from the first overlap, directly or through each other. */
static size_t take_cluster(const wm_site_sample **sites, size_t count, uint64_t *character)
{
    uint64_t end = sites[0]->end;
    size_t taken = 0;
    for (*character = 0; taken < count && (!taken || sites[taken]->low < end); taken++) {
        end = WM_MAX(end, sites[taken]->end);
        *character += sites[taken]->character;
    }
    return taken;
}

/* Neighbours that the same lines treat alike are stages of one buffer, or an unrolled loop's. */
static void split(wm_tiled_array *tiled)
{
    const wm_tile *all = &tiled->all;
    for (size_t first = 0, end = 0; first < all->site_count; first = end) {
        uint64_t character = 0;
        end += take_cluster(all->sites + end, all->site_count - end, &character);
        while (end < all->site_count) {
            uint64_t next = 0;
            const size_t more = take_cluster(all->sites + end, all->site_count - end, &next);
            if (next != character)
                break;
            end += more;
        }
        tiled->parts[tiled->part_count++] = tile_of(all->array, all->sites + first, end - first);
    }
    if (tiled->part_count == 1 || (all->is_whole && all->array->row_bytes)) {
        tiled->parts[0] = *all;
        tiled->part_count = 1;
    }
}

wm_tiled_array *wm_find_tiles(wm_bank_sample *sample, size_t *count)
{
    const wm_launch *launch = sample->launch;
    const size_t most = sample->site_count;
    member *members = wm_arena_alloc(&sample->arena, most, sizeof *members);
    const wm_site_sample **sites = wm_arena_alloc(&sample->arena, most, sizeof(wm_site_sample *));
    wm_tile *parts = wm_arena_alloc(&sample->arena, most, sizeof *parts);
    wm_tiled_array *found = wm_arena_alloc(&sample->arena, most, sizeof *found);
    if (!members || !sites || !parts || !found)
        return NULL;
    size_t seen = 0;
    for (size_t i = 0; i < most; i++)
        if (sample->sites[i].seen)
            members[seen++] = (member){&sample->sites[i], sample->sites[i].site->array};
    const bool are_placed = places_arrays(launch);
    if (are_placed)
        join_reached_arrays(launch, members, seen);
    qsort(members, seen, sizeof *members, by_owner_and_address);
    *count = 0;
    for (size_t first = 0, end = 0; first < seen; first = end) {
        const uint32_t owner = members[first].owner;
        for (; end < seen && members[end].owner == owner; end++)
            sites[end] = members[end].sampled;
        const wm_array *array = owner == WM_NONE ? NULL : &launch->arrays.items[owner];
        wm_tiled_array *tiled = &found[(*count)++];
        tiled->all = whole_of(launch, array, sites + first, end - first);
        tiled->parts = parts + first;
        tiled->is_tangled = are_placed && array && !array->bytes;
        split(tiled);
    }
    return found;
}
