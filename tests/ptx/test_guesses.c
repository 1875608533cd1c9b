/* Nothing is guessed in silence: what is not known is refused where it matters, and only there. */
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

#define SHARED ".shared .align 4 .b8 s[256]; mov.u32 %r9, s; mad.lo.u32 %r2, %r1, 4, %r9; "
#define GATHER "ld.global.u32 %r0, [%rd4];" PTX_USE_R0
#define FILTER                                                                                     \
    "ld.global.u32 %r2, [%rd4]; setp.ne.u32 %p1, %r2, 0; @%p1 bra SKIP; st.global.u32 [%rd5], 1; " \
    "SKIP: "
#define MMA "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r3, %r4}, {%r1}, {%r1}, {%r1, %r1}; "

static void test_refusals(void)
{
    static const struct {
        const char *code, *options, *message;
    } cases[] = {
        {GATHER, "", "rand:"},
        {GATHER, "", "what 'a' holds"},
        {FILTER, "", "file:"},
        {"ld.global.u32 %r2, [%rd5]; st.global.u32 [%rd5], 1; mov.u32 %r0, %r2;" PTX_USE_R0, "",
         "what 'b' holds"},
        {"\nfrobnicate.u32 %r0, %r1;" PTX_USE_R0, "", "frobnicate.u32 (line 3 of the PTX)"},
        {"mov.u32 %r0, %clock;" PTX_USE_R0, "", "%clock"},
        {MMA "setp.eq.u32 %p1, %r3, 0; @%p1 st.global.u32 [%rd4], 1;", "",
         "mma.sync.aligned.m8n8k16"},
        {SHARED MMA "st.shared.u32 [%r2], %r3; bar.sync 0; ld.shared.u8 %r0, [s+5];" PTX_USE_R0, "",
         "mma.sync"},
        {MMA "setp.eq.u32 %p1, %r1, 7; selp.u32 %r2, %r3, 0, %p1; shfl.sync.idx.b32 %r0, %r2, 7, "
             "31, -1;" PTX_USE_R0,
         "", "mma.sync"},
        {"suld.b.1d.b32.trap {%r2}, [%rd1, {%r1}];", "",
         "test.ptx:2: suld.b.1d.b32.trap (line 2 of the PTX) moves memory"},
        {".extern .func far(); # call far, ();", "", "far is called"},
        {"setp.eq.u32 %p1, %r1, 9; @%p1 trap;", "", "the kernel traps, in thread (9, 0, 0)"},
        {"ld.global.u32 %r2;", "", "test.ptx:2: ld.global.u32 has the wrong form"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].code, ptx_failure(cases[i].code, cases[i].options).message,
                        cases[i].message);
}

static void test_accesses_that_would_fault(void)
{
    static const struct {
        const char *code, *options, *message;
    } cases[] = {
        {"st.global.u32 [%rd5], 1;", "grid=2 block=64 arg=b=buf:200",
         "test.ptx:2: st.global.u32 at byte 200 is outside the argument b, which has 200 bytes, "
         "in thread (50, 0, 0) of block (0, 0, 0)"},
        {"st.global.u32 [%rd4+-4], 1;", "", "at byte -4 is outside the argument a"},
        {"st.global.u32 [%rd4], 1;", "arg=null", "the argument a, which is a null pointer"},
        {"st.global.u64 [%rd4], 1;", "",
         "at byte 4 of the argument a is not aligned to its 8 bytes, in thread (1, 0, 0)"},
        {"setp.lt.u32 %p1, %r1, 16; selp.b64 %rd7, %rd4, %rd5, %p1; st.u32 [%rd7], 1;",
         "arg=buf:64 arg=buf:64", "at byte 64 is outside the argument b"},
        {"mov.u64 %rd6, 4096; st.global.u32 [%rd6], 1;", "", "in no buffer"},
        {SHARED "st.shared.u32 [%r2], 1;", "block=65",
         "at byte 256 is outside shared memory, which has 256 bytes"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].code, ptx_failure(cases[i].code, cases[i].options).message,
                        cases[i].message);
}

VALUE(own, t)

static void test_unknown_values_that_do_not_matter(void)
{
    EXPECT_EQUAL(
        "only stored",
        ptx_totals("frobnicate.u32 %r2, %r1; st.global.u32 [%rd4], %r2;", "").global_store_sectors,
        4);
    EXPECT_EQUAL("never reached",
                 ptx_totals("setp.gt.u32 %p1, %r1, 99; @%p1 suld.b.1d.b32.trap {%r2}, [%rd1, "
                            "{%r1}]; st.global.u32 [%rd4], 1;",
                            "")
                     .global_store_sectors,
                 4);
    /* Indices beside unknown floats in one shared array, as Triton has them. */
    expect_ptx_values(SHARED "ld.global.f32 %f1, [%rd4]; st.shared.f32 [%r2+128], %f1; "
                             "st.shared.u32 [%r2], %r1; bar.sync 0;"
                             "ld.shared.f32 %f2, [s+128]; st.shared.f32 [%r2+128], %f2; bar.sync "
                             "0; ld.shared.u32 %r0, [%r2];",
                      "", own);
    expect_ptx_values(MMA "setp.gt.u32 %p1, %r1, 99; selp.u32 %r0, %r3, %r1, %p1;", "", own);
    /* What the kernel has written itself is known, whatever the buffer held. */
    expect_ptx_values("st.global.u32 [%rd4], %r1; bar.sync 0; ld.global.u32 %r0, [%rd4];", "", own);
}

static void test_a_branch_that_only_skips_arithmetic(void)
{
#define CHOICE                                                                            \
    "ld.global.u32 %r2, [%rd4]; mov.u32 %r0, 1; setp.lt.u32 %p1, %r2, 5; @%p1 bra DONE; " \
    "mul.lo.u32 %r0, %r1, 3; DONE: "
    wm_result *result = ptx_result(CHOICE "st.global.u32 [%rd5], %r0;", "");
    EXPECT_EQUAL("goes on", result->kernels.items->totals.global_store_requests, 1);
    EXPECT_EQUAL("and says so", has_note(result, WM_NOTE_ASSUMED, "both ways"), true);
    wm_result_free(result);
    EXPECT_CONTAINS("unless it makes an address", ptx_failure(CHOICE PTX_USE_R0, "").message,
                    "what 'a' holds");
}

static void test_a_deleted_load_is_noted(void)
{
    wm_result *result = ptx_result("ld.global.u32 %r2, [%rd4];", "");
    EXPECT_EQUAL("no request", result->kernels.items->totals.global_load_requests, 0);
    EXPECT_EQUAL("but a note", has_note(result, WM_NOTE_ASSUMED, "never used"), true);
    wm_result_free(result);
    result = ptx_result(".target sm_90a, debug # ld.global.u32 %r2, [%rd4];", "");
    EXPECT_EQUAL("a debug build keeps it", result->kernels.items->totals.global_load_requests, 1);
    EXPECT_EQUAL("and has more", has_note(result, WM_NOTE_NOT_ANALYZED, "-G"), true);
    wm_result_free(result);
}

static void test_sites_that_assume_zeros(void)
{
    static const struct {
        const char *code, *options, *marks;
    } cases[] = {
        {GATHER, "arg=buf:128", "-z"},
        {GATHER, "arg=rand:32:100", "--"},
        {"ld.global.u32 %r2, [%rd4]; setp.ne.u32 %p1, %r2, 0; @%p1 st.global.u32 [%rd5], 1;",
         "arg=buf", "-z"},
        {SHARED "ld.shared.u32 %r0, [%r2];" PTX_USE_R0, "", "-z"},
        {"add.u32 %r0, %r77, %r1;" PTX_USE_R0, "", "z"},
        {FILTER "st.global.u32 [%rd3], 1;", "arg=buf:128", "-z-"},
        {"ld.global.u32 %r2, [%rd4]; st.global.u32 [%rd5], %r2;", "arg=buf:128", "--"},
        {SHARED "ld.global.u32 %r3, [%rd4]; st.shared.u32 [%r2], %r3; bar.sync 0; ld.shared.u32 "
                "%r0, [s];" PTX_USE_R0,
         "arg=buf:128", "---z"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = ptx_result(cases[i].code, cases[i].options);
        char marks[8] = "";
        for (size_t site = 0; site < result->kernels.items->site_count; site++)
            marks[site] = result->kernels.items->sites[site].assumes_zeros ? 'z' : '-';
        EXPECT_TEXT(cases[i].code, marks, cases[i].marks);
        wm_result_free(result);
    }
}

static void test_traffic_that_is_not_analyzed(void)
{
    static const struct {
        const char *code, *note;
    } cases[] = {
        {"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f1, %f2, %f3, %f4}, %rd1, %rd2, 1, "
         "1, 1, 0, 0;",
         "wgmma"},
        {"tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r2}, [%r1];", "tcgen05"},
        {SHARED "cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [s], "
                "[%rd1, {%r1}], [s+248];",
         "tensor maps"},
        {"prefetch.global.L2 [%rd4];", "prefetches"},
        {SHARED "mapa.shared::cluster.u32 %r3, %r2, 1; st.shared::cluster.u32 [%r3], 1;",
         "cluster"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = ptx_result(cases[i].code, "");
        EXPECT_EQUAL(cases[i].code, has_note(result, WM_NOTE_NOT_ANALYZED, cases[i].note), true);
        wm_result_free(result);
    }
}

TEST_MAIN(TEST(test_refusals), TEST(test_accesses_that_would_fault),
          TEST(test_unknown_values_that_do_not_matter),
          TEST(test_a_branch_that_only_skips_arithmetic), TEST(test_a_deleted_load_is_noted),
          TEST(test_sites_that_assume_zeros), TEST(test_traffic_that_is_not_analyzed))
