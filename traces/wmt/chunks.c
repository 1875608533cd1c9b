#include "traces/wmt/chunks.h"

#include <string.h>
#include <zlib.h>

enum { LAUNCH_LIMIT = 128 << 20, OTHER_LIMIT = 4 << 20 };
enum { KIND_AT = 0, STORED_SIZE_AT = 1, SIZE_AT = 5, CHECKSUM_AT = 9, OWN_CHECKSUM_AT = 13 };

uint32_t wm_chunk_checksum(const void *bytes, size_t length)
{
    return (uint32_t)crc32(0, bytes, (uInt)length);
}

uint32_t wm_chunk_limit(uint8_t kind)
{
    return kind == WM_CHUNK_LAUNCH ? LAUNCH_LIMIT : OTHER_LIMIT;
}

void wm_wmt_header_encode(uint32_t version, uint8_t bytes[WM_WMT_HEADER_BYTES])
{
    static const uint8_t magic[] = WM_WMT_MAGIC;
    const size_t covered = WM_WMT_MAGIC_BYTES + sizeof version;
    memcpy(bytes, magic, WM_WMT_MAGIC_BYTES);
    wm_fixed_store(bytes + WM_WMT_MAGIC_BYTES, version, sizeof version);
    wm_fixed_store(bytes + covered, wm_chunk_checksum(bytes, covered), 4);
}

static uint32_t own_checksum(const uint8_t *header, uint64_t offset)
{
    uint8_t covered[sizeof offset + OWN_CHECKSUM_AT];
    wm_fixed_store(covered, offset, sizeof offset);
    memcpy(covered + sizeof offset, header, OWN_CHECKSUM_AT);
    return wm_chunk_checksum(covered, sizeof covered);
}

void wm_chunk_header_encode(const wm_chunk_header *header, uint64_t offset,
                            uint8_t bytes[WM_CHUNK_HEADER_BYTES])
{
    bytes[KIND_AT] = header->kind;
    wm_fixed_store(bytes + STORED_SIZE_AT, header->stored_size, 4);
    wm_fixed_store(bytes + SIZE_AT, header->size, 4);
    wm_fixed_store(bytes + CHECKSUM_AT, header->checksum, 4);
    wm_fixed_store(bytes + OWN_CHECKSUM_AT, own_checksum(bytes, offset), 4);
}

bool wm_chunk_header_decode(const uint8_t bytes[WM_CHUNK_HEADER_BYTES], uint64_t offset,
                            wm_chunk_header *header)
{
    header->kind = bytes[KIND_AT];
    header->stored_size = (uint32_t)wm_fixed_load(bytes + STORED_SIZE_AT, 4);
    header->size = (uint32_t)wm_fixed_load(bytes + SIZE_AT, 4);
    header->checksum = (uint32_t)wm_fixed_load(bytes + CHECKSUM_AT, 4);
    return wm_fixed_load(bytes + OWN_CHECKSUM_AT, 4) == own_checksum(bytes, offset);
}

void wm_chunk_index_restart(wm_chunk_index *index, uint64_t previous)
{
    wm_buffer_clear(&index->content);
    wm_put_varint(&index->content, previous);
    index->entries = 0;
    index->previous = previous;
}

void wm_chunk_index_add(wm_chunk_index *index, uint8_t kind, uint64_t offset, wm_cursor content)
{
    wm_put_fixed(&index->content, kind, 1);
    wm_put_varint(&index->content, offset);
    /* An event chunk starts with the number of its first block. */
    if (kind == WM_CHUNK_EVENTS)
        wm_put_varint(&index->content, wm_take_varint(&content));
    index->entries++;
}
