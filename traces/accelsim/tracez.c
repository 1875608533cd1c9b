/* A .tracez file: the header's text, a NUL, a zstd dictionary, a record for each warp, and an
 * index. Only the index says whose each record is, and it comes last. So the file is first copied
 * to a store, which serves pipes and compressed files alike. */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/accelsim/chunks.h"
#include "traces/accelsim/forms.h"

enum { STORE_MEMORY = 16 << 20, COPIED_BYTES = 64 * 1024 };
enum { BLOCK_WORDS = 11, OFFSET_BYTES = 8 };
/* A warp's entry in the index. Its record starts with the first two. */
enum { LINES, CHUNKS, OFFSET_LOW, OFFSET_HIGH, WARP_WORDS };

typedef struct {
    const char *name;
    wm_body *body;
    wm_store file;
    wm_tracez_cursor index, records;
    uint64_t unread; /* bytes of records */
    wm_chunk_reader chunks;
    char copied[COPIED_BYTES];
} tracez_reader;

/* A crash can leave NULs in a text trace too, but after lines that no header has. */
bool wm_accelsim_is_tracez(wm_span head)
{
    const char *end = head.length ? memchr(head.start, '\0', head.length) : NULL;
    if (!end)
        return false;
    head.length = (size_t)(end - head.start);
    for (wm_span line; wm_span_split(&head, "\n", &line);) {
        line = wm_span_trim(line);
        if (line.length && line.start[0] != '-' && line.start[0] != '#')
            return false;
    }
    return true;
}

static wm_status read_header(tracez_reader *reader, wm_span head, wm_error *err)
{
    head = wm_span_of(head.start);
    reader->records.at = head.length + 1;
    uint32_t number = 0;
    wm_status status = WM_OK;
    for (wm_span line; status == WM_OK && wm_span_split(&head, "\n", &line); number++)
        status = wm_body_header_line(reader->body, line, err);
    if (status == WM_OK)
        status = wm_body_start(reader->body, false, err);
    return status == WM_OK ? WM_OK : wm_error_prefix(err, "%s:%u: ", reader->name, number);
}

/* Where the input fails, *fault says so and the bytes before are kept. */
static wm_status copy_file(tracez_reader *reader, wm_input *input, wm_error *fault, wm_error *err)
{
    for (size_t got = COPIED_BYTES; got == COPIED_BYTES && fault->status == WM_OK;) {
        (void)wm_input_read(input, reader->copied, COPIED_BYTES, &got, fault);
        WM_TRY(wm_store_append(&reader->file, reader->copied, got, err));
    }
    reader->index.file = reader->records.file = &reader->file;
    reader->index.end = reader->records.end = reader->file.size;
    return wm_store_seal(&reader->file, err);
}

/* record: LINES CHUNKS chunk...   `entry` is what the index says of it, or NULL. */
static wm_status read_record(tracez_reader *reader, uint64_t warp, const uint64_t *entry,
                             wm_error *err)
{
    uint64_t record[CHUNKS + 1];
    WM_TRY(wm_tracez_take_words(&reader->records, record, WM_ARRAY_LEN(record), err));
    if (entry && memcmp(entry, record, sizeof record) != 0)
        return wm_fail(err, WM_ERR_INPUT,
                       "the warp is not where the index says; the trace is damaged");
    if (record[CHUNKS])
        WM_TRY(wm_body_start_warp(reader->body, warp, err));
    for (uint64_t chunk = 0; chunk < record[CHUNKS]; chunk++)
        WM_TRY(wm_chunks_read_lines(&reader->chunks, &reader->records, reader->body, err));
    if (reader->chunks.lines != record[LINES])
        return wm_fail(err, WM_ERR_INPUT,
                       "the warp announces %" PRIu64 " lines but has %" PRIu64
                       "; the trace is damaged",
                       record[LINES], reader->chunks.lines);
    return WM_OK;
}

static wm_status read_warp(tracez_reader *reader, const uint64_t block[3], uint64_t warp,
                           const uint64_t *entry, wm_error *err)
{
    reader->chunks.lines = 0;
    if (read_record(reader, warp, entry, err) == WM_OK)
        return WM_OK;
    return wm_error_prefix(
        err, "block %" PRIu64 ",%" PRIu64 ",%" PRIu64 ", warp %" PRIu64 ", line %" PRIu64 ": ",
        block[0], block[1], block[2], warp, reader->chunks.lines + 1);
}

/* block: X Y Z CLUSTER_WORD*7 WARPS (LINES CHUNKS OFFSET LINES_OF_CHUNK...)... */
static wm_status read_block(tracez_reader *reader, wm_error *err)
{
    uint64_t block[BLOCK_WORDS];
    WM_TRY(wm_tracez_take_words(&reader->index, block, BLOCK_WORDS, err));
    WM_TRY(wm_body_start_block(reader->body, block, err));
    for (uint64_t warp = 0; warp < block[BLOCK_WORDS - 1]; warp++) {
        uint64_t entry[WARP_WORDS];
        WM_TRY(wm_tracez_take_words(&reader->index, entry, WARP_WORDS, err));
        reader->index.at += entry[CHUNKS] * sizeof(uint32_t);
        const uint64_t start = reader->records.at = entry[OFFSET_HIGH] << 32 | entry[OFFSET_LOW];
        WM_TRY(read_warp(reader, block, warp, entry, err));
        if (reader->records.at - start > reader->unread)
            return wm_fail(err, WM_ERR_INPUT, "its index lists a warp twice; the trace is damaged");
        reader->unread -= reader->records.at - start;
    }
    return WM_OK;
}

static wm_status read_by_index(tracez_reader *reader, wm_error *err)
{
    uint64_t blocks = 0;
    reader->records.end = reader->index.at;
    reader->unread = reader->records.end - reader->records.at;
    WM_TRY(wm_tracez_take_words(&reader->index, &blocks, 1, err));
    for (uint64_t i = 0; i < blocks; i++)
        WM_TRY(read_block(reader, err));
    return WM_OK;
}

/* Goes through the index without reading a warp. It is whole if it fills the end of the file. */
static bool index_is_whole(wm_tracez_cursor *index, wm_error *err)
{
    uint64_t blocks = 0;
    uint64_t block[BLOCK_WORDS];
    uint64_t entry[WARP_WORDS];
    if (wm_tracez_take_words(index, &blocks, 1, err) != WM_OK)
        return false;
    for (; blocks > 0; blocks--) {
        if (wm_tracez_take_words(index, block, BLOCK_WORDS, err) != WM_OK)
            return false;
        for (uint64_t warp = 0; warp < block[BLOCK_WORDS - 1]; warp++) {
            if (wm_tracez_take_words(index, entry, WARP_WORDS, err) != WM_OK)
                return false;
            index->at += entry[CHUNKS] * sizeof(uint32_t);
        }
    }
    return index->at == index->end;
}

/* The last 8 bytes say where the index starts. */
static wm_status find_index(tracez_reader *reader, bool *found, wm_error *err)
{
    wm_tracez_cursor *index = &reader->index;
    uint64_t halves[2];
    index->at = index->end - OFFSET_BYTES;
    WM_TRY(wm_tracez_take_words(index, halves, WM_ARRAY_LEN(halves), err));
    const uint64_t start = index->at = halves[1] << 32 | halves[0];
    index->end -= OFFSET_BYTES;
    wm_error fault = {0};
    *found = start >= reader->records.at && index_is_whole(index, &fault);
    index->at = start;
    if (fault.status == WM_OK || fault.status == WM_ERR_INPUT)
        return WM_OK;
    *err = fault;
    return err->status;
}

/* Without the index, the records are taken to be those of the grid's first blocks, in order. This
 * ends in an error, which says how far it came. */
static wm_status read_in_order(tracez_reader *reader, wm_error *err)
{
    const wm_dim3 grid = reader->body->grid;
    uint64_t number = 0;
    wm_status status = WM_OK;
    for (; number < wm_dim3_volume(grid) && status == WM_OK; number += status == WM_OK) {
        const wm_dim3 at = wm_dim3_position(grid, number);
        const uint64_t block[] = {at.x, at.y, at.z};
        status = wm_body_start_block(reader->body, block, err);
        for (uint32_t warp = 0; warp < reader->body->warps_per_block && status == WM_OK; warp++)
            status = read_warp(reader, block, warp, NULL, err);
    }
    if (status != WM_OK && status != WM_ERR_INPUT)
        return status;
    return wm_fail(err, WM_ERR_INPUT,
                   "the .tracez file has lost its index, so its warps are taken in order; %" PRIu64
                   " blocks are whole",
                   number);
}

static wm_status read_warps(tracez_reader *reader, bool salvages, wm_error *err)
{
    bool has_index = false;
    WM_TRY(wm_chunks_read_dictionary(&reader->chunks, &reader->records, err));
    WM_TRY(find_index(reader, &has_index, err));
    if (has_index)
        return read_by_index(reader, err);
    if (salvages)
        return read_in_order(reader, err);
    return wm_fail(err, WM_ERR_INPUT,
                   "the .tracez file is cut short or damaged: at byte %" PRIu64
                   " it ends without a whole index",
                   reader->file.size);
}

static wm_status read_file(tracez_reader *reader, wm_input *input, wm_error *err)
{
    wm_span head;
    wm_error fault = {0};
    WM_TRY(wm_input_peek(input, &head, err));
    WM_TRY(read_header(reader, head, err));
    WM_TRY(copy_file(reader, input, &fault, err));
    const wm_status status = read_warps(reader, wm_input_salvage(input) != NULL, err);
    if (fault.status == WM_OK || (status != WM_OK && status != WM_ERR_INPUT))
        return status == WM_OK ? WM_OK : wm_error_blame(err, "%s: ", reader->name);
    *err = fault;
    return err->status;
}

wm_status wm_accelsim_read_tracez(wm_input *input, wm_body *body, wm_error *err)
{
    tracez_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return wm_fail_memory(err);
    reader->name = wm_input_name(input);
    reader->body = body;
    reader->file.memory = STORE_MEMORY;
    const wm_status status = read_file(reader, input, err);
    wm_chunks_free(&reader->chunks);
    wm_store_free(&reader->file);
    free(reader);
    return status;
}
