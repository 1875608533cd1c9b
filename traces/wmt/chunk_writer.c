#define ZLIB_CONST
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "traces/wmt/chunks.h"

/* Below this size, a part gains less from its own Huffman codes than they cost. */
enum { OWN_CODES_BYTES = 256, LEVEL = 6 };

/* Fills writer->stored, which has room for `size`. The count is `size` if nothing was gained. */
static wm_status compress_parts(wm_chunk_writer *writer, const wm_buffer *parts, size_t part_count,
                                size_t size, wm_error *err)
{
    z_stream stream = {.next_out = writer->stored.items, .avail_out = (uInt)size};
    if (deflateInit(&stream, LEVEL) != Z_OK)
        return wm_fail_memory(err);
    for (size_t i = 0; i < part_count && stream.avail_out > 0; i++) {
        const bool own_codes = i + 1 < part_count && parts[i + 1].length >= OWN_CODES_BYTES &&
                               stream.total_in + parts[i].length >= OWN_CODES_BYTES;
        stream.next_in = (const Bytef *)parts[i].bytes;
        stream.avail_in = (uInt)parts[i].length;
        deflate(&stream, own_codes ? Z_BLOCK : Z_NO_FLUSH);
    }
    writer->stored.count = deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : size;
    deflateEnd(&stream);
    return WM_OK;
}

static void copy_parts(const wm_buffer *parts, size_t part_count, uint8_t *to)
{
    for (size_t i = 0; i < part_count; to += parts[i++].length)
        memcpy(to, wm_buffer_view(&parts[i]), parts[i].length);
}

static wm_status write_stored(wm_chunk_writer *writer, uint8_t kind, size_t size,
                              const uint8_t *stored, size_t stored_size, wm_error *err)
{
    const wm_chunk_header header = {kind, (uint32_t)stored_size, (uint32_t)size,
                                    wm_chunk_checksum(stored, stored_size)};
    uint8_t bytes[WM_CHUNK_HEADER_BYTES];
    wm_chunk_header_encode(&header, writer->offset, bytes);
    writer->offset += sizeof bytes + stored_size;
    WM_TRY(wm_output_write(writer->output, bytes, sizeof bytes, err));
    return wm_output_write(writer->output, stored, stored_size, err);
}

static wm_status write_parts(wm_chunk_writer *writer, uint8_t kind, const wm_buffer *parts,
                             size_t part_count, wm_error *err)
{
    size_t size = 0;
    for (size_t i = 0; i < part_count; i++) {
        if (parts[i].failed)
            return wm_fail_memory(err);
        size += parts[i].length;
    }
    if (size > wm_chunk_limit(kind))
        return wm_fail(err, WM_ERR_LIMIT, "a .wmt chunk of kind '%c' holds %u bytes, not %zu", kind,
                       wm_chunk_limit(kind), size);
    if (!WM_RESERVE(writer->stored, size + 1))
        return wm_fail_memory(err);
    WM_TRY(compress_parts(writer, parts, part_count, size, err));
    if (writer->stored.count == size)
        copy_parts(parts, part_count, writer->stored.items);
    return write_stored(writer, kind, size, writer->stored.items, writer->stored.count, err);
}

static wm_status write_index(wm_chunk_writer *writer, wm_error *err)
{
    const uint64_t offset = writer->offset;
    WM_TRY(write_parts(writer, WM_CHUNK_INDEX, &writer->index.content, 1, err));
    wm_chunk_index_restart(&writer->index, offset);
    return WM_OK;
}

wm_status wm_chunk_writer_start(wm_chunk_writer *writer, wm_output *output, wm_error *err)
{
    uint8_t header[WM_WMT_HEADER_BYTES];
    wm_wmt_header_encode(WM_WMT_VERSION, header);
    *writer = (wm_chunk_writer){.output = output, .offset = sizeof header};
    wm_chunk_index_restart(&writer->index, 0);
    return wm_output_write(output, header, sizeof header, err);
}

wm_status wm_chunk_write(wm_chunk_writer *writer, uint8_t kind, const wm_buffer *parts,
                         size_t part_count, wm_error *err)
{
    if (writer->index.entries == WM_INDEX_ENTRIES)
        WM_TRY(write_index(writer, err));
    wm_chunk_index_add(&writer->index, kind, writer->offset,
                       wm_cursor_of(wm_buffer_view(parts), parts->length));
    return write_parts(writer, kind, parts, part_count, err);
}

wm_status wm_chunk_writer_finish(wm_chunk_writer *writer, wm_error *err)
{
    WM_TRY(write_index(writer, err));
    uint8_t last_index[sizeof writer->index.previous];
    wm_fixed_store(last_index, writer->index.previous, sizeof last_index);
    return write_stored(writer, WM_CHUNK_END, sizeof last_index, last_index, sizeof last_index,
                        err);
}

void wm_chunk_writer_free(wm_chunk_writer *writer)
{
    wm_buffer_free(&writer->index.content);
    free(writer->stored.items);
}
