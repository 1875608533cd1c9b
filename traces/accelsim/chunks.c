#include "traces/accelsim/chunks.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "traces/lines.h"

enum { LARGEST_DICTIONARY = 16 << 20, PACKED_BYTES = 4096, UNPACKED_BYTES = 256 * 1024 };

static wm_status check_room(const wm_tracez_cursor *cursor, uint64_t length, wm_error *err)
{
    if (cursor->at > cursor->end || length > cursor->end - cursor->at)
        return wm_fail(err, WM_ERR_INPUT, "its data ends too soon; the trace is cut or damaged");
    return WM_OK;
}

static wm_status take(wm_tracez_cursor *cursor, void *bytes, size_t length, wm_error *err)
{
    WM_TRY(check_room(cursor, length, err));
    cursor->at += length;
    return wm_store_read_cached(cursor->file, &cursor->cache, cursor->at - length, bytes, length,
                                err);
}

wm_status wm_tracez_take_words(wm_tracez_cursor *cursor, uint64_t *words, size_t count,
                               wm_error *err)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        WM_TRY(take(cursor, &word, sizeof word, err));
        words[i] = le32toh(word);
    }
    return WM_OK;
}

/* dictionary: SIZE LINES_PER_CHUNK BYTE... */
wm_status wm_chunks_read_dictionary(wm_chunk_reader *reader, wm_tracez_cursor *cursor,
                                    wm_error *err)
{
    uint64_t words[2];
    WM_TRY(wm_tracez_take_words(cursor, words, WM_ARRAY_LEN(words), err));
    const size_t size = words[0];
    WM_TRY(check_room(cursor, size, err));
    if (size > LARGEST_DICTIONARY)
        return wm_fail(err, WM_ERR_LIMIT, "its dictionary is larger than the limit of %d MiB",
                       LARGEST_DICTIONARY >> 20);
    reader->context = ZSTD_createDCtx();
    if (!reader->context || !WM_RESERVE(reader->text, size))
        return wm_fail_memory(err);
    if (!size)
        return WM_OK;
    WM_TRY(wm_store_read(cursor->file, cursor->at, reader->text.items, size, err));
    cursor->at += size;
    if (ZSTD_isError(ZSTD_DCtx_loadDictionary(reader->context, reader->text.items, size)))
        return wm_fail(err, WM_ERR_INPUT, "its zstd dictionary is damaged; get a whole copy");
    return WM_OK;
}

/* Gives the body the whole lines, and keeps the rest. A chunk's last line has no newline. */
static wm_status give_lines(wm_chunk_reader *reader, bool is_last, wm_body *body, wm_error *err)
{
    char *const text = reader->text.items;
    memset(text + reader->text.count, '\n', 1 + WM_LINE_SLACK);
    const char *const end = text + reader->text.count + is_last;
    const uint64_t useful_before = reader->bytes.useful;
    const char *at = text;
    for (const char *newline = NULL; (newline = memchr(at, '\n', (size_t)(end - at)));
         at = newline + 1) {
        at = wm_scan_spaces(at);
        if (at == newline)
            continue;
        WM_TRY(wm_body_line(body, (wm_span){at, (size_t)(newline - at)}, err));
        reader->lines++;
        reader->bytes.useful += (size_t)(newline - at);
    }
    reader->bytes.filler += (size_t)(at - text) - (reader->bytes.useful - useful_before);
    reader->text.count = (size_t)(end - at);
    memmove(text, at, reader->text.count);
    if (reader->text.count > WM_LINE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT, "the line is longer than the limit of %d MiB",
                       WM_LINE_LIMIT >> 20);
    return wm_filler_check(reader->bytes, err);
}

/* Sets *ended at the end of the frame, and *stuck if it needs input that it was not given. */
static wm_status unpack(wm_chunk_reader *reader, ZSTD_inBuffer *in, bool *ended, bool *stuck,
                        wm_error *err)
{
    if (!WM_RESERVE(reader->text, reader->text.count + UNPACKED_BYTES + 1 + WM_LINE_SLACK))
        return wm_fail_memory(err);
    ZSTD_outBuffer out = {reader->text.items + reader->text.count, UNPACKED_BYTES, 0};
    const size_t code = ZSTD_decompressStream(reader->context, &out, in);
    if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation)
        return wm_fail_memory(err);
    if (ZSTD_isError(code))
        return wm_fail(err, WM_ERR_INPUT, "its zstd data is damaged; get a whole copy");
    reader->text.count += out.pos;
    *ended = code == 0;
    *stuck = in->pos == in->size && out.pos < out.size;
    return WM_OK;
}

/* chunk: SIZE FRAME */
wm_status wm_chunks_read_lines(wm_chunk_reader *reader, wm_tracez_cursor *cursor, wm_body *body,
                               wm_error *err)
{
    uint64_t left = 0;
    WM_TRY(wm_tracez_take_words(cursor, &left, 1, err));
    WM_TRY(check_room(cursor, left, err));
    uint8_t packed[PACKED_BYTES];
    ZSTD_inBuffer in = {packed, 0, 0};
    for (bool ended = false, stuck = true; !ended;) {
        if (stuck) {
            in = (ZSTD_inBuffer){packed, WM_MIN(left, sizeof packed), 0};
            WM_TRY(take(cursor, packed, in.size, err));
            left -= in.size;
        }
        WM_TRY(unpack(reader, &in, &ended, &stuck, err));
        if (ended ? left || in.pos < in.size : stuck && !left)
            return wm_fail(err, WM_ERR_INPUT,
                           "a chunk is not of the size that it announces; the trace is damaged");
        if (ended || reader->text.count >= UNPACKED_BYTES)
            WM_TRY(give_lines(reader, ended, body, err));
    }
    return WM_OK;
}

void wm_chunks_free(wm_chunk_reader *reader)
{
    ZSTD_freeDCtx(reader->context);
    free(reader->text.items);
}
