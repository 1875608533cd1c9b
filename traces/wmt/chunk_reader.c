#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "traces/wmt/chunks.h"

/* Deflate cannot do better than 258 bytes in two bits. */
enum { BEST_RATIO = 1032 };

#define refuse(reader, err, ...) \
    (wm_error_set(err, WM_ERR_INPUT, __VA_ARGS__), wm_chunk_blame(reader, err), WM_ERR_INPUT)
#define DAMAGED "; the file is damaged, so copy or generate it again"

wm_status wm_chunk_blame(const wm_chunk_reader *reader, wm_error *err)
{
    return wm_error_blame(err, "%s: byte %" PRIu64 ": ", wm_input_name(reader->input),
                          reader->start);
}

static wm_status read_exactly(wm_chunk_reader *reader, void *bytes, size_t length, wm_error *err)
{
    size_t got = 0;
    const wm_status status = wm_input_read(reader->input, bytes, length, &got, err);
    reader->offset += got;
    reader->has_ended = got < length;
    if (!reader->has_ended || status != WM_OK)
        return status;
    reader->start = reader->offset;
    return refuse(reader, err,
                  "the trace stops before its end marker; the file is cut short, so copy or "
                  "generate it again");
}

wm_status wm_chunk_reader_start(wm_chunk_reader *reader, wm_input *input, wm_error *err)
{
    *reader = (wm_chunk_reader){.input = input};
    wm_chunk_index_restart(&reader->index, 0);
    uint8_t header[WM_WMT_HEADER_BYTES];
    uint8_t sound[WM_WMT_HEADER_BYTES];
    WM_TRY(read_exactly(reader, header, sizeof header, err));
    const uint32_t version = (uint32_t)wm_fixed_load(header + WM_WMT_MAGIC_BYTES, sizeof version);
    wm_wmt_header_encode(version, sound);
    if (version == 0 || memcmp(header, sound, sizeof header) != 0)
        return refuse(reader, err, "the .wmt header is wrong" DAMAGED);
    if (version > WM_WMT_VERSION)
        return refuse(reader, err,
                      "this is .wmt version %u, and this warpmem reads up to version %d; use a "
                      "newer warpmem",
                      version, WM_WMT_VERSION);
    return WM_OK;
}

static wm_status inflate_content(wm_chunk_reader *reader, const wm_chunk_header *header,
                                 wm_error *err)
{
    if (header->size > (uint64_t)header->stored_size * BEST_RATIO)
        return refuse(reader, err, "a chunk of %u bytes cannot inflate to %u" DAMAGED,
                      header->stored_size, header->size);
    if (!WM_RESERVE(reader->inflated, header->size))
        return wm_fail_memory(err);
    uLong made = header->size;
    uLong used = header->stored_size;
    const int result = uncompress2(reader->inflated.items, &made, reader->stored.items, &used);
    if (result == Z_MEM_ERROR)
        return wm_fail_memory(err);
    if (result != Z_OK || made != header->size || used != header->stored_size)
        return refuse(reader, err, "a chunk does not inflate to its stated %u bytes" DAMAGED,
                      header->size);
    reader->content = wm_cursor_of(reader->inflated.items, made);
    return WM_OK;
}

static wm_status check_filler(const wm_chunk_reader *reader, wm_error *err)
{
    const wm_filler_count count = {reader->useful, reader->offset - reader->useful};
    return !wm_input_is_packed(reader->input) || wm_filler_check(count, err) == WM_OK
               ? WM_OK
               : wm_chunk_blame(reader, err);
}

/* A header's checksum covers its offset, so other bytes hardly ever pass for one. Event chunks are
 * passed over, since their launch may be among what was lost. */
static wm_status find_launch(wm_chunk_reader *reader, wm_chunk_header *header, wm_error *err)
{
    uint8_t *bytes = reader->header;
    do {
        size_t got = 0;
        memmove(bytes, bytes + 1, WM_CHUNK_HEADER_BYTES - 1);
        reader->has_ended = true;
        WM_TRY(wm_input_read(reader->input, bytes + WM_CHUNK_HEADER_BYTES - 1, 1, &got, err));
        if (!got)
            return WM_OK;
        reader->start = ++reader->offset - WM_CHUNK_HEADER_BYTES;
        WM_TRY(check_filler(reader, err));
    } while (bytes[0] != WM_CHUNK_LAUNCH || !wm_chunk_header_decode(bytes, reader->start, header));
    reader->has_ended = false;
    return WM_OK;
}

static wm_status read_header(wm_chunk_reader *reader, wm_chunk_header *header, wm_error *err)
{
    reader->start = reader->offset;
    WM_TRY(read_exactly(reader, reader->header, sizeof reader->header, err));
    if (!wm_chunk_header_decode(reader->header, reader->start, header))
        return refuse(reader, err, "a chunk's header fails its checksum" DAMAGED);
    return WM_OK;
}

static wm_status check_sizes(wm_chunk_reader *reader, const wm_chunk_header *header, wm_error *err)
{
    if (header->size > wm_chunk_limit(header->kind)) {
        wm_error_set(err, WM_ERR_LIMIT, "a chunk claims %u bytes; the most is %u", header->size,
                     wm_chunk_limit(header->kind));
        return wm_chunk_blame(reader, err);
    }
    if (header->stored_size > header->size)
        return refuse(reader, err, "a chunk stores %u bytes for a content of %u" DAMAGED,
                      header->stored_size, header->size);
    return WM_OK;
}

static bool is_skippable(uint8_t kind)
{
    return kind >= 'a' && kind <= 'z';
}

static wm_status read_any_chunk(wm_chunk_reader *reader, wm_error *err)
{
    wm_chunk_header header = {0};
    const bool was_adrift = reader->is_adrift;
    reader->kind = WM_CHUNK_UNKNOWN;
    reader->is_adrift = true;
    WM_TRY((was_adrift ? find_launch : read_header)(reader, &header, err));
    if (reader->has_ended)
        return WM_OK;
    WM_TRY(check_sizes(reader, &header, err));
    reader->kind = header.kind;
    reader->is_adrift = false;
    if (!WM_RESERVE(reader->stored, (size_t)header.stored_size + 1))
        return wm_fail_memory(err);
    WM_TRY(read_exactly(reader, reader->stored.items, header.stored_size, err));
    if (wm_chunk_checksum(reader->stored.items, header.stored_size) != header.checksum)
        return refuse(reader, err, "a chunk of %u bytes fails its checksum" DAMAGED,
                      header.stored_size);
    reader->content = wm_cursor_of(reader->stored.items, header.stored_size);
    if (is_skippable(header.kind))
        return check_filler(reader, err);
    reader->useful += header.stored_size;
    return header.stored_size == header.size ? WM_OK : inflate_content(reader, &header, err);
}

static wm_status check_index(wm_chunk_reader *reader, wm_error *err)
{
    const wm_buffer *built = &reader->index.content;
    if (built->failed)
        return wm_fail_memory(err);
    if (wm_cursor_left(&reader->content) != built->length ||
        memcmp(reader->content.at, built->bytes, built->length) != 0)
        return refuse(reader, err, "the index does not list the chunks before it" DAMAGED);
    wm_chunk_index_restart(&reader->index, reader->start);
    return WM_OK;
}

static wm_status check_end(wm_chunk_reader *reader, wm_error *err)
{
    const wm_chunk_index *index = &reader->index;
    const uint64_t last_index = wm_take_fixed(&reader->content, sizeof last_index);
    if (!wm_cursor_finished(&reader->content) || index->previous == 0 || index->entries > 0 ||
        last_index != index->previous)
        return refuse(reader, err, "the end marker does not point to an index before it" DAMAGED);
    uint8_t extra = 0;
    size_t got = 0;
    WM_TRY(wm_input_read(reader->input, &extra, 1, &got, err));
    if (got == 0)
        return WM_OK;
    reader->start = reader->offset;
    return refuse(reader, err,
                  "more bytes follow the end marker; .wmt files cannot be joined, so keep them "
                  "apart in a folder");
}

static wm_status add_to_index(wm_chunk_reader *reader, wm_error *err)
{
    if (reader->index.entries == WM_INDEX_ENTRIES)
        return refuse(reader, err, "there is no index after %d chunks" DAMAGED, WM_INDEX_ENTRIES);
    wm_chunk_index_add(&reader->index, reader->kind, reader->start, reader->content);
    return WM_OK;
}

static wm_status check_place(wm_chunk_reader *reader, wm_error *err)
{
    const uint8_t kind = reader->kind;
    if (kind == WM_CHUNK_END)
        return reader->is_damaged ? WM_OK : check_end(reader, err);
    if (kind == WM_CHUNK_INDEX)
        return reader->is_damaged ? WM_OK : check_index(reader, err);
    if (kind == WM_CHUNK_LAUNCH || kind == WM_CHUNK_EVENTS || is_skippable(kind))
        return reader->is_damaged ? WM_OK : add_to_index(reader, err);
    return refuse(reader, err,
                  "a chunk is of the unknown kind 0x%02x, which cannot be skipped; use a newer "
                  "warpmem",
                  kind);
}

wm_status wm_chunk_read(wm_chunk_reader *reader, wm_error *err)
{
    while (!reader->has_ended) {
        wm_status status = read_any_chunk(reader, err);
        if (status == WM_OK && !reader->has_ended)
            status = check_place(reader, err);
        reader->has_ended |= reader->kind == WM_CHUNK_END;
        reader->is_damaged |= status != WM_OK;
        if (status != WM_OK || reader->kind == WM_CHUNK_LAUNCH || reader->kind == WM_CHUNK_EVENTS)
            return status;
    }
    reader->kind = WM_CHUNK_END;
    return WM_OK;
}

void wm_chunk_reader_free(wm_chunk_reader *reader)
{
    wm_input_close(reader->input);
    wm_buffer_free(&reader->index.content);
    free(reader->stored.items);
    free(reader->inflated.items);
}
