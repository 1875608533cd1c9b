/* Shards add up to the bytes of one run, and those that do not fit are named. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/shards.h"

/* Of its 12 configurations, 4 cannot launch. On the fixed grid, 64 threads leave work undone. */
#define MIXED "sweep copy.wm --grid 8 --blocks 2048,64,128,4096,256,512 --vary step=1,2"

static const char copy[] = "param step = 1; global float a[8192], b[8192];\n"
                           "int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                           "if (i < 1024) b[i] = a[i * step];\n";

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void merged_shards_are_the_whole_in_every_format(void)
{
    static const char *const formats[] = {"json", "text", "csv", "md"};
    write_text("copy.wm", copy);
    const char *whole = output_of(MIXED " --format json");
    EXPECT_EQUAL("skipped", count_of(whole, "\"reason\": "), 4);
    EXPECT_EQUAL("flagged", count_of(whole, "\"incomplete\": \"only 50%"), 2);
    make_shards(MIXED, 3);
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++)
        expect_shards_add_up(MIXED, 3, formats[i]);
    /* Here one has only what cannot launch, and the last is empty. */
    make_shards(MIXED, 13);
    expect_shards_add_up(MIXED, 13, "json");
    EXPECT_TEXT("one of one", output_of(MIXED " --shard 0/1"), output_of(MIXED));
}

/* The best of shard 0 is the shape that shard 1 shows to be incomplete. */
static void advice_goes_to_the_best_of_all(void)
{
    static const char *const commands[] = {
        "sweep copy.wm --grid 8 --blocks 32,1024,128 --set step=2 --advise",
        "sweep transpose --set n=64 --blocks 16x16,32x8,8x8 --advise --misses --timeline"};
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++) {
        make_shards(commands[i], 2);
        expect_shards_add_up(commands[i], 2, "json");
        EXPECT_EQUAL(commands[i],
                     count_of(output_of("report s0.json s1.json --format json"), "\"advice\": {"),
                     1);
    }
}

static void traces_are_sharded_too(void)
{
    static const char *const commands[] = {"sweep traces", "sweep traces --vary sms=2,4,8"};
    REQUIRE(mkdir("traces", 0777) == 0, NULL);
    output_of("gen producer_consumer --set n=1024 -o traces/t.wmt");
    for (size_t i = 0; i < WM_ARRAY_LEN(commands); i++) {
        make_shards(commands[i], 2);
        expect_shards_add_up(commands[i], 2, "json");
    }
    output_of("gen producer_consumer --set n=2048 -o traces/t.wmt");
    output_of("sweep traces --vary sms=2,4,8 --shard 1/2 -o s1.json");
    expect_refusal("report s0.json s1.json", 2, "the contents of its workload");
    expect_refusal("sweep - --blocks 32,64 --launch 1 --shard 0/2 < traces/t.wmt", 2, "a pipe");
}

static void a_sweep_that_cannot_launch_fails_when_it_is_merged(void)
{
    make_shards("sweep copy.wm --blocks 2048,4096", 2);
    expect_refusal("report s0.json s1.json", 2, "none of the 2 configurations can launch");
}

static void missing_and_repeated_shards_are_named(void)
{
    make_shards(MIXED, 7);
    expect_refusal("report s5.json s1.json", 2, "shards 0, 2 to 4 and 6 of 7 are missing");
    expect_refusal("report s0.json", 2, "shards 1 to 6 of 7 are missing");
    expect_refusal("report s1.json ./s1.json", 2, "shard 1 is given twice, in ./s1.json and in s1");
    EXPECT_CONTAINS("alone", output_of(MIXED " --shard 1/7"), "it is shard 1 of 7");
    EXPECT_CONTAINS("even", output_of(MIXED " --shard 4/7"), "It has 2 of 12 configurations");
    EXPECT_CONTAINS("even", output_of(MIXED " --shard 5/7"), "It has 1 of 12 configurations");

    const outcome some =
        run_warpmem("report --partial s1.json s2.json s1.json s4.json -o some.json");
    EXPECT_EQUAL("partial", some.status, 0);
    EXPECT_CONTAINS("partial", some.errors, "shards 0, 3, 5 and 6 of 7 are missing");
    expect_file_holds("some.json", run_warpmem("report --partial some.json --format json").out);
    EXPECT_CONTAINS("partial", run_warpmem("report --partial some.json").out,
                    "This result is partial: of 7 shards, it lacks 0, 3, 5 and 6.");
    EXPECT_TEXT("the rest", output_of("report s0.json s3.json some.json s5.json s6.json"),
                output_of(MIXED));

    write_text("torn.json", "{\"format_version\"");
    const outcome torn = run_warpmem("report --partial torn.json s1.json gone.json s2.json");
    EXPECT_CONTAINS("torn", torn.out, "It has 4 of 12 configurations");
    EXPECT_CONTAINS("torn", torn.errors, "2 files could not be read; the first: torn.json");
    EXPECT_CONTAINS("torn", torn.errors, "shards 0 and 3 to 6 of 7 are missing");
    expect_refusal("report torn.json s1.json", 2, "torn.json");
    expect_refusal("report --partial torn.json gone.json", 2, "torn.json");
}

static void expect_foreign(const char *why)
{
    const outcome run = run_warpmem("report odd.json s1.json s2.json");
    EXPECT_EQUAL(why, run.status, 2);
    EXPECT_CONTAINS(why, run.errors, "odd.json does not belong with s1.json");
    EXPECT_CONTAINS(why, run.errors, why);
}

static void foreign_shards_are_named(void)
{
    write_text("mine.ini", "sms = 4\n");
    make_shards(MIXED " --gpu mine.ini", 3);
    output_of(MIXED " --gpu mine.ini --shard 0/4 -o odd.json");
    expect_foreign("it is one of 4 shards, not of 3");
    output_of(MIXED " --gpu a100 --shard 0/3 -o odd.json");
    expect_foreign("its command has 'a100' in place of 'mine.ini'");
    output_of(MIXED " --gpu mine.ini -o odd.json");
    expect_foreign("it is not a shard");

    wm_buffer saved = read_file("s0.json");
    char *version = strstr(saved.bytes, wm_version());
    REQUIRE(version, NULL);
    *version = '9';
    write_text("odd.json", saved.bytes);
    wm_buffer_free(&saved);
    expect_foreign("it is from warpmem 9.");

    write_text("mine.ini", "sms = 5\n");
    output_of(MIXED " --gpu mine.ini --shard 0/3 -o odd.json");
    expect_foreign("the contents of its GPU's preset differ");
    write_text("mine.ini", "sms = 4 # as before\n");
    write_text("copy.wm", "param step = 1; global float a[8192]; load a[threadIdx.x * step];");
    output_of(MIXED " --gpu mine.ini --shard 0/3 -o odd.json");
    expect_foreign("the contents of its workload");
    write_text("copy.wm", copy);
}

/* nvcc gives an inlined function of an anonymous namespace another name in each compilation. */
static void compiled_shards_agree_until_a_header_changes(void)
{
#define COMPILED "sweep k.cu --grid 1 --regs 16 --blocks 32,64"
    write_text("k.h", "namespace { __device__ int at(int i) { return 2 * i; } }\n");
    write_text("k.cu", "#include \"k.h\"\n__global__ void k(int *a) { a[at(threadIdx.x)] = 1; }\n");
    if (system("command -v nvcc >/dev/null || command -v clang >/dev/null") != 0) {
        printf("skipped: no compiler for CUDA is installed\n");
        return;
    }
    make_shards(COMPILED, 2);
    EXPECT_CONTAINS("merged", output_of("report s0.json s1.json"), "Block shapes of k");
    write_text("k.h", "namespace { __device__ int at(int i) { return 3 * i; } }\n");
    output_of(COMPILED " --shard 1/2 -o s1.json");
    expect_refusal("report s0.json s1.json", 2, "the contents of its workload");
}

static void wrong_shards_are_refused(void)
{
    expect_refusal("sweep vecadd --shard 4/4", 2, "they count from 0 to 3");
    expect_refusal("sweep vecadd --shard 0/0", 2, "1 to 100000 shards");
    expect_refusal("sweep vecadd --shard 3", 2, "as in 0/4");
    expect_refusal("sweep vecadd --shard /4", 2, "as in 0/4");
}

static void gnu_parallel_gives_the_whole(void)
{
    if (system("parallel --version 2>/dev/null | grep -q GNU") != 0) {
        printf("skipped: GNU parallel is not installed\n");
        return;
    }
    EXPECT_EQUAL("status",
                 system("HOME=$PWD WARPMEM='" WARPMEM_PROGRAM "' '" WARPMEM_SOURCE_DIR
                        "/examples/batch/parallel.sh' 3 'a {} b.json' -e 'global int a[64]; if "
                        "(1) {} load a[threadIdx.x];' --blocks 8,16,32,64"),
                 0);
    expect_file_holds("a {} b.json",
                      output_of("sweep -e 'global int a[64]; if (1) {} load "
                                "a[threadIdx.x];' --blocks 8,16,32,64 --format json"));
    CU_ASSERT_FALSE(file_exists("a {} b.json.shards"));
}

TEST_MAIN(TEST(merged_shards_are_the_whole_in_every_format), TEST(advice_goes_to_the_best_of_all),
          TEST(traces_are_sharded_too), TEST(a_sweep_that_cannot_launch_fails_when_it_is_merged),
          TEST(missing_and_repeated_shards_are_named), TEST(foreign_shards_are_named),
          TEST(compiled_shards_agree_until_a_header_changes), TEST(wrong_shards_are_refused),
          TEST(gnu_parallel_gives_the_whole))
