/* Advice on global memory. Sectors are worked out by hand: 32 floats side by side fill 4. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define G "int g = blockIdx.x * blockDim.x + threadIdx.x;"
#define XY \
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;"
#define PRODUCT(row, col)                                                            \
    "domain 64, 64; global float A[64][64], B[64][64], C[64][64];" XY "float s = 0;" \
    "for (int k = 0; k < 64; k++) s += A[" row "][k] * B[k][" col "]; C[" row "][" col "] = s;"

static wm_result *advised(const char *workload, const char *options)
{
    wm_error err;
    wm_result *result = try_run(wm_advise, workload, options, &err);
    REQUIRE(result && result->kernels.items->advice, &err);
    return result;
}

/* The first that has only edits of this kind, or NULL. */
static const wm_suggestion_result *find(const wm_result *result, wm_edit_kind kind)
{
    const wm_advice *advice = result->kernels.items->advice;
    for (size_t i = 0; i < advice->suggestion_count; i++) {
        const wm_suggestion_result *s = &advice->suggestions[i];
        if (s->edits->kind == kind && s->edits[s->edit_count - 1].kind == kind)
            return s;
    }
    return NULL;
}

static const struct {
    const char *name, *pattern, *options;
    wm_edit_kind kind;
    uint64_t before, after; /* sectors */
    const char *code;
} fixable[] = {
    {"a 16-byte header: 5 sectors for 4", "domain 4096; global float a[4200];" G "load a[g + 4];",
     "", WM_EDIT_ALIGNMENT, 640, 512, "a += 28;"},
    /* Of every 8 rows, 7 start inside a sector. */
    {"rows of 257 floats", "domain 256, 64; global float a[64][257];" XY "load a[y][x];",
     "block=32x8", WM_EDIT_PITCH, 2496, 2048, "row * 288 + col"},
    {"the same rows in a flat array",
     "domain 256, 64; global float a[16448];" XY "load a[y*257+x];", "block=32x8", WM_EDIT_PITCH,
     2496, 2048, "row * 288 + col"},
    {"a row for each block",
     "grid 64; global float a[16448]; load a[blockIdx.x * 257 + threadIdx.x];", "block=256",
     WM_EDIT_PITCH, 2496, 2048, "row * 288 + col"},
    {"two members of a struct of 24 bytes",
     "domain 4096; struct P { float x, y, z, u, v, w; }; global P p[4096];" G "p[g].x = p[g].u;",
     "", WM_EDIT_SEPARATE, 6144, 1024, "p_x[g] = p_u[g];"},
    {"the same with two subscripts",
     "domain 64, 64; struct P { float x, y, z, u, v, w; }; global P p[64][64];" XY
     "p[y][x].z = p[y][x].u;",
     "block=32x8", WM_EDIT_SEPARATE, 6144, 1024, "p_z[y][x] = p_u[y][x];"},
    {"a row for each thread",
     "domain 1024; global float a[1024][100];" G "for (int k = 0; k < 3; k++) load a[g][k];", "",
     WM_EDIT_SEPARATE, 3072, 384, "col * rows + row"},
    {"four floats a thread: 16 sectors once, not four times",
     "domain 4096; global float a[16384], b[16384];" G
     "for (int j = 0; j < 4; j++) b[4 * g + j] = a[4 * g + j];",
     "", WM_EDIT_WIDEN, 16384, 4096, "float4"},
    /* 128 warps: 64 laps of 32 + 1 and then 32, against 64 laps of 1 + 4 and then 4. */
    {"rows on the x index", PRODUCT("x", "y"), "block=32x32", WM_EDIT_EXCHANGE, 274432, 41472,
     "block(32, 32)"},
    {"the same in a flat block", PRODUCT("x", "y"), "block=32x8", WM_EDIT_EXCHANGE, 274432, 41472,
     "block(32, 8)"},
};

static void expect_case(size_t i, const char *workload, const char *options)
{
    wm_result *result = advised(workload, options);
    const wm_suggestion_result *found = find(result, fixable[i].kind);
    EXPECT_EQUAL(fixable[i].name, result->kernels.items->advice->before.global_sectors,
                 fixable[i].before);
    EXPECT_EQUAL(fixable[i].name, found ? found->after.global_sectors : 0, fixable[i].after);
    if (found && strchr(workload, ';'))
        EXPECT_CONTAINS(fixable[i].name, found->edits->code, fixable[i].code);
    wm_result_free(result);
}

static void test_each_kind_of_fix_is_found_in_a_pattern(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(fixable); i++)
        expect_case(i, fixable[i].pattern, fixable[i].options);
}

static void test_and_in_its_trace(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(fixable); i++) {
        write_trace_of(wm_write_csv_trace, fixable[i].pattern, fixable[i].options, "trace.csv");
        expect_case(i, "trace.csv", "");
    }
}

static void test_members_are_renamed_in_the_users_line(void)
{
    wm_result *result = advised("aos", "set=n=4096");
    const wm_suggestion_result *found = find(result, WM_EDIT_SEPARATE);
    REQUIRE(found, NULL);
    EXPECT_CONTAINS("code", found->edits->code, "p_y[i] += p_vy[i] * dt;");
    wm_result_free(result);
}

static void test_the_exchange_is_what_the_edited_kernel_does(void)
{
    wm_result *result = advised(PRODUCT("x", "y"), "block=32x32");
    const wm_suggestion_result *first = result->kernels.items->advice->suggestions;
    EXPECT_EQUAL("first", first->edits->kind, WM_EDIT_EXCHANGE);
    EXPECT_EQUAL("gains", first->gains, true);
    EXPECT_NEAR("time", first->after.time_ns, totals_of(PRODUCT("y", "x"), "block=32x32").time_ns,
                2);
    wm_result_free(result);
}

static void test_an_exchange_reaches_through_barriers(void)
{
    wm_result *result = advised("domain 64, 64; global float a[64][64]; shared float t[32][32];" XY
                                "t[threadIdx.x][threadIdx.y] = a[x][y]; __syncthreads();"
                                "a[x][y] = t[threadIdx.x][31 - threadIdx.y];",
                                "block=32x32");
    const wm_suggestion_result *found = find(result, WM_EDIT_EXCHANGE);
    REQUIRE(found, NULL);
    EXPECT_EQUAL("sectors", found->after.global_sectors, 128 * 8);
    EXPECT_EQUAL("conflicts", found->after.shared_bank_conflicts, 0);
    wm_result_free(result);
}

/* Measured with the profiler: a third of the sectors, and no gain. */
static void test_double3_gains_nothing(void)
{
    wm_error err;
    wm_result *result = advised(
        "domain 1048576; global double3 in[1048576], out[1048576];" G "out[g] = in[g];", "");
    const wm_suggestion_result *found = find(result, WM_EDIT_SEPARATE);
    REQUIRE(found, NULL);
    EXPECT_EQUAL("sectors", found->after.global_sectors, 4718592 / 3);
    EXPECT_EQUAL("gains", found->gains, false);
    char *text = wm_result_render(result, "text", &err);
    EXPECT_CONTAINS("report", text, "would gain nothing");
    free(text);
    wm_result_free(result);
}

static void test_clean_kernels_get_nothing(void)
{
    static const char *const clean[][2] = {
        {"vecadd", "set=n=65536"},         {"soa", "set=n=65536"},
        {"matadd", "set=nx=256,ny=256"},   {"transpose", "set=n=256,pad=1 block=32x32"},
        {"matmul_tiled", "set=n=64"},      {"reduce_shuffle", "set=n=65536"},
        {PRODUCT("y", "x"), "block=32x32"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(clean); i++) {
        wm_result *result = advised(clean[i][0], clean[i][1]);
        EXPECT_EQUAL(clean[i][0], result->kernels.items->advice->suggestion_count, 0);
        wm_result_free(result);
    }
}

static void test_wrong_fixes_are_not_offered(void)
{
    static const struct {
        const char *name, *pattern, *options;
        wm_edit_kind kind;
    } wrong[] = {
        {"a store that would write its neighbour",
         "domain 4096; global float a[16384];" G "for (int j = 0; j < 3; j++) store a[4 * g + j];",
         "", WM_EDIT_WIDEN},
        {"one value, loaded four times",
         "domain 4096; global float a[16384];" G "for (int j = 0; j < 4; j++) load a[4 * g];", "",
         WM_EDIT_WIDEN},
        {"vectors that would not be aligned",
         "domain 4096; global float a[16400];" G "for (int j = 1; j < 3; j++) load a[4 * g + j];",
         "", WM_EDIT_WIDEN},
        {"rows that the code runs across",
         "domain 16384; global float a[64][257];" G "load a[(g + 1) / 257][(g + 1) % 257];", "",
         WM_EDIT_PITCH},
        {"a flat array in blocks of 100", "domain 4000; global float a[4000];" G "store a[g];",
         "block=100", WM_EDIT_PITCH},
        {"both neighbours of a stencil",
         "domain 4096; global float a[4200];" G "load a[g + 31]; load a[g + 32]; load a[g + 33];",
         "", WM_EDIT_ALIGNMENT},
        {"a transpose", "transpose_naive", "set=n=256", WM_EDIT_EXCHANGE},
        {"code that is written for blocks of 32",
         "domain 262144; global float a[262200]; store a[blockIdx.x * 32 + threadIdx.x % 32 + 1];",
         "block=32", WM_EDIT_BLOCK},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(wrong); i++) {
        wm_result *result = advised(wrong[i].pattern, wrong[i].options);
        EXPECT_EQUAL(wrong[i].name, find(result, wrong[i].kind) != NULL, false);
        wm_result_free(result);
    }
}

static void test_rows_are_padded_by_whole_pixels(void)
{
    static const char *const cases[][2] = {
        {"domain 256, 64; global float3 a[64][1001];" XY "load a[y][x].x;", "from 1001 to 1024 el"},
        {"domain 256, 64; global char a[200000];" XY "load a[3 * (y * 1001 + x)];",
         "from 3003 to"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = advised(cases[i][0], "block=16x16");
        const wm_suggestion_result *found = find(result, WM_EDIT_PITCH);
        EXPECT_CONTAINS(cases[i][0], found ? found->edits->title : "", cases[i][1]);
        wm_result_free(result);
    }
}

static void test_waste_that_stays_is_named(void)
{
    static const char *const cases[][3] = {
        {"constant float c[32]; load c[threadIdx.x];", "", "to constant memory"},
        {"transpose", "set=n=64 array=in", "Only in was searched"},
        {"domain 4096; global float a[5000];" G "store a[g];", "block=33", "no whole number of"},
        {"grid 1; global float a[8][8][64]; store a[threadIdx.x][threadIdx.y][threadIdx.z];",
         "block=8x8x8", "exchange x and z"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = advised(cases[i][0], cases[i][1]);
        const wm_advice *advice = result->kernels.items->advice;
        EXPECT_CONTAINS(cases[i][0], advice->remark_count ? advice->remarks[0] : "", cases[i][2]);
        wm_result_free(result);
    }
}

/* On an H100, blocks of 32 leave half of an SM's warps empty. */
static void test_a_tiny_block_is_questioned(void)
{
    wm_result *result = advised("vecadd", "set=n=524288 block=32");
    const wm_suggestion_result *found = find(result, WM_EDIT_BLOCK);
    REQUIRE(found, NULL);
    EXPECT_EQUAL("warps", found->after.warps_per_sm, 64);
    EXPECT_EQUAL("threads", (uint64_t)found->after.grid.x * found->after.block.x, 524288);
    wm_result_free(result);
}

static void test_fixes_of_different_arrays_are_joined(void)
{
    wm_result *result = advised("domain 4096; global float a[4200]; shared float t[32][32];" G
                                "t[threadIdx.x][0] = a[g + 4];",
                                "block=32");
    const wm_advice *advice = result->kernels.items->advice;
    size_t clean = 0;
    for (size_t i = 0; i < advice->suggestion_count; i++)
        clean += !advice->suggestions[i].after.global_excess &&
                 !advice->suggestions[i].after.shared_bank_conflicts;
    EXPECT_EQUAL("suggestions that leave no waste", clean, 1);
    wm_result_free(result);
}

static void test_saved_advice_reads_the_same(void)
{
    wm_error err;
    wm_result *result = analyzed("aos", "set=n=65536 advise= jobs=1");
    wm_result *again = analyzed("aos", "set=n=65536 advise= jobs=3");
    REQUIRE(wm_result_write(again, "json", "saved.json", &err) == WM_OK, &err);
    wm_result *saved = wm_result_read((const char *[]){"saved.json"}, 1, &err);
    REQUIRE(saved, &err);
    for (const char *const *format = (const char *[]){"json", "md", NULL}; *format; format++) {
        char *direct = wm_result_render(result, *format, &err);
        char *read = wm_result_render(saved, *format, &err);
        EXPECT_CONTAINS(*format, direct, "a structure of arrays for p");
        EXPECT_TEXT(*format, read, direct);
        free(direct);
        free(read);
    }
    wm_result_free(result);
    wm_result_free(again);
    wm_result_free(saved);
}

static void test_an_array_can_be_picked(void)
{
    const char *pattern = "domain 4096; global float a[4200], b[4200];" G "b[g + 4] = a[g + 4];";
    wm_result *result = advised(pattern, "array=b");
    const wm_suggestion_result *found = find(result, WM_EDIT_ALIGNMENT);
    REQUIRE(found && found->edit_count == 1, NULL);
    EXPECT_TEXT("array", found->edits->array, "b");
    wm_result_free(result);
    EXPECT_CONTAINS("unknown", failure_of(wm_advise, pattern, "array=c").message, "an array 'c'");
}

TEST_MAIN(TEST(test_each_kind_of_fix_is_found_in_a_pattern), TEST(test_and_in_its_trace),
          TEST(test_members_are_renamed_in_the_users_line),
          TEST(test_the_exchange_is_what_the_edited_kernel_does),
          TEST(test_an_exchange_reaches_through_barriers), TEST(test_double3_gains_nothing),
          TEST(test_clean_kernels_get_nothing), TEST(test_wrong_fixes_are_not_offered),
          TEST(test_rows_are_padded_by_whole_pixels), TEST(test_waste_that_stays_is_named),
          TEST(test_a_tiny_block_is_questioned), TEST(test_fixes_of_different_arrays_are_joined),
          TEST(test_saved_advice_reads_the_same), TEST(test_an_array_can_be_picked))
