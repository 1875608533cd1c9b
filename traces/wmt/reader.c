#include <stdlib.h>
#include <string.h>

#include "traces/wmt/events.h"
#include "traces/wmt/fields.h"
#include "traces/wmt/wmt.h"

/* The rest of the magic is there to show a transfer that changed line ends. */
enum { TELLING_BYTES = 4 };

/* It stays one chunk ahead, so the last kernel is handed over only when the whole file is sound. */
typedef struct {
    wm_source source;
    wm_chunk_reader chunks;
} wmt_source;

static wm_status decode_events(wm_chunk_reader *chunks, wm_event_decoder *decoder, wm_error *err)
{
    WM_TRY(wm_chunk_read(chunks, err));
    while (chunks->kind == WM_CHUNK_EVENTS) {
        if (wm_event_decoder_read(decoder, chunks->content, err) != WM_OK)
            return wm_chunk_blame(chunks, err);
        WM_TRY(wm_chunk_read(chunks, err));
    }
    return WM_OK;
}

static wm_status read_kernel(wm_chunk_reader *chunks, wm_launch *launch, wm_kernel **kernel,
                             wm_error *err)
{
    if (chunks->kind != WM_CHUNK_LAUNCH) {
        wm_error_set(err, WM_ERR_INPUT, "events come before any launch");
        return wm_chunk_blame(chunks, err);
    }
    if (wm_launch_decode(chunks->content, launch, err) != WM_OK)
        return wm_chunk_blame(chunks, err);
    wm_event_decoder decoder = {.spool = wm_spool_new(WM_SPOOL_MEMORY, err),
                                .model.launch = launch};
    if (!decoder.spool)
        return err->status;
    const wm_status status = decode_events(chunks, &decoder, err);
    wm_event_decoder_free(&decoder);
    if (status == WM_OK)
        return wm_spool_finish(decoder.spool, launch, kernel, err);
    wm_spool_free(decoder.spool);
    return status;
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    wm_chunk_reader *chunks = &((wmt_source *)source)->chunks;
    *kernel = NULL;
    if (chunks->kind == WM_CHUNK_END)
        return WM_OK;
    wm_launch launch = {0};
    const wm_status status = read_kernel(chunks, &launch, kernel, err);
    wm_launch_free(&launch);
    return status;
}

static void close_source(wm_source *source)
{
    wm_chunk_reader_free(&((wmt_source *)source)->chunks);
    free(source);
}

static wm_status open_wmt(wm_input *input, wm_source **source, wm_error *err)
{
    wmt_source *opened = malloc(sizeof *opened);
    if (!opened) {
        wm_input_close(input);
        return wm_fail_memory(err);
    }
    opened->source = (wm_source){next_kernel, close_source};
    if (wm_chunk_reader_start(&opened->chunks, input, err) != WM_OK ||
        wm_chunk_read(&opened->chunks, err) != WM_OK) {
        close_source(&opened->source);
        return err->status;
    }
    *source = &opened->source;
    return WM_OK;
}

static bool sniff_wmt(wm_span head)
{
    return head.length > 0 &&
           memcmp(head.start, WM_WMT_MAGIC, WM_MIN(head.length, TELLING_BYTES)) == 0;
}

const wm_trace_format wm_wmt_format = {"wmt", sniff_wmt, open_wmt};
