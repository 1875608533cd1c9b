/* Samples the launch, finds its tiles, and offers the best layouts of each. */
#include "analyzer/advice/search.h"

#include <string.h>

#include "analyzer/advice/shared/paste.h"

enum { FEW_BLOCKS = 8, MANY_BLOCKS = 256, MOST_TILES = 32, LARGEST_TILE = 16 << 20 };

typedef struct {
    wm_layout_fix fix;
    wm_tile_layout layout;
} tile_fix;

typedef struct {
    wm_search *search;
    wm_bank_sample sample;
    const char *unseen;
    uint32_t searched; /* tiles */
    wm_error *err;
} searcher;

/* A tile's conflicts by their cause, and how it is used. */
typedef struct {
    uint64_t from_zeros, by_chance, by_rule, in_atomics, in_hardware;
    bool is_read, is_written;
} tile_survey;

static uint64_t move(const wm_layout_fix *fix, uint64_t address, uint32_t width)
{
    (void)width;
    return wm_tile_move(&((const tile_fix *)fix)->layout, address);
}

/* These reach shared memory in a layout of their own, and make no request that shows where. */
static const char *find_unseen_accesses(const wm_launch *launch)
{
    static const struct {
        const char *in_note, *name;
    } kinds[] = {{"wgmma", "wgmma instructions"},
                 {"tcgen05", "tcgen05 instructions"},
                 {"tensor maps", "TMA copies"},
                 {"TMA transfers", "TMA copies"},
                 {"cluster", "the cluster's other blocks"},
                 {"shared", "the accesses that were not analyzed"}};
    for (size_t k = 0; k < WM_ARRAY_LEN(kinds); k++)
        for (size_t i = 0; i < launch->notes.count; i++)
            if (launch->notes.items[i].kind == WM_NOTE_NOT_ANALYZED &&
                strstr(launch->notes.items[i].text, kinds[k].in_note))
                return kinds[k].name;
    for (size_t i = 0; i < launch->sites.count; i++)
        if (launch->sites.items[i].flags & WM_SITE_BULK)
            return "bulk copies";
    return NULL;
}

static tile_survey survey(const wm_tile *tile)
{
    tile_survey found = {0};
    for (size_t i = 0; i < tile->site_count; i++) {
        const wm_site_sample *sampled = tile->sites[i];
        const wm_op op = sampled->site->op;
        found.is_read |= op != WM_OP_STORE && op != WM_OP_STMATRIX;
        found.is_written |= op != WM_OP_LOAD && op != WM_OP_LDMATRIX;
        if (sampled->site->flags & WM_SITE_ASSUMES_ZEROS) {
            found.from_zeros += sampled->conflicts;
            continue;
        }
        *(sampled->is_by_chance ? &found.by_chance : &found.by_rule) += sampled->removable;
        *(op == WM_OP_ATOMIC ? &found.in_atomics : &found.in_hardware) +=
            sampled->conflicts - sampled->removable;
    }
    return found;
}

static wm_status remark(const searcher *s, const wm_tile *tile, const char *before,
                        const char *after)
{
    wm_buffer name = {0};
    wm_add_tile_name(&name, tile);
    const wm_status status =
        name.failed ? wm_fail_memory(s->err)
                    : wm_search_remark(s->search, s->err, "%s %s%s", before, name.bytes, after);
    wm_buffer_free(&name);
    return status;
}

static wm_status remark_on_causes(const searcher *s, const wm_tile *tile, const tile_survey *found)
{
    if (found->from_zeros)
        WM_TRY(remark(s, tile, "Some conflicts in",
                      " follow data that was taken to be zero, so no layout is judged by them. "
                      "Give the kernel its real data."));
    if (found->by_chance)
        WM_TRY(remark(s, tile, "Scattered addresses, as from data, conflict in",
                      " about as random banks would. Another layout would only shuffle them."));
    if (found->in_atomics)
        WM_TRY(remark(s, tile, "Atomics on one address of",
                      " take turns in any layout. Combine a warp's values first, or give its "
                      "lanes copies of their own."));
    if (found->in_hardware)
        WM_TRY(remark(s, tile, "Some accesses to",
                      " would conflict even with their addresses side by side, because of their "
                      "width, a broadcast or a copy's source."));
    return WM_OK;
}

/* Sites that the sample missed move too, if their array tells where they belong. */
static bool *list_sites(const searcher *s, const wm_tile *tile)
{
    const wm_launch *launch = s->sample.launch;
    bool *moves = wm_arena_alloc(s->search->arena, launch->sites.count, sizeof *moves);
    for (size_t i = 0; moves && i < tile->site_count; i++)
        moves[tile->sites[i]->site - launch->sites.items] = true;
    for (size_t i = 0; moves && tile->is_whole && i < s->sample.site_count; i++) {
        const wm_site *site = s->sample.sites[i].site;
        moves[site - launch->sites.items] = site->array == tile->sites[0]->site->array;
    }
    return moves;
}

static wm_status offer(const searcher *s, const wm_tile *tile, const wm_tile_choices *choices,
                       const wm_layout_choice *choice)
{
    if (!choice->is_found)
        return WM_OK;
    tile_fix *made = wm_arena_alloc(s->search->arena, 1, sizeof *made);
    if (!made)
        return wm_fail_memory(s->err);
    *made = (tile_fix){{.sites = list_sites(s, tile), .move = move, .more_shared = choice->growth},
                       choice->layout};
    const wm_tile_change change = {s->sample.launch, tile, choices, choice, s->unseen};
    return made->fix.sites && wm_describe_change(&change, s->search->arena, &made->fix.edit) &&
                   WM_PUSH(s->search->fixes, &made->fix)
               ? WM_OK
               : wm_fail_memory(s->err);
}

static const char *why_conflicts_stay(const searcher *s, const wm_tile *tile,
                                      const wm_tile_choices *choices)
{
    if (choices->without_room < choices->left)
        return " within the shared memory that a block may have.";
    if (wm_tile_has_fragments(s->sample.launch, tile))
        return ". WMMA allows only a longer row, and only if all its fragments there have the "
               "same.";
    return ". The lanes would have to share out the work in another way.";
}

static wm_status offer_both(const searcher *s, const wm_tile *tile, const wm_tile_choices *choices)
{
    WM_TRY(offer(s, tile, choices, &choices->padding));
    WM_TRY(offer(s, tile, choices, &choices->swizzle));
    if (choices->is_solved)
        return WM_OK;
    const bool helps = choices->padding.is_found || choices->swizzle.is_found;
    return remark(s, tile,
                  helps ? "No padding or swizzle removes all the conflicts in"
                        : "No padding or swizzle helps with the conflicts in",
                  why_conflicts_stay(s, tile, choices));
}

/* Whatever fills or empties a tile that is only read or only written is not among the requests. */
static bool is_fixed(const searcher *s, const tile_survey *found)
{
    return s->unseen && !(found->is_read && found->is_written);
}

static wm_status search_tile(searcher *s, const wm_tile *tile)
{
    const tile_survey found = survey(tile);
    if ((found.by_rule || found.by_chance || found.from_zeros || found.in_atomics ||
         found.in_hardware) &&
        ++s->searched > MOST_TILES)
        return WM_OK;
    WM_TRY(remark_on_causes(s, tile, &found));
    if (!found.by_rule)
        return WM_OK;
    if (tile->bytes > LARGEST_TILE)
        return remark(s, tile, "No layout was tried for",
                      ", whose addresses lie too far apart for a block's shared memory.");
    if (is_fixed(s, &found)) {
        const char *rest = wm_arena_printf(
            &s->sample.arena,
            " cannot simply be changed: %s seem to use it too, and fix its layout. With a tensor "
            "map or a matrix descriptor, choose one of its swizzle modes.",
            s->unseen);
        return rest ? remark(s, tile, "There are conflicts, but", rest) : wm_fail_memory(s->err);
    }
    wm_tile_choices choices;
    return wm_choose_layouts(&s->sample, tile, &choices) ? offer_both(s, tile, &choices)
                                                         : wm_fail_memory(s->err);
}

/* A static array is more likely one thing than several, and one change to it is easier to make. */
static bool is_one_thing(const searcher *s, const wm_tiled_array *tiled)
{
    const wm_tile *all = &tiled->all;
    return tiled->part_count > 1 && all->is_whole && all->array->bytes && !s->unseen &&
           all->bytes <= LARGEST_TILE && !wm_tile_is_dynamic(s->sample.launch, all);
}

static wm_status search_array(searcher *s, const wm_tiled_array *tiled)
{
    const char *only = s->search->only_array;
    if (only && (!tiled->all.array || strcmp(tiled->all.array->name, only) != 0))
        return WM_OK;
    if (tiled->is_tangled && survey(&tiled->all).by_rule)
        return wm_search_remark(s->search, s->err,
                                "An access may reach %s, so none of them can change alone. Make "
                                "them one array to have its conflicts searched.",
                                tiled->all.array->name);
    if (is_one_thing(s, tiled)) {
        wm_tile_choices choices;
        if (!wm_choose_layouts(&s->sample, &tiled->all, &choices))
            return wm_fail_memory(s->err);
        if (choices.is_solved)
            return search_tile(s, &tiled->all);
    }
    for (size_t i = 0; i < tiled->part_count; i++)
        WM_TRY(search_tile(s, &tiled->parts[i]));
    return WM_OK;
}

static bool has_conflicts(const wm_bank_sample *sample)
{
    for (size_t i = 0; i < sample->site_count; i++)
        if (sample->sites[i].conflicts)
            return true;
    return false;
}

static wm_status search_arrays(searcher *s)
{
    wm_search *search = s->search;
    WM_TRY(wm_sample_banks(search->gpu, search->kernel, FEW_BLOCKS, &s->sample, s->err));
    if (!has_conflicts(&s->sample)) {
        wm_arena_free(&s->sample.arena);
        WM_TRY(wm_sample_banks(search->gpu, search->kernel, MANY_BLOCKS, &s->sample, s->err));
    }
    if (!has_conflicts(&s->sample))
        return wm_search_remark(search, s->err,
                                "Bank conflicts are so rare that a sample of %d blocks has none, "
                                "so no layout was tried.",
                                MANY_BLOCKS);
    size_t count = 0;
    const wm_tiled_array *arrays = wm_find_tiles(&s->sample, &count);
    if (!arrays)
        return wm_fail_memory(s->err);
    for (size_t i = 0; i < count; i++)
        WM_TRY(search_array(s, &arrays[i]));
    if (s->searched <= MOST_TILES)
        return WM_OK;
    return wm_search_remark(search, s->err,
                            "Only the first %d of %u shared tiles with conflicts were searched.",
                            MOST_TILES, s->searched);
}

wm_status wm_search_shared(wm_search *search, wm_error *err)
{
    const wm_launch *launch = &search->kernel->launch;
    if (!search->before->totals.shared_bank_conflicts)
        return WM_OK;
    if (wm_count_shared_sites(launch) > WM_SAMPLE_SITE_LIMIT)
        return wm_search_remark(search, err,
                                "No layout of shared memory was tried, since more than %d sites "
                                "touch it.",
                                WM_SAMPLE_SITE_LIMIT);
    searcher s = {.search = search, .unseen = find_unseen_accesses(launch), .err = err};
    const wm_status status = search_arrays(&s);
    wm_arena_free(&s.sample.arena);
    return status;
}
