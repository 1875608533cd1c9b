#include "tests/support/recipes.h"

#include <inttypes.h>
#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"

/* `part` ends at a backtick or with the recipe. */
static void add_part(wm_buffer *text, const char *part, uint64_t number, uint64_t count)
{
    for (;; part++) {
        const size_t plain = strcspn(part, "`~^$");
        wm_buffer_add(text, part, plain);
        part += plain;
        if (!*part || *part == '`')
            return;
        wm_buffer_printf(text, "%" PRIu64, *part == '$' ? count : number + (*part == '^'));
    }
}

wm_buffer follow_recipe(const char *recipe, uint64_t count)
{
    wm_buffer text = {0};
    wm_span rest = wm_span_of(recipe);
    bool repeats = false;
    for (wm_span part; wm_span_split(&rest, "`", &part); repeats = !repeats)
        for (uint64_t i = 0; i < (repeats ? count : 1); i++)
            add_part(&text, part.start, i, count);
    REQUIRE(!text.failed, NULL);
    return text;
}

void write_recipe(const char *path, const char *recipe, uint64_t count)
{
    wm_buffer text = follow_recipe(recipe, count);
    write_bytes(path, wm_buffer_view(&text), text.length);
    wm_buffer_free(&text);
}
