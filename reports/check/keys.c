#include "reports/check/keys.h"

#include <math.h>
#include <string.h>

#include "result/lost_time.h"
#include "result/time_figures.h"

/* A set of accesses has a bit for each space, each plain operation and each way of moving. */
enum {
    GLOBAL = 1 << WM_SPACE_GLOBAL,
    SHARED = 1 << WM_SPACE_SHARED,
    LOCAL = 1 << WM_SPACE_LOCAL,
    CONSTANT = 1 << WM_SPACE_CONSTANT,
    TEXTURE = 1 << WM_SPACE_TEXTURE,
    CACHED = GLOBAL | LOCAL | TEXTURE,
    SPACES = CACHED | SHARED | CONSTANT,
    LOAD = 1 << WM_SPACE_COUNT,
    STORE = LOAD << WM_OP_STORE,
    ATOMIC = LOAD << WM_OP_ATOMIC,
    OPS = LOAD | STORE | ATOMIC,
    DIRECT = ATOMIC << 1,
    ASYNC = DIRECT << 1,
    BULK = ASYNC << 1,
    WAYS = DIRECT | ASYNC | BULK
};

/* A site's counters come first, then what follows from them, then a launch's figures. */
enum {
    SECTORS_OVER_IDEAL = WM_SITE_COUNTER_COUNT,
    OVER_IDEAL,
    SECTORS_PER_REQUEST,
    PER_REQUEST,
    IDEAL_PER_REQUEST,
    LANES_PER_REQUEST,
    WIDTH,
    EXCESS,
    IDEAL_SECTORS,
    BYTES_REQUESTED,
    BYTES_MOVED,
    L1_HIT_RATE,
    L2_HIT_RATE,
    OCCUPANCY_RATE,
    BLOCKS_PER_SM,
    WARPS_PER_SM,
    REGISTERS,
    SHARED_BYTES,
    ACHIEVED_OCCUPANCY,
    LANES_PER_INSTRUCTION,
    LOST_NS,
    FIRST_TOTAL
};

#define COUNTER(key) WM_SITE_COUNTER_##key
#define REQUESTS(name, accesses)                                    \
    {                                                               \
        name, COUNTER(requests), WM_SENSE_COUNT, WM_EXACT, accesses \
    }
#define SECTORS(name, accesses)                                          \
    {                                                                    \
        name, COUNTER(sectors_moved), WM_SENSE_COUNT, WM_EXACT, accesses \
    }
#define IS_HITS(total) ((total) == WM_TOTAL_l1_load_hits || (total) == WM_TOTAL_l2_read_hits)
#define AS_KEY(key, grade, meaning)                \
    {"totals." #key, FIRST_TOTAL + WM_TOTAL_##key, \
     IS_HITS(WM_TOTAL_##key) ? WM_SENSE_GAIN : WM_SENSE_COUNT, grade, 0},

/* Where a set names no operation or no way of moving, it has them all. */
static const wm_budget_key keys[] = {
    {"sectors_over_ideal", SECTORS_OVER_IDEAL, WM_SENSE_WASTE, WM_EXACT, CACHED},
    {"wavefronts_over_ideal", OVER_IDEAL, WM_SENSE_WASTE, WM_EXACT, SHARED},
    {"transactions_over_ideal", OVER_IDEAL, WM_SENSE_WASTE, WM_EXACT, SPACES},
    {"sectors_per_request", SECTORS_PER_REQUEST, WM_SENSE_COST, WM_EXACT, CACHED},
    {"wavefronts_per_request", PER_REQUEST, WM_SENSE_COST, WM_EXACT, SHARED},
    {"transactions_per_request", PER_REQUEST, WM_SENSE_COST, WM_EXACT, SPACES},
    {"ideal_per_request", IDEAL_PER_REQUEST, WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"lanes_per_request", LANES_PER_REQUEST, WM_SENSE_GAIN, WM_EXACT, SPACES},
    {"width", WIDTH, WM_SENSE_GAIN, WM_EXACT, SPACES},
    {"excess", EXCESS, WM_SENSE_COST, WM_EXACT, SPACES},
    {"shared_bank_conflicts", EXCESS, WM_SENSE_COST, WM_EXACT, SHARED},
    {"wavefronts", COUNTER(transactions), WM_SENSE_COUNT, WM_EXACT, SHARED},
    {"transactions", COUNTER(transactions), WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"ideal_transactions", COUNTER(ideal_transactions), WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"ideal_sectors", IDEAL_SECTORS, WM_SENSE_COUNT, WM_EXACT, CACHED},
    {"active_lanes", COUNTER(active_lanes), WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"lines", COUNTER(lines), WM_SENSE_COUNT, WM_EXACT, CACHED},
    {"bytes_requested", BYTES_REQUESTED, WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"bytes_moved", BYTES_MOVED, WM_SENSE_COUNT, WM_EXACT, SPACES},
    {"l1_lookups", COUNTER(l1_lookups), WM_SENSE_COUNT, WM_EXACT, CACHED | LOAD},
    {"l1_hits", COUNTER(l1_hits), WM_SENSE_GAIN, WM_MODELLED, CACHED | LOAD},
    {"l1_load_hits", COUNTER(l1_hits), WM_SENSE_GAIN, WM_MODELLED, GLOBAL | LOAD},
    {"l1_hit_rate", L1_HIT_RATE, WM_SENSE_RATE, WM_MODELLED, CACHED | LOAD},
    {"l2_read_sectors", COUNTER(l2_read_sectors), WM_SENSE_COUNT, WM_MODELLED, CACHED | LOAD},
    {"l2_read_hits", COUNTER(l2_read_hits), WM_SENSE_GAIN, WM_MODELLED, CACHED | LOAD},
    {"l2_hit_rate", L2_HIT_RATE, WM_SENSE_RATE, WM_MODELLED, CACHED | LOAD},
    {"l2_write_sectors", COUNTER(l2_write_sectors), WM_SENSE_COUNT, WM_MODELLED, CACHED | STORE},
    REQUESTS("requests", SPACES),
    REQUESTS("global_load_requests", GLOBAL | LOAD | DIRECT | ASYNC),
    REQUESTS("global_store_requests", GLOBAL | STORE | DIRECT | ASYNC),
    REQUESTS("global_atomic_requests", GLOBAL | ATOMIC | DIRECT | ASYNC),
    REQUESTS("local_requests", LOCAL),
    REQUESTS("local_load_requests", LOCAL | LOAD),
    REQUESTS("local_store_requests", LOCAL | STORE),
    REQUESTS("shared_requests", SHARED),
    REQUESTS("shared_load_requests", SHARED | LOAD | DIRECT),
    REQUESTS("shared_store_requests", SHARED | STORE | DIRECT),
    REQUESTS("shared_atomic_requests", SHARED | ATOMIC | DIRECT),
    REQUESTS("shared_async_requests", SHARED | ASYNC),
    REQUESTS("constant_load_requests", CONSTANT),
    REQUESTS("texture_requests", TEXTURE),
    SECTORS("sectors", CACHED),
    SECTORS("global_load_sectors", GLOBAL | LOAD | DIRECT | ASYNC),
    SECTORS("global_store_sectors", GLOBAL | STORE | DIRECT | ASYNC),
    SECTORS("global_atomic_sectors", GLOBAL | ATOMIC | DIRECT | ASYNC),
    SECTORS("local_load_sectors", LOCAL | LOAD),
    SECTORS("local_store_sectors", LOCAL | STORE),
    SECTORS("texture_sectors", TEXTURE),
    SECTORS("bulk_load_sectors", GLOBAL | LOAD | BULK),
    SECTORS("bulk_store_sectors", GLOBAL | STORE | ATOMIC | BULK),
    {"occupancy_rate", OCCUPANCY_RATE, WM_SENSE_RATE, WM_EXACT, 0},
    {"blocks_per_sm", BLOCKS_PER_SM, WM_SENSE_GAIN, WM_EXACT, 0},
    {"warps_per_sm", WARPS_PER_SM, WM_SENSE_GAIN, WM_EXACT, 0},
    {"registers", REGISTERS, WM_SENSE_COST, WM_EXACT, 0},
    {"shared_bytes", SHARED_BYTES, WM_SENSE_COUNT, WM_EXACT, 0},
    {"achieved_occupancy", ACHIEVED_OCCUPANCY, WM_SENSE_RATE, WM_MODELLED, 0},
    {"lanes_per_instruction", LANES_PER_INSTRUCTION, WM_SENSE_GAIN, WM_MODELLED, 0},
    {"lost_ns", LOST_NS, WM_SENSE_COST, WM_MODELLED, 0},
    {"time_ns", FIRST_TOTAL + WM_TOTAL_time_ns, WM_SENSE_COST, WM_MODELLED, 0},
    {"summary.sectors_over_ideal", SECTORS_OVER_IDEAL, WM_SENSE_WASTE, WM_EXACT, 0},
    {"summary.transactions_per_request", PER_REQUEST, WM_SENSE_COST, WM_EXACT, 0},
    {"summary.requests", COUNTER(requests), WM_SENSE_COUNT, WM_EXACT, 0},
    {"summary.transactions", COUNTER(transactions), WM_SENSE_COUNT, WM_EXACT, 0},
    {"summary.bytes_requested", BYTES_REQUESTED, WM_SENSE_COUNT, WM_EXACT, 0},
    {"summary.bytes_moved", BYTES_MOVED, WM_SENSE_COUNT, WM_EXACT, 0},
    {"summary.l1_hit_rate", L1_HIT_RATE, WM_SENSE_RATE, WM_MODELLED, 0},
    {"summary.l2_hit_rate", L2_HIT_RATE, WM_SENSE_RATE, WM_MODELLED, 0},
    WM_TOTALS(AS_KEY)};

static const struct {
    const char *name, *key;
} other_names[] = {
    {"bank_conflicts", "shared_bank_conflicts"},
    {"shared_wavefronts", "wavefronts"},
    {"sectors_moved", "sectors"},
    {"occupancy", "occupancy_rate"},
    {"totals.time_ns", "time_ns"},
};

/* Of a total that sites do not have, the short name will do too. */
static const char *short_name(const wm_budget_key *key)
{
    wm_span name = wm_span_of(key->name);
    wm_span_skip(&name, "totals.");
    return name.start;
}

const wm_budget_key *wm_budget_key_named(wm_span name)
{
    char spelling[64];
    if (name.length > sizeof spelling)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        spelling[i] = (char)(name.start[i] == '-' ? '_' : name.start[i]);
    name.start = spelling;
    wm_span_skip(&name, "occupancy.");
    for (size_t i = 0; i < WM_ARRAY_LEN(other_names); i++)
        if (wm_span_is(name, other_names[i].name))
            name = wm_span_of(other_names[i].key);
    for (size_t i = 0; i < WM_ARRAY_LEN(keys); i++)
        if (wm_span_is(name, keys[i].name) || wm_span_is(name, short_name(&keys[i])))
            return &keys[i];
    return NULL;
}

void wm_budget_keys_suggest(wm_suggestion *suggestion)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(keys); i++) {
        wm_suggestion_consider(suggestion, keys[i].name);
        wm_suggestion_consider(suggestion, short_name(&keys[i]));
    }
    for (size_t i = 0; i < WM_ARRAY_LEN(other_names); i++)
        wm_suggestion_consider(suggestion, other_names[i].name);
    /* "time" and "l1_hit" are no slips of the hand, but they start a key. */
    for (size_t i = 0; i < WM_ARRAY_LEN(keys) && !suggestion->best; i++)
        if (suggestion->typed.length &&
            strncmp(keys[i].name, suggestion->typed.start, suggestion->typed.length) == 0)
            suggestion->best = keys[i].name;
}

static bool allows(uint32_t accesses, uint32_t kind, uint32_t bit)
{
    return !(accesses & kind) || accesses & bit;
}

bool wm_key_covers(const wm_budget_key *key, const wm_site_result *site)
{
    const uint32_t way = site->bulk ? BULK : site->async ? ASYNC : DIRECT;
    return key->accesses >> site->space & 1 && allows(key->accesses, WAYS, way) &&
           allows(key->accesses, OPS, (uint32_t)LOAD << wm_plain_op(site->op));
}

const char *wm_key_access_words(const wm_budget_key *key)
{
    switch (key->accesses) {
    case SHARED:
        return "access to shared memory";
    case LOCAL:
        return "access to local memory";
    case CACHED:
        return "access to global or local memory";
    default:
        return "access of that kind";
    }
}

double wm_key_of_sites(const wm_budget_key *key, const wm_figures *figures)
{
    const wm_site_counts *counts = &figures->counts;
    switch (key->measure) {
    case SECTORS_OVER_IDEAL:
        return wm_ratio(counts->sectors_moved, figures->ideal_sectors);
    case OVER_IDEAL:
        return wm_ratio(counts->transactions, counts->ideal_transactions);
    case SECTORS_PER_REQUEST:
        return wm_ratio(counts->sectors_moved, counts->requests);
    case PER_REQUEST:
        return wm_transactions_per_request(figures);
    case IDEAL_PER_REQUEST:
        return wm_ideal_per_request(figures);
    case LANES_PER_REQUEST:
        return wm_ratio(counts->active_lanes, counts->requests);
    case WIDTH:
        return wm_ratio(figures->bytes_requested, counts->active_lanes);
    case EXCESS:
        return (double)figures->excess;
    case IDEAL_SECTORS:
        return (double)figures->ideal_sectors;
    case BYTES_REQUESTED:
        return (double)figures->bytes_requested;
    case BYTES_MOVED:
        return (double)figures->bytes_moved;
    case L1_HIT_RATE:
        return wm_l1_hit_rate(figures);
    case L2_HIT_RATE:
        return wm_l2_hit_rate(figures);
    default:
        return (double)counts->at[key->measure];
    }
}

double wm_key_of_launch(const wm_budget_key *key, const wm_gpu_result *gpu,
                        const wm_kernel_result *launch)
{
    if (key->measure >= FIRST_TOTAL)
        return (double)launch->totals.at[key->measure - FIRST_TOTAL];
    switch (key->measure) {
    case OCCUPANCY_RATE:
        return wm_occupancy_rate(&launch->occupancy);
    case BLOCKS_PER_SM:
        return launch->occupancy.blocks_per_sm;
    case WARPS_PER_SM:
        return launch->occupancy.warps_per_sm;
    case REGISTERS:
        return launch->registers ? (double)launch->registers : NAN;
    case SHARED_BYTES:
        return launch->shared_bytes;
    case ACHIEVED_OCCUPANCY:
        return wm_achieved_occupancy(launch);
    case LANES_PER_INSTRUCTION:
        return wm_lanes_per_instruction(launch->totals.thread_instructions,
                                        launch->totals.instructions);
    case LOST_NS:
        return (double)wm_lost_ns(gpu, launch);
    default: {
        const wm_figures global = wm_kernel_figures(gpu, launch, WM_SPACE_GLOBAL);
        return wm_key_of_sites(key, &global);
    }
    }
}

bool wm_key_is_counted(const wm_budget_key *key)
{
    static const uint32_t fixed[] = {WIDTH,        OCCUPANCY_RATE, BLOCKS_PER_SM,
                                     WARPS_PER_SM, REGISTERS,      SHARED_BYTES};
    for (size_t i = 0; i < WM_ARRAY_LEN(fixed); i++)
        if (key->measure == fixed[i])
            return false;
    return true;
}
