/* The bytes of a .tracez file, and the chunks of lines in it. Errors name no place. */
#ifndef WM_TRACES_ACCELSIM_CHUNKS_H
#define WM_TRACES_ACCELSIM_CHUNKS_H

#include "traces/accelsim/body.h"
#include "traces/filler.h"
#include "traces/spool/store.h"

/* A place in the file, which moves on as it is read. Start it with its first three fields. */
typedef struct {
    const wm_store *file;
    uint64_t at, end;
    wm_store_cache cache;
} wm_tracez_cursor;

/* Takes `count` little-endian 32-bit numbers. Fails if fewer are left. */
wm_status wm_tracez_take_words(wm_tracez_cursor *cursor, uint64_t *words, size_t count,
                               wm_error *err);

/* A zeroed one is ready for its dictionary. */
typedef struct {
    struct ZSTD_DCtx_s *context;
    WM_VECTOR(char) text; /* unpacked and not yet given to the body */
    uint64_t lines;       /* that the body took; the caller resets this */
    wm_filler_count bytes;
} wm_chunk_reader;

/* Each of these reads what stands at the cursor, from its size on. */
wm_status wm_chunks_read_dictionary(wm_chunk_reader *reader, wm_tracez_cursor *cursor,
                                    wm_error *err);
wm_status wm_chunks_read_lines(wm_chunk_reader *reader, wm_tracez_cursor *cursor, wm_body *body,
                               wm_error *err);
void wm_chunks_free(wm_chunk_reader *reader);

#endif
