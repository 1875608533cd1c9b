/* What each kind of access requests, and what later loads see. */
#include <stdio.h>

#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

/* Puts the address of s[%tid.x] in %r2. */
#define SHARED ".shared .align 128 .b8 s[2048]; mov.u32 %r9, s; mad.lo.u32 %r2, %r1, 4, %r9; "
#define COUNTING "arg=each:i32:4096:i"

static void test_requests(void)
{
    wm_totals t = ptx_totals(
        "mad.wide.u32 %rd6, %r1, 16, %rd1; ld.global.v4.u32 {%r2, %r3, %r4, %r5}, [%rd6];"
        "st.global.v4.u32 [%rd6+4096], {%r2, %r3, %r4, %r5};",
        "");
    EXPECT_EQUAL("16 bytes a lane", t.global_load_sectors, 16);
    EXPECT_EQUAL("16 bytes a lane", t.global_store_requests, 1);

    t = ptx_totals(
        ".local .align 16 .b8 l[64]; mov.u64 %rd6, l; st.local.v4.u32 [%rd6], {%r1, %r1, %r1, %r1};"
        "and.b32 %r2, %r1, 4; cvt.u64.u32 %rd7, %r2; add.u64 %rd7, %rd7, %rd6; ld.local.u32 %r0, "
        "[%rd7];" PTX_USE_R0,
        "");
    EXPECT_EQUAL("a request for each word", t.local_store_requests, 4);
    EXPECT_EQUAL("a request for each word", t.local_store_sectors, 16);

    t = ptx_totals(SHARED
                   "cvt.u64.u32 %rd6, %r2; cvta.shared.u64 %rd6, %rd6; setp.lt.u32 %p1, %r1, 16;"
                   "selp.b64 %rd7, %rd4, %rd6, %p1; st.u32 [%rd7], 1;",
                   "");
    EXPECT_EQUAL("a generic store, half global", t.global_store_sectors, 2);
    EXPECT_EQUAL("a generic store, half shared", t.shared_wavefronts, 1);
}

static void test_a_site_names_the_buffers_that_it_may_go_to(void)
{
    wm_result *result = ptx_result("st.global.u32 [%rd5], 1; setp.lt.u32 %p1, %r1, 16; selp.b64 "
                                   "%rd7, %rd4, %rd5, %p1; st.global.u32 [%rd7], 1;",
                                   "");
    const wm_site_result *sites = result->kernels.items->sites;
    EXPECT_TEXT("one buffer", sites[0].array, "b");
    EXPECT_TEXT("two buffers", sites[1].array, "a or b");
    EXPECT_EQUAL("still one request", sites[1].counts.requests, 1);
    wm_result_free(result);
}

VALUE(own, t)
VALUE(neighbour, t ^ 33)
VALUE(is_299, 299)
VALUE(either, t < 16 ? t : 7)
VALUE(table, t % 4 * 10 + 10)

static void test_loads_see_contents_and_stores(void)
{
    expect_ptx_values("ld.global.u32 %r0, [%rd4];", COUNTING, own);
    expect_ptx_values(
        SHARED
        "st.shared.u32 [%r2], %r1; bar.sync 0; xor.b32 %r3, %r2, 132; ld.shared.u32 %r0, [%r3];",
        "block=64", neighbour);
    expect_ptx_values(
        "st.global.u8 [%rd5], 255; ld.volatile.global.s8 %r2, [%rd5]; add.u32 %r0, %r2, 300;", "",
        is_299);
    expect_ptx_values(
        "setp.lt.u32 %p1, %r1, 16; selp.b64 %rd7, %rd4, %rd5, %p1; ld.u32 %r0, [%rd7];",
        COUNTING " arg=each:i32:32:7", either);
    expect_ptx_values(".const .align 4 .u32 steps[4] = {10, 20, 30, 40}; # and.b32 %r2, %r1, 3; "
                      "mov.u64 %rd6, steps;"
                      "mad.wide.u32 %rd6, %r2, 4, %rd6; ld.const.u32 %r0, [%rd6];",
                      "", table);
    /* The assembler makes one load of these two variables. */
    expect_ptx_values(".shared .align 4 .u32 x; .shared .align 4 .u32 y; st.shared.u32 [x], 200; "
                      "st.shared.u32 [y], 99; bar.sync 0;"
                      "ld.shared.u32 %r2, [x]; ld.shared.u32 %r3, [y]; add.u32 %r0, %r2, %r3;",
                      "", is_299);
    expect_ptx_values("mov.u32 %r2, %reserved_smem_offset_1; mad.lo.u32 %r2, %r1, 4, %r2; "
                      "st.shared.u32 [%r2], %r1; bar.sync 0; ld.shared.u32 %r0, [%r2];",
                      "", own);
    /* A pointer that goes through memory is still a pointer to its buffer. */
    expect_ptx_values(SHARED "st.shared.u64 [s], %rd1; bar.sync 0; ld.shared.u64 %rd6, [s]; "
                             "mad.wide.u32 %rd6, %r1, 4, %rd6; ld.u32 %r0, [%rd6];",
                      COUNTING, own);
}

VALUE(after_two_blocks, 64 + t)
VALUE(wrapping_up, t % 5)
VALUE(wrapping_down, (5 - t % 5) % 5)
VALUE(first_wins, t ? 100 : 0)
VALUE(running_maximum, t ? t - 1 : 0)

static void test_atomics_go_lane_by_lane_and_block_by_block(void)
{
    expect_ptx_values("atom.global.add.u32 %r0, [%rd1], 1;", "grid=3 arg=buf:4", after_two_blocks);
    expect_ptx_values(".global .u32 count; # atom.global.inc.u32 %r0, [count], 4;", "",
                      wrapping_up);
    expect_ptx_values(SHARED "atom.shared.dec.u32 %r0, [s], 4;", "", wrapping_down);
    expect_ptx_values("add.u32 %r2, %r1, 100; atom.global.cas.b32 %r0, [%rd1], 0, %r2;",
                      "arg=buf:4", first_wins);
    expect_ptx_values("mov.b16 %rs1, 0x3c00; atom.global.add.noftz.f16 %rs2, [%rd1], %rs1; "
                      "cvt.rzi.u32.f16 %r0, %rs2;",
                      "arg=buf:4", own);
    expect_ptx_values("atom.global.max.s32 %r0, [%rd1], %r1;", "arg=buf:4", running_maximum);
}

/* Shared memory holds the halves 0, 1, 2, ..., and lane r gives row r. */
#define HALVES                                                                             \
    SHARED "mad.lo.u32 %r3, %r1, 0x20002, 0x10000; st.shared.u32 [%r2], %r3; bar.sync 0; " \
           "mad.lo.u32 %r4, %r1, 16, %r9; "
VALUE(row_pair, (2 * t + 1) << 16 | 2 * t)
VALUE(column_pair, (t % 4 * 16 + 8 + t / 4) << 16 | (t % 4 * 16 + t / 4))

static void test_matrices(void)
{
    expect_ptx_values(HALVES "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%r4];", "",
                      row_pair);
    expect_ptx_values(HALVES "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r0}, [%r4];", "",
                      column_pair);
    expect_ptx_values(HALVES "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%r4+512], {%r3, %r1}; "
                             "ld.shared.u32 %r0, [%r2+640];",
                      "", own);
    const wm_totals t = ptx_totals(
        SHARED
        "mad.lo.u32 %r4, %r1, 128, %r9; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r5, %r6}, [%r4];"
        "st.global.v2.u32 [%rd1], {%r5, %r6};",
        "");
    EXPECT_EQUAL("16 rows in one column of banks, and 16 lanes that give none", t.shared_wavefronts,
                 16);
}

VALUE(first_ten, t < 10 ? t : 0)

static void test_asynchronous_copies(void)
{
#define COPY_TEN                                                                                  \
    SHARED "setp.lt.u32 %p1, %r1, 10; selp.u32 %r3, 4, 0, %p1; cp.async.ca.shared.global [%r2], " \
           "[%rd4], 4, %r3; cp.async.wait_all; "
    const wm_totals t = ptx_totals(COPY_TEN, "block=64 arg=buf:40");
    EXPECT_EQUAL("lanes that copy nothing read nothing", t.global_load_requests, 1);
    EXPECT_EQUAL("lanes that copy nothing read nothing", t.global_load_sectors, 2);
    EXPECT_EQUAL("but they write zeros", t.shared_async_requests, 2);
    expect_ptx_values(COPY_TEN "ld.shared.u32 %r0, [%r2];", COUNTING, first_ten);
}

/* As an H100 counts them. A lane's place is (lane / 2^shift) * pitch + (lane % 2^shift) * step. */
static void test_a_copy_costs_by_both_of_its_sides(void)
{
    static const struct {
        const char *form;
        uint32_t width, shift, from_pitch, from_step, from_offset, to_pitch, to_step;
        uint32_t wavefronts, sectors;
    } cases[] = {
        {"ca", 4, 0, 4, 0, 0, 4, 0, 1, 4},          {"ca", 4, 0, 128, 0, 0, 4, 0, 32, 32},
        {"ca", 16, 0, 32, 0, 0, 16, 0, 8, 32},      {"ca", 16, 0, 16, 0, 16, 16, 0, 4, 17},
        {"ca", 4, 2, 2048, 16, 0, 4, 2048, 11, 16}, {"cg", 16, 0, 16, 0, 0, 16, 0, 4, 16},
        {"cg", 16, 0, 128, 0, 0, 16, 0, 32, 32},    {"cg", 16, 0, 16, 0, 16, 16, 0, 12, 20},
        {"cg", 16, 2, 1024, 16, 0, 64, 16, 8, 16},  {"cg", 16, 0, 16, 0, 0, 128, 0, 32, 32},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char code[512];
        snprintf(
            code, sizeof code,
            ".shared .align 128 .b8 s[8192]; shr.u32 %%r2, %%r1, %u; rem.u32 %%r3, %%r1, %u;"
            "mad.wide.u32 %%rd6, %%r2, %u, %%rd1; mad.wide.u32 %%rd6, %%r3, %u, %%rd6;"
            "mov.u32 %%r4, s; mad.lo.u32 %%r4, %%r2, %u, %%r4; mad.lo.u32 %%r4, %%r3, %u, %%r4;"
            "cp.async.%s.shared.global [%%r4], [%%rd6+%u], %u;",
            cases[i].shift, 1U << cases[i].shift, cases[i].from_pitch, cases[i].from_step,
            cases[i].to_pitch, cases[i].to_step, cases[i].form, cases[i].from_offset,
            cases[i].width);
        const wm_totals got = ptx_totals(code, "");
        EXPECT_EQUAL(code, got.shared_wavefronts, cases[i].wavefronts);
        EXPECT_EQUAL(code, got.global_load_sectors, cases[i].sectors);
    }
}

#define BULK(bytes)                                                                              \
    SHARED "setp.eq.u32 %p1, %r1, 0; @%p1 mbarrier.init.shared.b64 [s+2040], 1; bar.sync 0;"     \
           "@%p1 mbarrier.arrive.expect_tx.shared.b64 _, [s+2040], " bytes ";"                   \
           "@%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [%rd1]," \
           "1024, [s+2040];\nWAIT: mbarrier.try_wait.parity.shared.b64 %p2, [s+2040], 0;"        \
           "@!%p2 bra WAIT; "

static void test_bulk_copies(void)
{
    const wm_totals t = ptx_totals(
        BULK("1024") "@%p1 cp.async.bulk.global.shared::cta.bulk_group [%rd2+16], [s], 1024;",
        "block=256");
    EXPECT_EQUAL("not among L1's requests", t.global_load_requests + t.global_store_requests, 0);
    EXPECT_EQUAL("aligned", t.bulk_load_sectors, 32);
    EXPECT_EQUAL("half a sector off", t.bulk_store_sectors, 33);
    expect_ptx_values(BULK("1024") "ld.shared.u32 %r0, [%r2];", "block=256 " COUNTING, own);
    EXPECT_CONTAINS("more bytes are expected than come", ptx_failure(BULK("2048"), "").message,
                    "test.ptx:3: this wait can never complete");
    EXPECT_CONTAINS("the copy's end", ptx_failure(BULK("1024"), "arg=buf:1000").message,
                    "is outside the argument a");
}

static void test_textures(void)
{
    expect_ptx_values("tex.1d.v4.u32.s32 {%r0, %r3, %r4, %r5}, [%rd1, {%r1}];", COUNTING, own);
    expect_ptx_values("cvt.rn.f32.u32 %f1, %r1; mul.f32 %f1, %f1, 0.015625; tex.1d.v4.u32.f32 "
                      "{%r0, %r3, %r4, %r5}, [%rd1, {%f1}];",
                      "arg=texnorm:64:4:each:i32:64:i", own);
    /* A sector is 4 x 2 floats. */
#define FETCH(x, y)                                                             \
    "mov.u32 %r2, 0; tex.2d.v4.f32.s32 {%f1, %f2, %f3, %f4}, [%rd1, {" x ", " y \
    "}]; st.global.f32 [%rd5], %f1;"
    EXPECT_EQUAL("a row", ptx_totals(FETCH("%r1", "%r2"), "arg=tex:64x64:4").texture_sectors, 8);
    EXPECT_EQUAL("a column", ptx_totals(FETCH("%r2", "%r1"), "arg=tex:64x64:4").texture_sectors,
                 16);
    wm_result *result =
        ptx_result("setp.lt.u32 %p1, %r1, 16; selp.b64 %rd1, %rd1, %rd2, %p1;" FETCH("%r1", "%r2"),
                   "arg=tex:64x64:4 arg=tex:8x8:4");
    EXPECT_EQUAL("one of two", has_note(result, WM_NOTE_ASSUMED, "chooses among"), true);
    wm_result_free(result);
    EXPECT_EQUAL("not global", ptx_totals(FETCH("%r1", "%r2"), "").global_load_requests, 0);
}

VALUE(two_words, 2 * t + 100)

static void test_written_contents_that_lie_far_apart(void)
{
    expect_ptx_values("mad.wide.u32 %rd6, %r1, 4100, %rd1; st.global.u32 [%rd6], %r1;"
                      "red.global.add.u32 [%rd6], %r1; ld.volatile.global.u32 %r2, [%rd6];"
                      "ld.volatile.global.u32 %r3, [%rd6+4]; add.u32 %r0, %r2, %r3;",
                      "block=96 arg=each:i32:100000:100", two_words);
    expect_ptx_values(
        ".local .align 4 .b8 l[2048]; mov.u64 %rd6, l; mad.wide.u32 %rd7, %r1, 12, %rd6;"
        "st.local.u32 [%rd7], %r1; add.u32 %r2, %r1, 100; st.local.u32 [%rd7+512], %r2;"
        "st.local.u8 [%rd7+1], 0; ld.local.u32 %r2, [%rd7];"
        "ld.local.u32 %r3, [%rd7+512]; add.u32 %r0, %r2, %r3;",
        "block=96", two_words);
}

TEST_MAIN(TEST(test_requests), TEST(test_a_site_names_the_buffers_that_it_may_go_to),
          TEST(test_loads_see_contents_and_stores),
          TEST(test_atomics_go_lane_by_lane_and_block_by_block), TEST(test_matrices),
          TEST(test_asynchronous_copies), TEST(test_a_copy_costs_by_both_of_its_sides),
          TEST(test_bulk_copies), TEST(test_textures),
          TEST(test_written_contents_that_lie_far_apart))
