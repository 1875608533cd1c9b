/* Each text input, saved in the ways that people and their programs save files, gives the clean
 * file's result or a message that names the cause. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/recipes.h"

enum {
    BOM,
    CRLF,
    UTF16,
    EMPTY_ROWS,
    TITLE,
    TABS,
    PASTED,
    SEMICOLONS,
    COMMAS_TO_TABS,
    UPPER,
    LOWER,
    FORMS
};

static const struct {
    const char *name, *start;
    char from;
    const char *to;
} forms[FORMS] = {
    [BOM] = {"a BOM", WM_BYTE_ORDER_MARK, 0, NULL},
    [CRLF] = {"CRLF", "", '\n', "\r\n"},
    [UTF16] = {"UTF-16", "\xff\xfe", 0, NULL},
    [EMPTY_ROWS] = {"empty rows", "\n", '\n', "\n \t\n"},
    [TITLE] = {"a title", "My run of 3 May\n", 0, NULL},
    [TABS] = {"tabs for spaces", "", ' ', " \t"},
    [PASTED] = {"no-break spaces", "", ' ', "\xc2\xa0"},
    [SEMICOLONS] = {"semicolons", "", ',', ";"},
    [COMMAS_TO_TABS] = {"tabs for commas", "", ',', "\t"},
    [UPPER] = {"upper case", "", 0, NULL},
    [LOWER] = {"lower case", "", 0, NULL},
};

typedef struct {
    const char *path, *text, *command;
    const char *figure;          /* that every output holds, worked out by hand */
    const char *refusals[FORMS]; /* a part of the message, or NOT_A_FORM */
} sample;

/* A change that makes another file, as a semicolon for a comma does in C. */
#define NOT_A_FORM ""
#define COMMAS_ARE_SYNTAX [SEMICOLONS] = NOT_A_FORM, [COMMAS_TO_TABS] = NOT_A_FORM
#define NAMES_THE_SPACE [PASTED] = "a no-break space"
#define ANALYZE(path) "analyze " path " --jobs 1 --format json"
#define ONE_WARP " --block 32 --grid 1 --regs 32"
#define LOADED(sectors) "\"global_load_sectors\": " #sectors ","
#define EVERY_OTHER "param n = 64;\nglobal float a[n];\nload a[2 * threadIdx.x];\n"

static const sample samples[] = {
    {"p.wm",
     EVERY_OTHER,
     ANALYZE("p.wm"),
     LOADED(8),
     {[TITLE] = "is a title, put //",
      [UPPER] = "Did you mean 'param'",
      [LOWER] = "Did you mean 'threadIdx'"}},
    {"k.ptx",
     PTX_MODULE PTX_ENTRY("k") PTX_END,
     ANALYZE("k.ptx") ONE_WARP,
     "\"global_store_sectors\": 8,",
     {COMMAS_ARE_SYNTAX, NAMES_THE_SPACE, [UPPER] = "expected '.version', found '.VERSION'"}},
    {"triton.json",
     "{\"name\":\"k\",\n\"shared\": 4096}\n",
     ANALYZE("triton.ptx") " --grid 1 --regs 32",
     "\"shared_bytes\": 4096",
     {COMMAS_ARE_SYNTAX, NAMES_THE_SPACE, [UPPER] = "should have \"shared\""}},
    {"t.csv",
     CSV_HEADER ",lane1\n" CSV_ROW ",0x20a0\n" CSV_ROW ",4100\n",
     ANALYZE("t.csv"),
     LOADED(3),
     {0}},
    {"t.csv", "thread,op,address\n0,load,0xa0\n1,load,4096\n", ANALYZE("t.csv"), LOADED(2), {0}},
    {"kernel-1.traceg",
     ACCELSIM_HEADER("1") "#BEGIN_TB\nthread block = 0,0,0\nwarp = 0\ninsts = 2\n"
                          "00a0 ffffffff 1 R2 LDG.E.64 1 R2 8 1 0x7f00001a00 8\n00b0 ffffffff 0 "
                          "EXIT 0 0\n#END_TB\n",
     ANALYZE("kernel-1.traceg"),
     LOADED(8),
     {NAMES_THE_SPACE, [SEMICOLONS] = "'(1;1;1)' is no value",
      [COMMAS_TO_TABS] = "'(1 1 1)' is no value"}},
    {"kernelslist.g",
     "MemcpyHtoD,0x7f00001a00,4096\nkernel-1.traceg\n",
     ANALYZE("kernelslist.g"),
     "\"array\": \"0x7f00001a00\"",
     {[UPPER] = "cannot be found: KERNEL-1.TRACEG"}},
    {"nvbit.log",
     NVBIT_LAUNCH("0") NVBIT_LOAD("0", ""),
     ANALYZE("nvbit.log"),
     "\"registers\": 16",
     {[SEMICOLONS] = "x,y,z but found '1;1;1'", [COMMAS_TO_TABS] = "x,y,z but found '1 1 1'"}},
    {"cu.ndjson",
     CUTRACER_LOAD("0", "0"),
     ANALYZE("cu.ndjson"),
     LOADED(1),
     {COMMAS_ARE_SYNTAX, [TABS] = NOT_A_FORM, [UPPER] = "letter case"}},
    {"cu.log",
     "CTX 0x1 - kernel_launch_id 0 - CTA 0,0,0 - warp 0 - PC 0 - LDG.E R4, [R2] ;:\n"
     "  Memory Addresses:\n    T00: 0x0000000000000100\n    T01: 0x00000000000001a0\n\n",
     ANALYZE("cu.log"),
     LOADED(2),
     {NAMES_THE_SPACE, [SEMICOLONS] = "x,y,z but found '0;0;0'",
      [COMMAS_TO_TABS] = "x,y,z but found '0 0 0'"}},
    {"gpu.ini",
     "[gpu]\nbase = h100\nmax_blocks = 5\n",
     ANALYZE("p.wm") " --gpu gpu.ini",
     "\"blocks_per_sm\": 5,",
     {0}},
    {"plan.ini",
     "[mine]\nworkload = vecadd\nblocks = 32,64\ndomain = 64\n",
     "batch plan.ini --jobs 1 --format json",
     LOADED(16),
     {[COMMAS_TO_TABS] = "plan.ini:3: --blocks"}},
    {"saved.json",
     NULL,
     "diff saved.json p.wm --format json",
     "\"before\": 8,",
     {COMMAS_ARE_SYNTAX,
      NAMES_THE_SPACE, [TABS] = NOT_A_FORM, [UPPER] = "invalid token", [LOWER] = NOT_A_FORM}},
    {"export.csv",
     "\"ID\",\"Kernel Name\",\"gpu__time_duration.sum\"\n\"\",\"\",\"us\"\n\"0\",\"p\",\"7\"\n",
     "diff p.wm export.csv --format json",
     "\"measured\": 7000",
     {[TABS] = NOT_A_FORM, [PASTED] = "its header is not"}},
};

static void save_in_form(const char *path, const char *text, uint32_t form)
{
    wm_buffer saved = {0};
    wm_buffer_text(&saved, forms[form].start);
    for (; *text; text++) {
        const int letter = (unsigned char)*text;
        const char changed[2] = {(char)(form == UPPER   ? toupper(letter)
                                        : form == LOWER ? tolower(letter)
                                                        : letter)};
        if (*text == forms[form].from)
            wm_buffer_text(&saved, forms[form].to);
        else
            wm_buffer_add(&saved, changed, form == UTF16 ? 2 : 1);
    }
    write_bytes(path, saved.bytes, saved.length);
    wm_buffer_free(&saved);
}

static void try_forms(const sample *input, const char *text)
{
    for (uint32_t form = 0; form < FORMS; form++) {
        const char *refusal = input->refusals[form];
        if (refusal && !*refusal)
            continue;
        char label[80];
        snprintf(label, sizeof label, "%s with %s", input->path, forms[form].name);
        save_in_form(input->path, text, form);
        const outcome run = run_warpmem(input->command);
        EXPECT_EQUAL(label, run.status, refusal ? 2 : 0);
        EXPECT_CONTAINS(label, run.status ? run.errors : run.out,
                        refusal ? refusal : input->figure);
    }
    write_text(input->path, text); /* for the samples that follow */
}

static void every_input_in_every_form(void)
{
    write_text("triton.ptx",
               "// Generated by LLVM NVPTX Back-End\n" PTX_MODULE
               ".extern .shared .align 16 .b8 global_smem[];\n"
               ".visible .entry k() .reqntid 32 { st.shared.u32 [global_smem], 0; ret; }\n");
    write_text("p.wm", EVERY_OTHER);
    const char *saved = output_of(ANALYZE("p.wm"));
    for (size_t i = 0; i < WM_ARRAY_LEN(samples); i++)
        try_forms(&samples[i], samples[i].text ? samples[i].text : saved);
}

TEST_MAIN(TEST(every_input_in_every_form))
