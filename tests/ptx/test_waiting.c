/* Barriers, locks and flags: threads wait for what can happen, and a hang is reported. */
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

#define SHARED ".shared .align 8 .b8 s[64]; shr.u32 %r2, %r1, 5; setp.eq.u32 %p1, %r2, 0; "

VALUE(seven, 7)
VALUE(forty, 40)
VALUE(one, 1)
VALUE(zero, 0)
VALUE(of_partner, t / 32 ^ 1)

static void test_numbered_barriers(void)
{
    /* The consumer comes first in the code, and has to wait. */
    expect_ptx_values(SHARED "@!%p1 bra MAKE; bar.sync 1, 64; ld.shared.u32 %r0, [s]; bra DONE;"
                             "MAKE: st.shared.u32 [s], 7; bar.arrive 1, 64; ret; DONE:",
                      "block=64", seven);
    /* Each pair of warps has a barrier of its own. */
    expect_ptx_values(
        SHARED
        "shl.b32 %r3, %r2, 2; mov.u32 %r4, s; add.u32 %r3, %r3, %r4; st.shared.u32 [%r3], %r2;"
        "shr.u32 %r5, %r2, 1; bar.sync %r5, 64; xor.b32 %r3, %r3, 4; ld.shared.u32 %r0, [%r3];",
        "block=192", of_partner);
    EXPECT_EQUAL("threads that have exited hold nobody up",
                 ptx_totals(SHARED "@%p1 ret; bar.sync 0;", "block=96").barriers, 2);
}

static void test_barriers_that_count(void)
{
#define BELOW(n) "setp.lt.u32 %p1, %r1, " #n "; "
    expect_ptx_values(
        BELOW(9) "bar.red.popc.u32 %r0, 0, %p1;" BELOW(40) "bar.red.popc.u32 %r0, 0, %p1;",
        "block=96", forty);
    expect_ptx_values(BELOW(1) "bar.red.or.pred %p2, 0, %p1; selp.u32 %r0, 1, 0, %p2;", "block=96",
                      one);
    expect_ptx_values(BELOW(95) "bar.red.and.pred %p2, 0, %p1; selp.u32 %r0, 1, 0, %p2;",
                      "block=96", zero);
    expect_ptx_values(BELOW(0) "bar.red.and.pred %p2, 0, !%p1; selp.u32 %r0, 1, 0, %p2;",
                      "block=96", one);
}

VALUE(sum_of_laps, 0 + 1 + 2 + 3 + 4)

/* Warp 1 hands five numbers to warp 0 through one slot, with a "full" and an "empty" mbarrier. */
static void test_a_pipeline_of_mbarriers(void)
{
    expect_ptx_values(
        SHARED
        "setp.eq.u32 %p2, %r1, 0; @%p2 mbarrier.init.shared.b64 [s+8], 32; @%p2 "
        "mbarrier.init.shared.b64 [s+16], 32;"
        "bar.sync 0; mov.u32 %r0, 0; mov.u32 %r3, 0; @!%p1 bra MAKE;"
        "TAKE: and.b32 %r4, %r3, 1; FULL: mbarrier.try_wait.parity.shared.b64 %p3, [s+8], %r4; "
        "@!%p3 bra FULL;"
        "ld.shared.u32 %r5, [s]; add.u32 %r0, %r0, %r5; mbarrier.arrive.shared.b64 _, [s+16];"
        "add.u32 %r3, %r3, 1; setp.lt.u32 %p4, %r3, 5; @%p4 bra TAKE; bra DONE;"
        "MAKE: and.b32 %r4, %r3, 1; xor.b32 %r4, %r4, 1; EMPTY: "
        "mbarrier.try_wait.parity.shared.b64 %p3, [s+16], %r4; @!%p3 bra EMPTY;"
        "st.shared.u32 [s], %r3; mbarrier.arrive.shared.b64 _, [s+8];"
        "add.u32 %r3, %r3, 1; setp.lt.u32 %p4, %r3, 5; @%p4 bra MAKE; ret; DONE:",
        "block=64", sum_of_laps);
    expect_ptx_values(SHARED "mbarrier.init.shared.b64 [s+8], 64; bar.sync 0; @!%p1 st.shared.u32 "
                             "[s], 7; mbarrier.arrive.shared.b64 %rd6, [s+8];"
                             "WAIT: mbarrier.test_wait.shared.b64 %p2, [s+8], %rd6; @!%p2 bra "
                             "WAIT; ld.shared.u32 %r0, [s];",
                      "block=64", seven);
}

VALUE(sixty_four, 64)

static void test_lanes_of_one_warp_take_turns_at_a_lock(void)
{
    expect_ptx_values(
        SHARED
        "LOCK: atom.shared.cas.b32 %r3, [s], 0, 1; setp.ne.u32 %p2, %r3, 0; @%p2 bra LOCK;"
        "ld.volatile.shared.u32 %r4, [s+4]; add.u32 %r4, %r4, 1; st.volatile.shared.u32 [s+4], %r4;"
        "atom.shared.exch.b32 %r3, [s], 0; bar.sync 0; ld.shared.u32 %r0, [s+4];",
        "block=64", sixty_four);
}

static void test_a_warp_stays_together_while_one_lane_polls(void)
{
    const wm_totals t = ptx_totals(
        SHARED "@!%p1 bra SET; setp.ne.u32 %p2, %r1, 0; @%p2 bra GO;"
               "POLL: ld.volatile.shared.u32 %r3, [s]; setp.eq.u32 %p3, %r3, 0; @%p3 bra POLL;"
               "GO: st.global.u32 [%rd4], 1; ret; SET: st.volatile.shared.u32 [s], 1;",
        "block=64");
    EXPECT_EQUAL("one store", t.global_store_requests, 1);
}

static void test_hangs_are_reported(void)
{
    static const struct {
        const char *code, *options, *message;
    } cases[] = {
        {"bar.sync 1, 128;", "block=64",
         "test.ptx:2: barrier 1 can never complete in block (0, 0, 0): it waits for 128 threads "
         "and 64 have arrived"},
        {SHARED "@%p1 bra OTHER; bar.sync 0; ret; OTHER: bar.sync 1;", "block=64",
         "wait at another barrier"},
        {SHARED "mbarrier.init.shared.b64 [s], 33; mbarrier.arrive.shared.b64 %rd6, [s];\nWAIT: "
                "mbarrier.test_wait.shared.b64 %p2, [s], %rd6; @!%p2 bra WAIT;",
         "",
         "test.ptx:3: this wait can never complete: warp 0 of block (0, 0, 0) polls an mbarrier"},
        {"red.global.add.u32 [%rd1], 1; WAIT: ld.volatile.global.u32 %r2, [%rd1]; setp.lt.u32 %p1, "
         "%r2, 64; @%p1 bra WAIT;",
         "grid=2 arg=buf:4", "cannot wait for a later one"},
        /* On the GPU, too, a warp that has exited does not count towards a number of threads. */
        {SHARED "@%p1 ret; bar.sync 1, 64;", "block=64",
         "it waits for 64 threads and 32 have arrived"},
        {"bar.sync %r1;", "", "there is no barrier 16"},
        {".shared .align 16 .b8 s[32768]; mov.u32 %r2, 0; LOOP: "
         "cp.async.bulk.global.shared::cta.bulk_group [%rd1], [s], 32768; add.u32 %r2, %r2, 1;"
         "setp.lt.u32 %p1, %r2, 20; @%p1 bra LOOP;",
         "max-instructions=10000", "the loop has not ended after 10000"},
        {"mov.u32 %r2, 0; LOOP: brev.b32 %r1, %r1; add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 1000;"
         "@%p1 bra LOOP; mov.u32 %r0, %r1;" PTX_USE_R0,
         "max-instructions=10000", "the loop has not ended after 10000"},
        {"\nLOOP: add.u32 %r1, %r1, 2; setp.ne.u32 %p1, %r1, 1; @%p1 bra LOOP;",
         "max-instructions=10000", "test.ptx:3: the loop has not ended after 10000"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].code, ptx_failure(cases[i].code, cases[i].options).message,
                        cases[i].message);
}

/* Memory never changes, but each lap has a new highest lane. */
static void test_lanes_that_leave_a_loop_are_news_to_the_others(void)
{
    const wm_totals t = ptx_totals(
        SHARED "st.shared.u32 [s], 0; LOOP: activemask.b32 %r3; bfind.u32 %r3, %r3;"
               "ld.volatile.shared.u32 %r4, [s]; add.u32 %r3, %r3, %r4; setp.ne.u32 %p2, %r3, %r1;"
               "@%p2 bra LOOP; st.global.u32 [%rd4], 1;",
        "");
    EXPECT_EQUAL("they join after the loop", t.global_store_requests, 1);
}

TEST_MAIN(TEST(test_numbered_barriers), TEST(test_barriers_that_count),
          TEST(test_a_pipeline_of_mbarriers), TEST(test_lanes_of_one_warp_take_turns_at_a_lock),
          TEST(test_a_warp_stays_together_while_one_lane_polls), TEST(test_hangs_are_reported),
          TEST(test_lanes_that_leave_a_loop_are_news_to_the_others))
