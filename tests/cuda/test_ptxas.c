#include "gen/cuda/workspace.h"
#include "tests/support/compilers.h"
#include "tests/support/harness.h"

static wm_ptxas_report report_of(wm_span ptx, const char *target, const char *kernel)
{
    wm_error err;
    wm_ptxas_report report;
    REQUIRE(wm_ptxas_ask(ptx, target, kernel, &report, &err) == WM_OK, &err);
    return report;
}

/* All 64 values are loaded before any is stored, in 24 registers. */
static void a_kernel_that_is_short_of_registers_spills(void)
{
    need_compiler("nvcc");
    wm_buffer ptx = {0};
    wm_buffer_text(&ptx, ".version 7.0\n.target sm_80\n.address_size 64\n"
                         ".entry tight_too() { ret; }\n"
                         ".entry tight(.param .u64 p) .maxnreg 24 {\n"
                         ".reg .b32 %r<64>; .reg .b64 %a; ld.param.u64 %a, [p];\n");
    for (uint32_t i = 0; i < 64; i++)
        wm_buffer_printf(&ptx, "ld.volatile.global.b32 %%r%u, [%%a];\n", i);
    for (uint32_t i = 0; i < 64; i++)
        wm_buffer_printf(&ptx, "st.volatile.global.b32 [%%a], %%r%u;\n", i);
    wm_buffer_text(&ptx, "}\n");
    const wm_ptxas_report tight = report_of(wm_buffer_span(&ptx), "sm_80", "tight");
    EXPECT_EQUAL("registers", tight.registers, 24);
    CU_ASSERT(tight.spill_bytes >= 2 * 4 * (64 - 24));
    const wm_ptxas_report empty = report_of(wm_buffer_span(&ptx), "sm_80", "tight_too");
    CU_ASSERT(empty.registers > 0 && empty.registers < 24 && empty.spill_bytes == 0);
    wm_buffer_free(&ptx);
}

static void what_ptxas_does_not_take_has_no_registers(void)
{
    const wm_span future = wm_span_of(".version 99.0\n.target sm_80\n.entry k() { ret; }\n");
    const wm_span plain = wm_span_of(".version 7.0\n.target sm_80\n.entry k() { ret; }\n");
    EXPECT_EQUAL("version", report_of(future, "sm_80", "k").registers, 0);
    EXPECT_EQUAL("target", report_of(plain, "sm_10", "k").registers, 0);
    EXPECT_EQUAL("kernel", report_of(plain, "sm_80", "-other").registers, 0);
}

TEST_MAIN(TEST(a_kernel_that_is_short_of_registers_spills),
          TEST(what_ptxas_does_not_take_has_no_registers))
