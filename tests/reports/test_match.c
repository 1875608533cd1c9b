/* Which entries and sites of two results are the same ones. */
#include "result/match.h"
#include "result/source_code.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

enum { MOST = 4 };

typedef struct {
    const char *id, *text, *array;
    uint32_t line;
} site;

/* Site number i makes 2^i requests, so that a sum tells which went into it. */
static wm_result *with_sites(const site *sites, const char *file)
{
    wm_result *result = made_result(false);
    wm_kernel_result *kernel = made_kernel(result, (wm_dim3){32, 1, 1}, 0, 1000);
    size_t count = 0;
    while (count < MOST && sites[count].id)
        count++;
    made_sites(result, kernel, count);
    for (size_t i = 0; i < count; i++) {
        wm_site_result *made = &kernel->sites[i];
        made->id = sites[i].id;
        made->text = sites[i].text;
        made->array = sites[i].array;
        made->line = sites[i].line;
        made->file = file;
        made->counts.requests = 1U << i;
    }
    return result;
}

static void sites_match_by_text(void)
{
    static const struct {
        const char *name;
        site before[MOST], after[MOST];
        const char *pairs; /* requests before and after, around = same, ~ edited, + and - */
    } cases[] = {
        {"ids, numbers, spaces and comments do not count",
         {{"0", "x = a[i];", "a", 3}, {"1", "y = a[j];", "a", 4}},
         {{"0", " y=a[ j ]; // now first", "a", 3}, {"1", "x = /* it */ a[i];", "a", 9}},
         "2=1 1=2 "},
        {"unrolled copies add up",
         {{"0", "s += a[i];", "a", 3}},
         {{"0", "s += a[i];", "a", 3}, {"1", "s += a[i];", "a", 3}, {"2", "s += a[i];", "a", 3}},
         "1=7 "},
        {"equal lines keep the order of the source",
         {{"0", "f(a[i]);", "a", 3}, {"1", "f(a[i]);", "a", 8}},
         {{"0", "f(a[i]);", "a", 9}, {"1", "f(a[i]);", "a", 4}},
         "1=2 2=1 "},
        {"an edited line takes what is left of its array",
         {{"0", "a[i];", "a", 1}, {"1", "a[2*i];", "a", 2}, {"2", "b[i];", "b", 3}},
         {{"0", "a[3*i];", "a", 1}, {"1", "a[i];", "a", 2}, {"2", "c[i];", "c", 3}},
         "2~1 1=2 0+4 4-0 "},
        {"without source, ids decide",
         {{"0x10", "", "", 0}, {"0x20", "", "", 0}},
         {{"0x20", "", "", 0}, {"0x10", "", "", 0}, {"0x30", "", "", 0}},
         "2=1 1=2 0+4 "},
        {"an address is no lasting name for an array",
         {{"0x10", "", "0x7f3b00000000", 0}},
         {{"0x10", "", "0x7f5c00000000", 0}},
         "1=1 "},
        {"ids decide where only one side has source",
         {{"7", "", "a", 0}},
         {{"7", "a[i];", "a", 5}},
         "1=1 "},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *before = with_sites(cases[i].before, "/old/k.cu");
        wm_result *after = with_sites(cases[i].after, "new/other.cu");
        const wm_entry_pair entries = {{before->kernels.items, after->kernels.items}};
        wm_line_pairs pairs;
        REQUIRE(wm_match_sites(before, after, &entries, &before->arena, &pairs), NULL);
        wm_buffer got = {0};
        for (const wm_line_pair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
            const wm_access_line *const *line = pair->line;
            wm_buffer_printf(&got, "%d%c%d ", line[0] ? (int)line[0]->figures.counts.requests : 0,
                             "=~+-"[pair->kind],
                             line[1] ? (int)line[1]->figures.counts.requests : 0);
        }
        EXPECT_TEXT(cases[i].name, wm_buffer_view(&got), cases[i].pairs);
        wm_buffer_free(&got);
        wm_result_free(before);
        wm_result_free(after);
    }
}

static void comments_are_told_by_language(void)
{
    static const char *const cases[][3] = {
        {"k.cu", "\ta[i] = b[i]; /* runs on", "a[i]=b[i];"},
        {"k.cu", "ends here */ a[i] = 0;", "a[i]=0;"},
        {"k.cu", "f(\"a // b\", x[1'000]); // c", "f(\"a // b\",x[1'000]);"},
        {"k.py", "x = tl.load(p + i // 2)  # half", "x=tl.load(p+i//2)"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer code = {0};
        wm_add_bare_code(&code, cases[i][0], cases[i][1]);
        EXPECT_TEXT(cases[i][1], wm_buffer_view(&code), cases[i][2]);
        wm_buffer_free(&code);
    }
}

typedef struct {
    const char *name;
    uint32_t block;
    int64_t pad;
} launch;

/* An entry's time is its place, from 1. */
static wm_result *with_launches(const launch *launches, bool is_sweep)
{
    wm_result *result = made_result(is_sweep);
    for (size_t i = 0; i < MOST && launches[i].name; i++)
        made_kernel(result, (wm_dim3){launches[i].block, 1, 1}, launches[i].pad, i + 1)
            ->config.name = launches[i].name;
    return result;
}

static void entries_match_by_kernel_and_configuration(void)
{
    static const struct {
        const char *name;
        bool is_sweep;
        launch before[MOST], after[MOST];
        const char *pairs;
    } cases[] = {
        {"lone kernels", false, {{"a", 32, 0}}, {{"b", 64, 1}}, "11 "},
        {"a program, by name and order",
         false,
         {{"a", 32, 0}, {"b", 32, 0}, {"a", 32, 0}},
         {{"c", 32, 0}, {"a", 64, 0}, {"a", 64, 0}},
         "01 12 33 20 "},
        {"the configuration comes before the order",
         false,
         {{"a", 32, 0}, {"a", 64, 0}},
         {{"a", 64, 0}},
         "21 10 "},
        {"another signature or spelling",
         false,
         {{"_Z1kILi1EEvPf", 32, 0}, {"_Z1kILi2EEvPf", 32, 0}, {"_Z1gPf", 32, 0}},
         {{"void k<2>(float *)", 32, 0}, {"_Z1gPfi", 32, 0}, {"void k<3>(float *)", 32, 0}},
         "21 32 13 "},
        {"a sweep, shape by shape whatever is fixed",
         true,
         {{"a", 32, 0}, {"a", 64, 0}, {"a", 96, 0}},
         {{"a", 64, 1}, {"a", 128, 1}, {"a", 32, 1}},
         "21 02 13 30 "},
        {"a sweep of one shape, by what it varies",
         true,
         {{"a", 32, 0}, {"a", 32, 1}},
         {{"a", 64, 1}, {"a", 64, 2}},
         "21 02 10 "},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *before = with_launches(cases[i].before, cases[i].is_sweep);
        wm_result *after = with_launches(cases[i].after, cases[i].is_sweep);
        wm_entry_pairs pairs;
        REQUIRE(wm_match_entries(before, after, &before->arena, &pairs), NULL);
        wm_buffer got = {0};
        for (size_t at = 0; at < 2 * pairs.count; at++) {
            const wm_kernel_result *entry = pairs.items[at / 2].entry[at % 2];
            wm_buffer_printf(&got, at % 2 ? "%d " : "%d", entry ? (int)entry->totals.time_ns : 0);
        }
        EXPECT_TEXT(cases[i].name, wm_buffer_view(&got), cases[i].pairs);
        wm_buffer_free(&got);
        wm_result_free(before);
        wm_result_free(after);
    }
}

TEST_MAIN(TEST(sites_match_by_text), TEST(comments_are_told_by_language),
          TEST(entries_match_by_kernel_and_configuration))
