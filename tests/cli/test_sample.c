/* How a sampled result is marked, and what the other commands make of it. */
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

/* 98 waves, on a GPU small enough to be quick. */
#define LARGE " vecadd --block 256 --set n=400000,sms=2,l2_kib=640 "
#define SAYS_SO "This result is sampled"

static void every_format_says_so(void)
{
    static const struct {
        const char *line, *part;
    } cases[] = {
        {"report s.json", SAYS_SO},
        {"report s.json", "Sampled: the figures are scaled up"},
        {"report s.json --format md", SAYS_SO},
        {"report s.json --format html", SAYS_SO},
        {"analyze" LARGE "--sample --format svg", SAYS_SO},
        {"report s.json --format json", "\n  \"sampled\": true,"},
        {"report s.json --format json", "\"sectors\": \"sampled\""},
        {"report s.json --format json", "\"blocks_per_sm\": \"exact\""},
        {"report s.json --format csv", "sampled: the figures"},
        {"report s.json --format summary-csv", ",false,true,vecadd,"},
        {"advise" LARGE "--sample", SAYS_SO},
        {"sweep" LARGE "--sample", SAYS_SO},
        {"diff" LARGE "--after sample", "The side after is sampled"},
        {"diff f.json s.json --format json", "\"global_load_requests\": {\"grade\": \"sampled\""},
        {"diff f.json s.json --format json", "\"registers\": {\"grade\": \"exact\""},
        {"batch plan.ini", SAYS_SO},
    };
    output_of("analyze" LARGE "--sample -o s.json");
    output_of("analyze" LARGE "-o f.json");
    write_text(
        "plan.ini",
        "[job]\nworkload = vecadd\nblock = 256\nset = n=400000, sms=2, l2_kib=640\nsample = yes\n");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].line, output_of(cases[i].line), cases[i].part);
    EXPECT_EQUAL("full", strstr(output_of("report f.json"), "ampled") != NULL, false);
}

static void a_small_launch_is_replayed_in_full(void)
{
    const char *full = output_of("analyze stencil5 --set nx=256,ny=256 --format csv");
    EXPECT_TEXT("small", output_of("analyze stencil5 --set nx=256,ny=256 --format csv --sample"),
                full);
}

static void jobs_and_traces_change_nothing(void)
{
#define WIDE "analyze stencil5 --set nx=8192,ny=8192,sms=32,l2_kib=4096 --sample --format json"
    const char *alone = output_of(WIDE " --jobs 1");
    EXPECT_TEXT("jobs", output_of(WIDE " --jobs 2"), alone);
    output_of("gen vecadd --block 256 --set n=400000 -o v.wmt");
    output_of("analyze v.wmt --set sms=2,l2_kib=640 --sample -o trace.json");
    output_of("analyze" LARGE "--sample -o pattern.json");
    EXPECT_CONTAINS("trace", output_of("diff pattern.json trace.json --format json"),
                    "\n  \"changed\": false");
}

/* Each site has 12,500 requests. */
static void a_sampled_figure_gates_only_with_a_tolerance(void)
{
    static const struct {
        const char *line;
        int status;
    } cases[] = {
        {"check s.json --max requests=12500", 2},
        {"check s.json --max requests=12500 --tolerance 0", 0},
        {"check s.json --max requests=12300 --tolerance 3%", 0},
        {"check s.json --max requests=12300 --tolerance requests=1%", 1},
        {"check f.json --max requests=12300 --tolerance 3%", 1},
        {"check s.json --min occupancy=50%", 0},
        {"check s.json --max registers=15 --tolerance 50%", 1},
        {"check s.json --baseline f.json", 2},
        {"check f.json --baseline s.json", 2},
        {"check" LARGE "--sample --baseline f.json --tolerance 10%", 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_EQUAL(cases[i].line, run_warpmem(cases[i].line).status, cases[i].status);
    expect_refusal(cases[0].line, 2, "gates only with a tolerance");
    EXPECT_CONTAINS("note", run_warpmem(cases[1].line).out, "sampled: the figures");
}

static void sampled_and_full_shards_do_not_mix(void)
{
    output_of("sweep" LARGE "--blocks 128,256 --shard 0/2 -o 0.json");
    output_of("sweep" LARGE "--blocks 128,256 --shard 1/2 --sample -o 1.json");
    expect_refusal("report 0.json 1.json", 2, "1.json");
}

static void what_needs_every_block_is_refused(void)
{
    expect_refusal("analyze vecadd --sample --misses", 2, "contradicts");
    expect_refusal("analyze vecadd --timeline --sample", 2, "contradicts");
    expect_refusal(
        "analyze -e 'global float a[1]; load a[0];' --grid 2147483647,65535,65535 --sample", 2,
        "at most 2^55");
}

TEST_MAIN(TEST(every_format_says_so), TEST(a_small_launch_is_replayed_in_full),
          TEST(jobs_and_traces_change_nothing), TEST(a_sampled_figure_gates_only_with_a_tolerance),
          TEST(sampled_and_full_shards_do_not_mix), TEST(what_needs_every_block_is_refused))
