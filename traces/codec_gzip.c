#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#include "traces/codec.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

typedef struct {
    z_stream stream;
    bool between_members;
} gzip_state;

static void *start_gzip(void)
{
    gzip_state *gzip = calloc(1, sizeof *gzip);
    if (gzip && inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) != Z_OK) {
        free(gzip);
        return NULL;
    }
    return gzip;
}

static wm_codec_outcome step_gzip(void *state, wm_codec_flow *flow)
{
    gzip_state *gzip = state;
    z_stream *stream = &gzip->stream;
    if (gzip->between_members) {
        if (!wm_codec_skip_padding(flow))
            return flow->in_ends ? WM_CODEC_DONE : WM_CODEC_MORE;
        inflateReset(stream);
    }
    stream->next_in = flow->in;
    stream->avail_in = (uInt)WM_MIN(flow->in_left, UINT32_MAX);
    stream->next_out = flow->out;
    stream->avail_out = (uInt)WM_MIN(flow->out_left, UINT32_MAX);
    const int code = inflate(stream, Z_NO_FLUSH);
    flow->in_left -= (size_t)(stream->next_in - flow->in);
    flow->in = stream->next_in;
    flow->out_left -= (size_t)(stream->next_out - flow->out);
    flow->out = stream->next_out;
    gzip->between_members = code == Z_STREAM_END;
    if (code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR)
        return WM_CODEC_MORE;
    return code == Z_MEM_ERROR ? WM_CODEC_NO_MEMORY : WM_CODEC_DAMAGED;
}

static void end_gzip(void *state)
{
    inflateEnd(&((gzip_state *)state)->stream);
    free(state);
}

const wm_decoder wm_gzip_decoder = {start_gzip, step_gzip, end_gzip, NULL};
