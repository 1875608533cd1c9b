/* A request's map and cause, held against the analyzer's own count on every preset. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/cost.h"
#include "analyzer/request.h"
#include "reports/explanation/cause_words.h"
#include "reports/explanation/drawing.h"
#include "reports/json/records.h"
#include "reports/json/request.h"
#include "tests/support/harness.h"

enum { REQUESTS_PER_GPU = 1200, DRAWN_EVERY = 8 };

typedef struct {
    wm_site site;
    wm_shape shape;
    uint64_t address;
    bool is_aligned;
} sample;

static wm_site random_site(uint64_t *seed)
{
    static const wm_space spaces[] = {WM_SPACE_GLOBAL,   WM_SPACE_GLOBAL, WM_SPACE_SHARED,
                                      WM_SPACE_SHARED,   WM_SPACE_SHARED, WM_SPACE_LOCAL,
                                      WM_SPACE_CONSTANT, WM_SPACE_TEXTURE};
    static const uint8_t flags[] = {0, 0, WM_SITE_MERGES_LANES, WM_SITE_COMPARES, WM_SITE_BULK};
    wm_site site = {.id = "0", .array = WM_NONE};
    site.space = (uint8_t)spaces[random_below(seed, WM_ARRAY_LEN(spaces))];
    site.op =
        (uint8_t)random_below(seed, site.space == WM_SPACE_SHARED ? WM_OP_BARRIER : WM_OP_LDMATRIX);
    site.width = site.op >= WM_OP_LDMATRIX ? 16 : (uint8_t)(1U << random_below(seed, 6));
    site.hint = (uint8_t)random_below(seed, WM_HINT_COUNT);
    site.flags = flags[random_below(seed, WM_ARRAY_LEN(flags))];
    return site;
}

/* Rows of strided lanes, with now and then some scatter, a swap of lanes, or a broken alignment. */
static sample random_sample(uint64_t *seed)
{
    static const int32_t strides[] = {1, 1, 1, 1, 0, -1, 2, 3, 16, 32, 33, 1024};
    sample s = {.site = random_site(seed), .is_aligned = random_below(seed, 8) != 0};
    const uint64_t stride = (uint64_t)strides[random_below(seed, WM_ARRAY_LEN(strides))];
    const uint64_t pitch = (uint64_t)strides[random_below(seed, WM_ARRAY_LEN(strides))];
    const uint32_t row = random_below(seed, 2) ? 32 : 2 + random_below(seed, 15);
    const uint32_t scatter = random_below(seed, 4) ? 1 : 1U << random_below(seed, 12);
    const uint32_t swap = random_below(seed, 4) ? 0 : random_below(seed, 32);
    const uint64_t base = 4096 + (random_below(seed, 2) ? 0 : random_below(seed, 256));
    uint64_t addresses[WM_WARP_LANES];
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        const uint64_t element =
            base + (lane ^ swap) % row * stride + lane / row * pitch + random_below(seed, scatter);
        addresses[lane] = element * s.site.width + (s.is_aligned ? 0 : random_below(seed, 32));
    }
    const uint32_t some = (uint32_t)random_next(seed) >> random_below(seed, 32);
    const uint32_t mask =
        random_below(seed, 2) || !some ? UINT32_MAX : some << random_below(seed, 2) | (some & 2);
    s.address = wm_shape_from_addresses(&s.shape, mask ? mask : 1, addresses);
    return s;
}

static const wm_request *described(wm_arena *arena, const wm_gpu *gpu, sample *s, wm_cost cost,
                                   uint64_t *seed)
{
    wm_array array = {.name = "a", .address = random_below(seed, 8192), .bytes = 4};
    wm_launch launch = {.block = {1 + random_below(seed, 64), 16, 1}, .arrays = {&array, 1, 1}};
    s->site.array = random_below(seed, 2) ? 0 : WM_NONE;
    const wm_made_request made = {&s->shape, s->address, 0, cost.transactions, cost.ideal, 0};
    const wm_request *request = wm_describe_request(arena, gpu, &launch, &s->site, &made);
    REQUIRE(request, NULL);
    return request;
}

static void check_map(const char *label, const sample *s, const wm_request_map *map, wm_cost cost)
{
    uint32_t served = 0;
    for (size_t i = 0; i < map->rows.count; i++)
        for (uint32_t cell = 0; cell < WM_CELLS; cell++)
            served |= map->rows.items[i].all.cells[cell];
    EXPECT_EQUAL(label, map->transactions, cost.transactions);
    EXPECT_EQUAL(label, map->bytes_moved, cost.sectors * WM_SECTOR_BYTES);
    EXPECT_EQUAL(label, served, s->shape.mask);
    WM_FOR_EACH_BIT (lane, s->shape.mask)
        EXPECT_EQUAL(label, wm_request_address(map->request, lane) % WM_REQUEST_ALIGNMENT,
                     (s->address + s->shape.offsets[lane]) % WM_REQUEST_ALIGNMENT);
}

static void check_cause(const char *label, const wm_gpu *gpu, const sample *s,
                        const wm_request *request)
{
    const wm_cause cause = wm_request_cause(request);
    uint32_t sum = 0;
    for (wm_cause_kind kind = 0; kind < WM_CAUSE_COUNT; kind++)
        sum += cause.excess[kind];
    EXPECT_EQUAL(label, sum, wm_request_excess(request));
    EXPECT_EQUAL(label, cause.kind == WM_CAUSE_IDEAL, sum == 0);
    EXPECT_EQUAL(label, cause.excess[WM_CAUSE_COPY], 0);
    /* Today's GPUs serve consecutive elements of any size ideally. */
    if (gpu->banks == WM_BANKS_PAIRED && gpu->coalescing == WM_COALESCE_SECTORS && s->is_aligned &&
        s->site.space != WM_SPACE_LOCAL)
        EXPECT_EQUAL(label, cause.excess[WM_CAUSE_WIDTH], 0);
}

/* A transaction is a pair of brackets, or else a row that is no heading. */
static void check_text(const char *label, wm_document *doc, const wm_request_map *map)
{
    const char *text = wm_draw_map_as_text(doc, map, map->rows.count);
    const char *key = strstr(text, "\n\n");
    uint32_t drawn = 0;
    REQUIRE(key, NULL);
    for (const char *at = text; at < key; at++)
        drawn += map->kind == WM_MAP_LINES ? *at == ']' : *at == '\n' && at[1] != '-';
    EXPECT_EQUAL(label, drawn, map->transactions);
    for (const char *line = text; line; line = strchr(line + 1, '\n'))
        EXPECT_EQUAL(label, strcspn(line + (*line == '\n'), "\n") <= WM_PAGE_WIDTH, true);
}

static void check_saving(const char *label, wm_document *doc, const wm_request *request)
{
    const wm_site_result site = {.id = "",
                                 .file = "",
                                 .text = "",
                                 .array = "",
                                 .space = request->space,
                                 .op = request->op,
                                 .width = request->width,
                                 .worst = request};
    wm_error err = {0};
    wm_json_reader reader = {&doc->arena, WM_OK, &err};
    const wm_json_cursor root = {&reader, wm_json_site(&(wm_gpu_result){0}, &site), NULL, NULL, 0};
    const wm_request *read = wm_read_request(wm_cursor_member(&root, "worst_request"));
    json_decref(root.value);
    REQUIRE(reader.status == WM_OK, &err);
    const wm_request_map maps[] = {wm_map_request(request), wm_map_request(read)};
    EXPECT_TEXT(label, wm_cause_sentence(doc, read), wm_cause_sentence(doc, request));
    EXPECT_TEXT(label, wm_draw_map_as_text(doc, &maps[1], 99),
                wm_draw_map_as_text(doc, &maps[0], 99));
    free(maps[0].rows.items);
    free(maps[1].rows.items);
}

static void check_gpu(const wm_gpu *gpu, uint64_t seed)
{
    for (uint32_t i = 0; i < REQUESTS_PER_GPU; i++) {
        char label[96];
        snprintf(label, sizeof label, "%s, request %u", gpu->name, i);
        sample s = random_sample(&seed);
        wm_line_use lines[WM_REQUEST_LINES];
        const wm_lane_request lanes = {&s.shape,     s.address % WM_LINE_BYTES,
                                       s.site.width, wm_best_isa(),
                                       gpu,          s.address / WM_LINE_BYTES % 2};
        const wm_cost cost = wm_cost_of(&s.site, &lanes, lines);
        wm_document doc = {0};
        const wm_request_map map = wm_map_request(described(&doc.arena, gpu, &s, cost, &seed));
        check_map(label, &s, &map, cost);
        check_cause(label, gpu, &s, map.request);
        if (i % DRAWN_EVERY == 0) {
            check_text(label, &doc, &map);
            check_saving(label, &doc, map.request);
        }
        free(map.rows.items);
        wm_doc_free(&doc);
    }
}

static void maps_agree_with_the_count_on_every_preset(void)
{
    wm_builtin preset;
    for (size_t i = 0; wm_builtin_at(WM_BUILTIN_GPUS, i, &preset); i++) {
        wm_gpu gpu;
        wm_error err;
        REQUIRE(wm_gpu_load(preset.name, &gpu, &err) == WM_OK, &err);
        check_gpu(&gpu, i);
        if (gpu.coalescing != WM_COALESCE_LINES)
            continue;
        /* What a program could switch on Fermi and Kepler. */
        gpu.l1_loads = gpu.l1_loads == WM_L1_LOADS_BYPASS ? WM_L1_LOADS_CACHED : WM_L1_LOADS_BYPASS;
        gpu.bank_bytes = gpu.banks == WM_BANKS_WIDE ? 8 : 4;
        check_gpu(&gpu, 100 + i);
    }
}

TEST_MAIN(TEST(maps_agree_with_the_count_on_every_preset))
