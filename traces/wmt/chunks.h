/* The frame of a .wmt file: its header, checksummed chunks, their index and the end marker. The
 * code above this sees only launch and event chunks. */
#ifndef WM_TRACES_WMT_CHUNKS_H
#define WM_TRACES_WMT_CHUNKS_H

#include "base/output.h"
#include "base/vector.h"
#include "traces/filler.h"
#include "traces/input.h"
#include "traces/wmt/bytes.h"

#define WM_WMT_MAGIC "\x89WMT\r\n\x1a\n"

enum {
    WM_WMT_VERSION = 1,
    WM_WMT_MAGIC_BYTES = 8,
    WM_WMT_HEADER_BYTES = 16,
    WM_CHUNK_HEADER_BYTES = 17,
    WM_INDEX_ENTRIES = 4096 /* the most in one index chunk */
};

/* Lower-case letters are for chunks that a reader may skip. */
enum { WM_CHUNK_LAUNCH = 'L', WM_CHUNK_EVENTS = 'E', WM_CHUNK_INDEX = 'I', WM_CHUNK_END = 'Z' };
enum { WM_CHUNK_UNKNOWN = 0 };

/* ---- What writing and reading share ---- */

typedef struct {
    uint8_t kind;
    uint32_t stored_size; /* equal to `size` when the content is not compressed */
    uint32_t size;
    uint32_t checksum; /* of the stored bytes */
} wm_chunk_header;

void wm_wmt_header_encode(uint32_t version, uint8_t bytes[WM_WMT_HEADER_BYTES]);
/* A header's own checksum covers its offset, so a chunk that has moved is found at once. */
void wm_chunk_header_encode(const wm_chunk_header *header, uint64_t offset,
                            uint8_t bytes[WM_CHUNK_HEADER_BYTES]);
bool wm_chunk_header_decode(const uint8_t bytes[WM_CHUNK_HEADER_BYTES], uint64_t offset,
                            wm_chunk_header *header);
uint32_t wm_chunk_checksum(const void *bytes, size_t length);
/* The most content that a chunk of this kind may have. */
uint32_t wm_chunk_limit(uint8_t kind);

/* The next index chunk. A reader builds it as the writer did, and compares. Start it zeroed. */
typedef struct {
    wm_buffer content;
    uint32_t entries;
    uint64_t previous; /* the offset of the last index chunk, or 0 */
} wm_chunk_index;

/* Starts afresh after the index chunk at `previous`. */
void wm_chunk_index_restart(wm_chunk_index *index, uint64_t previous);
void wm_chunk_index_add(wm_chunk_index *index, uint8_t kind, uint64_t offset, wm_cursor content);

/* ---- Writing ---- */

typedef struct {
    wm_output *output;
    uint64_t offset;
    wm_chunk_index index;
    WM_VECTOR(uint8_t) stored;
} wm_chunk_writer;

/* Free the writer whether or not this succeeds. */
wm_status wm_chunk_writer_start(wm_chunk_writer *writer, wm_output *output, wm_error *err);
/* The content is the parts in a row. Each large part gets Huffman codes of its own. */
wm_status wm_chunk_write(wm_chunk_writer *writer, uint8_t kind, const wm_buffer *parts,
                         size_t part_count, wm_error *err);
wm_status wm_chunk_writer_finish(wm_chunk_writer *writer, wm_error *err);
void wm_chunk_writer_free(wm_chunk_writer *writer);

/* ---- Reading ---- */

typedef struct {
    wm_input *input;
    uint64_t offset; /* of the next byte */
    wm_chunk_index index;
    WM_VECTOR(uint8_t) stored;
    WM_VECTOR(uint8_t) inflated;
    bool is_damaged; /* some chunk failed, so the indexes no longer match */
    bool is_adrift;  /* where the next chunk starts is unknown */
    bool has_ended;
    uint64_t useful; /* bytes, in the launch and event chunks so far */
    /* The current chunk: */
    uint8_t kind;
    uint64_t start;
    uint8_t header[WM_CHUNK_HEADER_BYTES];
    wm_cursor content;
} wm_chunk_reader;

/* Takes the input over. Free the reader whether or not this succeeds. */
wm_status wm_chunk_reader_start(wm_chunk_reader *reader, wm_input *input, wm_error *err);
/* Moves on to the next launch or event chunk, or to WM_CHUNK_END once the whole file is sound.
 * After a failure, `kind` is that of the chunk that failed, or WM_CHUNK_UNKNOWN, and the next call
 * goes on past it. */
wm_status wm_chunk_read(wm_chunk_reader *reader, wm_error *err);
/* Puts the file and the current chunk's offset before a complaint about the input. */
wm_status wm_chunk_blame(const wm_chunk_reader *reader, wm_error *err);
void wm_chunk_reader_free(wm_chunk_reader *reader);

#endif
