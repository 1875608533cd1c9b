/* Input that is missing, damaged or endless gets status 2, a message that says where, no file. */
#include <stdio.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

/* With each of `commands`, which ends in NULL. */
static void expect_refused_by(const char *const *commands, const char *arguments, const char *part)
{
    const size_t files = count_files();
    for (; *commands; commands++) {
        char line[256];
        snprintf(line, sizeof line, "%s %s -o out", *commands, arguments);
        expect_refusal(line, 2, part);
        EXPECT_EQUAL(line, count_files(), files);
    }
}

static const char *const trace_readers[] = {"analyze", "gen", "dump", NULL};
static const char *const pattern_readers[] = {"analyze", "sweep", "gen", "dump", NULL};
static const char *const result_readers[] = {"report", NULL};

static void a_missing_or_empty_file(void)
{
    write_text("empty", "");
    expect_refused_by(pattern_readers, "missing.wm", "missing.wm");
    expect_refused_by(pattern_readers, "empty", "empty");
    expect_refused_by(pattern_readers, "-", "standard input");
    expect_refused_by(result_readers, "missing.json", "missing.json");
    expect_refused_by(result_readers, "empty", "empty");
}

static void a_cut_or_damaged_trace(void)
{
    output_of("gen transpose --set n=256 --block 32x8 -o whole.wmt");
    wm_buffer trace = read_file("whole.wmt");
    const size_t places[] = {20, trace.length / 2, trace.length - 1};
    for (size_t i = 0; i < WM_ARRAY_LEN(places); i++) {
        write_bytes("cut.wmt", trace.bytes, places[i]);
        expect_refused_by(trace_readers, "cut.wmt", "cut.wmt");
        trace.bytes[places[i]] ^= 0x10;
        write_bytes("damaged.wmt", trace.bytes, trace.length);
        trace.bytes[places[i]] ^= 0x10;
        expect_refused_by(trace_readers, "damaged.wmt", "damaged.wmt");
    }
    wm_buffer_free(&trace);
}

static void a_cut_result(void)
{
    const char *json = output_of("analyze vecadd --set n=64 --block 32 --format json");
    write_bytes("cut.json", json, 200);
    expect_refused_by(result_readers, "cut.json", "cut.json");
}

static void a_mistake_in_a_pattern(void)
{
    write_text("wrong.wm", "global float a[32];\nload b[threadIdx.x];\n");
    expect_refused_by(pattern_readers, "wrong.wm --block 32", "wrong.wm:2");
    expect_refused_by(pattern_readers, "-e 'load b[0];' --block 32", "inline:1");
}

static void an_index_out_of_bounds(void)
{
    expect_refused_by(pattern_readers, "-e 'global float a[31]; load a[threadIdx.x];' --block 32",
                      "thread");
}

static void an_endless_loop(void)
{
    expect_refused_by(pattern_readers,
                      "-e 'global float a[1]; while (1) load a[0];' --block 32 "
                      "--max-instructions 10000",
                      "max-instructions");
    expect_refused_by(pattern_readers, "-e 'while (1) {}' --block 32 --max-instructions 10000",
                      "max-instructions");
}

TEST_MAIN(TEST(a_missing_or_empty_file), TEST(a_cut_or_damaged_trace), TEST(a_cut_result),
          TEST(a_mistake_in_a_pattern), TEST(an_index_out_of_bounds), TEST(an_endless_loop))
