#include "traces/csv/lookalike.h"

#include <stdlib.h>
#include <string.h>

/* In UTF-8: the first bytes of accented Latin letters, of combining accents, and of U+FFxx. */
enum { FIRST_LATIN = 0xc3, LAST_LATIN = 0xc5, COMBINING = 0xcc, FULL_WIDTH = 0xef };

static void describe_look(const uint8_t *at, wm_buffer *look)
{
    while (*at) {
        uint32_t letter = *at++;
        if (letter >= FIRST_LATIN && letter <= LAST_LATIN && *at) {
            letter = '?';
            at++;
        } else if (letter == FULL_WIDTH && (at[0] == 0xbc || at[0] == 0xbd) && at[1]) {
            letter = ' ' + (at[0] & 1U) * 64 + (at[1] & 63U);
            at += 2;
        }
        for (; at[0] == COMBINING && at[1]; at += 2)
            letter = '?';
        if (letter != '.' || *at)
            wm_buffer_repeat(look, (char)(letter - 'A' <= 'Z' - 'A' ? letter - 'A' + 'a' : letter),
                             1);
    }
}

wm_status wm_lookalikes_add(wm_lookalikes *names, const char *name, const char **earlier,
                            wm_error *err)
{
    uint32_t number = 0;
    wm_buffer_clear(&names->look);
    describe_look((const uint8_t *)name, &names->look);
    if (names->look.failed)
        return wm_fail_memory(err);
    WM_TRY(wm_keys_number(&names->looks, wm_buffer_span(&names->look), "names", &number, err));
    if (number == names->first_names.count)
        return WM_PUSH(names->first_names, name) ? WM_OK : wm_fail_memory(err);
    if (strcmp(names->first_names.items[number], name) != 0)
        *earlier = names->first_names.items[number];
    return WM_OK;
}

void wm_lookalikes_free(wm_lookalikes *names)
{
    wm_index_free(&names->looks);
    free(names->first_names.items);
    wm_buffer_free(&names->look);
}
