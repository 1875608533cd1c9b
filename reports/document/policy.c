#include "reports/document/policy.h"

#include <lzma.h>
#include <stdlib.h>
#include <string.h>

enum { DIGEST_BITS = 256 };

/* Of the libraries that we link, liblzma has SHA-256, which it gives out as the check of a block.
 */
static bool find_digest(const char *text, lzma_block *block)
{
    *block = (lzma_block){.check = LZMA_CHECK_SHA256};
    const size_t room = lzma_block_buffer_bound(strlen(text));
    uint8_t *packed = malloc(room);
    size_t used = 0;
    const bool found =
        packed && lzma_block_uncomp_encode(block, (const uint8_t *)text, strlen(text), packed,
                                           &used, room) == LZMA_OK;
    free(packed);
    return found;
}

/* The digest is written in base 64. */
static void add_directive(wm_buffer *out, const char *name, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    lzma_block block;
    out->failed |= !find_digest(text, &block);
    wm_buffer_printf(out, "; %s 'sha256-", name);
    for (size_t first = 0; first < DIGEST_BITS; first += 6) {
        size_t digit = 0;
        for (size_t bit = first; bit < first + 6; bit++)
            digit = 2 * digit + (bit < DIGEST_BITS && block.raw_check[bit / 8] & 0x80 >> bit % 8);
        wm_buffer_add(out, &digits[digit], 1);
    }
    wm_buffer_text(out, "='");
}

void wm_add_policy(wm_buffer *out, const char *style, const char *script)
{
    wm_buffer_text(out, "default-src 'none'; base-uri 'none'; form-action 'none'");
    add_directive(out, "style-src", style);
    add_directive(out, "script-src", script);
}
