/* Every length is a multiple of the widest access, which so stays whole and aligned. */
#include "analyzer/advice/shared/choose.h"

#include <string.h>

#include "analyzer/cost.h"
#include "analyzer/occupancy.h"

enum { MOST_STRIDES = 6, STRIDE_VOTES = 64, MOST_GROUP = 32, MOST_PHASES = 32 };
enum { STATIC_LIMIT = 48 << 10, LEAST_GAIN_PERCENT = 5 };

typedef struct {
    const wm_tile *tile;
    wm_scorer scorer;
    uint64_t strides[MOST_STRIDES]; /* in bytes; 0 for none */
    bool has_fragments;
    uint64_t leading_bytes; /* their row, the only thing that can be padded; 0 if they differ */
    wm_tile_choices *choices;

    /* How the tile is being looked at. Lengths count elements. */
    bool as_declared;
    uint32_t element_bytes;
    uint32_t count, vector, bank_row;
} chooser;

static bool moves_fragments(const wm_launch *launch, const wm_site *site)
{
    const char *text =
        site->location == WM_NONE ? "" : launch->locations.items[site->location].text;
    return strstr(text, "_matrix_sync") || strstr(text, "wmma.");
}

bool wm_tile_has_fragments(const wm_launch *launch, const wm_tile *tile)
{
    for (size_t i = 0; i < tile->site_count; i++)
        if (moves_fragments(launch, tile->sites[i]->site))
            return true;
    return false;
}

/* The first lanes of a fragment share less than a sector, and the next is a row further on. */
static uint64_t leading_bytes_of(const wm_bank_request *request)
{
    const uint64_t first = request->addresses[wm_lowest_bit(request->mask)];
    WM_FOR_EACH_BIT (lane, request->mask)
        if (request->addresses[lane] >= first + WM_SECTOR_BYTES)
            return request->addresses[lane] - first;
    return 0;
}

static uint64_t common_leading_bytes(const wm_scorer *scorer)
{
    const wm_launch *launch = scorer->sample->launch;
    uint64_t common = 0;
    for (size_t i = 0; i < scorer->count; i++) {
        const wm_bank_request *request = scorer->requests[i].request;
        if (!moves_fragments(launch, &launch->sites.items[request->site]))
            continue;
        if (common && common != leading_bytes_of(request))
            return 0;
        common = leading_bytes_of(request);
    }
    return common;
}

typedef struct {
    uint64_t stride, votes;
} ballot;

static void vote(ballot *ballots, uint64_t stride, uint64_t votes)
{
    for (uint32_t i = 0; i < STRIDE_VOTES; i++)
        if (!ballots[i].votes || ballots[i].stride == stride) {
            ballots[i] = (ballot){stride, ballots[i].votes + votes};
            return;
        }
}

/* A warp reaches the next row after 1, 2, 4, 8 or 16 lanes, or else where its block's row ends. */
static void vote_for_strides(const chooser *c, const wm_weighed_request *weighed, ballot *ballots)
{
    const wm_bank_request *request = weighed->request;
    const uint32_t first = wm_lowest_bit(request->mask);
    const uint32_t block_row = c->scorer.sample->launch->block.x;
    WM_FOR_EACH_BIT (lane, request->mask) {
        const uint64_t a = request->addresses[first];
        const uint64_t b = request->addresses[lane];
        const uint64_t stride = WM_MAX(a, b) - WM_MIN(a, b);
        if ((wm_count_bits(lane - first) == 1 || lane - first == block_row) &&
            stride > c->tile->widest)
            vote(ballots, stride, weighed->weight * (request->wavefronts - request->least));
    }
}

static void find_strides(chooser *c)
{
    ballot ballots[STRIDE_VOTES] = {0};
    for (size_t i = 0; i < c->scorer.ruled_count; i++)
        vote_for_strides(c, &c->scorer.requests[i], ballots);
    for (uint32_t i = 0; i < MOST_STRIDES; i++) {
        ballot *best = ballots;
        for (uint32_t k = 1; k < STRIDE_VOTES; k++)
            best = ballots[k].votes > best->votes ? &ballots[k] : best;
        c->strides[i] = best->votes ? best->stride : 0;
        best->votes = 0;
    }
}

/* 0 if the kernel would not compile or launch. */
static uint32_t blocks_with(const chooser *c, uint64_t growth)
{
    const wm_bank_sample *sample = c->scorer.sample;
    const wm_launch *launch = sample->launch;
    const bool is_static = c->tile->array && c->tile->array->bytes &&
                           !wm_tile_is_dynamic(launch, c->tile) &&
                           launch->static_shared <= STATIC_LIMIT;
    if (is_static && launch->static_shared + growth > STATIC_LIMIT)
        return 0;
    wm_block_needs needs;
    wm_occupancy_result occupancy;
    wm_error ignored;
    if (wm_occupancy_of_launch(sample->gpu, launch, &needs, &occupancy, &ignored) != WM_OK)
        return 0;
    needs.shared_bytes += growth;
    return wm_occupancy_find(sample->gpu, needs, &occupancy, &ignored) == WM_OK
               ? occupancy.blocks_per_sm
               : 0;
}

/* Of two that remove as many conflicts. */
static bool is_handier(const wm_layout_choice *a, const wm_layout_choice *b)
{
    if (a->blocks_per_sm != b->blocks_per_sm)
        return a->blocks_per_sm > b->blocks_per_sm;
    if (a->as_declared != b->as_declared)
        return a->as_declared;
    if (a->layout.pad && a->origin != b->origin)
        return a->origin < b->origin;
    if (a->layout.pad && (a->layout.group == 1) != (b->layout.group == 1))
        return a->layout.group == 1;
    return a->growth != b->growth ? a->growth < b->growth : a->layout.phases < b->layout.phases;
}

/* A padded group becomes a row. A swizzle sees only the row's subscript, so where there are more
 * than two dimensions it has to start afresh with each plane. */
static bool fits_dimensions(const wm_array *array, const wm_tile_layout *layout)
{
    if (layout->pad)
        return array->rows % layout->group == 0;
    return array->rows % ((uint64_t)layout->group * layout->phases) == 0 ||
           array->rows * array->row_bytes == array->bytes;
}

static void consider(const chooser *c, wm_tile_layout layout, wm_row_origin origin)
{
    wm_layout_choice *best = layout.pad ? &c->choices->padding : &c->choices->swizzle;
    if (origin == WM_ROW_DECLARED && !fits_dimensions(c->tile->array, &layout))
        return;
    layout.start = c->tile->start;
    layout.element_bytes = c->element_bytes;
    uint64_t growth = wm_tile_growth(&layout, c->count) * c->element_bytes;
    /* The tiles after it stay in their banks. */
    growth = c->tile->is_whole ? growth : wm_round_up(growth, WM_LINE_BYTES);
    wm_layout_choice choice = {
        true, layout, origin, c->as_declared, 0, (uint32_t)growth, blocks_with(c, growth)};
    const uint64_t luck = c->scorer.luck;
    const uint64_t least_gain = WM_MAX(c->scorer.before * LEAST_GAIN_PERCENT / 100, luck) + 1;
    uint64_t bar = c->scorer.before + 1 - WM_MIN(c->scorer.before + 1, least_gain);
    if (best->is_found && is_handier(&choice, best))
        bar = WM_MIN(bar, best->score + luck + 1);
    else if (best->is_found)
        bar = best->score - WM_MIN(best->score, luck);
    if (!choice.blocks_per_sm)
        bar = WM_MIN(bar, c->choices->without_room);
    if (!bar)
        return;
    choice.score = wm_tile_score(&c->scorer, &layout, bar - 1);
    if (choice.score < bar && choice.blocks_per_sm)
        *best = choice;
    else if (choice.score < bar)
        c->choices->without_room = choice.score;
}

static void try_swizzles(const chooser *c, wm_tile_layout layout, wm_row_origin origin)
{
    for (uint32_t span = 2 * c->vector; span <= c->bank_row && layout.row % span == 0; span *= 2)
        for (layout.phases = 2; layout.phases <= WM_MIN(span / c->vector, MOST_PHASES);
             layout.phases *= 2) {
            layout.unit = span / layout.phases;
            consider(c, layout, origin);
        }
    /* Every other row backwards: this suits butterflies, whose lanes leave out one bit or another.
     */
    layout.phases = 2;
    layout.unit = c->bank_row - c->vector;
    if (layout.row % c->bank_row == 0)
        consider(c, layout, origin);
}

static void try_rows(const chooser *c, uint32_t row, uint32_t group, wm_row_origin origin)
{
    const uint32_t period = row * group;
    if (c->has_fragments && (uint64_t)period * c->element_bytes != c->leading_bytes)
        return;
    for (uint32_t pad = c->vector; pad <= period && pad < c->bank_row; pad += c->vector)
        consider(c, (wm_tile_layout){.row = row, .group = group, .pad = pad}, origin);
    if (!c->has_fragments)
        try_swizzles(c, (wm_tile_layout){.row = row, .group = group}, origin);
}

static void try_declared_rows(const chooser *c)
{
    const wm_array *array = c->tile->array;
    const uint32_t row = (uint32_t)(array->row_bytes / c->element_bytes);
    if (row % c->vector)
        return;
    for (uint32_t group = 1; group <= MOST_GROUP && row * group < c->count; group *= 2)
        try_rows(c, row, group, WM_ROW_DECLARED);
}

static void try_inferred_rows(const chooser *c)
{
    const uint64_t vector_bytes = (uint64_t)c->vector * c->element_bytes;
    for (uint32_t i = 0; i < MOST_STRIDES && c->strides[i]; i++)
        if (c->strides[i] % vector_bytes == 0 && c->strides[i] < c->tile->bytes)
            try_rows(c, (uint32_t)(c->strides[i] / c->element_bytes), 1, WM_ROW_STRIDE);
    for (uint32_t row = 2 * c->vector; row < c->count; row *= 2)
        try_rows(c, row, 1, WM_ROW_POWER_OF_TWO);
}

static void look_at(chooser *c, uint32_t element_bytes, bool as_declared)
{
    const uint32_t widest = WM_MAX(c->tile->widest, c->has_fragments ? WM_MATRIX_ROW_BYTES : 1U);
    const uint32_t alignment = 1U << wm_lowest_bit(element_bytes);
    const uint32_t bank_row_bytes = wm_bank_row_bytes(c->scorer.sample->gpu);
    c->as_declared = as_declared;
    c->element_bytes = element_bytes;
    c->count = (uint32_t)wm_divide_up(c->tile->bytes, element_bytes);
    c->vector = WM_MAX(widest / alignment, 1);
    c->bank_row = bank_row_bytes / alignment;
    if (as_declared && c->tile->array->row_bytes)
        try_declared_rows(c);
    else
        try_inferred_rows(c);
}

/* The rows of ldmatrix and stmatrix hold 16-bit elements. */
static uint32_t guess_element(const wm_tile *tile)
{
    for (size_t i = 0; i < tile->site_count; i++)
        if (wm_site_moves_matrices(tile->sites[i]->site))
            return WM_MIN(tile->narrowest, 2);
    return tile->narrowest;
}

static void sum_up(const chooser *c)
{
    wm_tile_choices *choices = c->choices;
    choices->left = c->scorer.before;
    if (choices->padding.is_found)
        choices->left = choices->padding.score;
    if (choices->swizzle.is_found)
        choices->left = WM_MIN(choices->left, choices->swizzle.score);
    choices->is_solved = choices->left <= c->scorer.luck;
}

bool wm_choose_layouts(wm_bank_sample *sample, const wm_tile *tile, wm_tile_choices *choices)
{
    chooser c = {.tile = tile,
                 .has_fragments = wm_tile_has_fragments(sample->launch, tile),
                 .choices = choices};
    *choices = (wm_tile_choices){.without_room = UINT64_MAX};
    if (!wm_scorer_init(&c.scorer, sample, tile))
        return false;
    choices->blocks_per_sm = blocks_with(&c, 0);
    find_strides(&c);
    c.leading_bytes = common_leading_bytes(&c.scorer);
    const uint32_t declared = tile->array ? tile->array->element_bytes : 0;
    if (c.scorer.before && tile->is_whole && declared)
        look_at(&c, declared, true);
    sum_up(&c);
    /* As a run of plain numbers, it can also be cut inside a struct, or across its rows. */
    const bool keeps_type = tile->is_whole && declared && declared <= tile->narrowest;
    if (!choices->is_solved)
        look_at(&c, keeps_type ? declared : guess_element(tile), false);
    sum_up(&c);
    return true;
}
