#include "analyzer/occupancy.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static wm_status load(const char *text, wm_gpu *gpu, wm_error *err)
{
    write_text("mine.ini", text);
    return wm_gpu_load("mine.ini", gpu, err);
}

static void test_a_file_as_people_type_it(void)
{
    static const char *const texts[] = {
        "[gpu]\nsms = 66\ncarveouts_kib = 0, 64\n",
        "\xef\xbb\xbf[GPU]\r\nSMs=66\r\n\r\nCarveouts_KiB = 0;64",
        "Half an H100\n\nbase = H100\n  sms: 66 ; half\n\tcarveouts_kib = 0 64\n",
        "sms =\xc2\xa0\"66\"\ncarveouts_kib = '0, 64'\n",
        "# mine\rsms = 66 # half\rcarveouts_kib = 0,64\r",
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(texts); i++) {
        wm_gpu gpu;
        wm_error err;
        REQUIRE(load(texts[i], &gpu, &err) == WM_OK, &err);
        EXPECT_EQUAL(texts[i], gpu.sms, 66);
        EXPECT_EQUAL(texts[i], gpu.carveout_count, 2);
        EXPECT_EQUAL(texts[i], gpu.carveouts_kib[1], 64);
        EXPECT_EQUAL("the rest is the h100's", gpu.l2_kib, 51200);
        EXPECT_EQUAL("but it was not measured", gpu.measured, false);
        EXPECT_TEXT("named after its file", gpu.name, "mine");
    }
}

static void test_an_edited_copy_is_not_the_measured_card(void)
{
    wm_gpu gpu;
    wm_error err;
    REQUIRE(load("name = h100\nmeasured = yes\nsms = 132\n", &gpu, &err) == WM_OK, &err);
    EXPECT_TEXT("unchanged", gpu.name, "h100");
    EXPECT_EQUAL("unchanged", gpu.measured, true);
    REQUIRE(load("name = h100\nmeasured = yes\nsms = 16\n", &gpu, &err) == WM_OK, &err);
    EXPECT_TEXT("edited", gpu.name, "h100-edited");
    EXPECT_EQUAL("edited", gpu.measured, false);
}

static void test_mistakes_are_named(void)
{
    static const char *const cases[][2] = {
        {"sms = 4\nl2_way = 8\n", "mine.ini:2: unknown key 'l2_way'; did you mean l2_ways?"},
        {"\r\nsms = 0\r\n", "mine.ini:2: sms is '0'; it takes a whole number from 1 to 1024"},
        {"clock_mhz = 1,980\n", "mine.ini:1: clock_mhz is '1,980'"},
        {"sms = 4\nsms = 5\n", "mine.ini:2: sms was already set on line 1"},
        {"sms = 4\nl1_ways 8\n", "mine.ini:2: expected `key = value`"},
        {"sms 4\nl1_ways = 8\n", "mine.ini:1: expected `key = value`"},
        {"sms = 4\nbase = h100\n", "mine.ini:2: base would undo"},
        {"base = h900\n", "mine.ini:1: no GPU is called 'h900'"},
        {"carveouts_kib = 64, 32\n", "rising sizes"},
        {"unified_kib = 128\n", "carveouts_kib goes up to 228, but unified_kib is 128"},
        {"dram_fetch_bytes = 96\n", "32, 64 or 128"},
        {"measured = perhaps\n", "yes or no"},
        {"", "no `key = value` lines"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_gpu gpu;
        wm_error err = {0};
        CU_ASSERT(load(cases[i][0], &gpu, &err) != WM_OK);
        EXPECT_CONTAINS(cases[i][0], err.message, cases[i][1]);
    }
}

static void test_what_limits_occupancy(void)
{
    static const struct {
        wm_block_needs needs;
        uint32_t blocks;
        const char *limit;
    } cases[] = {
        {{8, 32, 0}, 8, "warps"},
        {{1, 32, 0}, 32, "blocks"},
        {{8, 33, 0}, 6, "registers"},  /* 1280 a warp: 12 warps for each of four schedulers */
        {{8, 32, 49152}, 4, "shared"}, /* 49 KiB with the reserved one */
        {{1, 32, 232448}, 1, "shared"},
        {{1, 32, 232449}, 0, "the h100 allows 232448"},
        {{32, 65, 0}, 0, "at most 896 threads"},
    };
    wm_gpu gpu;
    wm_error err;
    REQUIRE(wm_gpu_load("H100", &gpu, &err) == WM_OK, &err);
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_occupancy_result got = {0};
        const wm_status status = wm_occupancy_find(&gpu, cases[i].needs, &got, &err);
        EXPECT_EQUAL(cases[i].limit, status, cases[i].blocks ? WM_OK : WM_ERR_LAUNCH);
        EXPECT_EQUAL(cases[i].limit, got.blocks_per_sm, cases[i].blocks);
        EXPECT_CONTAINS("limit", status == WM_OK ? got.limit : err.message, cases[i].limit);
    }
}

TEST_MAIN(TEST(test_a_file_as_people_type_it), TEST(test_an_edited_copy_is_not_the_measured_card),
          TEST(test_mistakes_are_named), TEST(test_what_limits_occupancy))
