/* One case for each rule. What is expected is what ptxas 13.0 makes of the case for sm_90. */
#include "base/buffer.h"
#include "gen/ptx/assembler.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

/* %r1 is the thread and %r2 a parameter. %r3 is a shared array, and %r4 the thread's 64 bytes of
 * it. %rd1 is a buffer, and %rd2 the thread's 64 bytes of it. %p1 varies between threads. */
#define START                                                                               \
    ".shared .align 4 .b8 s[4096]; ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd1, %rd1; " \
    "ld.param.u32 %r2, [n]; mov.u32 %r1, %tid.x; mov.u32 %r3, s; "                          \
    "mad.lo.u32 %r4, %r1, 64, %r3; mad.wide.u32 %rd2, %r1, 64, %rd1; setp.lt.u32 %p1, %r1, %r2; "
/* What is left in these registers is used. */
#define END                                                         \
    " st.volatile.global.v4.u32 [%rd1], {%r10, %r11, %r12, %r13}; " \
    "st.volatile.global.v2.u16 [%rd1], {%rs10, %rs11}; "            \
    "st.volatile.global.v2.u64 [%rd1], {%rd10, %rd11};"

#define LD(word, offset) "ld.shared.u32 %r1" #word ", [%r4+" #offset "]; "
#define ST(offset) "st.shared.u32 [%r4+" #offset "], %r1; "
#define FOUR LD(0, 0) LD(1, 4) LD(2, 8) LD(3, 12)
#define TWO_GLOBAL "ld.global.u32 %r10, [%rd2]; ld.global.u32 %r11, [%rd2+4]; "
#define LOOP(pragma, step, laps)                                                              \
    "mov.u32 %r5, 0; again: " pragma "ld.shared.u32 %r6, [%r4]; ld.shared.u32 %r7, [%r4+4]; " \
    "mad.lo.u32 %r10, %r10, %r6, %r7; add.u32 %r4, %r4, " #step "; add.u32 %r5, %r5, 1; "     \
    "setp.ne.u32 %p2, %r5, " #laps "; @%p2 bra again;"
#define ROLLED ".pragma \"nounroll\"; "

typedef struct {
    const char *code, *want;
} rule;

static wm_ptx_body *assembled(wm_ptx_body *body)
{
    wm_error err;
    REQUIRE(wm_ptx_assemble(body, &err) == WM_OK, &err);
    return body;
}

static void spell(wm_buffer *text, const wm_ptx_instr *instr)
{
    static const struct {
        uint32_t flag;
        const char *word;
    } flags[] = {{WM_PTX_MERGES_LANES, "+counts"},
                 {WM_PTX_ONE_LANE, "+one"},
                 {WM_PTX_NO_RESULT, "+red"},
                 {WM_PTX_SWAP_LOOP, "+loop"}};
    const bool is_atomic = wm_ptx_is(instr, "atom") || wm_ptx_is(instr, "red");
    const bool is_ending = wm_ptx_has(instr, "volatile") && wm_ptx_has(instr, "global");
    if (!(is_atomic || wm_ptx_is(instr, "ld") || wm_ptx_is(instr, "st")) || is_ending ||
        instr->flags & WM_PTX_FREE || instr->spaces[0] == WM_PTX_PARAM)
        return;
    wm_buffer_printf(text, "%s%s%u", text->length ? " " : "", is_atomic ? "atom" : instr->name,
                     wm_ptx_type_bits(instr->types[0]) / 8 * instr->vector);
    for (size_t i = 0; i < WM_ARRAY_LEN(flags); i++)
        if (instr->flags & flags[i].flag)
            wm_buffer_text(text, flags[i].word);
}

/* Each access is spelled with its bytes, in order. */
static void expect_rules(const rule *rules, size_t count)
{
    wm_buffer text = {0};
    for (const rule *r = rules; r < rules + count; r++) {
        wm_buffer_printf(&text, "%s%s%s", START, r->code, END);
        wm_ptx_body *body =
            assembled(make_ptx_kernel(".param .u64 p, .param .u32 n", wm_buffer_view(&text)));
        wm_buffer_clear(&text);
        for (size_t b = 0; b < body->blocks.count; b++)
            for (uint32_t i = 0; i < body->blocks.items[b].count; i++)
                spell(&text, &body->blocks.items[b].instrs[i]);
        EXPECT_TEXT(r->code, wm_buffer_view(&text), r->want);
        wm_buffer_clear(&text);
        free_ptx_body(body);
    }
    wm_buffer_free(&text);
}

#define RULES(name, ...)                           \
    static void name(void)                         \
    {                                              \
        static const rule rules[] = {__VA_ARGS__}; \
        expect_rules(rules, WM_ARRAY_LEN(rules));  \
    }

/* clang-format off */
RULES(test_neighbours_merge,
    {FOUR, "ld16"},
    {LD(0, 12) LD(1, 4) LD(2, 8), "ld16"},
    {LD(0, 8) LD(1, 12), "ld8"},
    {LD(0, 4) LD(1, 8), "ld4 ld4"},
    {LD(0, 0) LD(1, 16) LD(2, 4) LD(3, 20), "ld8 ld8"},
    {"ld.shared.v2.u32 {%r10, %r11}, [%r4]; " LD(2, 8), "ld16"},
    {"ld.shared.f64 %rd10, [%r4]; ld.shared.f64 %rd11, [%r4+8];", "ld16"},
    {"ld.shared.u16 %rs10, [%r4]; ld.shared.u16 %rs11, [%r4+2];", "ld4"},
    {"ld.shared.u16 %r10, [%r4]; ld.shared.u16 %r11, [%r4+2];", "ld2 ld2"},
    {"ld.shared.u8 %rs10, [%r4]; ld.shared.u8 %rs11, [%r4+1];", "ld1 ld1"},
    {ST(12) ST(0) ST(4) ST(8), "st16"},
    {ST(0) ST(4) ST(8), "st8 st4"},
    {ST(0) ST(16) ST(4) ST(20), "st4 st4 st4 st4"},
    {TWO_GLOBAL, "ld4 ld4"},
    {"and.b64 %rd2, %rd2, -8; " TWO_GLOBAL, "ld8"},
    {TWO_GLOBAL "ld.global.u64 %rd10, [%rd2+16];", "ld8 ld8"})

RULES(test_alignment_has_to_be_known,
    {"mad.lo.u32 %r4, %r1, 24, %r3; " FOUR, "ld8 ld8"},
    {"mad.lo.u32 %r4, %r1, 20, %r3; " FOUR, "ld4 ld4 ld4 ld4"},
    {"and.b32 %r5, %r1, -4; mad.lo.u32 %r4, %r5, 4, %r3; " FOUR, "ld16"},
    {"shl.b32 %r5, %r1, 6; shr.u32 %r5, %r5, 2; add.u32 %r4, %r5, %r3; " FOUR, "ld4 ld4 ld4 ld4"},
    {"add.u32 %r4, %r4, 4; " FOUR, "ld16 ld4"},
    {"shl.b32 %r5, %r1, 1; mad.lo.u32 %r4, %r5, 4, %r3; " LD(0, 0)
     "or.b32 %r5, %r5, 1; mad.lo.u32 %r4, %r5, 4, %r3; " LD(1, 0), "ld8"},
    {"@%p1 bra skip; ld.global.u64 %rd10, [%rd2+16]; skip: " TWO_GLOBAL, "ld8 ld4 ld4"},
    {LOOP(ROLLED, 8, 4), "ld8"},
    {LOOP(ROLLED, 12, 4), "ld4 ld4"})

RULES(test_what_comes_between,
    {LD(0, 0) "st.global.u32 [%rd2], %r1; " LD(1, 4), "ld8 st4"},
    {LD(0, 0) ST(32) LD(1, 4), "ld4 st4 ld4"},
    {LD(0, 0) "st.u32 [%rd2], %r1; " LD(1, 4), "ld4 st4 ld4"},
    {LD(0, 0) "bar.warp.sync -1; " LD(1, 4), "ld4 ld4"},
    {LD(0, 0) "div.rn.f32 %r12, %r1, %r2; " LD(1, 4), "ld4 ld4"},
    {LD(0, 0) "@%p1 " LD(1, 4), "ld8"},
    {"mov.u32 %r10, 0; mov.u32 %r11, 0; @%p1 " LD(0, 0) "@%p1 " LD(1, 4), "ld4 ld4"},
    {"mov.pred %p2, -1; @%p2 " ST(0) "@%p2 " ST(4), "st8"},
    {LD(0, 0) "@%p1 bra skip; " LD(1, 4) "skip:", "ld8"},
    {"mov.u32 %r10, 0; @%p1 bra skip; " LD(0, 0) "skip: " LD(1, 4), "ld4 ld4"},
    {ST(0) LD(0, 32) ST(4), "st4 ld4 st4"},
    {"ld.volatile.shared.u32 %r10, [%r4]; ld.volatile.shared.u32 %r11, [%r4+4];", "ld4 ld4"})

RULES(test_counted_loops_are_unrolled,
    {LOOP("", 8, 4), "ld16 ld16"},
    {LOOP("", 8, 3), "ld16 ld8"},
    {LOOP("", 8, 1), "ld8"})

RULES(test_needless_loads_go,
    {"ld.global.u32 %r5, [%rd2]; add.u32 %r6, %r5, 1;", ""},
    {"ld.volatile.shared.u32 %r5, [%r4];", "ld4"},
    {"ld.global.v4.u32 {%r5, %r6, %r10, %r11}, [%rd2];", "ld8"},
    {"ld.global.v4.u32 {%r5, %r10, %r11, %r6}, [%rd2];", "ld4 ld4"},
    {"ld.global.v4.u32 {%r5, %r10, %r11, %r12}, [%rd2];", "ld16"},
    {"ld.global.v4.u16 {%rs5, %rs6, %rs10, %rs7}, [%rd2];", "ld2"},
    {LD(0, 0) LD(1, 0), "ld4"},
    {ST(0) LD(0, 0), "st4"},
    {ST(0) ST(32) LD(0, 0), "st4 st4 ld4"},
    {"ld.global.nc.u32 %r10, [%rd2]; bar.sync 0; ld.global.nc.u32 %r11, [%rd2];", "ld4"},
    {"ld.global.u32 %r10, [%rd2]; bar.sync 0; ld.global.u32 %r11, [%rd2];", "ld4 ld4"},
    {".local .align 4 .b8 l[8]; st.local.u32 [l], %r1; bar.sync 0; ld.local.u32 %r10, [l];", ""})

RULES(test_atomics,
    {"atom.global.add.u32 %r5, [%rd2], 1;", "atom4+red"},
    {"atom.global.add.u32 %r10, [%rd1], %r2;", "atom4+one"},
    {"atom.global.add.u32 %r10, [%rd1], %r1;", "atom4+one atom4"},
    {"atom.global.max.s32 %r5, [%rd1], %r1;", "atom4+one+red"},
    {"atom.global.max.s32 %r10, [%rd1], %r1;", "atom4"},
    {"red.global.add.u64 [%rd1], 1;", "atom8+one+red"},
    {"red.global.add.u64 [%rd1], %rd2;", "atom8+red"},
    {"red.global.add.f32 [%rd1], %r2;", "atom4+red"},
    {"atom.global.exch.b32 %r5, [%rd1], 1;", "atom4"},
    {"atom.shared.add.u32 %r5, [%r4], 1;", "atom4+counts+red"},
    {"atom.shared.add.u32 %r10, [%r4], 1;", "atom4"},
    {"red.shared.add.s32 [%r4], 1;", "atom4+red"},
    {"atom.shared.add.f32 %r10, [%r4], %r1;", "atom4+loop"},
    {"atom.shared.exch.b64 %rd10, [%r4], %rd1;", "atom8"})

#define COUNT_IN_LOOP(limit)                                                            \
    "mov.u32 %r5, 0; again: " ROLLED "mad.wide.u32 %rd3, %r5, 4, %rd1; "                \
    "@%p1 bra skip; red.global.add.u32 [%rd3], %r1; skip: add.u32 %r5, %r5, 1; "        \
    "setp.lt.u32 %p2, %r5, " limit "; @%p2 bra again;"

RULES(test_an_address_has_to_be_known_to_be_the_same,
    {COUNT_IN_LOOP("%r2"), "atom4+one+red"},
    {COUNT_IN_LOOP("%r1"), "atom4+red"},
    {"mov.u64 %rd3, %rd1; @%p1 bra skip; add.u64 %rd3, %rd1, 4; skip: "
     "red.global.add.u32 [%rd3], 1;", "atom4+red"},
    {"shr.u32 %r5, %r1, 5; mad.wide.u32 %rd3, %r5, 4, %rd1; red.global.add.u32 [%rd3], 1;",
     "atom4+red"},
    {"shfl.sync.idx.b32 %r5, %r1, 0, 31, -1; mad.wide.u32 %rd3, %r5, 4, %rd1; "
     "red.global.add.u32 [%rd3], 1;", "atom4+one+red"})
/* clang-format on */

static void test_shared_variables_are_placed(void)
{
    static const struct {
        const char *name;
        uint64_t offset;
    } places[] = {{"first", 0}, {"second", 8}, {"outer", 24}, {"dynamic", 160}};
    wm_ptx_body *body = assembled(
        make_ptx_body(".shared .align 8 .b8 outer[24]; .shared .align 4 .b8 never[400]; "
                      ".extern .shared .align 4 .b8 dynamic[]; .entry k() { .shared .b8 first[5]; "
                      ".shared .align 4 .b8 unused[100]; .shared .align 4 .b8 second[12]; "
                      "st.shared.u8 [outer], 1; st.shared.u8 [second], 1; st.shared.u8 [first], 1; "
                      "st.shared.u8 [dynamic], 1; }"));
    EXPECT_EQUAL("variables", body->variables.count, WM_ARRAY_LEN(places));
    for (size_t i = 0; i < body->variables.count; i++)
        for (size_t k = 0; k < WM_ARRAY_LEN(places); k++)
            if (strcmp(body->variables.items[i].declared.name, places[k].name) == 0)
                EXPECT_EQUAL(places[k].name, body->variables.items[i].offset, places[k].offset);
    EXPECT_EQUAL("static bytes", body->space_bytes[WM_PTX_SHARED], 160);
    EXPECT_EQUAL("dynamic start", body->dynamic_shared_offset, 160);
    free_ptx_body(body);
}

/* A loop that keeps `count` sums. */
static uint32_t registers_for(uint32_t count, const char *limits)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text, ".entry k(.param .u64 p) %s { %s ld.param.u64 %%rd1, [p]; ", limits,
                     PTX_REGISTERS);
    for (uint32_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "mov.u32 %%r%u, %u; ", i, i);
    wm_buffer_text(&text, "again: ld.volatile.global.u32 %r99, [%rd1]; ");
    for (uint32_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "mad.lo.u32 %%r%u, %%r%u, %%r99, 1; ", i, i);
    wm_buffer_text(&text, "setp.ne.u32 %p1, %r99, 0; @%p1 bra again; ");
    for (uint32_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "st.volatile.global.u32 [%%rd1], %%r%u; ", i);
    wm_buffer_text(&text, "}");
    wm_ptx_body *body = assembled(make_ptx_body(wm_buffer_view(&text)));
    wm_error err;
    uint32_t registers = 0;
    REQUIRE(wm_ptx_estimate_registers(body, &registers, &err) == WM_OK, &err);
    free_ptx_body(body);
    wm_buffer_free(&text);
    return registers;
}

static void test_registers_follow_values_and_limits(void)
{
    const uint32_t many = registers_for(90, "");
    EXPECT_EQUAL("the profiler's least", registers_for(1, ""), 16);
    EXPECT_EQUAL("a few more than the sums", many > 90 && many < 110, true);
    EXPECT_EQUAL(".maxnreg", registers_for(90, ".maxnreg 40"), 40);
    EXPECT_EQUAL("65536 / 1024", registers_for(90, ".maxntid 256 .minnctapersm 4"), 64);
}

static void test_malformed_instructions_are_left_alone(void)
{
    static const char *const codes[] = {
        "ld.shared.v4.u32 {%r1, %r2}, [%r4]; st.shared [%r4], %r1; st.shared.u32 %r1;",
        "ld.shared.u32 %r1, %r4; atom.shared.add.u32 %r1; red.global.add.u32; add.u32 %r1;",
        "wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {%r1}, [%r4];",
        "wmma.load.a.sync.aligned.row.m4n4k4.shared.f16 {%r1}, [%r4];",
        "wmma.store.d.sync.aligned.col.m8n8k4.u8 [%r4], {%r1, %r2};"};
    for (size_t i = 0; i < WM_ARRAY_LEN(codes); i++) {
        wm_ptx_body *body = make_ptx_kernel("", codes[i]);
        const uint32_t before = count_ptx_instrs(body, "");
        EXPECT_EQUAL(codes[i], count_ptx_instrs(assembled(body), ""), before);
        free_ptx_body(body);
    }
}

TEST_MAIN(TEST(test_neighbours_merge), TEST(test_alignment_has_to_be_known),
          TEST(test_what_comes_between), TEST(test_counted_loops_are_unrolled),
          TEST(test_needless_loads_go), TEST(test_atomics),
          TEST(test_an_address_has_to_be_known_to_be_the_same),
          TEST(test_shared_variables_are_placed), TEST(test_registers_follow_values_and_limits),
          TEST(test_malformed_instructions_are_left_alone))
