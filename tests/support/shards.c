#include "tests/support/shards.h"

#include <stdio.h>
#include <unistd.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

void make_shards(const char *command, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char path[32], line[512];
        snprintf(path, sizeof path, "s%u.json", i);
        unlink(path);
        snprintf(line, sizeof line, "%s --shard %u/%u -o %s", command, i, count, path);
        const outcome run = run_warpmem(line);
        EXPECT_TEXT(line, file_exists(path) ? "" : run.errors, "");
    }
}

void expect_shards_add_up(const char *command, uint32_t count, const char *format)
{
    wm_buffer line = {0}, whole = {0};
    wm_buffer_printf(&line, "%s --format %s", command, format);
    wm_buffer_text(&whole, run_warpmem(line.bytes).out);
    CU_ASSERT(whole.length > 0);
    wm_buffer_clear(&line);
    wm_buffer_printf(&line, "report --format %s", format);
    for (uint32_t i = count; i--;)
        wm_buffer_printf(&line, " s%u.json", i);
    const outcome merged = run_warpmem(line.bytes);
    EXPECT_EQUAL(merged.errors, merged.status, 0);
    EXPECT_TEXT(command, merged.out, wm_buffer_view(&whole));
    wm_buffer_free(&line);
    wm_buffer_free(&whole);
}
