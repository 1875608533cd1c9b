#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define GUARD "#ifndef TILE\n#define TILE 32\n#endif\n"

static wm_status check(const char *source, bool *is_used, wm_error *err)
{
    write_text("k.cu", source);
    const wm_cuda_request request = request_for("clang", "k.cu");
    return wm_cuda_check_macro(&request, "TILE", "16", is_used, err);
}

static void a_macro_is_used_if_it_is_expanded_or_tested(void)
{
    static const struct {
        const char *label, *source;
        bool is_used;
    } cases[] = {
        {"through another macro", GUARD "#define ROW (TILE + 1)\nbool a = ROW == 3;\n", true},
        {"only in an #if", "#define WIDE (TILE > 8)\n#if WIDE\nint a;\n#endif\n", true},
        {"only asked for", "#if defined(TILE)\nint a;\n#endif\n", true},
        {"only mentioned",
         GUARD "// TILE\nchar a[] = \"TILE\";\nint TILES;\n#define UNUSED TILE\n"
               "#if 0\n#define TILE 4\nint b[TILE];\n#endif /* ifdef TILE */\n",
         false},
    };
    need_compiler("clang");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        bool is_used;
        REQUIRE(check(cases[i].source, &is_used, &err) == WM_OK, &err);
        EXPECT_EQUAL(cases[i].label, is_used, cases[i].is_used);
    }
}

static void a_clash_shows_its_line(void)
{
    static const struct {
        const char *source, *start, *line;
    } cases[] = {
        {"#undef TILE\r\n # define TILE 8\r\n", "k.cu:2: TILE is defined again",
         " # define TILE 8"},
        {"\n\nconst auto TILE = 32;\n", "k.cu:3: TILE is declared here", "const auto TILE = 32;"},
        {"template <int TILE> void f();\n", "k.cu:1: TILE is declared here", "<int TILE>"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err = {0};
        bool is_used;
        EXPECT_EQUAL(cases[i].start, check(cases[i].source, &is_used, &err), WM_ERR_USAGE);
        EXPECT_CONTAINS("place", err.message, cases[i].start);
        EXPECT_CONTAINS("line", err.message, cases[i].line);
    }
}

TEST_MAIN(TEST(a_macro_is_used_if_it_is_expanded_or_tested), TEST(a_clash_shows_its_line))
