/* A file or pipe, read once from start to end, and decompressed if its content says so. UTF-16
 * comes out as UTF-8, and a byte-order mark is dropped. */
#ifndef WM_TRACES_INPUT_H
#define WM_TRACES_INPUT_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"
#include "traces/pieces.h"

typedef struct wm_input wm_input;
typedef struct wm_salvage wm_salvage;

enum { WM_INPUT_HEAD = WM_LAYERS_HEAD };

/* "-" is standard input. */
wm_input *wm_input_open(const char *path, wm_error *err);
void wm_input_close(wm_input *input);

/* What messages call it: the path, or "standard input". */
const char *wm_input_name(const wm_input *input);
/* NULL for standard input. */
const char *wm_input_path(const wm_input *input);
/* Whether it is being decompressed. */
bool wm_input_is_packed(const wm_input *input);

/* NULL, as at first, unless its reader may go on past damage: see salvage.h. */
wm_salvage *wm_input_salvage(const wm_input *input);
void wm_input_set_salvage(wm_input *input, wm_salvage *salvage);

/* With more than 1, which it is at first, other threads read and decompress ahead of the caller.
 * Set it before any reading. */
uint32_t wm_input_jobs(const wm_input *input);
void wm_input_set_jobs(wm_input *input, uint32_t jobs);

/* Before any reading: shows the first WM_INPUT_HEAD bytes, or all if there are fewer. */
wm_status wm_input_peek(wm_input *input, wm_span *head, wm_error *err);
/* Likewise, for any length. What earlier calls of either showed is then gone. */
wm_status wm_input_peek_far(wm_input *input, size_t length, wm_span *head, wm_error *err);

/* Reads `length` bytes; *got is less only at the end. A compressed stream that is cut or damaged
 * is an error: *got then says how much came before the fault, and later calls fail the same way. */
wm_status wm_input_read(wm_input *input, void *bytes, size_t length, size_t *got, wm_error *err);

/* Reads some bytes without copying them. They last until the next reading, and there are none only
 * at the end. A fault is an error once the bytes before it have been given. */
wm_status wm_input_borrow(wm_input *input, wm_piece *piece, wm_error *err);

/* Appends all that is left, as UTF-8 with no byte-order mark. More than `limit` bytes is an error.
 */
wm_status wm_input_read_text(wm_input *input, size_t limit, wm_buffer *text, wm_error *err);

#endif
