#include <stdlib.h>

#include "traces/walk.h"
#include "traces/wmt/events.h"
#include "traces/wmt/fields.h"
#include "traces/wmt/wmt.h"

/* A warp is predicted best when it is stored in one piece, but the walk takes warps in turn. So a
 * block's events wait until it ends, or until they fill this much memory. */
enum { WAITING_BYTES = 4 << 20 };

typedef struct {
    wm_event_encoder encoder;
    uint64_t block;
    uint32_t warp_mask; /* of those with events waiting */
    WM_VECTOR(wm_event) warps[WM_BLOCK_WARPS];
    size_t waiting_bytes;
    /* Copies of the waiting events' shapes, whose originals may not last. */
    wm_arena loose_shapes;
    wm_arena table_shapes;
    WM_VECTOR(const wm_shape *) shapes_by_id;
} kernel_writer;

static wm_status encode_waiting(kernel_writer *writer, wm_error *err)
{
    WM_FOR_EACH_BIT (warp, writer->warp_mask) {
        WM_TRY(wm_event_encoder_add(&writer->encoder, writer->block, warp,
                                    writer->warps[warp].items, writer->warps[warp].count, err));
        writer->warps[warp].count = 0;
    }
    writer->warp_mask = 0;
    writer->waiting_bytes = 0;
    wm_arena_free(&writer->loose_shapes);
    return WM_OK;
}

static const wm_shape *copy_shape(kernel_writer *writer, const wm_shape *shape)
{
    if (shape->id >= WM_SHAPE_TABLE_LIMIT) {
        writer->waiting_bytes += sizeof *shape;
        return wm_arena_copy(&writer->loose_shapes, shape, 1, sizeof *shape);
    }
    while (writer->shapes_by_id.count <= shape->id)
        if (!WM_PUSH(writer->shapes_by_id, NULL))
            return NULL;
    const wm_shape **copy = &writer->shapes_by_id.items[shape->id];
    if (!*copy)
        *copy = wm_arena_copy(&writer->table_shapes, shape, 1, sizeof *shape);
    return *copy;
}

static wm_status take_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                             uint32_t count, wm_error *err)
{
    kernel_writer *writer = context;
    for (uint32_t i = 0; i < count; i++) {
        if (block != writer->block || writer->waiting_bytes >= WAITING_BYTES)
            WM_TRY(encode_waiting(writer, err));
        wm_event event = events[i];
        if (event.shape && !(event.shape = copy_shape(writer, event.shape)))
            return wm_fail_memory(err);
        if (!WM_PUSH(writer->warps[warp], event))
            return wm_fail_memory(err);
        writer->block = block;
        writer->warp_mask |= 1U << warp;
        writer->waiting_bytes += sizeof event;
    }
    return WM_OK;
}

static wm_status write_events(wm_chunk_writer *chunks, const wm_kernel *kernel, wm_error *err)
{
    kernel_writer writer = {.encoder = {.chunks = chunks, .model.launch = &kernel->launch}};
    wm_status status = wm_kernel_walk(kernel, take_events, &writer, err);
    if (status == WM_OK)
        status = encode_waiting(&writer, err);
    if (status == WM_OK)
        status = wm_event_encoder_flush(&writer.encoder, err);
    wm_event_encoder_free(&writer.encoder);
    for (uint32_t warp = 0; warp < WM_BLOCK_WARPS; warp++)
        free(writer.warps[warp].items);
    wm_arena_free(&writer.loose_shapes);
    wm_arena_free(&writer.table_shapes);
    free(writer.shapes_by_id.items);
    return status;
}

static wm_status write_launch(wm_chunk_writer *chunks, const wm_launch *launch, wm_error *err)
{
    if (wm_launch_check_tables(launch, err) != WM_OK)
        return wm_error_prefix(err, "a kernel cannot be stored as .wmt: ");
    wm_buffer content = {0};
    wm_launch_encode(launch, &content);
    const wm_status status = wm_chunk_write(chunks, WM_CHUNK_LAUNCH, &content, 1, err);
    wm_buffer_free(&content);
    return status;
}

static wm_status write_file(wm_chunk_writer *chunks, wm_source *source, wm_output *output,
                            wm_error *err)
{
    WM_TRY(wm_chunk_writer_start(chunks, output, err));
    for (;;) {
        wm_kernel *kernel = NULL;
        WM_TRY(source->next_kernel(source, &kernel, err));
        if (!kernel)
            return wm_chunk_writer_finish(chunks, err);
        wm_status status = write_launch(chunks, &kernel->launch, err);
        if (status == WM_OK)
            status = write_events(chunks, kernel, err);
        kernel->close(kernel);
        WM_TRY(status);
    }
}

wm_status wm_wmt_write(wm_source *source, wm_output *output, wm_error *err)
{
    wm_chunk_writer chunks;
    const wm_status status = write_file(&chunks, source, output, err);
    wm_chunk_writer_free(&chunks);
    return status;
}
