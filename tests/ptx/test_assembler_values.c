/* However accesses are merged, dropped or unrolled, a program computes what it did before. Random
 * programs on each thread's own row of shared memory are held to the same steps in C. */
#include <string.h>

#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_runs.h"

enum { PROGRAMS = 150, THREADS = 32, REGISTERS = 8, ROW_BYTES = 128, REACH = 32, MOST_STEPS = 8 };
enum { PARTS = 4, MOST_LAPS = 20, HASH_MASK = 0xfffff };

typedef enum { LOAD, STORE, MIX } step_kind;

typedef struct {
    step_kind kind;
    uint32_t reg, bytes, count, offset; /* `count` registers from `reg` on */
    bool is_guarded;
} step;

typedef struct {
    uint32_t registers[REGISTERS + PARTS];
    uint8_t row[ROW_BYTES];
} thread_state;

static thread_state threads[THREADS];

static step random_step(uint64_t *seed, step_kind usual, uint32_t alignment)
{
    step s = {.kind = random_below(seed, 4) ? usual : (step_kind)random_below(seed, 3),
              .reg = random_below(seed, REGISTERS),
              .bytes = random_below(seed, 5) ? 4 : 2,
              .count = random_below(seed, 4) ? 1 : 2U << random_below(seed, 2),
              .is_guarded = random_below(seed, 10) == 0};
    if (s.bytes * s.count > alignment)
        s.count = 1;
    const uint32_t width = s.bytes * s.count;
    s.offset = random_below(seed, (s.bytes == 2 ? REACH / 4 : REACH) / width) * width;
    return s;
}

static void run_step(step s, uint32_t thread, uint32_t shift)
{
    thread_state *state = &threads[thread];
    if (s.is_guarded && thread % 3 == 0)
        return;
    if (s.kind == MIX)
        state->registers[s.reg] = state->registers[s.reg] * 5 + state->registers[s.reg + 1];
    for (uint32_t i = 0; s.kind != MIX && i < s.count; i++) {
        uint8_t *bytes = &state->row[shift + s.offset + i * s.bytes];
        uint32_t *reg = &state->registers[s.reg + i];
        if (s.kind == STORE) {
            memcpy(bytes, reg, s.bytes);
        } else {
            *reg = 0;
            memcpy(reg, bytes, s.bytes);
        }
    }
}

/* The registers are %r10 and on. 16-bit values go through %rs10 and on. */
static void write_step(wm_buffer *code, step s)
{
    const char *guard = s.is_guarded ? "@%p1 " : "";
    const uint32_t first = 10 + s.reg;
    if (s.kind == MIX) {
        wm_buffer_printf(code, "%smad.lo.u32 %%r%u, %%r%u, 5, %%r%u;\n", guard, first, first,
                         first + 1);
        return;
    }
    wm_buffer data = {0};
    for (uint32_t i = first; i < first + s.count; i++) {
        wm_buffer_printf(&data, "%s%%r%s%u", i > first ? ", " : "", s.bytes == 2 ? "s" : "", i);
        if (s.bytes == 2 && s.kind == STORE)
            wm_buffer_printf(code, "cvt.u16.u32 %%rs%u, %%r%u; ", i, i);
    }
    const char *vector = s.count == 1 ? "" : s.count == 2 ? ".v2" : ".v4";
    if (s.kind == LOAD)
        wm_buffer_printf(code, "%sld.shared%s.u%u {%s}, [%%r3+%u];\n", guard, vector, 8 * s.bytes,
                         wm_buffer_view(&data), s.offset);
    else
        wm_buffer_printf(code, "%sst.shared%s.u%u [%%r3+%u], {%s};\n", guard, vector, 8 * s.bytes,
                         s.offset, wm_buffer_view(&data));
    for (uint32_t i = first; s.bytes == 2 && s.kind == LOAD && i < first + s.count; i++)
        wm_buffer_printf(code, "%scvt.u32.u16 %%r%u, %%rs%u; ", guard, i, i);
    wm_buffer_free(&data);
}

/* A few steps: as they come, under a branch that odd threads take, or in a loop along the row. */
static void add_stretch(uint64_t *seed, wm_buffer *code, uint32_t label)
{
    const uint32_t form = random_below(seed, 4);
    const bool branches = form == 0;
    const bool loops = form == 1;
    const uint32_t stride = loops ? 4U << random_below(seed, 3) : 16;
    const uint32_t laps = loops ? 1 + random_below(seed, MOST_LAPS * 4 / stride) : 1;
    const uint32_t count = 1 + random_below(seed, MOST_STEPS);
    const step_kind usual = (step_kind)random_below(seed, 2);
    step steps[MOST_STEPS];
    if (branches)
        wm_buffer_printf(code, "@%%p2 bra L%u;\n", label);
    if (loops)
        wm_buffer_printf(code, "mov.u32 %%r4, 0; L%u:\n", label);
    for (uint32_t i = 0; i < count; i++) {
        steps[i] = random_step(seed, usual, stride);
        write_step(code, steps[i]);
    }
    if (branches)
        wm_buffer_printf(code, "L%u:\n", label);
    if (loops)
        wm_buffer_printf(
            code,
            "add.u32 %%r3, %%r3, %u; add.u32 %%r4, %%r4, 1; setp.lt.u32 %%p3, %%r4, %u; "
            "@%%p3 bra L%u; mov.u32 %%r3, %%r2;\n",
            stride, laps, label);
    for (uint32_t thread = 0; thread < THREADS; thread += 1 + branches)
        for (uint32_t i = 0; i < laps * count; i++)
            run_step(steps[i % count], thread, i / count * stride);
}

static void add_start(wm_buffer *code)
{
    wm_buffer_text(code, ".shared .align 4 .b8 rows[4096]; # mov.u32 %r2, rows; "
                         "mad.lo.u32 %r2, %r1, 128, %r2; mov.u32 %r3, %r2; "
                         "rem.u32 %r4, %r1, 3; setp.ne.u32 %p1, %r4, 0; "
                         "and.b32 %r4, %r1, 1; setp.ne.u32 %p2, %r4, 0;\n");
    for (uint32_t i = 0; i < ROW_BYTES / 4; i++) {
        const uint32_t reg = i % (REGISTERS + PARTS);
        const step store = {STORE, reg, 4, 1, 4 * i, false};
        wm_buffer_printf(code, "add.u32 %%r%u, %%r1, %u; ", 10 + reg, 0x10203 * i);
        write_step(code, store);
        for (uint32_t thread = 0; thread < THREADS; thread++) {
            threads[thread].registers[reg] = thread + 0x10203 * i;
            run_step(store, thread, 0);
        }
    }
}

/* The last registers are left out, so that some loads have parts that nothing needs. */
static uint32_t hash_of(uint32_t thread)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < REGISTERS; i++)
        hash = hash * 31 + threads[thread].registers[i];
    return (hash ^ hash >> 16) & HASH_MASK;
}

static void test_random_programs_keep_their_values(void)
{
    uint64_t seed = 1;
    wm_buffer code = {0};
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        wm_buffer_clear(&code);
        add_start(&code);
        for (uint32_t label = 0; label < 6; label++)
            add_stretch(&seed, &code, label);
        wm_buffer_text(&code, "mov.u32 %r0, 0;");
        for (uint32_t i = 0; i < REGISTERS; i++)
            wm_buffer_printf(&code, "mad.lo.u32 %%r0, %%r0, 31, %%r%u; ", 10 + i);
        wm_buffer_printf(&code,
                         "shr.u32 %%r4, %%r0, 16; xor.b32 %%r0, %%r0, %%r4; "
                         "and.b32 %%r0, %%r0, %u;",
                         HASH_MASK);
        expect_ptx_values(wm_buffer_view(&code), "", hash_of);
    }
    wm_buffer_free(&code);
}

VALUE(thrice, 3 * t)
VALUE(sum_before, t *(t - 1) / 2)

static void test_three_last_words_may_be_loaded_as_four(void)
{
    expect_ptx_values(".shared .align 4 .b8 three[12]; # st.shared.u32 [three], 1; "
                      "st.shared.u32 [three+4], 1; st.shared.u32 [three+8], 1; bar.sync 0; "
                      "ld.shared.u32 %r2, [three]; ld.shared.u32 %r3, [three+4]; "
                      "ld.shared.u32 %r4, [three+8]; add.u32 %r2, %r2, %r3; add.u32 %r2, %r2, %r4; "
                      "mul.lo.u32 %r0, %r2, %r1;",
                      "", thrice);
}

static void test_an_unused_load_keeps_its_address(void)
{
    const wm_totals got =
        ptx_totals(".shared .align 8 .b8 s[8]; # st.shared.v2.u32 [s], {1, 4}; bar.sync 0; "
                   "ld.shared.v2.u32 {%r0, %r2}, [s]; ld.shared.u32 %r3, [%r2+-4];" PTX_USE_R0,
                   "");
    EXPECT_EQUAL("only the first is made", got.shared_load_requests, 1);
}

static void test_a_scanned_atomic_gives_each_lane_its_own_result(void)
{
    const char *code = ".shared .u32 total; # st.shared.u32 [total], 0; bar.sync 0; "
                       "atom.shared.add.u32 %r0, [total], %r1;";
    expect_ptx_values(code, "", sum_before);
    expect_ptx_values(code, "block=20", sum_before);
}

static void test_a_guard_decides_whether_a_warp_is_whole(void)
{
    const char *code = "setp.lt.u32 %p1, %r1, 48; @%p1 atom.global.add.u32 %r2, [%rd1], %r1; "
                       "@%p1 st.global.u32 [%rd5], %r2;";
    EXPECT_EQUAL("one lane, and then 16", ptx_totals(code, "block=64").global_atomic_sectors, 17);
}

VALUE(sum_up_to, t *(t + 1) / 2)

/* Each has t + 1 laps, in which %r2 counts from 0. */
static void test_stages_keep_every_lap(void)
{
    static const struct {
        const char *start, *end;
    } loops[] = {
        {"", "setp.le.s32 %p1, %r2, %r1; @%p1 bra L;"},
        {"", "setp.gt.u32 %p1, %r2, %r1; @!%p1 bra L;"},
        {"add.u32 %r3, %r1, 1;", "setp.eq.u32 %p1, %r2, %r3; @%p1 bra E; bra L; E:"},
        {"mov.u32 %r3, %r1;", "setp.ne.u32 %p1, %r3, 0; add.s32 %r3, %r3, -1; @%p1 bra L;"},
        {"mul.lo.u32 %r3, %r1, 3;",
         "add.s32 %r3, %r3, -3; mov.u32 %r4, 0; setp.ge.s32 %p1, %r3, %r4; @%p1 bra L;"},
        {"sub.u32 %r3, -1, %r1;", "add.u32 %r3, %r3, 1; setp.gt.u32 %p1, %r3, 9; @%p1 bra L;"},
        {"mul.wide.s32 %rd6, %r1, -8;",
         "add.s64 %rd6, %rd6, 8; setp.lt.s64 %p1, %rd6, 1; @%p1 bra L;"},
    };
    wm_buffer code = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(loops); i++) {
        wm_buffer_clear(&code);
        wm_buffer_printf(&code,
                         "mov.u32 %%r0, 0; mov.u32 %%r2, 0; %s "
                         "L: add.u32 %%r0, %%r0, %%r2; add.u32 %%r2, %%r2, 1; %s",
                         loops[i].start, loops[i].end);
        expect_ptx_values(wm_buffer_view(&code), "", sum_up_to);
    }
    wm_buffer_free(&code);
}

static void test_a_load_stays_before_a_store_that_may_change_it(void)
{
    const char *code = ".shared .u32 s; # st.shared.u32 [s], %r1; bar.sync 0; "
                       "ld.shared.u32 %r2, [s]; st.shared.u32 [s], 0; setp.eq.u32 %p1, %r1, 0; "
                       "@%p1 st.global.u32 [%rd5], %r2;";
    EXPECT_EQUAL("both warps load", ptx_totals(code, "block=64").shared_load_requests, 2);
}

TEST_MAIN(TEST(test_random_programs_keep_their_values), TEST(test_stages_keep_every_lap),
          TEST(test_a_load_stays_before_a_store_that_may_change_it),
          TEST(test_three_last_words_may_be_loaded_as_four),
          TEST(test_an_unused_load_keeps_its_address),
          TEST(test_a_scanned_atomic_gives_each_lane_its_own_result),
          TEST(test_a_guard_decides_whether_a_warp_is_whole))
