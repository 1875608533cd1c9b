/* The wrappings that an input can come in: compression, and text encodings other than UTF-8. */
#ifndef WM_TRACES_CODEC_H
#define WM_TRACES_CODEC_H

#include "base/text.h"

/* A step uses bytes from the front of `in` and fills the front of `out`, advancing both. */
typedef struct {
    const uint8_t *in;
    size_t in_left;
    bool in_ends; /* nothing follows these bytes */
    uint8_t *out;
    size_t out_left;
} wm_codec_flow;

/* Block devices and some archivers pad a file with zeros. Returns whether other bytes follow. */
bool wm_codec_skip_padding(wm_codec_flow *flow);

typedef enum {
    WM_CODEC_MORE, /* with input that has ended and no progress, this means that the data was cut */
    WM_CODEC_DONE,
    WM_CODEC_DAMAGED,
    WM_CODEC_TOO_LARGE, /* it asks for more than WM_CODEC_MEMORY */
    WM_CODEC_NO_MEMORY
} wm_codec_outcome;

/* A step always has WM_CODEC_ROOM bytes of room, and as many to read unless the input ends. */
enum { WM_CODEC_ROOM = 16, WM_CODEC_MEMORY_BITS = 30, WM_CODEC_MEMORY = 1 << WM_CODEC_MEMORY_BITS };

typedef struct {
    void *(*start)(void); /* NULL when memory runs out */
    wm_codec_outcome (*step)(void *state, wm_codec_flow *flow);
    void (*end)(void *state);
    void *(*start_many)(uint32_t threads); /* NULL unless it can use several */
} wm_decoder;

typedef struct {
    const char *name;
    wm_span magic;
    size_t magic_offset;
    const wm_decoder *decoder; /* NULL for what we know but do not read */
    const char *advice;        /* what to do instead */
} wm_codec;

/* The codec of data that starts with `head`, or NULL for plain bytes. */
const wm_codec *wm_codec_find(wm_span head);

extern const wm_decoder wm_gzip_decoder, wm_xz_decoder, wm_zstd_decoder, wm_utf16_decoder;

#endif
