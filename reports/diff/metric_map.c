/* Our figures in terms of Nsight Compute's metrics. docs/diff.md has the same table. */
#include <math.h>

#include "reports/diff/figures.h"

#define M(metric) WM_METRIC_##metric
#define MAP(key, how, ...)                                 \
    {                                                      \
        WM_FIGURE_##key, WM_OF_##how, {__VA_ARGS__}, false \
    }
#define LOOSE(key, how, ...)                              \
    {                                                     \
        WM_FIGURE_##key, WM_OF_##how, {__VA_ARGS__}, true \
    }

const wm_metric_formula wm_metric_map[] = {
    MAP(time_ns, SUM, M(TIME)),
    MAP(global_load_requests, SUM, M(LOAD_REQUESTS)),
    MAP(global_load_sectors, SUM, M(LOAD_SECTORS)),
    MAP(sectors_per_load, QUOTIENT, M(LOAD_SECTORS), M(LOAD_REQUESTS)),
    MAP(sectors_per_load, SUM, M(LOAD_RATIO)),
    MAP(global_store_requests, SUM, M(STORE_REQUESTS)),
    MAP(global_store_sectors, SUM, M(STORE_SECTORS)),
    MAP(sectors_per_store, QUOTIENT, M(STORE_SECTORS), M(STORE_REQUESTS)),
    MAP(sectors_per_store, SUM, M(STORE_RATIO)),
    MAP(global_atomic_requests, SUM, M(ATOM_REQUESTS), M(RED_REQUESTS)),
    MAP(global_atomic_sectors, SUM, M(ATOM_SECTORS), M(RED_SECTORS)),
    MAP(global_sectors, SUM, M(SECTORS)),
    MAP(global_excess_sectors, DIFFERENCE, M(SECTORS), M(IDEAL_SECTORS)),
    MAP(local_load_requests, SUM, M(LOCAL_LOAD_REQUESTS)),
    MAP(local_load_sectors, SUM, M(LOCAL_LOAD_SECTORS)),
    MAP(local_store_requests, SUM, M(LOCAL_STORE_REQUESTS)),
    MAP(local_store_sectors, SUM, M(LOCAL_STORE_SECTORS)),
    LOOSE(shared_load_requests, SUM, M(SHARED_LOADS)),
    LOOSE(shared_load_requests, SUM, M(SASS_SHARED_LOADS)),
    LOOSE(shared_store_requests, SUM, M(SHARED_STORES)),
    LOOSE(shared_store_requests, SUM, M(SASS_SHARED_STORES)),
    MAP(shared_wavefronts, SUM, M(WAVEFRONTS)),
    LOOSE(shared_wavefronts, SUM, M(PIPE_LOAD_WAVEFRONTS), M(PIPE_STORE_WAVEFRONTS)),
    LOOSE(shared_wavefronts, SUM, M(PIPE_WAVEFRONTS)),
    MAP(shared_bank_conflicts, DIFFERENCE, M(WAVEFRONTS), M(IDEAL_WAVEFRONTS)),
    MAP(shared_bank_conflicts, SUM, M(EXCESS_WAVEFRONTS)),
    LOOSE(shared_bank_conflicts, SUM, M(CONFLICTS)),
    LOOSE(shared_bank_conflicts, SUM, M(LOAD_CONFLICTS), M(STORE_CONFLICTS)),
    MAP(l1_load_hits, SUM, M(LOAD_HITS)),
    MAP(l1_hit_rate, QUOTIENT, M(LOAD_HITS), M(LOAD_SECTORS)),
    MAP(l1_hit_rate, SUM, M(L1_HIT_RATE)),
    MAP(l2_read_sectors, SUM, M(L2_READS)),
    MAP(l2_read_hits, SUM, M(L2_READ_HITS)),
    MAP(l2_hit_rate, QUOTIENT, M(L2_READ_HITS), M(L2_READS)),
    MAP(l2_write_sectors, SUM, M(L2_WRITES)),
    MAP(dram_read_sectors, SUM, M(DRAM_READS)),
    MAP(dram_read_sectors, BYTES, M(DRAM_READ_BYTES)),
    MAP(dram_write_sectors, SUM, M(DRAM_WRITES)),
    MAP(dram_write_sectors, BYTES, M(DRAM_WRITE_BYTES)),
    MAP(instructions, SUM, M(INSTRUCTIONS)),
    MAP(thread_instructions, SUM, M(THREAD_INSTRUCTIONS)),
    MAP(occupancy_rate, SUM, M(OCCUPANCY)),
    MAP(achieved_occupancy, SUM, M(ACHIEVED_OCCUPANCY)),
    MAP(blocks_per_sm, LEAST, M(LIMIT_BLOCKS), M(LIMIT_REGISTERS), M(LIMIT_SHARED), M(LIMIT_WARPS)),
    MAP(registers, SUM, M(REGISTERS)),
    MAP(shared_bytes, SUM, M(STATIC_SHARED), M(DYNAMIC_SHARED)),
    MAP(blocks, SUM, M(BLOCKS)),
    MAP(block_threads, SUM, M(BLOCK_THREADS)),
    MAP(sm_count, SUM, M(SMS)),
};

const size_t wm_metric_map_size = WM_ARRAY_LEN(wm_metric_map);

static wm_reading combine(wm_formula_kind kind, wm_reading a, wm_reading b)
{
    const bool given = a.given && b.given;
    switch (kind) {
    case WM_OF_DIFFERENCE:
        return (wm_reading){given, fmax(a.value - b.value, 0), a.slack + b.slack};
    case WM_OF_QUOTIENT:
        if (b.value == 0)
            return (wm_reading){0};
        return (wm_reading){given, a.value / b.value,
                            (a.slack + b.slack * a.value / b.value) / b.value};
    case WM_OF_LEAST:
        return (wm_reading){given, fmin(a.value, b.value), fmax(a.slack, b.slack)};
    default:
        return (wm_reading){given, a.value + b.value, a.slack + b.slack};
    }
}

static wm_reading evaluate(const wm_metric_formula *formula, const wm_readings *readings)
{
    wm_reading reading = readings->at[formula->terms[0]];
    for (size_t i = 1; i < WM_MOST_TERMS && formula->terms[i]; i++)
        reading = combine(formula->kind, reading, readings->at[formula->terms[i]]);
    if (formula->kind == WM_OF_BYTES) {
        reading.value /= WM_SECTOR_BYTES;
        reading.slack /= WM_SECTOR_BYTES;
    }
    const wm_quantity quantity = wm_describe_figure(formula->figure).quantity;
    if (quantity == WM_IS_COUNT || quantity == WM_IS_TIME)
        reading.value = round(reading.value);
    return reading;
}

wm_reading wm_measured_figure(const wm_readings *readings, wm_figure figure,
                              const wm_metric_formula **formula)
{
    for (*formula = wm_metric_map; *formula < wm_metric_map + wm_metric_map_size; ++*formula) {
        const wm_reading reading =
            (*formula)->figure == figure ? evaluate(*formula, readings) : (wm_reading){0};
        if (reading.given)
            return reading;
    }
    *formula = NULL;
    return (wm_reading){.value = NAN};
}

void wm_add_metric_formula(wm_buffer *out, const wm_metric_formula *formula)
{
    static const char *const joints[] = {[WM_OF_SUM] = " + ",
                                         [WM_OF_DIFFERENCE] = " - ",
                                         [WM_OF_QUOTIENT] = " / ",
                                         [WM_OF_LEAST] = ", ",
                                         [WM_OF_BYTES] = ""};
    wm_buffer_text(out, formula->kind == WM_OF_LEAST ? "min(" : "");
    for (size_t i = 0; i < WM_MOST_TERMS && formula->terms[i]; i++)
        wm_buffer_printf(out, "%s%s", i ? joints[formula->kind] : "",
                         wm_metric_table[formula->terms[i]].name);
    wm_buffer_text(out, formula->kind == WM_OF_LEAST ? ")" : "");
    if (formula->kind == WM_OF_BYTES)
        wm_buffer_printf(out, " / %d", WM_SECTOR_BYTES);
}
