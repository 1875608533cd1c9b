/* Plans: what their jobs mean, jobs that fail, and files as people write them. */
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/shards.h"

static const char clean[] = "[defaults]\ngpus = h100, t4\nset n = 64\n"
                            "[tiled]\nworkload = transpose\nblocks = 8x8, 16x4\nvary pad = 0, 1\n"
                            "warm-l2 = yes\n";

/* The words of the sweep that job number `index` of the plan stands for. */
static void expect_job(const wm_result *plan, size_t index, const char *sweep)
{
    wm_error err;
    const wm_job job = wm_result_job(plan, index);
    REQUIRE(job.result, NULL);
    EXPECT_TEXT(sweep, job.failure ? job.failure : "", "");
    REQUIRE(wm_result_write(job.result, "text", "job.txt", &err) == WM_OK, &err);
    expect_file_holds("job.txt", output_of(sweep));
}

static void each_job_is_a_sweep_with_the_defaults_and_paths_from_the_plan(void)
{
    REQUIRE(mkdir("sub", 0777) == 0, NULL);
    write_text("sub/k.wm", "param n = 1, m = 1; global int a[999]; load a[threadIdx.x * n + m];");
    write_text("sub/small.ini", "sms = 2\n");
    write_text("sub/k.ptx", ".version 7.0\n.target sm_70\n.address_size 64\n"
                            ".visible .entry k(.param .u64 p) { ret; }\n");
    write_text("sub/data.bin", "1234");
    write_text("sub/plan",
               "set = n=2, m=3\nblocks = 32\ncold = yes\n"
               "[one]\nworkload = k.wm\ngpus = small.ini, v100\n"
               "[job two]\nworkload = k.wm\nvary n = 1..2\nblocks =\nblock = 64\n"
               "cold = no\nset k.wm:m = 5\n"
               "[ptx]\nworkload = k.ptx\nset =\narg = file:data.bin\ngrid = 1\nregs = 8\n");
    wm_error err;
    wm_result *plan = wm_run_plan("sub/plan", NULL, &err);
    REQUIRE(plan, &err);
    EXPECT_EQUAL("sweeps", wm_result_job_count(plan), 4);
    EXPECT_TEXT("name", wm_result_job(plan, 2).name, "two");
    EXPECT_TEXT("GPU", wm_result_job(plan, 0).gpu, "small");
    expect_job(plan, 0,
               "sweep sub/k.wm --gpu sub/small.ini --set n=2 --set m=3 --blocks 32 --cold");
    expect_job(plan, 1, "sweep sub/k.wm --gpu v100 --set n=2 --set m=3 --blocks 32 --cold");
    expect_job(plan, 2, "sweep sub/k.wm --set m=3 --vary n=1..2 --block 64 --set sub/k.wm:m=5");
    expect_job(plan, 3,
               "sweep sub/k.ptx --blocks 32 --cold --arg file:sub/data.bin --grid 1 --regs 8");
    wm_result_free(plan);
    EXPECT_TEXT("by content", output_of("sweep sub/plan"), output_of("batch sub/plan"));
    expect_refusal("sweep sub/plan --set n=4", 2, "--set: sub/plan is a plan");
}

static void a_failed_job_does_not_stop_the_rest(void)
{
    static const char *const reasons[] = {
        "missing.wm: cannot open", "broken.wm:1:", "bad.ini:1: unknown key 'smms'",
        "the sweep stopped at --block 32 --set k=2", "none of the 2 configurations can launch"};
    write_text("broken.wm", "load nothing;");
    write_text("bad.ini", "smms = 2\n");
    write_text("endless.wm", "param k = 1; global int a[32];\n"
                             "for (int i = 0; i != 9; i += k) load a[threadIdx.x];");
    write_text("plan.ini", "[missing]\nworkload = missing.wm\n[broken]\nworkload = broken.wm\n"
                           "[preset]\nworkload = vecadd\ngpu = bad.ini\n"
                           "[endless]\nworkload = endless.wm\nblock = 32\nvary k = 1..4\n"
                           "max-instructions = 1000\n"
                           "[wide]\nworkload = vecadd\nblocks = 2048, 4096\n"
                           "[=a|<b>]\nworkload = vecadd\nset n = 256\nblocks = 32, 64, 128\n");
    const outcome run = run_warpmem("batch plan.ini -o all.json");
    EXPECT_EQUAL("status", run.status, 2);
    EXPECT_CONTAINS("count", run.errors, "5 of the plan's 6 sweeps failed");
    const char *csv = run_warpmem("report all.json --format csv").out;
    for (size_t i = 0; i < WM_ARRAY_LEN(reasons); i++)
        EXPECT_CONTAINS("reason", csv, reasons[i]);
    EXPECT_CONTAINS("the last job", csv, "\nvecadd,2x1x1,128x1x1,");
    EXPECT_CONTAINS("its name", csv, ",'=a|<b>,");
    EXPECT_CONTAINS("its name", run_warpmem("report all.json --format md").out, "| `=a\\|<b>` ");
    CU_ASSERT_FALSE(file_exists("all.json.journal"));
    expect_refusal("report all.json all.json", 2, "all.json holds all the jobs of a plan");
    expect_refusal("diff all.json all.json", 2, "4: wide on h100");
    json_t *all = json_load_file("all.json", 0, NULL);
    json_dump_file(json_array_get(json_object_get(all, "jobs"), 4), "wide.json", 0);
    json_decref(all);
    expect_refusal("diff wide.json vecadd", 2, "wide.json has no figures, since that job failed");
    EXPECT_CONTAINS("alone", output_of("report wide.json"), "It failed: ");
    expect_refusal("check plan.ini --max excess=0", 2, "plan.ini looks like a plan");

    /* With two, k=2 and k=4 fail in one shard; with three, in two. */
    for (uint32_t count = 2; count <= 3; count++) {
        make_shards("batch plan.ini", count);
        expect_shards_add_up("batch plan.ini", count, "json");
    }
    expect_shards_add_up("batch plan.ini", 3, "text");
}

static void shards_split_a_plan_by_configuration(void)
{
    write_text("plan.ini", clean);
    EXPECT_CONTAINS("3", output_of("batch plan.ini --shard 1/3"), "It has 3 of 8 configurations");
    EXPECT_CONTAINS("2", output_of("batch plan.ini --shard 2/3"), "It has 2 of 8 configurations");
    make_shards("batch plan.ini --advise", 3);
    expect_shards_add_up("batch plan.ini --advise", 3, "json");
    expect_shards_add_up("batch plan.ini --advise", 3, "csv");
    write_text("plan.ini", "[tiled]\nworkload = transpose\nset n = 32\nblocks = 8x8\n");
    output_of("batch plan.ini --advise --shard 0/3 -o s0.json");
    expect_refusal("report s0.json s1.json s2.json", 2,
                   "s0.json does not belong with s1.json: the contents of its plan differ");
}

static void plans_as_people_write_them_give_the_same_result(void)
{
    static const char *const forms[] = {
        "\xef\xbb\xbfMy plan: nightly\r\n\r\n[DEFAULTS]\r\nGPUs: h100;t4\r\nSet = n=64\r\n\r\n"
        "[ tiled ]\r\nWorkload = \"transpose\"\r\nBLOCKS=8x8,16x4,,\r\nvary = pad = 0,1\r\n"
        "Warm_L2 = TRUE",
        "gpu = h100 # first\ngpu = t4 ; second\nset n: 64\n[job tiled]\n  workload = transpose\n"
        "  blocks = 8x8,  # more below\n      16x4\n\t--vary\xc2\xa0= pad=0;1\n  warm l2 = on\n",
        "[tiled]\rworkload=transpose\rblocks=8x8,16x4\rvary pad=0,1\rwarm-l2=1\r"
        "[default]\rgpus=h100,t4\rset n=64\r"};
    write_text("plan.ini", clean);
    output_of("batch plan.ini -o clean.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(forms); i++) {
        write_text("plan.ini", forms[i]);
        expect_file_holds("clean.json", output_of("sweep plan.ini --format json"));
    }
    char wide[2 * sizeof clean] = "\xff\xfe";
    for (size_t i = 0; clean[i]; i++)
        wide[2 * i + 2] = clean[i];
    write_bytes("plan.ini", wide, sizeof wide);
    expect_file_holds("clean.json", output_of("sweep plan.ini --format json"));

    char text[1024];
    snprintf(text, sizeof text, "[%070d]\nworkload = vecadd\nset n = 64\nblocks = 32,%500s64\n", 7,
             "");
    write_text("plan.ini", text);
    const char *json = output_of("batch plan.ini --format json");
    EXPECT_CONTAINS("a long line", json, "\"--blocks\", \"32,64\"");
    EXPECT_CONTAINS("a long name", json, "00007\"");
}

static void errors_have_file_and_line(void)
{
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"[a]\nworklod = x\n", "p.ini:2: unknown key 'worklod'; did you mean workload?"},
        {"[a]\nworkload = x\n\npad = 1\n", "p.ini:4: unknown key 'pad'; a parameter is given as"},
        {"[a]\nworkload = x\nblocks = 3y\n", "p.ini:3: --blocks: "},
        {"[a]\nworkload = x\nset n = 1, 2\n", "p.ini:3: --set: 'n=1,2' has several values"},
        {"[a]\nworkload x\n", "p.ini:2: expected `key = value`"},
        {"[a\n", "p.ini:1: expected `[name]`"},
        {"[]\n", "p.ini:1: the job has no name"},
        {"[a]\nworkload = x\n[b]\n", "p.ini:3: the job 'b' has no workload"},
        {"[defualts]\ngpu = t4\n", "p.ini:1: the job 'defualts' has no workload; did you mean"},
        {"[a]\n[a]\n", "p.ini:2: there is already a job 'a', on line 1"},
        {"[a]\ngrid = 1\ngrid = 2\n", "p.ini:3: grid was already given on line 2"},
        {"[a]\nset n = 1\nvary n = 2\n", "p.ini:3: n was already given on line 2"},
        {"gpus = t4, t4\n", "p.ini:1: t4 is listed twice"},
        {"cold = maybe\n", "p.ini:1: cold is 'maybe'; it takes yes or no"},
        {"", "p.ini: no jobs"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        write_text("p.ini", cases[i].text);
        expect_refusal("batch p.ini", 2, cases[i].message);
    }
    wm_buffer many = {0};
    for (uint32_t i = 0; i < 4097; i++)
        wm_buffer_printf(&many, "[j%u]\n", i);
    write_text("p.ini", many.bytes);
    wm_buffer_free(&many);
    expect_refusal("batch p.ini", 2, "p.ini:4097: the plan has more than 4096 jobs");
}

TEST_MAIN(TEST(each_job_is_a_sweep_with_the_defaults_and_paths_from_the_plan),
          TEST(a_failed_job_does_not_stop_the_rest), TEST(shards_split_a_plan_by_configuration),
          TEST(plans_as_people_write_them_give_the_same_result), TEST(errors_have_file_and_line))
