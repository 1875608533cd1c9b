/* Kernels with more instructions, registers or variables than the quick ways have room for. */
#include <string.h>

#include "gen/exec/executor.h"
#include "tests/support/harness.h"
#include "tests/support/launches.h"
#include "tests/support/ptx_runs.h"

/* Appends `count` copies of `code`, in which $ stands for the copy's number and ^ for the next. */
static void repeat(wm_buffer *text, const char *code, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (const char *at = code; *at;) {
            const size_t plain = strcspn(at, "$^");
            wm_buffer_printf(text, "%.*s", (int)plain, at);
            at += plain;
            if (*at)
                wm_buffer_printf(text, "%u", i + (*at++ == '^'));
        }
}

static uint64_t instructions_with(uint32_t additions)
{
    wm_buffer text = {0};
    repeat(&text, "add.f32 %f1, %f1, %f1;", additions);
    repeat(&text, "st.global.f32 [%rd4], %f1;", 1);
    const wm_totals totals = ptx_totals(wm_buffer_view(&text), "");
    wm_buffer_free(&text);
    return totals.instructions;
}

static void test_a_run_of_more_than_16_bits(void)
{
    EXPECT_EQUAL("each counts", instructions_with(66001) - instructions_with(1), 66000);
}

static void test_each_of_many_variables_is_told_apart(void)
{
    wm_buffer text = {0};
    repeat(&text, ".global .u32 v$;", 1500);
    repeat(&text, "#", 1);
    repeat(&text, "st.global.u32 [v$], %r1;", 1500);
    wm_result *result = ptx_result(wm_buffer_view(&text), "");
    EXPECT_TEXT("an early one", result->kernels.items->sites[62].array, "v62");
    EXPECT_TEXT("a late one", result->kernels.items->sites[1499].array, "v1499");
    wm_result_free(result);
    wm_buffer_free(&text);
}

/* Each link has a branch, and a value that differs by lane and lives only until the next link. */
static void write_chain(wm_buffer *text, uint32_t links)
{
    wm_buffer_printf(text,
                     ".reg .b32 v<%u>, w<%u>; ld.global.u32 %%r2, [%%rd4]; mov.u32 v0, 0;"
                     "setp.lt.u32 %%p1, %%r1, 16; mov.u32 %%r3, 0; LAP:",
                     links + 1, links);
    repeat(text, "add.u32 w$, v$, %r2; @%p1 st.global.u32 [%rd5], 1; add.u32 v^, w$, 1;", links);
    wm_buffer_printf(text,
                     "mov.u32 v0, v%u; add.u32 %%r3, %%r3, 1; setp.lt.u32 %%p2, %%r3, 2;"
                     "@%%p2 bra LAP; mov.u32 %%r0, v0;",
                     links);
}

enum { SHORT_CHAIN = 500, LONG_CHAIN = 9000 };
VALUE(short_sum, 2 * SHORT_CHAIN * (t + 1))
VALUE(long_sum, 2 * LONG_CHAIN * (t + 1))

static void test_dead_registers_give_their_lanes_back(void)
{
    wm_buffer text = {0};
    write_chain(&text, SHORT_CHAIN);
    expect_ptx_values(wm_buffer_view(&text), "arg=each:i32:32:i", short_sum);
    wm_buffer_free(&text);

    wm_error err;
    open_launch launch;
    wm_reader *reader = NULL;
    wm_block *block = NULL;
    wm_batch batch;
    size_t most = 0;
    launch_open(&launch, "test.ptx", "grid=1 block=32 regs=32 arg=each:i32:32:i");
    REQUIRE(launch.kernel->open_reader(launch.kernel, &reader, &err) == WM_OK, &err);
    REQUIRE(reader->open_block(reader, 0, &block, &err) == WM_OK, &err);
    do {
        REQUIRE(reader->next_batch(reader, block, 0, &batch, &err) == WM_OK, &err);
        most = WM_MAX(most, ((const wm_running_block *)block)->owners.count);
    } while (batch.count);
    EXPECT_EQUAL("far fewer than there are links", most > 0 && most < SHORT_CHAIN / 4, true);
    reader->close_block(reader, block);
    reader->close(reader);
    launch_close(&launch);
}

static void test_too_many_registers_for_exact_liveness(void)
{
    wm_buffer text = {0};
    write_chain(&text, LONG_CHAIN);
    expect_ptx_values(wm_buffer_view(&text), "arg=each:i32:32:i", long_sum);
    wm_buffer_free(&text);
}

TEST_MAIN(TEST(test_a_run_of_more_than_16_bits), TEST(test_each_of_many_variables_is_told_apart),
          TEST(test_dead_registers_give_their_lanes_back),
          TEST(test_too_many_registers_for_exact_liveness))
