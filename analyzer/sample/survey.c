#include "analyzer/sample/survey.h"

#include <math.h>
#include <stdlib.h>

/* Where blocks differ, more of them are counted. */
enum { USUAL_PICKS = 250, MORE_PICKS = 2000, PERIOD = 8, AXES = 3, KINDS = 27 };
#define EVEN_VARIATION 0.1

typedef struct {
    wm_block_probe *probe;
    wm_stretch_tally *tally; /* or NULL */
    double weight;
    uint64_t instructions;
} counter;

static uint32_t length_of(const wm_run *run)
{
    uint32_t length = 0;
    for (uint32_t pipe = 0; pipe < WM_CLASS_COUNT; pipe++)
        length += run->counts[pipe];
    return length;
}

static void count_request(const counter *c, const wm_event *event)
{
    double *at = c->tally->sites[event->site].at;
    at[WM_SITE_COUNTER_requests] += c->weight;
    if (!event->shape)
        return;
    const wm_site *site = &c->probe->kernel->launch.sites.items[event->site];
    const wm_cost *cost = wm_cost_table_find(&c->probe->costs, site, event);
    at[WM_SITE_COUNTER_active_lanes] += c->weight * cost->lanes;
    at[WM_SITE_COUNTER_transactions] += c->weight * cost->transactions;
    at[WM_SITE_COUNTER_ideal_transactions] += c->weight * cost->ideal;
    at[WM_SITE_COUNTER_lines] += c->weight * cost->line_count;
    at[WM_SITE_COUNTER_sectors_moved] += c->weight * cost->sectors;
}

static wm_status count_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    counter *c = context;
    const wm_run *runs = c->probe->kernel->launch.runs.items;
    for (const wm_event *event = events; event < events + count; event++) {
        const bool has_run = event->run != WM_NO_RUN;
        c->instructions += has_run ? length_of(&runs[event->run]) : 1;
        if (c->tally && has_run) {
            c->tally->runs[event->run].count += c->weight;
            c->tally->runs[event->run].lanes += c->weight * event->lanes;
        }
        if (c->tally && event->site != WM_NONE)
            count_request(c, event);
    }
    return WM_OK;
}

static wm_status count_block(counter *c, uint64_t number, wm_error *err)
{
    const wm_kernel *kernel = c->probe->kernel;
    if (kernel->next_block(kernel, number) != number)
        return WM_OK;
    if (c->tally)
        c->tally->blocks += c->weight;
    return wm_block_walk(kernel, c->probe->reader, number, count_events, c, err);
}

/* The blocks of one kind: along each axis they are the first, the last or those between. */
typedef struct {
    uint64_t from[AXES], size[AXES];
    uint64_t blocks;
} box;

static box box_of(wm_dim3 grid, uint32_t kind)
{
    const uint64_t sides[AXES] = {grid.x, grid.y, grid.z};
    box b = {.blocks = 1};
    for (uint32_t axis = 0; axis < AXES; axis++, kind /= 3) {
        const uint64_t side = sides[axis];
        const uint64_t from[] = {0, 1, side - 1};
        const uint64_t size[] = {1, side - WM_MIN(side, 2), side > 1};
        b.from[axis] = from[kind % 3];
        b.size[axis] = size[kind % 3];
        b.blocks *= b.size[axis];
    }
    return b;
}

/* A fraction of 2^64, of `size`. */
static uint64_t part_of(uint64_t fraction, uint64_t size)
{
    return (fraction >> 32) * size >> 32;
}

/* Whole rounds of remainders; see spread_remainders. */
static uint64_t picks_of(const box *b, double fair)
{
    const uint64_t round = fair > PERIOD * PERIOD ? PERIOD * PERIOD : PERIOD;
    return WM_MIN(wm_round_up((uint64_t)fair + 1, round), b->blocks);
}

/* What a request costs often repeats every 2, 4 or 8 blocks, as their addresses move through a
 * line. So the picks are nudged to have each remainder equally often, along each long axis. */
static void spread_remainders(const box *b, uint64_t i, uint64_t at[AXES])
{
    for (uint32_t axis = 0; axis < AXES; axis++) {
        if (b->size[axis] < PERIOD * PERIOD)
            continue;
        at[axis] += i % PERIOD - at[axis] % PERIOD;
        at[axis] -= at[axis] < b->size[axis] ? 0 : PERIOD;
        i = i / PERIOD + i % PERIOD;
    }
}

/* Pick i is somewhere in the i-th share of the longest axis, and moves along the other two by steps
 * of the golden ratio and of the root of 2. So the picks cover the box evenly, and yet do not keep
 * time with anything that repeats in the grid. */
static uint64_t pick(wm_dim3 grid, const box *b, uint64_t i, uint64_t picks)
{
    uint64_t at[AXES] = {i % b->size[0], i / b->size[0] % b->size[1], i / b->size[0] / b->size[1]};
    if (picks < b->blocks) {
        uint32_t longest = AXES - 1;
        for (uint32_t axis = AXES - 1; axis-- > 0;)
            longest = b->size[axis] > b->size[longest] ? axis : longest;
        const uint32_t next = (longest + 1) % AXES, last = (longest + 2) % AXES;
        const uint32_t wider = b->size[next] >= b->size[last] ? next : last;
        const uint32_t other = next + last - wider;
        const uint64_t size = b->size[longest];
        at[longest] = (i * size + part_of(wm_hash_add(i * WM_GOLDEN, picks), size)) / picks;
        at[wider] = part_of((i + 1) * WM_GOLDEN, b->size[wider]);
        at[other] = part_of((i + 1) * UINT64_C(0x6a09e667f3bcc909), b->size[other]);
        spread_remainders(b, i, at);
    }
    return ((b->from[2] + at[2]) * grid.y + b->from[1] + at[1]) * grid.x + b->from[0] + at[0];
}

static wm_stretch_tally *tally_of(wm_grid_survey *survey, uint64_t number)
{
    wm_stretch_tally *tally = survey->stretches;
    while (number >= tally->end)
        tally++;
    return tally;
}

static wm_status count_all(wm_block_probe *probe, uint32_t wanted, wm_grid_survey *survey,
                           wm_error *err)
{
    const wm_dim3 grid = probe->kernel->launch.grid;
    double mean = 0, square = 0, most = 0;
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        const box b = box_of(grid, kind);
        const double share = (double)b.blocks / (double)probe->blocks;
        const uint64_t picks = picks_of(&b, share * wanted);
        for (uint64_t i = 0; i < picks; i++) {
            const uint64_t number = pick(grid, &b, i, picks);
            counter c = {probe, tally_of(survey, number), (double)b.blocks / (double)picks, 0};
            WM_TRY(count_block(&c, number, err));
            const double work = (double)c.instructions;
            mean += work * share / (double)picks;
            square += work * work * share / (double)picks;
            most = WM_MAX(most, work);
        }
    }
    survey->variation = mean > 0 ? sqrt(WM_MAX(square - mean * mean, 0)) / mean : 0;
    survey->heaviest = mean > 0 ? most / mean : 1;
    return WM_OK;
}

static wm_status take(wm_block_probe *probe, uint32_t stretches, uint32_t picks,
                      wm_grid_survey *survey, wm_error *err)
{
    const wm_launch *launch = &probe->kernel->launch;
    const uint64_t length = probe->blocks / stretches;
    *survey = (wm_grid_survey){.stretch_count = stretches};
    for (uint32_t i = 0; i < stretches; i++) {
        wm_stretch_tally *tally = &survey->stretches[i];
        *tally = (wm_stretch_tally){.first = i * length,
                                    .end = i + 1 == stretches ? probe->blocks : (i + 1) * length,
                                    .sites = calloc(launch->sites.count + 1, sizeof *tally->sites),
                                    .runs = calloc(launch->runs.count + 1, sizeof *tally->runs)};
        if (!tally->sites || !tally->runs)
            return wm_fail_memory(err);
    }
    return count_all(probe, picks, survey, err);
}

double wm_stretch_instructions(const wm_launch *launch, const wm_stretch_tally *tally)
{
    double sum = 0;
    for (size_t i = 0; i < launch->runs.count; i++)
        sum += tally->runs[i].count * length_of(&launch->runs.items[i]);
    return sum;
}

wm_status wm_grid_survey_take(wm_block_probe *probe, uint32_t stretches, wm_grid_survey *survey,
                              wm_error *err)
{
    WM_TRY(take(probe, 1, USUAL_PICKS, survey, err));
    if (survey->variation <= EVEN_VARIATION)
        return WM_OK;
    wm_grid_survey_free(survey);
    return take(probe, stretches, MORE_PICKS, survey, err);
}

void wm_grid_survey_free(wm_grid_survey *survey)
{
    for (uint32_t i = 0; i < WM_MOST_STRETCHES; i++) {
        free(survey->stretches[i].sites);
        free(survey->stretches[i].runs);
    }
    *survey = (wm_grid_survey){0};
}
