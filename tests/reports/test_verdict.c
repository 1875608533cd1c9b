/* A sweep's ties, why its winner wins, and sweeps over the preset's values. */
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/results.h"

static const wm_dim3 wide = {32, 8, 1};
static const wm_dim3 square = {16, 16, 1};

/* The user's 16x16 against 32x8 at 10 us, alike in everything else. */
static wm_result *contest(uint64_t own_ns)
{
    wm_result *result = made_result(true);
    result->gpu.tie_percent = 3;
    made_timing(made_kernel(result, wide, 1, 10000));
    made_timing(made_kernel(result, square, 1, own_ns))->is_baseline = true;
    return result;
}

static void test_times_within_the_margin_tie(void)
{
    wm_result *result = contest(10300);
    made_timing(made_kernel(result, (wm_dim3){64, 4, 1}, 1, 10301));
    made_note(result, made_kernel(result, (wm_dim3){8, 8, 1}, 1, 10001), WM_NOTE_INCOMPLETE,
              "half");
    wm_error err;
    REQUIRE(wm_result_rank(result, &err) == WM_OK, &err);
    for (size_t i = 0; i < 4; i++)
        EXPECT_EQUAL("ties", number_in(result, i, "ties"), i < 2);
    const char *text = squeezed(result, "text");
    EXPECT_CONTAINS("finding", text,
                    "a tie between blocks 32x8 and 16x16, at an estimated 10.00 us to 10.30 us; "
                    "the model cannot tell times within 3% apart.");
    EXPECT_CONTAINS("own", text, "The model cannot tell your block 16x16 from the best");
    EXPECT_CONTAINS("rank", text, "DRAM 1 16x16 ");
    EXPECT_CONTAINS("rank", text, "DRAM 3 64x4 ");
    result->gpu.tie_percent = 2;
    wm_result_mark_ties(result);
    EXPECT_EQUAL("a winner ties with nothing", number_in(result, 0, "ties"), 0);
    wm_result_free(result);

    result = contest(10001);
    REQUIRE(wm_result_rank(result, &err) == WM_OK, &err);
    EXPECT_CONTAINS("no range", squeezed(result, "text"), "tie, at an estimated 10.00 us.");
    wm_result_free(result);
}

static void with_conflicts(wm_kernel_result *own)
{
    own->schedule.timing.busy_ns[WM_RESOURCE_PIPE] = 9000;
    own->totals.shared_wavefronts += 3968;
    own->totals.shared_bank_conflicts += 3968;
}

static void with_more_lines(wm_kernel_result *own)
{
    own->schedule.timing.busy_ns[WM_RESOURCE_PIPE] = 9000;
    own->sites[0].counts.lines = 384;
}

static void with_more_dram(wm_kernel_result *own)
{
    with_conflicts(own);
    own->schedule.timing.busy_ns[WM_RESOURCE_DRAM] = 12000;
    own->totals.dram_read_sectors *= 2;
}

static void with_more_blocks(wm_kernel_result *own)
{
    own->schedule.timing.busy_ns[WM_RESOURCE_STARTS] = 12000;
    own->grid.x *= 4;
}

static void with_one_block(wm_kernel_result *own)
{
    own->grid = (wm_dim3){1, 1, 1};
}

static void with_a_tail(wm_kernel_result *own)
{
    own->schedule.timing.tail_ns = 7000;
}

static void with_fewer_warps(wm_kernel_result *own)
{
    own->schedule.timing.sm_cycles *= 2;
}

static void with_barriers(wm_kernel_result *own)
{
    own->schedule.timing.warp_cycles[WM_WARP_BARRIER] += 400000;
}

static void with_longer_waits(wm_kernel_result *own)
{
    own->schedule.timing.warp_cycles[WM_WARP_MEMORY] *= 2;
}

static void with_longer_queues(wm_kernel_result *own)
{
    own->schedule.timing.warp_cycles[WM_WARP_READY] *= 4;
}

/* Twice as busy, but idle nearly all the time. */
static void with_what_does_not_matter(wm_kernel_result *own)
{
    own->schedule.timing.busy_ns[WM_RESOURCE_ISSUE] = 2500;
}

static void test_the_reason_is_what_differs(void)
{
    static const struct {
        void (*change)(wm_kernel_result *own);
        const char *reason;
    } cases[] = {
        {with_conflicts,
         "Your block 16x16 takes 50% longer, because block 32x8 keeps L1/shared busy for 2.00 us "
         "instead of 9.00 us (no bank conflicts instead of 3,968)."},
        {with_more_lines, "(256 cache lines touched instead of 512)."},
        {with_more_dram,
         "keeps DRAM busy for 6.00 us instead of 12.00 us (288 sectors instead of 576)."},
        {with_more_blocks, "(16 blocks instead of 64)."},
        {with_one_block, "32x8 has work for 2 SMs instead of 1."},
        {with_a_tail, "32x8 has a tail of 2.50 us instead of 7.00 us."},
        {with_fewer_warps, "32x8 hides more latency, with 40.0 warps in an SM instead of 20.0."},
        {with_barriers, "32x8 keeps its warps at barriers for 10% of their time instead of 28%."},
        {with_longer_waits, "32x8 has its warps wait 50% less for memory."},
        {with_longer_queues, "32x8 has its warps wait 75% less for their turn."},
        {with_what_does_not_matter,
         "50% longer, but no single figure shows why block 32x8 is faster."},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = contest(15000);
        cases[i].change(&result->kernels.items[1]);
        EXPECT_CONTAINS("reason", squeezed(result, "text"), cases[i].reason);
        wm_result_free(result);
    }
}

static void test_the_users_shape_has_the_winners_parameters(void)
{
    wm_result *result = contest(9000);
    EXPECT_CONTAINS("best", squeezed(result, "text"), "No shape beats your block 16x16.");
    made_kernel(result, wide, 2, 4000);
    CU_ASSERT_PTR_NULL(strstr(rendered(result, "text"), "our block"));
    made_kernel(result, square, 2, 5000)->is_baseline = true;
    EXPECT_CONTAINS("peer", squeezed(result, "text"), "Your block 16x16 takes 25% longer");
    wm_result_free(result);
}

static void add_on_gpu(wm_result *result, wm_dim3 block, int64_t sms, uint64_t time_ns)
{
    made_kernel(result, block, 1, time_ns)->config.params[0] =
        (wm_param){.name = "sms", .value = sms, .of_gpu = true};
}

static void test_varied_presets_are_compared_as_gpus(void)
{
    wm_result *result = made_result(true);
    result->gpu.tie_percent = 3;
    add_on_gpu(result, wide, 66, 10100);
    add_on_gpu(result, wide, 132, 10000);
    EXPECT_CONTAINS("all", squeezed(result, "text"),
                    "The model cannot tell the 2 GPUs apart: each takes about 10.00 us.");
    add_on_gpu(result, wide, 16, 50000);
    EXPECT_CONTAINS("two", squeezed(result, "text"),
                    "The fastest GPU is a tie between (sms=132) and (sms=66),");
    add_on_gpu(result, square, 16, 40000);
    add_on_gpu(result, square, 132, 8000);
    add_on_gpu(result, square, 66, 10200);
    const char *text = squeezed(result, "text");
    EXPECT_CONTAINS("one", text,
                    "The fastest GPU has sms=132, at an estimated 8.00 us. The slowest of 3, with "
                    "sms=16, takes 5.0 times as long.");
    EXPECT_CONTAINS("table", text,
                    "sms=132 16x16 8.00 1.00x DRAM sms=66 32x8 1 other 10.10 1.26x DRAM sms=16 "
                    "16x16 40.00 5.00x DRAM");
    CU_ASSERT_PTR_NULL(strstr(text, "The best configuration"));
    wm_result_free(result);
}

TEST_MAIN(TEST(test_times_within_the_margin_tie), TEST(test_the_reason_is_what_differs),
          TEST(test_the_users_shape_has_the_winners_parameters),
          TEST(test_varied_presets_are_compared_as_gpus))
