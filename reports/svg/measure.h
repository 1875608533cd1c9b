/* How wide a text is drawn. The reader's font is unknown, so these hold for the widest usual one.
 */
#ifndef WM_REPORTS_SVG_MEASURE_H
#define WM_REPORTS_SVG_MEASURE_H

#include "base/buffer.h"

typedef enum {
    WM_FACE_PLAIN,
    WM_FACE_BOLD,
    WM_FACE_SMALL,
    WM_FACE_CODE,
    WM_FACE_HEADING,
    WM_FACE_COUNT
} wm_face;

/* In pixels. */
double wm_drawn_width(wm_face face, const char *text);
/* The length in bytes of the longest start of `text` that fits in `room` pixels. */
size_t wm_drawn_length(wm_face face, const char *text, double room);
/* Appends printable `text`, with "..." for what does not fit: the end of code, or else the middle.
 */
void wm_add_fitted(wm_buffer *out, wm_face face, const char *text, double room);

#endif
