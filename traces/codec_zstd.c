#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "traces/codec.h"

typedef struct {
    ZSTD_DCtx *context;
    bool between_frames;
} zstd_state;

static void end_zstd(void *state)
{
    ZSTD_freeDCtx(((zstd_state *)state)->context);
    free(state);
}

static void *start_zstd(void)
{
    zstd_state *zstd = calloc(1, sizeof *zstd);
    if (!zstd)
        return NULL;
    zstd->context = ZSTD_createDCtx();
    if (zstd->context && !ZSTD_isError(ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                                                              WM_CODEC_MEMORY_BITS)))
        return zstd;
    end_zstd(zstd);
    return NULL;
}

static wm_codec_outcome outcome_of(size_t error)
{
    switch (ZSTD_getErrorCode(error)) {
    case ZSTD_error_memory_allocation:
        return WM_CODEC_NO_MEMORY;
    case ZSTD_error_frameParameter_windowTooLarge:
        return WM_CODEC_TOO_LARGE;
    default:
        return WM_CODEC_DAMAGED;
    }
}

/* Returns what libzstd does: an error, 0 at the end of a frame, or else some count. */
static size_t advance(zstd_state *zstd, wm_codec_flow *flow, size_t offered, size_t room)
{
    ZSTD_inBuffer in = {flow->in, offered, 0};
    ZSTD_outBuffer out = {flow->out, room, 0};
    const size_t code = ZSTD_decompressStream(zstd->context, &out, &in);
    if (ZSTD_isError(code))
        return code;
    flow->in += in.pos;
    flow->in_left -= in.pos;
    flow->out += out.pos;
    flow->out_left -= out.pos;
    zstd->between_frames = code == 0;
    return code;
}

/* A call that fails does not say how much it wrote. So a call either reads or writes, and every
 * block before a fault comes out. */
static wm_codec_outcome step_zstd(void *state, wm_codec_flow *flow)
{
    zstd_state *zstd = state;
    if (zstd->between_frames && !wm_codec_skip_padding(flow))
        return flow->in_ends ? WM_CODEC_DONE : WM_CODEC_MORE;
    size_t code = advance(zstd, flow, flow->in_left, 0);
    if (code != 0 && !ZSTD_isError(code))
        code = advance(zstd, flow, 0, flow->out_left);
    return ZSTD_isError(code) ? outcome_of(code) : WM_CODEC_MORE;
}

const wm_decoder wm_zstd_decoder = {start_zstd, step_zstd, end_zstd, NULL};
