#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

/* One warp reads `lines` lines, `stride` lines apart, twice. */
#define TWICE                                                          \
    "param lines = 1, stride = 1; global float a[lines * stride][32];" \
    "for (int pass = 0; pass < 2; pass++)"                             \
    "    for (int i = 0; i < lines; i++) load a[i * stride][threadIdx.x];"

static void test_l1_holds_what_fits(void)
{
    const wm_totals got = totals_of(TWICE, "set=lines=1024");
    EXPECT_EQUAL("the second pass hits", got.l1_load_hits, 4096);
    EXPECT_EQUAL("the first goes to L2", got.l2_read_sectors, 4096);
    EXPECT_EQUAL("and misses", got.l2_read_hits, 0);
    EXPECT_EQUAL("and reads DRAM", got.dram_read_sectors, 4096);
}

static void test_l2_catches_what_does_not(void)
{
    const wm_totals got = totals_of(TWICE, "set=lines=4096");
    EXPECT_EQUAL("L1", got.l1_load_hits, 0);
    EXPECT_EQUAL("L2", got.l2_read_hits, 16384);
    EXPECT_EQUAL("DRAM", got.dram_read_sectors, 16384);
}

static void test_power_of_two_strides_do_not_collide(void)
{
    EXPECT_EQUAL("1 KiB", totals_of(TWICE, "set=lines=512,stride=8").l1_load_hits, 2048);
    EXPECT_EQUAL("4 KiB", totals_of(TWICE, "set=lines=512,stride=32").l1_load_hits, 2048);
}

/* 200 KiB of shared memory take the largest carve-out, which leaves less than 28 KiB. */
static void test_shared_memory_takes_from_l1(void)
{
    EXPECT_EQUAL("64 KiB alone", totals_of(TWICE, "set=lines=512").l1_load_hits, 2048);
    EXPECT_EQUAL("beside dynamic", totals_of(TWICE, "set=lines=512 smem=204800").l1_load_hits, 0);
    EXPECT_EQUAL("beside both",
                 totals_of("shared char s[40960];" TWICE, "set=lines=512 smem=163840").l1_load_hits,
                 0);
}

static void test_lines_fill_by_sector_and_dram_by_two(void)
{
    const wm_totals got =
        totals_of("global float a[32]; load a[0]; load a[8]; load a[1]; load a[16];", "");
    EXPECT_EQUAL("only a[1] is in L1", got.l1_load_hits, 1);
    EXPECT_EQUAL("a[8] came to L2 with a[0]", got.l2_read_hits, 1);
    EXPECT_EQUAL("DRAM", got.dram_read_sectors, 4);
}

static void test_each_sm_has_its_own_l1(void)
{
    const wm_totals got = totals_of("global float a[32]; load a[threadIdx.x];", "grid=264");
    EXPECT_EQUAL("the second block of each SM hits", got.l1_load_hits, 132 * 4);
    EXPECT_EQUAL("all SMs but one hit L2", got.l2_read_hits, 131 * 4);
}

static void test_stores_go_through_and_stay_readable(void)
{
    const wm_totals got =
        totals_of("global float a[32]; store a[threadIdx.x]; load a[threadIdx.x];", "");
    EXPECT_EQUAL("written", got.l2_write_sectors, 4);
    EXPECT_EQUAL("read back", got.l1_load_hits, 4);
    EXPECT_EQUAL("DRAM", got.dram_read_sectors + got.dram_write_sectors, 0);
}

static void test_atomics_and_bypassing_loads_skip_l1(void)
{
    const wm_totals got = totals_of("global int a[32]; atomicMax(&a[threadIdx.x / 2], 1);"
                                    "int x = __ldcg(&a[0]) + __ldcg(&a[0]);",
                                    "");
    EXPECT_EQUAL("requests", got.global_atomic_requests, 1);
    EXPECT_EQUAL("two rounds of two sectors", got.global_atomic_sectors, 4);
    EXPECT_EQUAL("all of which reach L2", got.l2_atomic_sectors, 4);
    EXPECT_EQUAL("L1", got.l1_load_hits, 0);
    EXPECT_EQUAL("L2", got.l2_read_hits, 2);
}

/* Reading twice the cache's size afterwards evicts all that was written. */
static void test_l2_writes_back_and_completes_partial_sectors(void)
{
    static const char pattern[] = "param step = 1; global float out[64], in[2048][32];"
                                  "store out[threadIdx.x * step];"
                                  "for (int i = 0; i < 2048; i++) load in[i][threadIdx.x];";
    write_text("small.ini", "l2_kib = 128\n");
    const wm_totals whole = totals_of(pattern, "gpu=small.ini");
    EXPECT_EQUAL("whole sectors", whole.dram_write_sectors, 4);
    EXPECT_EQUAL("need no read", whole.dram_read_sectors, 8192);
    const wm_totals halves = totals_of(pattern, "gpu=small.ini set=step=2");
    EXPECT_EQUAL("half-written sectors", halves.dram_write_sectors, 8);
    EXPECT_EQUAL("are read first", halves.dram_read_sectors, 8192 + 8);
}

static void test_each_warp_has_its_own_local_memory(void)
{
    const wm_totals got =
        totals_of("local double d[2]; load d[0]; store d[1]; load d[1];", "block=64");
    EXPECT_EQUAL("loads", got.local_load_requests, 4);
    EXPECT_EQUAL("their sectors", got.local_load_sectors, 32);
    EXPECT_EQUAL("stores", got.local_store_requests, 2);
    EXPECT_EQUAL("their sectors", got.local_store_sectors, 16);
    EXPECT_EQUAL("each warp fetches d[0]", got.l2_read_sectors, 16);
    EXPECT_EQUAL("local hits are not global ones", got.l1_load_hits, 0);
}

TEST_MAIN(TEST(test_l1_holds_what_fits), TEST(test_l2_catches_what_does_not),
          TEST(test_power_of_two_strides_do_not_collide), TEST(test_shared_memory_takes_from_l1),
          TEST(test_lines_fill_by_sector_and_dram_by_two), TEST(test_each_sm_has_its_own_l1),
          TEST(test_stores_go_through_and_stay_readable),
          TEST(test_atomics_and_bypassing_loads_skip_l1),
          TEST(test_l2_writes_back_and_completes_partial_sectors),
          TEST(test_each_warp_has_its_own_local_memory))
