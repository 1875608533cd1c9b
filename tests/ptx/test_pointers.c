/* Contents are read from and written to the region that a pointer really leads to. */
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

/* Two arrays of 32 words, side by side, with their addresses in %r8 and %r9. */
#define ARRAYS                                                                                 \
    ".shared .align 16 .b8 x[128]; .shared .align 16 .b8 y[128]; .shared .align 16 .b8 z[16];" \
    "mov.u32 %r8, x; mov.u32 %r9, y; setp.lt.u32 %p1, %r1, 16; "
#define READ_Y "bar.sync 0; mad.lo.u32 %r4, %r1, 4, %r9; ld.shared.u32 %r0, [%r4];"
/* The low lanes read a word through %rd6, and the others through b. */
#define READ_EITHER "selp.b64 %rd7, %rd6, %rd2, %p1; ld.global.u32 %r0, [%rd7];"

VALUE(low_lanes, t < 16 ? t : 0)
VALUE(five_or_six, t < 16 ? 5 : 6)

static void test_pointers_that_go_through_memory(void)
{
    expect_ptx_values(ARRAYS "st.shared.u32 [z], %r9; bar.sync 0; ld.shared.u32 %r2, [z];"
                             "selp.b32 %r3, %r2, %r8, %p1; mad.lo.u32 %r3, %r1, 4, %r3;"
                             "st.shared.u32 [%r3], %r1;" READ_Y,
                      "", low_lanes);
    expect_ptx_values(ARRAYS
                      "st.shared.u64 [z], %rd1; bar.sync 0; ld.shared.v2.u32 {%r2, %r3}, [z];"
                      "mov.b64 %rd6, {%r2, %r3};" READ_EITHER,
                      "arg=[5] arg=[6]", five_or_six);
    expect_ptx_values(ARRAYS "ld.global.u64 %rd6, [%rd1];" READ_EITHER, "arg=[[5]] arg=[6]",
                      five_or_six);
    expect_ptx_values(ARRAYS "cp.async.ca.shared.global [z], [%rd1], 8; cp.async.wait_all;"
                             "ld.shared.u64 %rd6, [z];" READ_EITHER,
                      "arg=[[5]] arg=[6]", five_or_six);
}

static void test_accesses_that_land_in_a_neighbour(void)
{
#define PAST_X ARRAYS "mad.lo.u32 %r3, %r1, 8, %r8; st.shared.u32 [%r3], %r1;"
    EXPECT_CONTAINS("a write", ptx_failure(PAST_X READ_Y PTX_USE_R0, "").message,
                    "writes outside the variable x, and addresses or branches depend on shared "
                    "memory, in thread (16, 0, 0)");
    EXPECT_EQUAL("unless no contents matter",
                 ptx_totals(PAST_X READ_Y "st.global.u32 [%rd4], %r0;", "").shared_wavefronts, 3);
#define PAST_BOTH \
    ARRAYS "st.shared.u32 [z], 1; selp.b32 %r3, %r8, %r9, %p1; ld.shared.u32 %r0, [%r3+128];"
    EXPECT_CONTAINS("a read", ptx_failure(PAST_BOTH PTX_USE_R0, "").message,
                    "reads outside its variables");
    EXPECT_EQUAL(
        "unless it is dropped",
        ptx_totals(PAST_BOTH "selp.u32 %r0, %r0, 0, %p1;" PTX_USE_R0, "").global_store_requests, 1);
}

static void test_addresses_that_the_gpu_would_stop_at(void)
{
    static const struct {
        const char *code, *message;
    } cases[] = {
        {ARRAYS "cvta.shared.u64 %rd6, x; selp.b64 %rd7, %rd6, 0, %p1; st.u32 [%rd7], 1;",
         "in no buffer, in thread (16, 0, 0)"},
        {ARRAYS "cp.async.ca.shared.global [x], [%rd1], 16, %r1;", "a source size of 17"},
        {ARRAYS "selp.u32 %r2, 16, 0, %p1; cp.async.ca.shared.global [x], [%rd4], 16, %r2;",
         "not aligned to its size, in thread (1, 0, 0)"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].code, ptx_failure(cases[i].code, "").message, cases[i].message);
}

TEST_MAIN(TEST(test_pointers_that_go_through_memory), TEST(test_accesses_that_land_in_a_neighbour),
          TEST(test_addresses_that_the_gpu_would_stop_at))
