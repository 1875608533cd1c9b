/* What `warpmem check` writes, and that its manual and its help are right. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/checks.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define PATTERN "block 32;\nglobal float a[999], b[999];\n"
#define STRIDED "  load a[2 * threadIdx.x];\n"

/* The value at a path such as "runs.0.results", as JSON. It lasts until the next call. */
static const char *json_at(const char *file, const char *path)
{
    static char text[512];
    json_t *top = json_load_file(file, 0, NULL);
    const json_t *value = top;
    for (wm_span rest = wm_span_of(path), step; wm_span_split(&rest, ".", &step);)
        value = json_is_array(value) ? json_array_get(value, strtoul(step.start, NULL, 10))
                                     : json_object_getn(value, step.start, step.length);
    const size_t length = json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
    text[WM_MIN(length, sizeof text - 1)] = '\0';
    json_decref(top);
    return text;
}

#define FIRST "runs.0.results.0."
#define SECOND "runs.0.results.1."
#define PLACE "locations.0.physicalLocation."

static void sarif_has_what_code_scanning_needs(void)
{
    static const char *const expected[][2] = {
        {"version", "\"2.1.0\""},
        {"runs.0.tool.driver.rules.0.id", "\"excess\""},
        {"runs.0.tool.driver.rules.0.shortDescription.text", "\"Broken budget: excess\""},
        {FIRST "ruleIndex", "0"},
        {FIRST "level", "\"error\""},
        {FIRST "suppressions", "[]"},
        {FIRST PLACE "artifactLocation",
         "{\"uri\": \"my%20src/a%23%C3%A9.wm\", \"uriBaseId\": \"%SRCROOT%\"}"},
        {FIRST PLACE "region",
         "{\"startLine\": 3, \"endLine\": 3, \"startColumn\": 3, \"endColumn\": 27}"},
        {SECOND "level", "\"note\""},
        {SECOND "suppressions.0.justification", "\"waived by '--waive array=b' (known)\""},
        {"runs.0.invocations.0.exitCode", "1"},
    };
    REQUIRE(mkdir("my src", 0777) == 0, NULL);
    write_text("my src/a#é.wm", PATTERN STRIDED "load b[3 * threadIdx.x];\n");
    const outcome run = run_warpmem(
        "check './my src/a#é.wm' --max excess=0 --waive array=b,reason=known -o x.sarif");
    EXPECT_EQUAL("status", run.status, 1);
    EXPECT_TEXT("standard output", run.out, "");
    EXPECT_CONTAINS("the path as given", run.errors, "./my src/a#é.wm:3: error: ");
    for (size_t i = 0; i < WM_ARRAY_LEN(expected); i++)
        EXPECT_TEXT(expected[i][0], json_at("x.sarif", expected[i][0]), expected[i][1]);
    run_warpmem("check 'my src/a#é.wm' --max excess=0 --source-root 'my src' --format sarif > y");
    EXPECT_TEXT("root", json_at("y", FIRST PLACE "artifactLocation.uri"), "\"a%23%C3%A9.wm\"");
}

static void a_fingerprint_follows_its_line(void)
{
    write_text("k.wm", PATTERN STRIDED);
    run_warpmem("check k.wm --max excess=0 -o old.sarif");
    write_text("k.wm", "// Moved.\n" PATTERN "load a[2*threadIdx.x]; // Why?\n" STRIDED);
    run_warpmem("check k.wm --max excess=1 -o new.sarif");
    wm_buffer old = {0};
    wm_buffer_text(&old, json_at("old.sarif", FIRST "partialFingerprints.primaryLocationLineHash"));
    EXPECT_CONTAINS("first", old.bytes, ":1\"");
    EXPECT_TEXT("moved", json_at("new.sarif", FIRST "partialFingerprints.primaryLocationLineHash"),
                old.bytes);
    EXPECT_CONTAINS("twin", json_at("new.sarif", SECOND "partialFingerprints"), ":2\"");
    wm_buffer_free(&old);
}

/* A result has only "k.cuh", and another file of that name comes first. */
static void a_header_is_found_by_its_line(void)
{
    REQUIRE(mkdir("a", 0777) == 0 && mkdir("b", 0777) == 0, NULL);
    write_text("a/k.cuh", "// Another.\nint other;\n");
    write_text("b/k.cuh", "// The one.\n*p = 1;\n");
    write_text("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.file 1 \"b/k.cuh\"\n"
                        ".entry k(.param .u64 p) {\n.reg .b64 %a;\n.loc 1 2 1\n"
                        "ld.param.u64 %a, [p];\nst.global.u32 [%a], 1;\nret;\n}\n");
    EXPECT_CHECKS("k.ptx --block 32 --grid 1 --regs 16",
                  {"--max requests=0", 1, "b/k.cuh:2: error: ", 1});
}

static void json_and_markdown(void)
{
    static const char *const expected[][2] = {
        {"passed", "false"},           {"requests", "1"},
        {"checks.0.broken", "1"},      {"findings.0.line", "3"},
        {"findings.0.value", "2.0"},   {"findings.0.limit", "1.25"},
        {"findings.0.array", "\"a\""}, {"findings.0.waiver", "null"}};
    write_text("k.wm", PATTERN STRIDED);
    run_warpmem("check k.wm --max sectors_over_ideal=1.25 -o k.json");
    for (size_t i = 0; i < WM_ARRAY_LEN(expected); i++)
        EXPECT_TEXT(expected[i][0], json_at("k.json", expected[i][0]), expected[i][1]);
    const outcome run = run_warpmem("check k.wm --max sectors_over_ideal=1.25 --format markdown");
    EXPECT_CONTAINS("title", run.out, "# Memory check of `k.wm` failed\n");
    EXPECT_CONTAINS("row", run.out, "| `k.wm:3` | `sectors_over_ideal` | the global load of `a`");
    EXPECT_CONTAINS("messages", run.errors, "k.wm:3: error: ");
}

static void names_stay_text(void)
{
    write_text("::x.csv", "kernel,site,space,op,width,lane0,lane1\n"
                          "\"a|<script>=cmd()\033[2J\n::error::b\","
                          "\"##[error]c.cu:1: error: {0}[d](e)\",global,load,4,0,64\n");
    output_of("analyze ::x.csv -o x.json");
    static const char *const formats[] = {"text", "sarif", "json", "md"};
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        wm_buffer line = {0};
        wm_buffer_printf(&line, "check x.json --max excess=0 --waive site=z --format %s",
                         formats[i]);
        const outcome run = run_warpmem(line.bytes);
        const char *log = i ? run.errors : run.out;
        EXPECT_EQUAL(formats[i], run.status, 1);
        EXPECT_EQUAL(formats[i], count_occurrences(run.out, "\033"), 0);
        EXPECT_EQUAL(formats[i], count_occurrences(run.out, "\n::"), 0);
        EXPECT_EQUAL(formats[i], count_occurrences(run.out, "##["), 0);
        EXPECT_EQUAL(formats[i], count_occurrences(log, "##["), 0);
        EXPECT_EQUAL(formats[i], count_occurrences(log, "error: "), 1);
        EXPECT_EQUAL(formats[i], count_occurrences(log, "c.cu:1: "), 0);
        wm_buffer_free(&line);
    }
    EXPECT_CONTAINS("md", run_warpmem("check x.json --max excess=0 --format md").out,
                    "`a\\|<script>=cmd()?[2J ::error::b`");
    run_warpmem("check x.json --max excess=0 -o x.sarif");
    EXPECT_CONTAINS("sarif", json_at("x.sarif", FIRST "message.text"), "{{0}}[d] (e)");
    EXPECT_EQUAL("a refusal",
                 count_occurrences(run_warpmem("check x.json --max excess=0,site=z").errors, "##["),
                 0);
}

static void the_library_checks_too(void)
{
    wm_error err;
    wm_result *result = analyzed("transpose", "set=n=64 block=32x32");
    wm_options *options = wm_options_new(&err);
    EXPECT_EQUAL("no budget", wm_check_budgets(NULL, false, &err), WM_ERR_USAGE);
    wm_verdict *same = wm_result_check(result, result, NULL, &err);
    REQUIRE(same && wm_options_set(options, "max", "shared_bank_conflicts=0", &err) == WM_OK, &err);
    wm_verdict *broken = wm_result_check(result, NULL, options, &err);
    REQUIRE(broken, &err);
    wm_result_free(result);
    wm_options_free(options);
    CU_ASSERT(wm_verdict_passed(same) && !wm_verdict_passed(broken));
    CU_ASSERT_PTR_NULL(wm_verdict_render(broken, "csv", &err));
    char *text = wm_verdict_render(broken, "text", &err);
    wm_buffer page = read_file(WARPMEM_SOURCE_DIR "/docs/check.md");
    const char *after_cause = text ? strstr(text, " [shared_bank_conflicts]\n") : NULL;
    REQUIRE(after_cause, NULL);
    EXPECT_CONTAINS("the manual's first example", page.bytes, after_cause);
    wm_buffer_free(&page);
    free(text);
    wm_verdict_free(same);
    wm_verdict_free(broken);
}

static void the_examples_run(void)
{
    wm_buffer page = read_file(WARPMEM_SOURCE_DIR "/docs/check.md"), help = {0};
    wm_buffer_text(&help, output_of("help check"));
    EXPECT_CONTAINS("formats", help.bytes, "text, sarif, json or md (default");
    const wm_span texts[] = {wm_buffer_span(&page), wm_buffer_span(&help)};
    size_t count = 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(texts); i++)
        for (wm_span rest = texts[i], line; wm_span_split(&rest, "\n", &line);) {
            CU_ASSERT(!i || line.length <= 100);
            line = wm_span_trim(line);
            if (!wm_span_skip(&line, "warpmem "))
                continue;
            char *words = strndup(line.start, line.length);
            EXPECT_EQUAL(words, run_warpmem(words).status, 0);
            free(words);
            count++;
        }
    CU_ASSERT(count >= 10);
    wm_buffer_free(&page);
    wm_buffer_free(&help);
}

TEST_MAIN(TEST(sarif_has_what_code_scanning_needs), TEST(a_fingerprint_follows_its_line),
          TEST(a_header_is_found_by_its_line), TEST(json_and_markdown), TEST(names_stay_text),
          TEST(the_library_checks_too), TEST(the_examples_run))
