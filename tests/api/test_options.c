#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define TRACE                                                                                  \
    "kernel,space,op,width,lane0\n_Z6vecaddPf,global,load,4,0\n_ZN2ns5scaleILi4EEEvPf,global," \
    "store,4,0\n"

static void test_mistakes_are_named(void)
{
    static const char *const cases[][3] = {
        {"vecadd", "block=0", "--block: '0' is not one to three positive numbers"},
        {"vecadd", "domain=5000000000", "positive numbers below 2^32"},
        {"vecadd", "set=n=4000000000 sample=", "an int cannot reach it all"},
        {"vecadd", "grid=1x2x3x4", "--grid: '1x2x3x4'"},
        {"vecadd", "blocks=32,,64", "--blocks: ''"},
        {"vecadd", "set=n", "--set: 'n' is not a name and a value"},
        {"vecadd", "set=n=1e6", "'1e6' is not a whole number"},
        {"vecadd", "set=n=1,2", "a sweep takes them with --vary"},
        {"vecadd", "vary=n=4..1", "runs downwards"},
        {"vecadd", "vary=n=0..9999999999", "more than 100000 values"},
        {"vecadd", "set=n=1 vary=n=2", "either set it or vary it"},
        {"vecadd", "vary=n=1,2", "are for a sweep"},
        {"vecadd", "regs=256", "from 1 to 255"},
        {"vecadd", "jobs=0", "from 1 to 1024"},
        {"vecadd", "gpu=h900", "no GPU is called 'h900'"},
        {"vecadd", "colour=red", "no option 'colour'"},
        {"vecadd", "kernel=other", "only the kernel vecadd"},
        {"vecad", "", "did you mean vecadd?"},
        {"missing.wm", "", "missing.wm: cannot open"},
        {"empty", "", "empty is empty"},
        {"binary", "", "neither a pattern nor a trace"},
        {"saved.csv", "", "saved.csv is a saved result"},
        {"saved.json", "", "saved.json is a saved result"},
        {"trace.csv", "grid=32", "--grid: trace.csv is a trace"},
        {"trace.csv", "kernel=ns", "has no kernel 'ns'. Its kernels are:\n  scale\n  vecadd"},
    };
    write_text("empty", "");
    write_text("saved.csv", "name,grid,block,n\n");
    write_text("saved.json", "{\"format_version\": 1}");
    write_bytes("binary",
                "\x7f"
                "ELF\0\0",
                6);
    write_text("trace.csv", TRACE);
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i][1], failure_of(wm_analyze, cases[i][0], cases[i][1]).message,
                        cases[i][2]);
    EXPECT_EQUAL("a huge sweep",
                 failure_of(wm_sweep, "matadd", "vary=nx=1..999 vary=ny=1..999").status,
                 WM_ERR_LIMIT);
}

static void test_kernels_are_chosen_by_either_name(void)
{
    write_text("trace.csv", TRACE);
    EXPECT_EQUAL("plain", totals_of("trace.csv", "kernel=vecadd").global_load_requests, 1);
    EXPECT_EQUAL("in a namespace", totals_of("trace.csv", "kernel=scale").global_store_requests, 1);
    EXPECT_EQUAL("mangled",
                 totals_of("trace.csv", "kernel=_ZN2ns5scaleILi4EEEvPf").global_store_requests, 1);
}

static void test_a_workload_can_be_used_again_and_needs_no_options(void)
{
    write_text("trace.csv", TRACE);
    wm_error err;
    wm_workload *workload = wm_workload_open("trace.csv", &err);
    REQUIRE(workload, &err);
    for (uint32_t use = 0; use < 2; use++) {
        wm_result *result = use ? wm_sweep(workload, NULL, &err) : wm_analyze(workload, NULL, &err);
        REQUIRE(result, &err);
        EXPECT_EQUAL("launches", wm_result_kernel_count(result), 2);
        wm_result_free(result);
    }
    wm_workload_free(workload);
}

TEST_MAIN(TEST(test_mistakes_are_named), TEST(test_kernels_are_chosen_by_either_name),
          TEST(test_a_workload_can_be_used_again_and_needs_no_options))
