/* The verdicts of `warpmem check`. A warp of floats with a stride of s takes 4s sectors of an ideal
 * 4, and a column of a 32 by 32 tile takes 32 wavefronts of an ideal 1. */
#include <string.h>

#include "reports/check/keys.h"
#include "tests/support/checks.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define ARRAYS "param n = 32; domain n; block 32;\nglobal float a[4096], b[4096];\n"
#define GOOD_A "load a[threadIdx.x];\n"
#define BAD_A "load a[4 * threadIdx.x];\n"
#define BAD_B "load b[2 * threadIdx.x];\n"

static void save_program(void)
{
    write_text("p.wm", ARRAYS "kernel copy {\n" GOOD_A "store b[2 * threadIdx.x];\n}\n"
                              "kernel turn {\nshared float t[32][32];\nload t[threadIdx.x][0];\n"
                              "load a[threadIdx.x + 1];\n}\n");
    output_of("analyze p.wm -o p.json");
}

static void budgets_hold_for_each_site(void)
{
    save_program();
    EXPECT_CHECKS(
        "p.json",
        /* Over all sites the ratio is 17 to 12, which would pass. */
        {"--max sectors_over_ideal=1.5", 1,
         "p.wm:5: error: the global store to 'b' in 'copy' (launch 1) has sectors_over_ideal = 2, "
         "above the budget of 1.5. The cause is a stride",
         1},
        {"--max summary.sectors_over_ideal=1.5", 0, "holds for 2 launches; the worst is 1.5.", 0},
        {"--max sectors_over_ideal=2", 0, "holds for 3 sites; the worst is 2.", 0},
        {"--max sectors_over_ideal=1.249", 1, "= 1.25, above the budget of 1.249", 2},
        {"--max ' Sectors-Over-Ideal = 125% '", 1, "Check failed: 1 error in 4 sites", 1},
        {"--max shared_bank_conflicts=0", 1, "p.wm:9: error: the shared load of 't'", 1},
        {"--max bank_conflicts=31,wavefronts_over_ideal=32", 0, "Check passed", 0},
        {"--max transactions_per_request=5", 1, "broken by 2 of 4 sites; the worst is 32.", 2},
        {"--max global_load_sectors=5", 0, "holds for 2 sites", 0},
        {"--max totals.global_store_sectors=7", 1, "the kernel 'copy' (launch 1) has", 1},
        {"--min width=16,array=b", 1, "width = 4, below the budget of 16", 1},
        /* An SM holds 32 blocks, and so 32 of its 64 warps. */
        {"--min occupancy=50%", 0, "holds for 2 launches", 0},
        {"--min occupancy=0.51,kernel=turn", 1, "occupancy_rate = 0.5, below", 1});
    EXPECT_CHECKS("-e 'local int x[4] = {0}; load x[1];' --block 32",
                  {"--max local_load_requests=0", 1, "inline:1: error: the local load", 1});
}

static void scopes_and_waivers(void)
{
    save_program();
    EXPECT_CHECKS(
        "p.json", {"--max sectors_over_ideal=1.25,array=a", 0, "holds for 2 sites", 0},
        {"--max sectors_over_ideal=1,kernel=turn", 1, "p.wm:10: error: ", 1},
        {"--max sectors_over_ideal=1,kernel=copy,array=a", 0, "holds for 1 site;", 0},
        {"--max sectors_over_ideal=1.25 --max sectors_over_ideal=2,array=b", 0, "passed", 0},
        {"--max sectors_over_ideal=9 --max sectors_over_ideal=1,array=b", 1, "'b'", 1},
        {"--max sectors=7 --max sectors=6", 1, "budget of 6", 1},
        {"--max excess=0 --waive kernel=copy", 1, "p.wm:5: note: waived by", 2},
        {"--max excess=0 --waive excess,array=b --waive 'kernel=turn,reason=old, and slow'", 0,
         "waived by '--waive kernel=turn' (old, and slow)", 0},
        {"--max excess=0,array=b --waive sectors,array=b", 1,
         "warning: '--waive sectors,array=b' is unused, since nothing that it covers fails", 1},
        {"--max excess=31 --waive array=c", 0, "is unused, since no array 'c' makes", 0});
}

static void it_never_passes_by_default(void)
{
    save_program();
    EXPECT_CHECKS(
        "p.json", {"", 2, "no budget", 0}, {"--waive array=a --tolerance 5%", 2, "no budget", 0},
        {"--max sector_over_ideal=1", 2, "did you mean 'sectors_over_ideal'?", 0},
        {"--max time=1", 2, "did you mean 'time_ns'?", 0},
        {"--max excess=0,kernal=copy", 2, "did you mean 'kernel'?", 0},
        {"--max excess=0 --waive not_analysed", 2, "did you mean 'not_analyzed'?", 0},
        {"--max excess", 2, "expected excess=NUMBER", 0}, {"--max excess=nan", 2, "NUMBER", 0},
        {"--max excess=-1", 2, "from 0 up", 0}, {"--max excess=1,000", 2, "without commas", 0},
        {"--max array=a", 2, "expected KEY=VALUE", 0}, {"--max excess=0,", 2, "missing", 0},
        {"--max excess=0,kernel=move", 2, "the result has 'copy' and 'turn'", 0},
        {"--max excess=0,kernel=copy,array=t", 2, "no array 't' makes a request", 0},
        {"--max shared_bank_conflicts=0,array=a", 2, "would test nothing", 0},
        {"--min l1_hit_rate=0.1,array=b --tolerance 0", 2, "would test nothing", 0},
        {"--min sectors_over_ideal=1", 2, "is a --max", 0},
        {"--max occupancy=1", 2, "is a --min", 0}, {"--min requests=0", 2, "test nothing", 0},
        {"--min occupancy=50", 2, "from 0 to 1", 0},
        {"--max registers=32,array=a", 2, "whole launch", 0},
        {"--max excess=0 --block 64", 2, "--block cannot change p.json", 0},
        {"--max excess=0 -o x.svg", 2, "choose text, sarif, json or md", 0},
        {"--max shared_bank_conflicts=0,kernel=copy", 0,
         "holds, since there is no access to shared memory", 0});
    EXPECT_CHECKS("--max excess=0", {"-e 'int i = 0;' --block 32", 2, "makes no requests", 0},
                  {"", 2, "no workload", 0}, {"missing.json", 2, "missing.json", 0});
}

static void modelled_figures_need_a_tolerance(void)
{
    /* The second load finds the first one's sectors: a rate of a half over both. */
    write_text("twice.wm", ARRAYS "float x = a[threadIdx.x];\nb[threadIdx.x] = x;\n"
                                  "__syncthreads();\n" GOOD_A);
    EXPECT_CHECKS(
        "twice.wm", {"--max time_ns=1", 2, "gates only with a tolerance", 0},
        {"--max time_ns=1 --tolerance 5%", 1, "above the budget of 1 by more than 5%", 1},
        {"--min l1_hit_rate=0.5 --tolerance 0", 1, "twice.wm:3: error: ", 1},
        {"--min summary.l1_hit_rate=0.6 --tolerance 20%", 0, "the worst is 0.5.", 0},
        {"--min summary.l1_hit_rate=0.6 --tolerance 0.1", 1, "below the budget of 0.6", 1},
        {"--min l1_hit_rate=0.5 --tolerance 100%", 2, "would test nothing", 0},
        {"--max time_ns=1 --tolerance 5", 2, "such as 5%", 0},
        {"--max sectors=3.5,array=b --tolerance 50%", 1, "'--tolerance 50%' is unused", 1},
        {"--max sectors=3.5 --tolerance sectors=50%", 0, "passed", 0});
}

static void gaps_fail_unless_waived(void)
{
    write_text("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n"
                        ".entry k(.param .u64 p) {\n.reg .b64 %a<4>;\n.reg .b32 %r;\n"
                        "ld.param.u64 %a0, [p];\n"
                        "prefetch.global.L2 [%a0];\n"
                        "ld.global.u64 %a1, [%a0];\nadd.u64 %a2, %a0, %a1;\n"
                        "st.global.u32 [%a2], 1;\nret;\n}\n");
    output_of("analyze k.ptx --arg buf --block 32 --grid 1 --regs 16 -o k.json");
    EXPECT_CHECKS("k.json --max excess=0",
                  {"", 1, "k.ptx:8: error: the kernel 'k' has traffic that was not analyzed", 2},
                  {"--waive kernel=k", 1, "k.ptx:11: error: the global store", 2},
                  {"--waive not_analyzed", 1, "taken to be zero", 1},
                  {"--waive not_analyzed,assumes_zeros,kernel=k", 0, "and 2 waived", 0});
    EXPECT_CHECKS("vecadd --set n=1024 --block 32 --grid 1 --max excess=0",
                  {"", 1, "leaves work undone", 1}, {"--waive incomplete", 0, "passed", 0});
    output_of("sweep vecadd --set n=4096 --blocks 32,2048 -o sweep.json");
    EXPECT_CHECKS("sweep.json --max excess=0", {"", 1, "(block 2048) could not run", 1});

    output_of("sweep vecadd --set n=128 --blocks 32,64 --shard 1/3 -o shard.json");
    EXPECT_CHECKS("shard.json --max excess=0",
                  {"", 1, "error: the result is partial: it is shard 1 of 3", 1},
                  {"--waive partial", 0, "passed", 0});
    output_of("sweep vecadd --set n=128 --blocks 32,64 --shard 2/3 -o shard.json");
    EXPECT_CHECKS("shard.json", {"--max excess=0", 2, "this shard has no launches", 0});

    output_of("dump vecadd --set n=128 --block 32 -o whole.csv");
    wm_buffer trace = read_file("whole.csv");
    write_bytes("cut.csv", trace.bytes, trace.length - 200);
    wm_buffer_free(&trace);
    EXPECT_CHECKS("cut.csv --max excess=0", {"", 2, "cut.csv", 0},
                  {"--salvage", 1, "cut.csv: error: the result is partial", 1},
                  {"--salvage --waive partial", 0, "passed", 0});
}

static void expect_change(const char *before, const char *after, check_case verdict)
{
    write_text("k.wm", before);
    output_of("analyze k.wm -o base.json");
    write_text("k.wm", after);
    expect_checks("k.wm --baseline base.json", &verdict, 1);
}

#define TWIN(stride) "{ int s = " #stride ";\nload a[s * threadIdx.x];\n}\n"
#define LOOP(laps, line) "for (int i = 0; i < " #laps "; i++)\n" line

static void regressions_from_a_baseline(void)
{
    static const struct {
        const char *before, *after;
        check_case verdict;
    } changes[] = {
        {ARRAYS BAD_A BAD_B,
         "// A comment.\n" ARRAYS "\n" BAD_B "  load a[4*threadIdx.x]; // Another.\n",
         {"", 0, "finds no regression; 2 sites compared; time is not compared", 0}},
        {ARRAYS TWIN(1) TWIN(4), ARRAYS TWIN(4) TWIN(1), {"", 0, "no regression", 0}},
        {ARRAYS TWIN(1) TWIN(4), ARRAYS TWIN(2) TWIN(4), {"", 1, "k.wm:4: error: ", 1}},
        {ARRAYS GOOD_A,
         ARRAYS BAD_A,
         {"", 1, "sectors_over_ideal = 4, above the baseline's 1. The cause", 1}},
        {ARRAYS GOOD_A, ARRAYS BAD_A, {"--tolerance 900%", 1, "regression/sectors_over_ideal", 1}},
        {ARRAYS GOOD_A, ARRAYS BAD_A, {"--tolerance sectors_over_ideal=300%", 0, "passed", 0}},
        {ARRAYS GOOD_A, ARRAYS BAD_A, {"--waive regression,array=a", 0, "1 waived", 0}},
        {ARRAYS BAD_A, ARRAYS GOOD_A, {"", 0, "\n  warpmem analyze k.wm -o base.json\n", 0}},
        {ARRAYS BAD_A, ARRAYS BAD_A BAD_B, {"", 1, "k.wm:4: error: a new global load of 'b'", 1}},
        {ARRAYS BAD_A, ARRAYS BAD_A BAD_A, {"", 1, "a new global load of 'a'", 1}},
        {ARRAYS BAD_A, ARRAYS GOOD_A BAD_A, {"", 0, "1 site compared, 1 new", 0}},
        {ARRAYS BAD_A BAD_B, ARRAYS BAD_A, {"", 0, "no regression", 0}},
        {ARRAYS LOOP(2, GOOD_A), ARRAYS LOOP(3, GOOD_A), {"", 1, "sectors = 12, above", 1}},
        {ARRAYS LOOP(2, GOOD_A) GOOD_A, ARRAYS LOOP(3, GOOD_A), {"", 0, "no regression", 0}},
        {ARRAYS GOOD_A,
         ARRAYS GOOD_A "local int x[4];\nstore x[0];\n",
         {"", 1, "[regression/local_requests]", 1}},
        {ARRAYS GOOD_A, ARRAYS "regs 128;\n" GOOD_A, {"", 1, "occupancy_rate = 0.25, below", 1}},
        {ARRAYS "kernel one {\n" BAD_A "}\n",
         ARRAYS "kernel two {\n" BAD_B "}\nkernel one {\n" BAD_A "}\n",
         {"", 1, "a new global load of 'b' in 'two'", 1}},
        {ARRAYS "kernel one {\n" GOOD_A "}\n",
         ARRAYS "kernel two {\n" BAD_B "}\n",
         {"", 2, "shares no kernel", 0}},
        {ARRAYS "kernel one {\n" BAD_B "}\n",
         ARRAYS "kernel two {\n" BAD_B "}\n",
         {"", 0, "kernel 'one' is taken for 'two'", 0}},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(changes); i++)
        expect_change(changes[i].before, changes[i].after, changes[i].verdict);
}

/* Copies the baseline, with another value for one key. */
static void edit_baseline(const char *key, const char *value)
{
    wm_buffer saved = read_file("base.json"), edited = {0};
    const char *at = strstr(strstr(saved.bytes, "\"kernels\""), key);
    REQUIRE(at, NULL);
    wm_buffer_printf(&edited, "%.*s%s\": %s%s", (int)(at - saved.bytes), saved.bytes, key, value,
                     at + strcspn(at, ","));
    write_text("edited.json", edited.bytes);
    wm_buffer_free(&saved);
    wm_buffer_free(&edited);
}

static void a_baseline_made_differently_is_named(void)
{
    write_text("k.wm", ARRAYS BAD_A);
    output_of("analyze k.wm -o base.json");
    EXPECT_CHECKS("k.wm --baseline base.json",
                  {"--gpu a100", 0, "from another preset ('h100', now 'a100')", 0},
                  {"--set l1_ways=2", 0, "another preset ('h100', now 'h100 l1_ways=2')", 0},
                  {"--set n=64 --tolerance 0", 0, "parameters ('n=32', now 'n=64')", 0},
                  {"--block 16", 0, "another block ('32', now '16')", 0},
                  {"-o base.json", 2, "both the input and the output", 0},
                  {"--baseline base.json", 2, "only one", 0});
    EXPECT_CHECKS("k.wm", {"--baseline none.json", 2, "'warpmem analyze WORKLOAD -o", 0});
    edit_baseline("compiler", "\"nvcc 11.8\"");
    EXPECT_CHECKS("k.wm --baseline edited.json", {"", 0, "another compiler ('nvcc 11.8'", 0});
    edit_baseline("time_ns", "1");
    EXPECT_CHECKS("k.wm --baseline edited.json", {"", 0, "time is not compared", 0},
                  {"--tolerance 10%", 1, "[regression/time_ns]", 1});
}

static void another_recording_has_other_addresses(void)
{
    output_of("analyze '" WARPMEM_SOURCE_DIR "/examples/recording/tour.wmt' -o tour.json");
    wm_buffer saved = read_file("tour.json");
    for (char *at = saved.bytes; (at = strstr(at, "\"0x7f")) != NULL;)
        at[3] = '6';
    write_text("moved.json", saved.bytes);
    wm_buffer_free(&saved);
    EXPECT_CHECKS("tour.json", {"--baseline moved.json", 0, "no regression", 0},
                  {"--max excess=0,kernel=transpose", 1,
                   WARPMEM_SOURCE_DIR "/examples/recording/tour.cu:23: error: ", 1});
}

static void copies_and_launches_share_a_message(void)
{
    write_text("copies.wm", ARRAYS "load a[2 * threadIdx.x]; load a[8 * threadIdx.x];\n");
    EXPECT_CHECKS("copies.wm", {"--max sectors_over_ideal=1", 1,
                                "(2 copies on this line) has sectors_over_ideal = 8,", 1});
#define HEADER "kernel,launch,site,space,op,width,lane0,lane1\n"
    write_text("one.csv", HEADER "k,1,s,global,load,4,0,64\n");
    write_text("two.csv", HEADER "k,1,s,global,load,4,0,64\nk,2,s,global,load,4,0,64\n");
    output_of("analyze one.csv -o one.json");
    EXPECT_CHECKS("two.csv",
                  {"--max excess=0,site=s", 1,
                   "two.csv: error: the global load at site 's' in 'k' (launch 1, the worst of 2 "
                   "launches)",
                   1},
                  {"--baseline one.json", 0, "2 sites compared", 0});
}

static void an_extra_launch_may_come_first(void)
{
#define SHAPED "kernel,launch,block_dim,site,space,op,width,lane0,lane1\n"
    write_text("one.csv", SHAPED "k,1,32,s,global,load,4,0,64\n");
    write_text("two.csv", SHAPED "k,1,64,s,global,load,4,0,64\nk,2,32,s,global,load,4,0,64\n");
    output_of("analyze one.csv -o one.json");
    EXPECT_CHECKS("two.csv", {"--baseline one.json", 0, "2 sites compared", 0});
}

/* Whether it ranks before the baseline's or after it. */
static void a_new_configuration_has_only_new_sites(void)
{
#define STRIDES "strided --set n=4096 --block 256 --vary stride="
    output_of("sweep " STRIDES "2,4 -o slow.json");
    output_of("sweep " STRIDES "1,2 -o fast.json");
    output_of("sweep " STRIDES "1,2,4 -o all.json");
    EXPECT_CHECKS("all.json", {"--baseline slow.json", 0, "4 sites compared, 2 new", 0},
                  {"--baseline fast.json", 1, "4 sites compared, 2 new", 2});
}

/* A total's key means the same at a site as in the totals. */
static void sites_add_up_to_the_totals(void)
{
    static const char *const patterns[] = {"histogram", "transpose", "gather"};
    for (size_t p = 0; p < WM_ARRAY_LEN(patterns); p++) {
        wm_result *result = analyzed(patterns[p], "set=n=256");
        const wm_kernel_result *launch = &result->kernels.items[0];
        for (size_t t = 0; t < WM_TOTAL_COUNT; t++) {
            const wm_budget_key *key = wm_budget_key_named(wm_span_of(wm_total_info[t].key));
            REQUIRE(key, NULL);
            double sum = wm_key_is_of_launch(key) ? wm_key_of_launch(key, &result->gpu, launch) : 0;
            for (size_t i = 0; i < launch->site_count; i++) {
                const wm_figures figures = wm_site_figures(&result->gpu, &launch->sites[i]);
                sum += wm_key_covers(key, &launch->sites[i]) ? wm_key_of_sites(key, &figures) : 0;
            }
            EXPECT_EQUAL(key->name, sum, launch->totals.at[t]);
            EXPECT_EQUAL(key->name, key->grade, wm_total_info[t].grade);
        }
        wm_result_free(result);
    }
}

TEST_MAIN(TEST(budgets_hold_for_each_site), TEST(scopes_and_waivers),
          TEST(it_never_passes_by_default), TEST(modelled_figures_need_a_tolerance),
          TEST(gaps_fail_unless_waived), TEST(regressions_from_a_baseline),
          TEST(a_baseline_made_differently_is_named), TEST(copies_and_launches_share_a_message),
          TEST(another_recording_has_other_addresses), TEST(an_extra_launch_may_come_first),
          TEST(a_new_configuration_has_only_new_sites), TEST(sites_add_up_to_the_totals))
