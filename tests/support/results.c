#include "tests/support/results.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"

enum { REQUESTS = 128, LANES = REQUESTS * WM_WARP_LANES, SECTORS = 4 * REQUESTS };

static const wm_site_counts global_load = {.requests = REQUESTS,
                                           .active_lanes = LANES,
                                           .transactions = SECTORS,
                                           .ideal_transactions = SECTORS,
                                           .lines = REQUESTS,
                                           .l1_lookups = SECTORS,
                                           .l1_hits = 128,
                                           .l2_read_sectors = 384,
                                           .l2_read_hits = 96,
                                           .sectors_moved = SECTORS};

static void *copy(wm_result *result, const void *items, size_t count, size_t size)
{
    void *copied = wm_arena_copy(&result->arena, items, count, size);
    REQUIRE(copied, NULL);
    return copied;
}

wm_result *made_result(bool is_sweep)
{
    wm_error err;
    wm_result *result = wm_result_new(&err);
    REQUIRE(result, &err);
    result->version = "0.1.0";
    result->is_sweep = is_sweep;
    result->workload = "transpose";
    result->gpu =
        (wm_gpu_result){"h100", "NVIDIA H100", true, "sector", 32, .wavefront_bytes = 128};
    REQUIRE(WM_PUSH(result->arguments, is_sweep ? "sweep" : "analyze"), NULL);
    REQUIRE(WM_PUSH(result->arguments, "transpose"), NULL);
    return result;
}

static wm_config_result made_config(wm_result *result, wm_dim3 block, int64_t pad)
{
    const wm_param params[] = {{.name = "n", .value = 64}, {.name = "pad", .value = pad}};
    return (wm_config_result){"transpose", block,
                              copy(result, params, WM_ARRAY_LEN(params), sizeof *params),
                              WM_ARRAY_LEN(params), .workload = ""};
}

static wm_site_counts counts_of(uint64_t transactions, uint64_t ideal)
{
    return (wm_site_counts){.requests = REQUESTS,
                            .active_lanes = LANES,
                            .transactions = transactions,
                            .ideal_transactions = ideal};
}

wm_kernel_result *made_kernel(wm_result *result, wm_dim3 block, int64_t pad, uint64_t time_ns)
{
    static const char file[] = "transpose.wm";
    static const char fill[] = "tile[ty][tx] = in[y][x];";
    static const char empty[] = "out[x][y] = tile[tx][ty];";
    const uint64_t column_walk = pad ? REQUESTS : 32 * REQUESTS;
    wm_site_result sites[] = {{"0", file, fill, "in", 9, WM_SPACE_GLOBAL, WM_OP_LOAD, 4, false,
                               false, false, .counts = global_load},
                              {"1", file, fill, "tile", 9, WM_SPACE_SHARED, WM_OP_STORE, 4, false,
                               false, false, .counts = counts_of(REQUESTS, REQUESTS)},
                              {"2", file, empty, "out", 14, WM_SPACE_GLOBAL, WM_OP_STORE, 4, false,
                               false, false, .counts = counts_of(SECTORS, SECTORS)},
                              {"3", file, empty, "tile", 14, WM_SPACE_SHARED, WM_OP_LOAD, 4, false,
                               false, false, .counts = counts_of(column_walk, REQUESTS)}};
    sites[2].counts.lines = REQUESTS;
    sites[2].counts.l2_write_sectors = sites[2].counts.sectors_moved = SECTORS;
    const wm_line_result lines[] = {{file, "int x = bx + tx;", 2, 128, 4096},
                                    {file, fill, 9, 640, 20480},
                                    {file, empty, 14, 896, 28672}};
    const wm_dim3 domain = {64, 64, 1};
    const wm_kernel_result kernel = {
        .config = made_config(result, block, pad),
        .grid = wm_dim3_cover(domain, block),
        .domain = domain,
        .compiler = "pattern",
        .registers = 32,
        .shared_bytes = 4096,
        .occupancy = {6, 48, 64, "registers", .carveout_bytes = 32768, .l1_bytes = 229376},
        .totals = {.global_load_requests = REQUESTS,
                   .global_load_sectors = SECTORS,
                   .global_store_requests = REQUESTS,
                   .global_store_sectors = SECTORS,
                   .shared_load_requests = REQUESTS,
                   .shared_store_requests = REQUESTS,
                   .shared_wavefronts = REQUESTS + column_walk,
                   .shared_bank_conflicts = column_walk - REQUESTS,
                   .l1_load_hits = 128,
                   .l2_read_sectors = 384,
                   .l2_read_hits = 96,
                   .l2_write_sectors = SECTORS,
                   .dram_read_sectors = 288,
                   .time_ns = time_ns},
        .bottleneck = "DRAM",
        .sites = copy(result, sites, WM_ARRAY_LEN(sites), sizeof *sites),
        .site_count = WM_ARRAY_LEN(sites),
        .lines = copy(result, lines, WM_ARRAY_LEN(lines), sizeof *lines),
        .line_count = WM_ARRAY_LEN(lines)};
    REQUIRE(WM_PUSH(result->kernels, kernel), NULL);
    return &result->kernels.items[result->kernels.count - 1];
}

wm_kernel_result *made_timing(wm_kernel_result *kernel)
{
    kernel->schedule = (wm_schedule_result){
        .sms = 2,
        .launch_ns = 2000,
        .timing = {
            .busy_ns =
                {[WM_RESOURCE_ISSUE] = 1000, [WM_RESOURCE_PIPE] = 2000, [WM_RESOURCE_DRAM] = 6000},
            .tail_ns = 2500,
            .warp_cycles = {80000, 240000, 1120000, 160000},
            .sm_cycles = 40000}};
    kernel->lines[2].thread_instructions = 24 * 896;
    kernel->totals.instructions = 128 + 640 + 896;
    kernel->totals.thread_instructions = 32 * (128 + 640) + 24 * 896;
    kernel->occupancy.limits = 1 << WM_LIMIT_REGISTERS | 1 << WM_LIMIT_SHARED;
    kernel->occupancy.step = (wm_occupancy_step){
        .registers = 24, .shared_bytes = 2048, .blocks_per_sm = 7, .warps_per_sm = 56};
    return kernel;
}

void made_watched(wm_result *result, wm_kernel_result *kernel)
{
    const wm_misses misses = {{{.bytes = 4096,
                                .lookups = 512,
                                .cold = 128,
                                .capacity = 192,
                                .conflict = 64,
                                .curve = {{2048, 0}, {4096, 192}, {8192, 384}},
                                .point_count = 3}}};
    const wm_timeline_bin bins[] = {{{50, 50, 700, 100}, 2}, {{0, 0, 450, 0}, 0}};
    const wm_timeline_span spans[] = {
        {{0, 25, 0, 0, 0, WM_WARP_RUNNING}, 0},    {{25, 200, 0, 0, 0, WM_WARP_MEMORY}, 0},
        {{200, 300, 0, 0, 0, WM_WARP_BARRIER}, 0}, {{350, 450, 9, 0, 0, WM_WARP_MEMORY}, 0},
        {{0, 50, 0, 1, 1, WM_WARP_READY}, 0},      {{50, 75, 0, 1, 1, WM_WARP_RUNNING}, 0}};
    const wm_timeline timeline = {.sm = 3,
                                  .cycles = 900,
                                  .bin_cycles = 450,
                                  .bins = copy(result, bins, WM_ARRAY_LEN(bins), sizeof *bins),
                                  .bin_count = WM_ARRAY_LEN(bins),
                                  .detailed_cycles = 450,
                                  .spans = copy(result, spans, WM_ARRAY_LEN(spans), sizeof *spans),
                                  .span_count = WM_ARRAY_LEN(spans)};
    kernel->misses = copy(result, &misses, 1, sizeof misses);
    kernel->timeline = copy(result, &timeline, 1, sizeof timeline);
}

void made_sites(wm_result *result, wm_kernel_result *kernel, size_t count)
{
    kernel->sites = wm_arena_alloc(&result->arena, count, sizeof *kernel->sites);
    REQUIRE(kernel->sites, NULL);
    kernel->site_count = count;
    kernel->line_count = 0;
    for (size_t i = 0; i < count; i++) {
        const char *id = wm_arena_printf(&result->arena, "s%zu", i);
        REQUIRE(id, NULL);
        kernel->sites[i] =
            (wm_site_result){id,         "", "",    "",    0,     WM_SPACE_GLOBAL,
                             WM_OP_LOAD, 4,  false, false, false, .counts = global_load};
    }
}

void made_note(wm_result *result, wm_kernel_result *kernel, wm_note_kind kind, const char *text)
{
    wm_note *notes = wm_arena_alloc(&result->arena, kernel->note_count + 1, sizeof *notes);
    REQUIRE(notes, NULL);
    for (size_t i = 0; i < kernel->note_count; i++)
        notes[i] = kernel->notes[i];
    notes[kernel->note_count++] = (wm_note){kind, text};
    kernel->notes = notes;
}

void made_skipped(wm_result *result, wm_dim3 block, const char *reason)
{
    const wm_skipped_result skipped = {made_config(result, block, 0), reason};
    REQUIRE(WM_PUSH(result->skipped, skipped), NULL);
}

wm_result *made_sweep(void)
{
    wm_result *result = made_result(true);
    made_kernel(result, (wm_dim3){32, 8, 1}, 1, 4000);
    made_kernel(result, (wm_dim3){16, 16, 1}, 1, 4500);
    made_kernel(result, (wm_dim3){32, 8, 1}, 0, 6000);
    made_note(result, made_kernel(result, (wm_dim3){8, 4, 1}, 0, 1000), WM_NOTE_INCOMPLETE,
              "the grid covers half of the domain");
    for (size_t i = 0; i < result->kernels.count; i++)
        made_note(result, &result->kernels.items[i], WM_NOTE_ASSUMED,
                  "a thread is taken to use 32 registers");
    made_skipped(result, (wm_dim3){64, 32, 1}, "a block has at most 1024 threads");
    made_skipped(result, (wm_dim3){32, 64, 1}, "a block has at most 1024 threads");
    return result;
}

wm_result *made_sweep_of(const char *text)
{
    wm_result *result = made_sweep();
    result->version = result->workload = result->arguments.items[1] = text;
    result->gpu.name = result->gpu.description = result->gpu.transaction = text;
    for (size_t k = 0; k < result->kernels.count; k++) {
        wm_kernel_result *kernel = &result->kernels.items[k];
        made_watched(result, made_timing(kernel));
        kernel->is_baseline = k == 1;
        if (k != 1)
            kernel->config.name = text;
        kernel->config.params[1].name = kernel->compiler = kernel->bottleneck = text;
        kernel->occupancy.limit = kernel->notes[0].text = text;
        for (size_t i = 0; i < kernel->site_count; i++) {
            wm_site_result *site = &kernel->sites[i];
            site->id = site->file = site->text = site->array = text;
            site->counts.transactions *= 2;
        }
        kernel->sites[0].line = 0;
        for (size_t i = 0; i < kernel->line_count; i++)
            kernel->lines[i].file = kernel->lines[i].text = text;
    }
    for (size_t i = 0; i < result->skipped.count; i++) {
        wm_skipped_result *skipped = &result->skipped.items[i];
        skipped->config.name = skipped->config.params[1].name = skipped->reason = text;
    }
    return result;
}

const char *rendered(wm_result *result, const char *format)
{
    wm_error err;
    char *report = wm_result_render(result, format, &err);
    REQUIRE(report, &err);
    const char *kept = copy(result, report, strlen(report) + 1, 1);
    free(report);
    return kept;
}

const char *squeezed(wm_result *result, const char *format)
{
    const char *report = rendered(result, format);
    char *flat = copy(result, report, strlen(report) + 1, 1);
    size_t length = 0;
    for (; *report; report += strspn(report, " \n")) {
        const size_t word = strcspn(report, " \n");
        memcpy(flat + length, report, word);
        length += word;
        report += word;
        if (*report)
            flat[length++] = ' ';
    }
    flat[length] = '\0';
    return flat;
}

double number_in(const wm_result *result, size_t kernel, const char *path)
{
    wm_error err;
    double value = 0;
    REQUIRE(wm_result_number(result, kernel, path, &value, &err) == WM_OK, &err);
    return value;
}
