/* Instructions across lanes, and where lanes part and join. Values follow the PTX manual; the
 * counts of requests in loops are as an H100 has them. */
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

VALUE(three_down, t % 32 + 3 < 32 ? t + 3 : t)
VALUE(two_up_in_eights, t % 8 >= 2 ? t - 2 : t)
VALUE(butterfly, t ^ 5)
VALUE(lane_3_of_16, t / 16 * 16 + 3)
VALUE(has_lane_below, t % 32 != 0)

static void test_shuffles(void)
{
    expect_ptx_values("shfl.sync.down.b32 %r0, %r1, 3, 31, -1;", "block=64", three_down);
    expect_ptx_values("shfl.sync.up.b32 %r0, %r1, 2, 0x1800, -1;", "block=64", two_up_in_eights);
    expect_ptx_values("shfl.sync.bfly.b32 %r0, %r1, 5, 31, -1;", "block=64", butterfly);
    expect_ptx_values("shfl.sync.idx.b32 %r0, %r1, 19, 0x101f, -1;", "block=64", lane_3_of_16);
    expect_ptx_values("shfl.sync.up.b32 %r2|%p1, %r1, 1, 0, -1; selp.u32 %r0, 1, 0, %p1;",
                      "block=64", has_lane_below);
    expect_ptx_values("ld.global.u32 %r2, [%rd4]; shfl.sync.bfly.b32 %r0, %r2, 5, 31, -1;",
                      "block=64 arg=each:i32:64:i", butterfly);
}

VALUE(below_40, t < 32 ? UINT32_MAX : 0xff)
VALUE(first_warp, t < 32)
VALUE(first_two_warps, t < 64)
VALUE(not_second_warp, t / 32 != 1)
VALUE(odd_lanes, 0xaaaaaaaa)
VALUE(same_quad, 0xfU << t / 4 * 4)
VALUE(sum_of_half, t < 16 ? 120 : 376)
VALUE(is_lane_5, t == 5)

static void test_votes_and_matches(void)
{
#define BELOW_40 "setp.lt.u32 %p1, %r1, 40; "
#define P2_TO_R0 " selp.u32 %r0, 1, 0, %p2;"
    expect_ptx_values(BELOW_40 "vote.sync.ballot.b32 %r0, %p1, -1;", "block=64", below_40);
    expect_ptx_values(BELOW_40 "vote.sync.all.pred %p2, %p1, -1;" P2_TO_R0, "block=96", first_warp);
    expect_ptx_values(BELOW_40 "vote.sync.any.pred %p2, %p1, -1;" P2_TO_R0, "block=96",
                      first_two_warps);
    expect_ptx_values(BELOW_40 "vote.sync.uni.pred %p2, !%p1, -1;" P2_TO_R0, "block=96",
                      not_second_warp);
    expect_ptx_values("and.b32 %r2, %r1, 1; setp.eq.u32 %p1, %r2, 0; @%p1 ret; activemask.b32 %r0;",
                      "", odd_lanes);
    expect_ptx_values("shr.u32 %r2, %r1, 2; match.any.sync.b32 %r0, %r2, -1;", "", same_quad);
    expect_ptx_values("div.u32 %r2, %r1, 40; match.all.sync.b32 %r3|%p2, %r2, -1;" P2_TO_R0,
                      "block=64", first_warp);
    expect_ptx_values("setp.lt.u32 %p1, %r1, 16; selp.b32 %r2, 0xffff, 0xffff0000, %p1; "
                      "redux.sync.add.u32 %r0, %r1, %r2;",
                      "", sum_of_half);
    expect_ptx_values("setp.lt.u32 %p1, %r1, 5; @%p1 ret; elect.sync _|%p2, -1;" P2_TO_R0, "",
                      is_lane_5);
}

VALUE(lane, t % 32)
VALUE(lanes_below, (1U << t % 32) - 1)
VALUE(lanes_above, ~((2U << t % 32) - 1))

static void test_special_registers(void)
{
    expect_ptx_values("mov.u32 %r0, %laneid;", "block=5x4x3", lane);
    expect_ptx_values("mov.u32 %r0, %lanemask_lt;", "block=8x8", lanes_below);
    expect_ptx_values("mov.u32 %r0, %lanemask_gt;", "block=64", lanes_above);
}

/* Lane t leaves the loop in lap t % 4. */
#define LEAVING_LOOP                                                        \
    "and.b32 %r2, %r1, 3; mov.u32 %r3, 0;"                                  \
    "LOOP: setp.eq.u32 %p1, %r3, %r2; @%p1 bra FOUND; add.u32 %r3, %r3, 1;" \
    "setp.lt.u32 %p2, %r3, 8; @%p2 bra LOOP; "

static void test_lanes_join_where_their_ways_meet(void)
{
    static const struct {
        const char *name, *code;
        uint64_t stores;
    } cases[] = {
        {"a cold block placed after the join",
         "setp.lt.u32 %p1, %r1, 8; @%p1 bra COLD; JOIN: st.global.u32 [%rd4], 1; ret; COLD: "
         "st.global.u32 [%rd5], 1; bra JOIN;",
         2},
        {"a block on the way to a break runs in each lap",
         LEAVING_LOOP "bra AFTER; FOUND: st.global.u32 [%rd5], 1; AFTER: st.global.u32 [%rd4], 1;",
         4 + 1},
        {"lanes that return are gathered first",
         LEAVING_LOOP "st.global.u32 [%rd4], 1; ret; FOUND: st.global.u32 [%rd5], 1;", 1},
        {"lanes that continue wait for the lap's end",
         "mov.u32 %r3, 0; LOOP: st.global.u32 [%rd4], %r3; add.u32 %r3, %r3, 1; setp.ge.u32 %p2, "
         "%r3, 3; @%p2 ret;"
         "setp.lt.u32 %p1, %r1, 8; @%p1 bra LOOP; st.global.u32 [%rd5], %r3; bra LOOP;",
         3 + 2},
        {"a guard that holds in no lane makes no request",
         "setp.gt.u32 %p1, %r1, 99; @%p1 st.global.u32 [%rd4], 1;", 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_EQUAL(cases[i].name, ptx_totals(cases[i].code, "").global_store_requests,
                     cases[i].stores);
}

#define ON_TWO_PATHS(low_mask, high_mask)                                                    \
    "setp.lt.u32 %p1, %r1, 16; @%p1 bra LOW; shfl.sync.bfly.b32 %r0, %r1, 5, 31, " high_mask \
    "; bra DONE;"                                                                            \
    "LOW: shfl.sync.bfly.b32 %r0, %r1, 5, 31, " low_mask "; DONE:"

static void test_shuffles_on_two_paths(void)
{
    expect_ptx_values(ON_TWO_PATHS("0xffff", "0xffff0000"), "", butterfly);
    EXPECT_CONTAINS("one mask for both",
                    ptx_failure(ON_TWO_PATHS("-1", "-1") PTX_USE_R0, "").message,
                    "on another path");
}

VALUE(triangle, t *(t + 1) / 2)

static void test_recursion(void)
{
    expect_ptx_values(
        ".func (.reg .b32 sum) f(.reg .b32 n) { .reg .pred p; .reg .b32 m; mov.u32 sum, 0; "
        "setp.eq.u32 p, n, 0; @p ret;"
        "sub.u32 m, n, 1; call (sum), f, (m); add.u32 sum, sum, n; ret; } # call (%r0), f, (%r1);",
        "", triangle);
}

TEST_MAIN(TEST(test_shuffles), TEST(test_votes_and_matches), TEST(test_special_registers),
          TEST(test_lanes_join_where_their_ways_meet), TEST(test_shuffles_on_two_paths),
          TEST(test_recursion))
