/* Which line of whose source each instruction is charged to. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_modules.h"

#define FILES                                                                                   \
    ".file 1 \"/home/u/k.cu\" .file 2 \"/home/u/cuda/include/helper.cuh\"\n"                    \
    ".file 3 \"/usr/local/cuda/bin/../targets/x86_64-linux/include/cuda/std/atomic\"\n"         \
    ".file 4 \"/tmp/warpmem-prelude-x1/warpmem/math.h\" .file 5 \"C:\\\\u\\\\other\\\\k.cu\"\n" \
    ".file 6 \"/home/u\" \"k.cu\"\n"

static const wm_location *location_of(const wm_ptx_module *module, uint32_t instr)
{
    return &module->locations.items[module->functions.items->instrs[instr].location];
}

static void expect_places(const char *function, const char *want)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text, PTX_MODULE_HEADER "%s\n" FILES, function);
    wm_ptx_module *module = parse_ptx_text("out/a.ptx", text.bytes);
    wm_buffer_clear(&text);
    for (uint32_t i = 0; i < module->functions.items->instr_count; i++)
        wm_buffer_printf(&text, "%s%s:%u", i ? " " : "", location_of(module, i)->file,
                         location_of(module, i)->line);
    EXPECT_TEXT(function, text.bytes, want);
    wm_buffer_free(&text);
    wm_ptx_module_free(module);
}

static void test_innermost_user_frame(void)
{
    expect_places(".entry k { .loc 1 5 1\n a;"
                  ".loc 2 20 3, function_name f, inlined_at 1 5 1\n b;"
                  ".loc 3 90 1, function_name g, inlined_at 2 20 3\n c;"
                  ".loc 4 7 1, function_name h, inlined_at 3 90 1\n d;"
                  ".loc 3 90 1, function_name g, inlined_at 1 8 2\n"
                  ".loc 4 7 1, function_name h, inlined_at 3 90 1\n e; }",
                  "k.cu:5 helper.cuh:20 helper.cuh:20 helper.cuh:20 k.cu:8");
}

static void test_callers_in_comments(void)
{
    expect_places(".file 7 \"/x/triton/language/standard.py\" .file 8 \"/home/u/k.py\"\n"
                  ".entry k { .loc 8 3 0\n"
                  ".loc 7 1 2 // standard.py:1:2 @[ standard.py:3:4 @[ k.py:12:26 ] ]\n a;"
                  ".loc 7 1 2 // standard.py:1:2 @[ util.py:40 @[ k.py:13:1 ] ]\n b;"
                  ".loc 8 14 1 // k.py:14:1\n c; }",
                  "k.py:12 util.py:40 k.py:14");
}

static void test_code_without_a_user_line(void)
{
    expect_places(".entry k { .loc 1 3 0\n a; .loc 1 4 1\n bra L; .loc 1 0 1\n b; .loc 1 6 1\n c;"
                  ".loc 3 50 1\n d; L: .loc 1 0 0\n e; .loc 1 9 1\n ret; .loc 1 0 0\n f; }",
                  "k.cu:3 k.cu:4 k.cu:6 k.cu:6 k.cu:6 k.cu:9 k.cu:9 k.cu:9");
    expect_places(".func f { .loc 3 50 1\n a;\n b; }", "a.ptx:2 a.ptx:3");
    expect_places(".entry library_kernel { .loc 3 50 1\n a; }", "atomic:50");
    expect_places(".entry k {\n\n a;\n call f,\n (); } .func f;", "a.ptx:3 a.ptx:4");
}

static void test_names_are_as_short_as_tells_them_apart(void)
{
    expect_places(".entry k { .loc 1 1 1\n a; .loc 5 2 1\n b; .loc 6 3 1\n c; }",
                  "u/k.cu:1 other/k.cu:2 u/k.cu:3");
}

static void expect_quote(const char *path, uint32_t line, const char *want)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text, PTX_MODULE_HEADER ".entry k { .loc 1 %u 1\n ret; } .file 1 \"%s\"",
                     line, path);
    wm_ptx_module *module = parse_ptx_text("out/a.ptx", text.bytes);
    EXPECT_TEXT(path, location_of(module, 0)->text, want);
    wm_buffer_free(&text);
    wm_ptx_module_free(module);
}

static void test_text_of_lines(void)
{
    REQUIRE(mkdir("out", 0700) == 0 && mkdir("out/folder.cu", 0700) == 0, NULL);
    write_text("out/k.cu", "\xef\xbb\xbf"
                           "first\r\n\t  second\x1b[0m \r\nlast");
    write_text("k.cu", "not the one beside the PTX");
    write_text("caf\xc3\xa9.CU", "accent");
    write_text("notes.txt", "private");
    REQUIRE(symlink("notes.txt", "link.cu") == 0 && mkfifo("pipe.cu", 0600) == 0, NULL);
    expect_quote("k.cu", 1, "first");
    expect_quote("/gone/k.cu", 2, "second?[0m");
    expect_quote("k.cu", 3, "last");
    expect_quote("k.cu", 4, "");
    expect_quote("caf\\303\\251.CU", 1, "accent");
    static const char *const unread[] = {"missing.cu", "notes.txt", "link.cu", "pipe.cu",
                                         "folder.cu"};
    for (size_t i = 0; i < WM_ARRAY_LEN(unread); i++)
        expect_quote(unread[i], 1, "");
}

static void test_measured_kernels_name_only_their_own_sources(void)
{
    static const char *const cases[][3] = {
        {"reduce.ptx", "reduce.cu", "void reduce_divergent("},
        {"triton_softmax.ptx", "triton_kernels.py", "def softmax("}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_ptx_module *module = parse_measured_ptx(cases[i][0]);
        for (size_t j = 0; j < module->locations.count; j++)
            EXPECT_TEXT(cases[i][0], module->locations.items[j].file, cases[i][1]);
        EXPECT_CONTAINS(cases[i][0],
                        module->locations.items[module->functions.items->location].text,
                        cases[i][2]);
        wm_ptx_module_free(module);
    }
}

TEST_MAIN(TEST(test_innermost_user_frame), TEST(test_callers_in_comments),
          TEST(test_code_without_a_user_line), TEST(test_names_are_as_short_as_tells_them_apart),
          TEST(test_text_of_lines), TEST(test_measured_kernels_name_only_their_own_sources))
