/* clang has to move memory in the same pieces as nvcc. */
#include <stdlib.h>
#include <string.h>

#include "gen/cuda/workspace.h"
#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define SOURCE WARPMEM_SOURCE_DIR "/tests/cuda/widths.cu"

/* "ld.global.nc.v4.f32" moves 16 bytes. */
static uint32_t width_of(const char *instruction)
{
    const wm_span name = {instruction, strcspn(instruction, " \t")};
    const char *type = memrchr(name.start, '.', name.length);
    const uint32_t lanes = wm_span_contains(name, ".v4.")   ? 4
                           : wm_span_contains(name, ".v2.") ? 2
                                                            : 1;
    return lanes * (uint32_t)strtoul(type + 2, NULL, 10) / 8;
}

static void list_accesses(const char *body, wm_buffer *list)
{
    static const char *const kinds[] = {"ld.global", "st.global", "ld.shared",
                                        "st.shared", "ld.local",  "st.local"};
    const char *end = strstr(body, "\n}");
    for (size_t i = 0; i < WM_ARRAY_LEN(kinds); i++) {
        const char *at = strstr(body, kinds[i]);
        if (at && at < end)
            wm_buffer_printf(list, " %s", kinds[i]);
        for (; at && at < end; at = strstr(at + 1, kinds[i]))
            wm_buffer_printf(list, " %u", width_of(at));
    }
}

static void expect_widths(const char *compiler)
{
    wm_buffer source = read_file(SOURCE), ptx = compiled(request_for(compiler, SOURCE));
    wm_span rest = wm_buffer_span(&source), comment = {0}, name;
    uint32_t kernels = 0;
    for (wm_span line; wm_span_split(&rest, "\n", &line); comment = line) {
        if (!wm_span_skip(&line, "KERNEL ") || !wm_span_split(&line, "(", &name))
            continue;
        wm_buffer entry = {0}, got = {0}, want = {0};
        wm_buffer_printf(&entry, ".entry %.*s(", WM_SPAN_ARGS(name));
        const char *body = strstr(ptx.bytes, entry.bytes);
        REQUIRE(body, NULL);
        wm_buffer_text(&got, "//");
        list_accesses(body, &got);
        wm_buffer_add(&want, comment.start, comment.length);
        EXPECT_TEXT(entry.bytes, got.bytes, want.bytes);
        wm_buffer_free(&entry);
        wm_buffer_free(&got);
        wm_buffer_free(&want);
        kernels++;
    }
    EXPECT_EQUAL("kernels", kernels, 12);
    wm_buffer_free(&source);
    wm_buffer_free(&ptx);
}

static void clang_gives_nvccs_widths(void)
{
    need_compiler("clang");
    expect_widths("clang");
}

TEST_MAIN(TEST(clang_gives_nvccs_widths))
