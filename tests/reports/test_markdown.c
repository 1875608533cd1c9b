/* Markdown's files, and what GitHub's own parser makes of it. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/document/publish.h"
#include "reports/sections/report.h"
#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

#define SWEEP "sweep transpose --set n=64 --blocks 16x16,32x8,64x32 --misses --timeline "

static void expect_same_files(const char *path, const char *other)
{
    wm_buffer text = read_file(other);
    expect_file_holds(path, wm_buffer_view(&text));
    wm_buffer_free(&text);
}

static void test_a_saved_result_gives_the_same_files(void)
{
    static const char *const files[][2] = {
        {"r.md", "again/r.md"},
        {"r.html", "again/r.html"},
        {"r.shapes.svg", "again/r.shapes.svg"},
        {"r.occupancy.svg", "again/r.occupancy.svg"},
        {"r.source.svg", "again/r.source.svg"},
        {"r.traffic.svg", "again/r.traffic.svg"},
        {"r.timeline.svg", "again/r.timeline.svg"},
    };
    REQUIRE(mkdir("again", 0777) == 0, NULL);
    output_of(SWEEP "-o r.md");
    output_of(SWEEP "-o r.html");
    output_of(SWEEP "-o r.json");
    output_of("report r.json -o again/r.md");
    output_of("report r.json -o again/r.html");
    for (size_t i = 0; i < WM_ARRAY_LEN(files); i++)
        expect_same_files(files[i][0], files[i][1]);
}

/* On the H100, 64 warp slots, 32 block slots, 65,536 registers, and 228 KiB of shared memory of
 * which a block takes 1 KiB more than it asks for. */
static void test_each_limit_of_occupancy_is_drawn(void)
{
    const char *svg =
        output_of("analyze -e 'shared float t[8192]; load t[0];' --block 128 --regs 64 "
                  "--format svg");
    static const char *const rows[] = {">room for 16 blocks<", ">room for 32 blocks<",
                                       ">room for 8 blocks<", ">room for 6 blocks: the limit<"};
    for (size_t i = 0; i < WM_ARRAY_LEN(rows); i++)
        EXPECT_CONTAINS("limit", svg, rows[i]);
    EXPECT_EQUAL("no label is shortened", strstr(svg, "...") != NULL, false);
}

static void test_streams_link_to_no_files(void)
{
    static const char *const lines[] = {"report r.json --format md",
                                        "report r.json --format md -o /dev/stdout",
                                        "report r.json --format md -o /dev/fd/2"};
    const size_t files = count_files();
    for (size_t i = 0; i < WM_ARRAY_LEN(lines); i++) {
        const outcome run = run_warpmem_in((surroundings){.errors = TO_TERMINAL}, lines[i]);
        const char *text = *run.out ? run.out : run.errors;
        EXPECT_CONTAINS(lines[i], text, "# Block shapes");
        CU_ASSERT_PTR_NULL(strstr(text, ".svg"));
    }
    EXPECT_EQUAL("files", count_files(), files);
}

static void test_reports_keep_out_of_each_others_way(void)
{
    output_of("report r.json -o r.markdown");
    CU_ASSERT(file_exists("r.markdown_shapes.svg"));
    output_of("report r.json -o r.md");
    REQUIRE(link("r.json", "s.traffic.svg") == 0, NULL);
    const size_t files = count_files();
    expect_refusal("report s.traffic.svg -o s.md", 2, "s.traffic.svg is in the way");
    EXPECT_EQUAL("none of the set appears", count_files(), files);
    expect_same_files("s.traffic.svg", "r.json");
    const outcome full =
        run_warpmem_in((surroundings){.largest_file = 6000}, "report r.json -o t.md");
    CU_ASSERT(full.status != 0);
    EXPECT_EQUAL("nor when the disk fills", count_files(), files);
}

static void test_a_comment_fits(void)
{
    char code[150] = "";
    memset(code, 'x', sizeof code - 1);
    wm_result *result = made_result(false);
    for (uint32_t i = 0; i < 10; i++) {
        wm_kernel_result *kernel = made_kernel(result, (wm_dim3){32, 1 + i, 1}, 0, 1000);
        made_sites(result, kernel, 30);
        for (size_t site = 0; site < kernel->site_count; site++)
            kernel->sites[site].text = kernel->sites[site].array = code;
    }
    CU_ASSERT(strlen(rendered(result, "md")) <= 65536);
    EXPECT_CONTAINS("says so", rendered(result, "md"), "each of the 5 worst kernels");
    wm_result_free(result);
}

/* HTML without its spaces, drawings and attributes, and with one way to write each character. */
static wm_buffer skeleton(const char *html)
{
    static const char *const same[][2] = {{"&lt;", "&#60;"}, {"\xe2\x81\xa0", ""},
                                          {"&gt;", "&#62;"}, {"&amp;", "&#38;"},
                                          {"&quot;", "\""},  {"<tbody>", ""},
                                          {"</tbody>", ""},  {"</div>", ""},
                                          {" ", ""},         {"\n", ""}};
    wm_buffer out = {0};
    REQUIRE(html, NULL);
    while (*html && strncmp(html, "</main>", 7) != 0) {
        size_t row = 0;
        while (row < WM_ARRAY_LEN(same) && strncmp(html, same[row][0], strlen(same[row][0])) != 0)
            row++;
        if (strncmp(html, "<p><img", 7) == 0 || strncmp(html, "<figure>", 8) == 0) {
            wm_buffer_text(&out, "<figure>");
            html = strchr(strstr(html, html[1] == 'p' ? "</p>" : "</figure>"), '>') + 1;
        } else if (row < WM_ARRAY_LEN(same)) {
            wm_buffer_text(&out, same[row][1]);
            html += strlen(same[row][0]);
        } else if (*html == '<') {
            wm_buffer_add(&out, html, strncmp(html, "<div", 4) != 0 ? strcspn(html, " >") : 0);
            html += strcspn(html, ">") + 1;
        } else {
            wm_buffer_add(&out, html++, 1);
        }
    }
    return out;
}

static wm_buffer parsed(const char *path)
{
    if (system("command -v cmark-gfm >/dev/null") != 0)
        skip_tests("cmark-gfm is not installed");
    REQUIRE(rename(path, "in.md") == 0, NULL);
    REQUIRE(system("cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist "
                   "-e footnotes in.md > out.html") == 0,
            NULL);
    return read_file("out.html");
}

/* The page has each cell and each word as the document does, so any markup that a name starts, or
 * any cell that it splits, is a difference. */
static void expect_same_as_page(const char *markdown, const char *page, const char *part)
{
    wm_buffer texts[4] = {parsed(markdown), read_file(page)};
    texts[2] = skeleton(texts[0].bytes);
    texts[3] = skeleton(strstr(texts[1].bytes, "<h1>"));
    const char *got = wm_buffer_view(&texts[2]);
    const char *want = wm_buffer_view(&texts[3]);
    EXPECT_CONTAINS(markdown, got, part);
    while (*got && *got == *want)
        got++, want++;
    EXPECT_TEXT(markdown, got, want);
    for (size_t i = 0; i < WM_ARRAY_LEN(texts); i++)
        wm_buffer_free(&texts[i]);
}

static void write_named(const char *name, const char *path)
{
    wm_result *result = made_sweep_of(name);
    wm_document doc = wm_doc_for(wm_format_for_path(path), path);
    const char *words = wm_doc_words(&doc, name, WM_PAGE_WIDTH, WM_CUT_END);
    wm_describe_result(&doc, result, 1);
    for (wm_block_kind kind = WM_BLOCK_TITLE; kind <= WM_BLOCK_CODE; kind++)
        wm_doc_add(&doc, kind, "%s", words);
    wm_error err;
    REQUIRE(wm_doc_write(&doc, wm_format_for_path(path), path, &err) == WM_OK, &err);
    wm_result_free(result);
}

static void test_markdown_says_what_the_page_does(void)
{
    static const char names[] =
        "a|b,a\\|b\\,<script>alert(1)</script>,=cmd(),`a``b,\x1b[2J\x1b]0;a\a,# a,#,- a,+ a,1. "
        "a,2),"
        "---,    a,[x] a,> a,![a](b) [^c],*a* __b__ ~c~,&lt; <!--,www.a.example http://b.example,"
        "a@b.example,a\n\n| b |";
    wm_span rest = wm_span_of(names);
    for (wm_span piece; wm_span_split(&rest, ",", &piece);) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", WM_SPAN_ARGS(piece));
        write_named(name, "names.md");
        write_named(name, "names.html");
        expect_same_as_page("names.md", "names.html", "<td4.00</td<td1.00x</td");
    }
}

static void test_a_hostile_trace_stays_text_in_every_format(void)
{
#define NAME "=cmd()|<script>`\x1b[2J"
    static const char *const endings[] = {"txt", "json", "csv", "svg", "html", "md"};
    write_text(NAME ".csv",
               "kernel,site,array,source,space,op,width,lane0,lane1\n" NAME "," NAME "," NAME
               ",,shared,load,4,0,128\n" NAME ",b," NAME "," NAME ":7,global,load,4,0,4096\n");
    for (size_t i = 0; i < WM_ARRAY_LEN(endings); i++) {
        char line[80];
        snprintf(line, sizeof line, "analyze " NAME ".csv -o h.%s", endings[i]);
        output_of(line);
        wm_buffer text = read_file(strrchr(line, ' ') + 1);
        const bool is_markup = strstr("svg html", endings[i]);
        EXPECT_CONTAINS(endings[i], text.bytes,
                        is_markup                        ? "=cmd()|&#60;script&#62;`?[2J"
                        : strcmp(endings[i], "csv") == 0 ? "\n'=cmd()|<script>`?[2J,"
                                                         : "=cmd()|<script>`");
        CU_ASSERT_PTR_NULL(strchr(text.bytes, '\x1b'));
        CU_ASSERT(!is_markup || !strstr(text.bytes, "<script>`"));
        wm_buffer_free(&text);
    }
    expect_same_as_page("h.md", "h.html", "<td<code=cmd()|&#60;script&#62;`?[2J</code</td");
}

static void test_links_lead_to_the_plots(void)
{
    wm_buffer html = parsed("r.md");
    size_t links = 0;
    for (const char *at = strstr(html.bytes, "src=\""); at; at = strstr(at + 1, "src=\"")) {
        char path[64] = "";
        links += sscanf(at, "src=\"%63[^\"]", path) == 1;
        EXPECT_EQUAL(path, file_exists(path), true);
    }
    CU_ASSERT(links >= 5);
    wm_buffer_free(&html);
    write_named("k", "a:b (#1?) 5%\xc3\xa9.md");
    html = parsed("a:b (#1?) 5%\xc3\xa9.md");
    EXPECT_CONTAINS("link", html.bytes,
                    "<img src=\"a%3Ab%20%28%231%3F%29%205%25%C3%A9.shapes.svg\" alt=\"Heat map of "
                    "time by block shape. The fastest is block 32x8 of k (k=1), at 4.00 us.\"");
    CU_ASSERT(file_exists("a:b (#1?) 5%\xc3\xa9.shapes.svg"));
    wm_buffer_free(&html);
}

TEST_MAIN(TEST(test_a_saved_result_gives_the_same_files),
          TEST(test_each_limit_of_occupancy_is_drawn), TEST(test_streams_link_to_no_files),
          TEST(test_reports_keep_out_of_each_others_way), TEST(test_a_comment_fits),
          TEST(test_markdown_says_what_the_page_does),
          TEST(test_a_hostile_trace_stays_text_in_every_format), TEST(test_links_lead_to_the_plots))
