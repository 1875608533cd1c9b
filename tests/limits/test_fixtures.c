/* What release 0.1 saved opens whole, and what a later one saves is refused by its version.
 * tests/fixtures/README.md works out the expected values. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "traces/wmt/chunks.h"

static json_t *json_of(const char *command)
{
    char line[128];
    snprintf(line, sizeof line, "%s --format json", command);
    REQUIRE(file_exists("old") || symlink(WARPMEM_SOURCE_DIR "/tests/fixtures/0.1", "old") == 0,
            NULL);
    json_t *root = json_loads(output_of(line), 0, NULL);
    REQUIRE(root, NULL);
    return root;
}

static json_t *member_at(json_t *value, const char *path)
{
    wm_span rest = wm_span_of(path);
    for (wm_span step; wm_span_split(&rest, ".", &step);) {
        char key[64];
        snprintf(key, sizeof key, "%.*s", WM_SPAN_ARGS(step));
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    }
    return value;
}

static void figures_are_as_worked_out(void)
{
    static const struct {
        const char *command;
        struct {
            const char *path;
            int64_t value;
        } figures[8];
    } cases[] = {
        {"analyze old/pattern.wmt",
         {{"kernels.0.totals.global_load_requests", 4},
          {"kernels.0.totals.global_load_sectors", 32},
          {"kernels.0.totals.shared_bank_conflicts", 124},
          {"kernels.0.totals.barriers", 4},
          {"kernels.0.shared_bytes", 8192},
          {"kernels.0.registers", 16},
          {"kernels.0.params.pitch", 2}}},
        {"analyze old/ptx.wmt",
         {{"kernels.0.grid.0", 3},
          {"kernels.0.totals.global_load_sectors", 12},
          {"kernels.0.totals.global_store_sectors", 48}}},
        {"report old/analyze.json",
         {{"kernels.0.totals.shared_wavefronts", 128},
          {"kernels.0.misses.l1.cold", 32},
          {"kernels.0.misses.l2.cold", 32},
          {"kernels.0.advice.suggestions.0.after.global_sectors", 16},
          {"kernels.0.advice.suggestions.0.after.shared_wavefronts", 4},
          {"kernels.0.advice.suggestions.0.after.shared_bytes", 8448}}},
        {"report old/sweep.json",
         {{"kernels.0.totals.global_load_sectors", 16},
          {"kernels.1.totals.global_load_sectors", 128}}},
        {"report old/shard-1.json old/shard-0.json",
         {{"kernels.0.totals.global_load_sectors", 16},
          {"kernels.1.totals.global_load_sectors", 128}}},
        {"report old/plan.json",
         {{"jobs.0.kernels.0.totals.global_load_sectors", 64},
          {"jobs.1.kernels.0.totals.global_load_sectors", 64}}},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        json_t *root = json_of(cases[i].command);
        for (size_t n = 0; cases[i].figures[n].path; n++) {
            const char *path = cases[i].figures[n].path;
            EXPECT_EQUAL(path, json_integer_value(member_at(root, path)),
                         cases[i].figures[n].value);
        }
        json_decref(root);
    }
}

/* A later release may add keys. */
static void expect_kept(const char *name, json_t *saved, json_t *shown)
{
    const char *key = NULL;
    json_t *member = NULL;
    size_t index = 0;
    json_object_foreach (saved, key, member)
        expect_kept(key, member, json_object_get(shown, key));
    json_array_foreach (saved, index, member)
        expect_kept(name, member, json_array_get(shown, index));
    if (!json_is_object(saved) && !json_is_array(saved))
        EXPECT_EQUAL(name, json_equal(saved, shown), true);
}

static void no_saved_value_is_lost(void)
{
    static const char *const cases[][2] = {
        {"report old/analyze.json", "old/analyze.json"},
        {"report old/sweep.json", "old/sweep.json"},
        {"report old/shard-0.json old/shard-1.json", "old/sweep.json"},
        {"report old/plan.json", "old/plan.json"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        json_t *shown = json_of(cases[i][0]);
        json_t *saved = json_load_file(cases[i][1], 0, NULL);
        REQUIRE(saved, NULL);
        expect_kept(cases[i][0], saved, shown);
        json_decref(saved);
        json_decref(shown);
    }
}

static void a_newer_version_is_refused_with_both_numbers(void)
{
    uint8_t header[WM_WMT_HEADER_BYTES];
    wm_wmt_header_encode(27, header);
    write_bytes("new.wmt", header, sizeof header);
    expect_refusal("analyze new.wmt", 2, ".wmt version 27, and this warpmem reads up to version 1");

    write_text("new.json", "{\"format_version\": 27}");
    static const char *const readers[] = {"report new.json", "diff new.json new.json",
                                          "check vecadd --set n=32 --baseline new.json"};
    for (size_t i = 0; i < WM_ARRAY_LEN(readers); i++)
        expect_refusal(readers[i], 2, "version 27, but this warpmem reads up to 1");

    write_text("new.journal", "warpmem journal 27\nrecords");
    expect_refusal("sweep vecadd --set n=32 --journal new.journal", 2,
                   "journal version 27, and this warpmem reads version 1");
    expect_file_holds("new.journal", "warpmem journal 27\nrecords");
}

TEST_MAIN(TEST(figures_are_as_worked_out), TEST(no_saved_value_is_lost),
          TEST(a_newer_version_is_refused_with_both_numbers))
