/* The search for paddings and swizzles. Expected layouts are worked out by hand from 32 banks of 4
 * bytes, and what is printed is pasted back and analyzed again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/advice/search.h"
#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/patterns.h"
#include "tests/support/runs.h"

#define LANES "int l = threadIdx.x, tx = l, ty = threadIdx.y;\n"
#define COLUMN "block 32;\nshared float t[32][32];\n" LANES "store t[0][l];\nload t[l][0];\n"
#define SMALL_TILE \
    "block 16, 16;\nshared float t[16][16];\n" LANES "store t[ty][tx];\nload t[tx][ty];\n"
#define MATRIX "block 32;\nshared half t[16][16];\n" LANES "ldmatrix.x4 t[l % 16][8 * (l / 16)];\n"
#define FRAGMENTS "block 32;\nshared float t[8][32];\n" LANES "load t[l / 4][l % 4];\n"

static wm_result *advised(const char *workload, const char *options)
{
    wm_error err;
    wm_result *result = try_run(wm_advise, workload, options, &err);
    REQUIRE(result, &err);
    return result;
}

/* The suggestion that is just one edit of this kind, or NULL. */
static const wm_suggestion_result *find(const wm_result *result, wm_edit_kind kind)
{
    const wm_advice *advice = result->kernels.items[0].advice;
    for (size_t i = 0; i < advice->suggestion_count; i++)
        if (advice->suggestions[i].edit_count == 1 && advice->suggestions[i].edits->kind == kind)
            return &advice->suggestions[i];
    return NULL;
}

static const wm_suggestion_result *need(const wm_result *result, wm_edit_kind kind)
{
    const wm_suggestion_result *found = find(result, kind);
    REQUIRE(found, NULL);
    return found;
}

/* Puts each line of the code in the place that its comment names. */
static wm_buffer pasted(const char *text, const char *code)
{
    wm_buffer out = {0};
    wm_span rest = wm_span_of(text);
    wm_span line;
    for (uint32_t number = 1; wm_span_split(&rest, "\n", &line); number++) {
        char mark[32];
        snprintf(mark, sizeof mark, " // line %u", number);
        wm_span lines = wm_span_of(code);
        for (wm_span next; wm_span_split(&lines, "\n", &next);)
            if (next.length > strlen(mark) &&
                memcmp(next.start + next.length - strlen(mark), mark, strlen(mark)) == 0)
                line = next;
        wm_buffer_add(&out, line.start, line.length);
        wm_buffer_text(&out, "\n");
    }
    return out;
}

/* `path` is where the text has to be saved, or NULL for a pattern. */
static void expect_paste_holds(const char *text, const char *path, const char *options,
                               const wm_suggestion_result *suggestion)
{
    wm_buffer changed = pasted(text, suggestion->edits->code);
    if (path)
        write_text(path, changed.bytes);
    wm_result *again = analyzed(path ? path : changed.bytes, options);
    const wm_kernel_result *kernel = again->kernels.items;
    EXPECT_EQUAL(changed.bytes, kernel->totals.shared_wavefronts,
                 suggestion->after.shared_wavefronts);
    EXPECT_EQUAL(changed.bytes, kernel->shared_bytes, suggestion->after.shared_bytes);
    wm_result_free(again);
    wm_buffer_free(&changed);
}

typedef struct {
    const char *text;
    uint64_t row_bytes, pad_bytes; /* a trace shows no rows, so it may pad after several */
    const char *cute;
} known_case;

static const known_case known_cases[] = {
    {COLUMN, 128, 4, "Swizzle<5,0,5>"},
    /* A warp stores two rows and loads two columns, so a pair of rows moves by two words. */
    {SMALL_TILE, 128, 8, "Swizzle<3,1,4>"},
    {MATRIX, 32, 16, "Swizzle<1,3,3>"},
    {FRAGMENTS, 128, 16, "Swizzle<3,2,3>"},
};

static void expect_solved(const known_case *c, const wm_result *result)
{
    const wm_suggestion_result *padding = need(result, WM_EDIT_PADDING);
    const wm_suggestion_result *swizzle = need(result, WM_EDIT_SWIZZLE);
    EXPECT_EQUAL(c->text, padding->after.shared_bank_conflicts, 0);
    EXPECT_EQUAL(c->text, padding->edits->row_bytes % c->row_bytes, 0);
    EXPECT_EQUAL(c->text, padding->edits->pad_bytes, c->pad_bytes);
    EXPECT_EQUAL(c->text, swizzle->after.shared_bank_conflicts, 0);
    EXPECT_TEXT(c->text, swizzle->edits->cute, c->cute);
}

static void test_known_cases_are_solved_from_patterns_and_traces(void)
{
    for (const known_case *c = known_cases; c < known_cases + WM_ARRAY_LEN(known_cases); c++) {
        write_trace_of(wm_write_trace, c->text, "", "t.wmt");
        write_trace_of(wm_write_csv_trace, c->text, "", "t.csv");
        const char *const workloads[] = {c->text, "t.wmt", "t.csv"};
        for (size_t i = 0; i < WM_ARRAY_LEN(workloads); i++) {
            wm_result *result = advised(workloads[i], "array=t");
            expect_solved(c, result);
            wm_result_free(result);
        }
    }
}

static void test_pasted_lines_give_the_predicted_figures(void)
{
    static const struct {
        const char *text, *options, *part_of_swizzle;
    } cases[] = {
        {COLUMN, "", "load t[l][0 ^ (l % 32)]; // line 5"},
        {COLUMN, "gpu=gt200", "t[l][0 ^ (l % 16)]"},
        {SMALL_TILE, "", "store t[ty][tx ^ (ty / 2 % 8 * 2)];"},
        {MATRIX, "", "t[l % 16][(8 * (l / 16)) ^ ((l % 16) / 4 % 2 * 8)]"},
        {FRAGMENTS, "", "t[l / 4][(l % 4) ^ ((l / 4) % 8 * 4)]"},
        {"block 32; shared float t[32][1 << 5]; load t[threadIdx.x][3]; // t[0]", "", "][3 ^ ("},
        {"block 32;\nshared double t[2][32][48];\n" LANES "t[1][l][l > 40 ? 1 : 2] += 1;", "",
         "t[1][l][(l > 40 ? 1 : 2) ^ (l % 16)] += 1;"},
        {"block 32;\nshared float t[32][32];\n" LANES "float4 v = *(float4 *)&t[l][4];", "",
         "&t[l][4 ^ (l % 8 * 4)];"},
        {"block 32;\nshared float t[1001];\n" LANES "load t[8 * l], t[1000];", "",
         "shared float t[1001 + 7];"},
        {"block 32;\nshared float3 t[32][32];\n" LANES "load t[l][1].y;", "",
         "t[l][1 ^ (l % 32)].y"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = advised(cases[i].text, cases[i].options);
        EXPECT_CONTAINS(cases[i].text, need(result, WM_EDIT_SWIZZLE)->edits->code,
                        cases[i].part_of_swizzle);
        for (wm_edit_kind kind = WM_EDIT_PADDING; kind <= WM_EDIT_SWIZZLE; kind++) {
            EXPECT_EQUAL(cases[i].text, need(result, kind)->after.shared_bank_conflicts, 0);
            expect_paste_holds(cases[i].text, NULL, cases[i].options, need(result, kind));
        }
        wm_result_free(result);
    }
}

/* The lanes cover 64 words but for one bit, as in a sorting network. Flipping all 5 bits in the
 * second 32 fills the first one's gaps, whichever bit it is. */
static void test_butterflies_are_mirrored(void)
{
    static const char text[] =
        "block 32;\nshared int t[64];\n" LANES
        "for (int s = 1; s < 32; s *= 2) { int i = 2 * l - l % s; load t[i]; }";
    wm_result *result = advised(text, "");
    const wm_suggestion_result *swizzle = need(result, WM_EDIT_SWIZZLE);
    EXPECT_TEXT("index", swizzle->edits->expression, "i ^ (i / 32 % 2 * 31)");
    EXPECT_TEXT("CuTe has no such swizzle", swizzle->edits->cute, "");
    EXPECT_EQUAL("conflicts", swizzle->after.shared_bank_conflicts, 0);
    expect_paste_holds(text, NULL, "", swizzle);
    wm_result_free(result);
}

static void test_lines_that_hide_their_index_get_a_macro(void)
{
    static const char *const accesses[] = {"float *p = t[l];\nload p[0];", "load t[l++][0];",
                                           "load (&t[l][0])[1];"};
    for (size_t i = 0; i < WM_ARRAY_LEN(accesses); i++) {
        char text[256];
        snprintf(text, sizeof text, "block 32;\nshared float t[32][32];\n" LANES "%s", accesses[i]);
        wm_result *result = advised(text, "");
        EXPECT_CONTAINS(text, need(result, WM_EDIT_SWIZZLE)->edits->code,
                        "#define t_index(i) ((i) ^ ((i) / 32 % 32))");
        wm_result_free(result);
    }
}

/* 8 blocks of 28,160 bytes, with 1 KiB more each, fill the 228 KiB of an H100. 128 bytes fewer
 * leave room for a gap after every 4 rows, but not after each. */
static void test_a_padding_that_keeps_occupancy_wins(void)
{
    wm_result *result =
        advised("block 32;\nshared float t[128][8];\n" LANES "load t[l][0];", "smem=23936");
    const wm_suggestion_result *padding = need(result, WM_EDIT_PADDING);
    EXPECT_TEXT("title", padding->edits->title, "pad t by 1 element after every 4 rows");
    EXPECT_EQUAL("blocks", padding->after.blocks_per_sm, 8);
    wm_result_free(result);
}

static void test_a_static_array_stays_within_48_kib(void)
{
    wm_result *result = advised("block 32; shared float t[384][32];" LANES "load t[l][0];", "");
    EXPECT_EQUAL("padded", find(result, WM_EDIT_PADDING) != NULL, false);
    EXPECT_EQUAL("swizzled", need(result, WM_EDIT_SWIZZLE)->after.shared_bank_conflicts, 0);
    wm_result_free(result);
}

static void test_tiles_of_one_array_are_searched_apart(void)
{
    wm_result *result = advised("block 32;\nextern shared float s[];\n" LANES
                                "load s[32 * l];\nload s[1024 + 33 * l];\nload s[4096 + 48 * l];",
                                "smem=32768");
    const wm_advice *advice = result->kernels.items[0].advice;
    size_t cures = 0;
    for (size_t i = 0; i < advice->suggestion_count; i++) {
        const wm_suggestion_result *both = &advice->suggestions[i];
        cures += both->edit_count == 2 && both->after.shared_bank_conflicts == 0;
        EXPECT_CONTAINS("title", both->edits->title, "the tile at bytes ");
    }
    EXPECT_EQUAL("both tiles at once", cures, 1);
    wm_result_free(result);
}

static void expect_only_remark(const char *workload, const char *options, const char *part)
{
    wm_result *result = advised(workload, options);
    const wm_advice *advice = result->kernels.items[0].advice;
    EXPECT_EQUAL(workload, find(result, WM_EDIT_PADDING) || find(result, WM_EDIT_SWIZZLE), false);
    EXPECT_EQUAL(workload, advice->remark_count > 0, *part != '\0');
    if (advice->remark_count)
        EXPECT_CONTAINS(workload, advice->remarks[0], part);
    wm_result_free(result);
}

static void test_what_no_layout_helps_gets_none(void)
{
    static const pattern_case cases[] = {
        {"load (float4) t[4 * l];", ""},
        {"load (float4) t[4 * (l / 2)];", ""},
        {"load (float2) t[2 * (l % 4)];", ""},
        {"load t[33 * l];", ""},
        {"atomicAdd(&t[l % 2], 1);", "Atomics on one address of t"},
        {"global int k[32] = rand(2048); load t[k[l]];", "as random banks would"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "block 32; shared float t[2048];" LANES "%s", cases[i].text);
        expect_only_remark(text, "array=t", cases[i].want);
    }
    write_text(
        "k.ptx",
        ".version 8.0\n.target sm_90\n.address_size 64\n"
        ".entry zeros(.param .u64 p) { .reg .b32 %r<4>; .reg .b64 %d; .shared .b32 t[1024];\n"
        "ld.param.u64 %d, [p]; ld.global.u32 %r0, [%d]; mov.u32 %r1, %tid.x; mov.u32 %r2, t;\n"
        "add.u32 %r1, %r1, %r0; mad.lo.u32 %r2, %r1, 128, %r2; st.shared.u32 [%r2], %r1; }\n"
        ".entry bulk(.param .u64 p) { .reg .b32 %r<4>; .reg .b64 %d;\n"
        ".shared .align 16 .b32 t[1024]; ld.param.u64 %d, [p]; mov.u32 %r1, %tid.x;\n"
        "mov.u32 %r0, t; mad.lo.u32 %r2, %r1, 128, %r0; st.shared.u32 [%r2], %r1;\n"
        "cp.async.bulk.global.shared::cta.bulk_group [%d], [%r0], 4096; }\n"
        ".entry either() { .reg .b32 %r<4>; .reg .pred %p; .shared .b32 a[1024], b[1024];\n"
        "mov.u32 %r0, %ctaid.x; setp.eq.u32 %p, %r0, 0; mov.u32 %r1, a; mov.u32 %r2, b;\n"
        "selp.b32 %r2, %r1, %r2, %p; mov.u32 %r1, %tid.x; mad.lo.u32 %r2, %r1, 128, %r2;\n"
        "st.shared.u32 [%r2], %r1; }\n");
    expect_only_remark("k.ptx", "kernel=zeros arg=buf:4 grid=1 block=32 array=t",
                       "taken to be zero");
    expect_only_remark("k.ptx", "kernel=bulk grid=1 block=32 array=t",
                       "bulk copies seem to use it");
    expect_only_remark("k.ptx", "kernel=either grid=2 block=32", "may reach a or b");
}

static void test_cuda_declarations_give_elements_and_rows(void)
{
    static const char source[] = "#define H 32\n"
                                 "constexpr int W = H / 2 + 8;\n"
                                 "__global__ void other(int *o) { __shared__ int t[64]; }\n"
                                 "template <int N> __global__ void k(double *o) {\n"
                                 "  __shared__ __align__(16) double t[N][H][W];\n"
                                 "  t[1][threadIdx.x][threadIdx.y] = o[threadIdx.x];\n"
                                 "  __syncthreads();\n"
                                 "  o[threadIdx.x] = t[1][31 - threadIdx.x][threadIdx.y];\n"
                                 "}\n";
    static const char options[] = "kernel=k<2> grid=1 block=32x8";
    write_text("k.cu", source);
    wm_error err;
    wm_result *result = try_run(wm_advise, "k.cu", options, &err);
    if (!result) {
        EXPECT_CONTAINS("only a missing compiler is an excuse", err.message, "nvcc");
        puts("skipped: no CUDA compiler");
        return;
    }
    const wm_suggestion_result *padding = need(result, WM_EDIT_PADDING);
    EXPECT_TEXT("code", padding->edits->code,
                "__shared__ __align__(16) double t[N][H][W + 1]; // line 5");
    EXPECT_EQUAL("row", padding->edits->row_bytes, 24 * sizeof(double));
    expect_paste_holds(source, "k.cu", options, need(result, WM_EDIT_SWIZZLE));
    wm_result_free(result);
}

static void test_a_pasted_swizzle_keeps_the_compilers_vectors(void)
{
    static const char source[] = "__global__ void k(float *o) {\n"
                                 "  __shared__ float t[32][32];\n"
                                 "  int x = threadIdx.x, y = threadIdx.y;\n"
                                 "  t[y][x] = o[32 * y + x];\n"
                                 "  __syncthreads();\n"
                                 "  float sum = 0;\n"
                                 "  for (int k = 0; k < 32; k++) sum += t[x][k];\n"
                                 "  o[32 * y + x] = sum;\n"
                                 "}\n";
    static const char options[] = "grid=1 block=32x32";
    need_compiler(NULL);
    write_text("k.cu", source);
    wm_result *result = advised("k.cu", options);
    expect_paste_holds(source, "k.cu", options, need(result, WM_EDIT_SWIZZLE));
    wm_result_free(result);
}

/* Returns the widest access. */
static uint32_t write_random_pattern(uint64_t *seed, uint32_t columns, wm_buffer *text)
{
    static const char *const types[] = {"float", "float2", "float4"};
    uint32_t widest = 1;
    wm_buffer_printf(text, "block 32;\nshared float t[32][%u];\n" LANES, columns);
    for (uint32_t sites = 1 + random_below(seed, 3); sites--;) {
        const uint32_t type = random_below(seed, 3);
        const uint32_t lanes_in_row = 1U << random_below(seed, 4);
        const uint32_t step = 1 + random_below(seed, 4);
        wm_buffer_printf(text, "%s (%s) t[l / %u * %u %% 32][l %% %u * %u %% %u];\n",
                         sites % 2 ? "store" : "load", types[type], lanes_in_row, step,
                         lanes_in_row, 1U << type, columns);
        widest = WM_MAX(widest, 1U << type);
    }
    return widest * (uint32_t)sizeof(float);
}

static void expect_sound(const char *text, const wm_layout_fix *fix, uint32_t bytes, uint32_t width)
{
    bool *is_taken = calloc(bytes + fix->more_shared, sizeof *is_taken);
    REQUIRE(is_taken, NULL);
    bool is_sound = true;
    for (uint32_t at = 0; at < bytes && is_sound; at += sizeof(float)) {
        const uint64_t to = fix->move(fix, at, sizeof(float));
        const uint64_t first = fix->move(fix, at - at % width, width);
        is_sound = first % width == 0 && to == first + at % width &&
                   to < bytes + fix->more_shared && !is_taken[to];
        is_taken[is_sound ? to : 0] = true;
    }
    EXPECT_EQUAL(text, is_sound, true);
    free(is_taken);
}

static void test_random_tiles_keep_their_data_and_never_get_worse(void)
{
    uint64_t seed = 7;
    size_t fixes = 0;
    wm_error err;
    wm_gpu gpu;
    REQUIRE(wm_gpu_load("h100", &gpu, &err) == WM_OK, &err);
    for (uint32_t round = 0; round < 40; round++) {
        wm_buffer text = {0};
        const uint32_t columns = 4 * (1 + random_below(&seed, 16));
        const uint32_t widest = write_random_pattern(&seed, columns, &text);
        wm_result *before = analyzed(text.bytes, "");
        pattern_run run = pattern_open(text.bytes, NULL);
        wm_search search = {.gpu = &gpu,
                            .kernel = run.kernel,
                            .before = before->kernels.items,
                            .arena = &before->arena};
        REQUIRE(run.kernel && wm_search_shared(&search, &err) == WM_OK, &err);
        for (size_t i = 0; i < search.fixes.count; i++, fixes++) {
            const wm_layout_fix *fix = search.fixes.items[i];
            expect_sound(text.bytes, fix, 32 * columns * (uint32_t)sizeof(float), widest);
            if (strstr(fix->edit.code, "#define"))
                continue;
            wm_buffer changed = pasted(text.bytes, fix->edit.code);
            EXPECT_EQUAL(changed.bytes,
                         totals_of(changed.bytes, "").shared_wavefronts <
                             search.before->totals.shared_wavefronts,
                         true);
            wm_buffer_free(&changed);
        }
        free(search.fixes.items);
        free(search.remarks.items);
        pattern_close(&run);
        wm_result_free(before);
        wm_buffer_free(&text);
    }
    EXPECT_EQUAL("most rounds find something", fixes >= 30, true);
}

TEST_MAIN(TEST(test_known_cases_are_solved_from_patterns_and_traces),
          TEST(test_pasted_lines_give_the_predicted_figures), TEST(test_butterflies_are_mirrored),
          TEST(test_lines_that_hide_their_index_get_a_macro),
          TEST(test_a_padding_that_keeps_occupancy_wins),
          TEST(test_a_static_array_stays_within_48_kib),
          TEST(test_tiles_of_one_array_are_searched_apart),
          TEST(test_what_no_layout_helps_gets_none),
          TEST(test_cuda_declarations_give_elements_and_rows),
          TEST(test_a_pasted_swizzle_keeps_the_compilers_vectors),
          TEST(test_random_tiles_keep_their_data_and_never_get_worse))
