/* What explain says and draws. The pictures and numbers are worked out by hand. */
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"
#include "tests/support/runs.h"

#define L "int l = threadIdx.x;"
#define XY "int x = threadIdx.x, y = threadIdx.y;"
#define FLOATS "global float a[65536];" L
#define MATRIX "global float A[64][4096];" XY
#define TILE "param P = 16; shared float t[32][P];" XY
#define FRAGMENT "param P = 128; shared float t[8][P / 4];" L "load t[l / 4][l % 4];"
#define HALVES "shared half t[256];" L "int i = 16 * (l % 16) + 8 * (l / 16);"

typedef struct {
    const char *pattern, *options;
    uint32_t transactions, ideal;
    const char *cause;
    const char *words, *picture; /* parts of them, with single spaces */
} known_case;

static void expect_cases(const known_case *cases, size_t count)
{
    for (const known_case *c = cases; c < cases + count; c++) {
        wm_error err;
        wm_result *result = try_run(wm_explain, c->pattern, c->options, &err);
        REQUIRE(result, &err);
        const wm_explanation *about = result->explanation;
        const wm_request *request =
            result->kernels.items[about->kernel].sites[about->sites[0]].worst;
        const char *text = squeezed(result, "text");
        EXPECT_EQUAL(c->pattern, request->transactions, c->transactions);
        EXPECT_EQUAL(c->pattern, request->ideal, c->ideal);
        EXPECT_TEXT(c->pattern, wm_cause_names[wm_request_cause(request).kind], c->cause);
        EXPECT_CONTAINS(c->pattern, text, c->words);
        EXPECT_CONTAINS(c->pattern, text, c->picture);
        EXPECT_EQUAL(c->pattern, strstr(text, "warpmem advise") != NULL,
                     c->transactions > c->ideal);
        wm_result_free(result);
    }
}

static void cases_that_people_asked_about(void)
{
    static const known_case cases[] = {
        {"global float a[64] offset 16;" L "load a[l];", "", 5, 4, "misaligned",
         "start 16 bytes past a 32-byte boundary",
         "-16 [....#### 0-3 ][######## 4-11 ][######## 12-19 ][######## 20-27 ] 112 [####.... "
         "28-31 ]"},
        {"global double3 a[32];" L "load a[l].y;", "", 24, 8, "stride",
         "24 bytes apart but take 8 each, as with one member of an array of structures of 24 bytes",
         "0 [..##.... 0 ][##....## 1-2 ][....##.. 3 ][..##.... 4 ]"},
        {FLOATS "if (l == 5) load a[l];", "", 1, 1, "ideal", "only lane 5 is active",
         "0 [.....#.. 5 ] ["},
        {MATRIX "load A[x][0];", "block=32x32", 32, 4, "column_walk",
         "rows that are 16,384 bytes apart", "16384 [#....... 1 ] 32768 [#....... 2 ]"},
        {MATRIX "load A[0][y];", "block=32x32", 1, 1, "ideal", "all 32 lanes share one address",
         "0 [#....... 0-31 ]"},
        {MATRIX "store A[y][x];", "block=32x32", 4, 4, "ideal", "consecutive 4-byte elements",
         "0 [######## 0-7 ][######## 8-15 ]"},
        {"local float spill[4]; load spill[2];", "", 4, 4, "ideal", "their own copies side by side",
         "8 [######## 0-7 ][######## 8-15 ][######## 16-23 ][######## 24-31 ]"},
        {TILE "load t[x][y];", "block=32x8 set=P=32", 32, 1, "column_walk",
         "128 bytes apart, so they all fall in bank 0", ". 32! 31 . ."},
        {TILE "load t[x][y];", "block=32x8 set=P=33", 1, 1, "ideal", "no bank is asked for two",
         "1: 0 1 2 3 4"},
        {TILE "load t[x][y];", "block=16x16", 8, 1, "column_walk",
         "64 bytes apart, so they crowd into 4 of the 32 banks", "8! 14 30 ."},
        /* Words 0 and 17 * 15 + 1 are both in bank 0. */
        {TILE "load t[x][y];", "block=16x16 set=P=17", 2, 1, "column_walk", "68 bytes apart",
         "2! 31 . ."},
        {TILE "store t[y][x];", "block=16x16 set=P=17", 2, 1, "narrow_block",
         "the block is 16 threads wide, so the lanes lie in 2 rows that start 68 bytes apart",
         "2! 31 . ."},
        {TILE "store t[y][x];", "block=16x16 set=P=18", 2, 1, "narrow_block", "72 bytes apart",
         "2! 30 31 ."},
        {TILE "load t[x][y];", "block=16x16 set=P=18", 1, 1, "ideal", "no bank", "1: 0 16 9 25"},
        {"shared float4 t[32];" L "load t[l];", "", 4, 4, "ideal",
         "16-byte accesses are served 8 lanes at a time, with no conflict",
         "--- lanes 8-15 2: 8 == == == 9 =="},
        {"shared float4 t[32];" L "load t[l / 2];", "", 2, 2, "ideal",
         "16 lanes at a time since these load in pairs", "--- lanes 16-31 2: 16+== == == 18+=="},
        {"shared double t[32];" L "load t[l % 4];", "", 2, 2, "ideal",
         "8-byte accesses are served 16 lanes at a time, with no conflict",
         "1: 0+== 1+== 2+== 3+== ."},
        {HALVES "ldmatrix.x4 t[i];", "", 8, 4, "stride",
         "32 bytes apart but take 16 each, so the 8 that are served together crowd into 16 of",
         "2! 4 == == == . . . . 5 =="},
        {HALVES "ldmatrix.x4 t[i ^ ((i >> 3) & 8)];", "", 4, 4, "ideal", "8 lanes at a time",
         "1: 0 == == == 4 == == == 1 =="},
        {FRAGMENT, "", 8, 1, "rows", "4 at a time in 8 rows that start 128 bytes apart",
         "8! 28 29 30 31 ."},
        {FRAGMENT, "set=P=144", 1, 1, "ideal", "no bank", "1: 0 1 2 3 4 5"},
    };
    expect_cases(cases, WM_ARRAY_LEN(cases));
}

static void each_other_cause(void)
{
    static const known_case cases[] = {
        {MATRIX "load A[y][x];", "block=4x8", 8, 4, "narrow_block", "a block narrower than a warp",
         "16384 [####.... 4-7 ]"},
        {MATRIX "load A[y][x];", "block=1x32", 32, 4, "narrow_block", "1 thread wide",
         "[#....... 31 ]"},
        {"global float A[4][1025];" XY "load A[y][x];", "block=16x2", 5, 4, "misaligned",
         "4,100 bytes apart, which is no multiple of 32", "4096 [.####### 16-22 ]"},
        {"global float A[8][8][8];" XY "load A[threadIdx.z][y][x];", "block=4x4x2", 8, 4,
         "narrow_block", "8 separate rows", "256 [####.... 16-19 ]"},
        {FLOATS "if (l % 2 == 0) load a[l];", "", 4, 2, "divergence", "only 16 of the 32 lanes",
         "[#.#.#.#. 0,2..6 ]"},
        {FLOATS "if (l >= 1 && l <= 8) load a[l];", "", 2, 1, "divergence", "Only lanes 1-8",
         "[#....... 8 ]"},
        {MATRIX "if (x == 1) load A[y][x];", "block=2x16", 16, 2, "narrow_block",
         "16 rows that start 16,384 bytes apart", "16384 [.#...... 3 ]"},
        {FLOATS "if (l % 2 == 0) load a[l / 2 * 3];", "", 6, 2, "stride",
         "the active lanes are 12 bytes apart", "0 [#..#..#. 0,2,4 ]"},
        {FLOATS "if (l % 30 == 0) load a[l * 50];", "", 2, 1, "scatter", "2 addresses", "30 ]"},
        {FLOATS "load a[l * l * 8];", "", 32, 4, "scatter", "32 addresses lie with no pattern",
         "128 [#....... 2 ]"},
        {FLOATS "load a[l + (l >= 13) * 1003];", "", 5, 4, "rows", "jump by 4,016 bytes at lane 13",
         "[#####... 8-12 ]"},
        {FLOATS "load a[2 * (l ^ 5)];", "", 8, 4, "stride", "in another order, are 8 bytes apart",
         "0 [#.#.#.#. 4-7 ]"},
        {FLOATS "load a[2 * l + 4];", "", 9, 4, "stride",
         "causes are a stride and a misaligned base", "256 [#.#..... 30-31 ]"},
        {FLOATS "atomicAdd(&a[l / 8], 1);", "", 8, 4, "collision", "up to 8 lanes update the same",
         "8 0 [####.... 7,15..31 ]"},
        {"shared float t[32];" L "atomicAdd(&t[l % 16], 1);", "", 2, 1, "collision", "2 lanes",
         "2! 16 17"},
        {"shared float t[32];" L "load t[l / 4];", "", 1, 1, "ideal", "broadcast",
         "1: 0+ 4+ 8+12+"},
        {"shared float4 t[32];" L "load t[l / 2 * 2];", "", 4, 2, "stride",
         "2 to an address, are 32 bytes apart", "2! 8+=="},
        {"shared float4 t[32];" L "store t[l % 8 * 4 + l / 8];", "", 16, 4, "column_walk",
         "64 bytes apart", "4! 6 =="},
        {"constant float c[8];" L "load c[l % 4];", "", 4, 1, "varying_index", "want 4 addresses",
         "4 .#...#...#...#...#...#...#...#.. 1,5..29"},
        {"local float v[2];" L "load v[l % 2];", "", 8, 4, "varying_index", "use 2 offsets",
         "4 [.#.#.#.# 1,3..7 ]"},
        {FLOATS "load a[l ^ 1];", "gpu=g80", 32, 2, "lane_order", "only if lane k takes element k",
         "--- lanes 16-31"},
        {FLOATS "load a[l + 8];", "gpu=fermi", 2, 1, "misaligned", "32 bytes past a 128-byte",
         "0 [........ ######## 0-7 ######## 8-15 ######## 16-23 ]"},
        {"shared double t[32];" L "load t[l];", "gpu=gt200", 8, 4, "width", "8-byte elements",
         "--- lanes 0-15, word 2"},
    };
    expect_cases(cases, WM_ARRAY_LEN(cases));
}

/* Lanes 0 to 3 write four banks, but read four lines, whose words are all in one bank of L1. */
static void a_copy_costs_what_both_halves_make_it(void)
{
    write_text("copy.csv", "site,space,op,width,async,lane0,lane1,lane2,lane3\n"
                           "c,shared,store,4,1,0,4,8,12\n"
                           "c,global,load,4,1,0,128,256,384\n"
                           "alone,shared,store,4,1,0,128,256,\n");
    EXPECT_CONTAINS("text", output_of("explain copy.csv --site c --format md"), "a skewed copy");
    wm_result *result = analyzed("copy.csv", "");
    const wm_site_result *sites = result->kernels.items->sites;
    EXPECT_EQUAL("shared half", sites[0].worst->transactions, 4);
    EXPECT_EQUAL("shared half", wm_request_cause(sites[0].worst).kind, WM_CAUSE_COPY);
    EXPECT_EQUAL("with no global half", sites[2].worst->transactions, 3);
    wm_result_free(result);
}

#define STEPS                                                                                   \
    "grid 20, 10; block 64; global float a[65536], b[64];" L "\nload b[l];\n"                   \
    "for (int i = 1; i <= 3; i++) load a[l * (i + (blockIdx.y >= 7 && blockIdx.x >= 3) * (l / " \
    "32))];"

static void picks_the_worst_or_what_is_named(void)
{
    static const known_case cases[] = {
        {STEPS, "", 16, 4, "stride", "worst request, by warp 1 of block (3, 7)", "512 + 16*l"},
        {STEPS, "warp=0", 12, 4, "stride", "by warp 0 of block (0, 0)", "12*l"},
        {STEPS, "block-index=2,8", 12, 4, "stride", "by warp 0 of block (2, 8)", "12*l"},
        {STEPS, "block-index=165", 16, 4, "stride", "by warp 1 of block (5, 8)", "16*l"},
        {STEPS, "request=2", 8, 4, "stride", "by warp 0 of block (0, 0)", "8*l"},
        {STEPS, "request=1 warp=1 block-index=19,9", 8, 4, "stride", "block (19, 9)", "256 + 8*l"},
        {STEPS, "array=b", 4, 4, "ideal", "load from b", "4*l"},
        {STEPS, "line=inline:2", 4, 4, "ideal", "load from b", "4*l"},
        {STEPS, "site=0", 4, 4, "ideal", "load from b", "4*l"},
    };
    static const char *const refusals[][2] = {
        {"array=c", "no request goes to 'c'; the arrays that have some are b, a"},
        {"line=9", "are inline:2, inline:3"},
        {"line=other.cu:2", "from other.cu:2"},
        {"array=a site=0", "the sites that fit the other options are 1"},
        {"request=4", "warp 0 of block 0 makes fewer than 4 requests"},
        {"block-index=20,0", "block (20, 0, 0) makes no request"},
        {"warp=2", "a block has warps 0 to 1"},
        {"block-index=1,2,3,4", "no block's index"},
        {"line=k.cu", "is no line"}};
    expect_cases(cases, WM_ARRAY_LEN(cases));
    for (size_t i = 0; i < WM_ARRAY_LEN(refusals); i++)
        EXPECT_CONTAINS(refusals[i][0], failure_of(wm_explain, STEPS, refusals[i][0]).message,
                        refusals[i][1]);
}

static void every_way_in_gives_the_same_bytes(void)
{
    write_text("steps.wm", STEPS);
    output_of("gen steps.wm -o steps.wmt");
    output_of("analyze steps.wm -o steps.json");
    static const char *const lines[] = {"explain steps.wm --jobs 8 --format json",
                                        "explain steps.wmt --format json",
                                        "explain steps.json --format json"};
    for (size_t i = 0; i < WM_ARRAY_LEN(lines); i++) {
        const char *first = output_of("explain steps.wm --jobs 1 --format json");
        EXPECT_CONTAINS("JSON", first, "\"causes\": {\"stride\": 12}");
        EXPECT_CONTAINS(
            "JSON", first,
            "{\"lanes\": [2, 3], \"group\": 0, \"turn\": 0, \"offset\": 512, \"sectors\": [1]}");
        EXPECT_TEXT(lines[i], output_of(lines[i]), first);
    }
    EXPECT_CONTAINS("picture", output_of("explain steps.json --format svg"), "16 sectors, where 4");
    EXPECT_CONTAINS("report", output_of("report steps.json --format md"), "[#...#... 2-3");
    expect_refusal("explain steps.json --warp 1", 2, "give the workload itself");
    expect_refusal("explain steps.json --gpu t4", 2, "--gpu cannot change");
    expect_refusal("explain steps.json --launch 2", 2, "no entry of the result fits --launch");
    expect_refusal("explain -e 'int x = 1;'", 2, "makes no memory request");
}

static void picks_among_saved_entries(void)
{
    output_of("sweep transpose --set n=64 --blocks 16x16,32x32 -o shapes.json");
    EXPECT_CONTAINS("16x16", output_of("explain shapes.json --block 16x16"), "8 wavefronts");
    EXPECT_CONTAINS("32x32", output_of("explain shapes.json --block 32x32"), "32 wavefronts");
    expect_refusal("explain shapes.json --kernel nothing", 2, "has no kernel 'nothing'");
}

static void odd_names_stay_text_and_huge_addresses_survive(void)
{
    static const char *const lines[] = {"explain odd.json", "explain odd.json --format md",
                                        "explain odd.json --format svg",
                                        "explain odd.json --format html"};
    write_text("odd.csv", "site,kernel,array,space,op,width,lane0,lane1,lane2\n"
                          "<i>|\033[31m,<i>\033]0;,<i>,global,load,4,"
                          "0xfffffffffffffff8,0x8000000000000000,3\n");
    output_of("analyze odd.csv -o odd.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(lines); i++) {
        const char *text = output_of(lines[i]);
        EXPECT_CONTAINS(lines[i], text, "0xffffffffffffff80");
        EXPECT_EQUAL(lines[i], strchr(text, '\033') || (i >= 2 && strstr(text, "<i>")), false);
    }
}

/* Saves the result with `from` replaced. */
static void write_changed(const char *saved, const char *from, const char *to)
{
    const char *at = strstr(saved, from);
    wm_buffer text = {0};
    REQUIRE(at, NULL);
    wm_buffer_printf(&text, "%.*s%s%s", (int)(at - saved), saved, to, at + strlen(from));
    write_text("changed.json", wm_buffer_view(&text));
    wm_buffer_free(&text);
}

static void saved_requests_are_checked(void)
{
    static const char *const changes[][3] = {
        {"\"worst_request\"", "\"other\"", "saved without its requests"},
        {"\"mask\": 4294967295", "\"mask\": 0",
         "worst_request.mask: expected a whole number from 1"},
        {"\"ideal\": 4", "\"ideal\": 9",
         "worst_request.ideal: expected a whole number from 1 to 8"},
        {"\"base\"", "\"offsets\": [1], \"base\"", "expected 32 offsets"},
        {"\"base\"", "\"group_lanes\": 3, \"base\"", "expected a power of two"},
        {"\"base\"", "\"rule\": \"banks\", \"base\"", "no rule of global memory"}};
    wm_result *result = analyzed(FLOATS "load a[2 * l];", "");
    const char *saved = rendered(result, "json");
    for (size_t i = 0; i < WM_ARRAY_LEN(changes); i++) {
        write_changed(saved, changes[i][0], changes[i][1]);
        expect_refusal("explain changed.json", 2, changes[i][2]);
    }
    write_changed(saved, changes[0][0], changes[0][1]);
    EXPECT_CONTAINS("without", output_of("report changed.json --format md"), "8.00");
    wm_result_free(result);
}

TEST_MAIN(TEST(cases_that_people_asked_about), TEST(each_other_cause),
          TEST(a_copy_costs_what_both_halves_make_it), TEST(picks_the_worst_or_what_is_named),
          TEST(every_way_in_gives_the_same_bytes), TEST(picks_among_saved_entries),
          TEST(odd_names_stay_text_and_huge_addresses_survive), TEST(saved_requests_are_checked))
