#include <string.h>

#include "traces/wmt/events.h"
#include "traces/wmt/shapes.h"

/* A chunk is closed at CHUNK_BYTES, which is looked at every CODES_AT_ONCE events. */
enum { CHUNK_BYTES = 1 << 20, CODES_AT_ONCE = 1024 };

_Static_assert((int)WM_SHAPE_TABLE_LIMIT <= (int)WM_KEPT_SHAPE_LIMIT,
               "a chunk keeps every shape that its table takes");

/* ---- The four choices of an event ---- */

static bool has_form(const wm_event *event, const wm_form *form)
{
    return form->site == event->site && form->run == event->run;
}

static wm_status add_form(wm_event_encoder *encoder, const wm_event *event, wm_error *err)
{
    wm_event_model *model = &encoder->model;
    wm_buffer *column = &encoder->columns[WM_COLUMN_NEW_FORMS];
    const uint64_t site = event->site;
    const uint64_t run = event->run;
    wm_put_varint(column, site == WM_NONE ? 0 : 1 + wm_zigzag(site - model->next_site));
    wm_put_varint(column, run == WM_NO_RUN ? 0 : 1 + wm_zigzag(run - model->next_run));
    return wm_model_add_form(model, event->site, event->run, err);
}

static wm_status encode_form(wm_event_encoder *encoder, const wm_event *event, uint32_t *number,
                             uint32_t *choice, wm_error *err)
{
    const wm_form *forms = encoder->model.forms.items;
    *choice = WM_FORM_FOLLOWS;
    *number = forms[encoder->model.form].follower;
    if (has_form(event, &forms[*number]))
        return WM_OK;

    wm_probe probe = wm_probe_for(wm_hash_add(0, (uint64_t)event->run << 32 | event->site));
    while (wm_probe_next(&encoder->form_index, &probe, number))
        if (has_form(event, &forms[++*number])) {
            *choice = WM_FORM_NUMBERED;
            wm_put_varint(&encoder->columns[WM_COLUMN_FORMS], *number);
            return WM_OK;
        }
    *choice = WM_FORM_NEW;
    *number = (uint32_t)encoder->model.forms.count;
    return wm_probe_add(&encoder->form_index, probe) ? add_form(encoder, event, err)
                                                     : wm_fail_memory(err);
}

static uint32_t encode_step(wm_event_encoder *encoder, const wm_site_memory *site, uint64_t step,
                            uint32_t width)
{
    if (step == site->last.step)
        return WM_STEP_OF_SITE;
    if (step == encoder->model.previous.step)
        return WM_STEP_PREVIOUS;
    const bool in_widths = width > 0 && (step & (width - 1)) == 0;
    wm_put_varint(&encoder->columns[WM_COLUMN_STEPS],
                  wm_zigzag(step) >> (in_widths ? wm_lowest_bit(width) : 0));
    return in_widths ? WM_STEP_IN_WIDTHS : WM_STEP_IN_BYTES;
}

/* Replaces *shape by the chunk's own copy. */
static uint32_t encode_shape(wm_event_encoder *encoder, wm_site_memory *site,
                             const wm_shape **shape)
{
    wm_event_model *model = &encoder->model;
    const wm_shape *given = *shape;
    const wm_shape *previous = model->previous.shape;
    if (previous == &model->unkept && previous->mask == given->mask &&
        memcmp(previous->offsets, given->offsets, sizeof given->offsets) == 0) {
        *shape = previous;
        return WM_SHAPE_PREVIOUS;
    }
    const size_t known = encoder->shapes.shapes.count;
    const wm_shape *kept = wm_shape_intern(&encoder->shapes, given, &site->history);
    *shape = kept ? kept : &model->unkept;
    if (!kept || kept->id == known) {
        wm_shape_encode(encoder->columns, previous, given, kept != NULL);
        if (!kept)
            model->unkept = *given;
        return WM_SHAPE_NEW;
    }
    if (kept == site->last.shape)
        return WM_SHAPE_OF_SITE;
    if (kept == previous)
        return WM_SHAPE_PREVIOUS;
    wm_put_varint(&encoder->columns[WM_COLUMN_SHAPES], kept->id);
    return WM_SHAPE_NUMBERED;
}

static uint32_t encode_lanes(wm_event_encoder *encoder, const wm_form *form, const wm_event *event)
{
    if (event->lanes == wm_model_implied_lanes(event->shape))
        return WM_LANES_IMPLIED;
    if (event->lanes == encoder->model.lanes)
        return WM_LANES_PREVIOUS;
    if (event->lanes == form->lanes)
        return WM_LANES_OF_FORM;
    wm_put_fixed(&encoder->columns[WM_COLUMN_LANES], event->lanes, 1);
    return WM_LANES_GIVEN;
}

static wm_status encode_event(wm_event_encoder *encoder, const wm_event *event, uint8_t *code,
                              wm_error *err)
{
    wm_event_model *model = &encoder->model;
    uint32_t number = 0;
    uint32_t choices = 0;
    WM_TRY(encode_form(encoder, event, &number, &choices, err));
    wm_form *form = wm_model_enter_form(model, number);
    if (event->site != WM_NONE) {
        wm_site_memory *site = wm_model_site(model, event->site);
        const wm_shape *shape = event->shape;
        const uint32_t width = model->launch->sites.items[event->site].width;
        const uint64_t step = event->address + wm_model_first_offset(shape) - site->last.address;
        choices |= encode_step(encoder, site, step, width) << WM_STEP_SHIFT;
        if (shape)
            choices |= encode_shape(encoder, site, &shape) << WM_SHAPE_SHIFT;
        wm_model_note_access(model, site, step, shape);
    }
    if (event->run != WM_NO_RUN) {
        choices |= encode_lanes(encoder, form, event) << WM_LANES_SHIFT;
        model->lanes = form->lanes = event->lanes;
    }
    *code = (uint8_t)choices;
    return WM_OK;
}

/* ---- Segments and chunks ---- */

static bool chunk_is_full(const wm_event_encoder *encoder)
{
    size_t bytes = 0;
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        bytes += encoder->columns[i].length;
    return bytes >= CHUNK_BYTES;
}

/* Takes events until they run out or the chunk is full. */
static wm_status encode_segment(wm_event_encoder *encoder, const wm_event *events, size_t count,
                                size_t *taken, wm_error *err)
{
    encoder->model.form = 0;
    *taken = 0;
    do {
        uint8_t codes[CODES_AT_ONCE];
        const size_t part = WM_MIN(count - *taken, CODES_AT_ONCE);
        for (size_t i = 0; i < part; i++)
            WM_TRY(encode_event(encoder, &events[*taken + i], &codes[i], err));
        wm_buffer_add(&encoder->columns[WM_COLUMN_CODES], codes, part);
        *taken += part;
    } while (*taken < count && !chunk_is_full(encoder));
    return WM_OK;
}

static wm_status open_chunk(wm_event_encoder *encoder, uint64_t block, wm_error *err)
{
    wm_probe_index_free(&encoder->form_index);
    wm_shape_table_free(&encoder->shapes);
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        wm_buffer_clear(&encoder->columns[i]);
    encoder->chunk_open = true;
    encoder->first_block = encoder->block = block;
    return wm_model_restart(&encoder->model, err);
}

wm_status wm_event_encoder_add(wm_event_encoder *encoder, uint64_t block, uint32_t warp,
                               const wm_event *events, size_t count, wm_error *err)
{
    for (size_t taken = 0; count > 0; events += taken, count -= taken) {
        if (!encoder->chunk_open)
            WM_TRY(open_chunk(encoder, block, err));
        WM_TRY(encode_segment(encoder, events, count, &taken, err));

        /* The next warp of the same block is the usual case, and is stored as zeros. */
        const uint32_t expected = block == encoder->block ? encoder->next_warp : 0;
        uint8_t segment[3 * WM_VARINT_BYTES];
        uint8_t *end = wm_varint_put(segment, block - encoder->block);
        end = wm_varint_put(end, wm_zigzag((uint64_t)warp - expected));
        end = wm_varint_put(end, taken);
        wm_buffer_add(&encoder->columns[WM_COLUMN_SEGMENTS], segment, (size_t)(end - segment));
        encoder->block = block;
        encoder->next_warp = warp + 1;
        if (chunk_is_full(encoder))
            WM_TRY(wm_event_encoder_flush(encoder, err));
    }
    return WM_OK;
}

wm_status wm_event_encoder_flush(wm_event_encoder *encoder, wm_error *err)
{
    if (!encoder->chunk_open)
        return WM_OK;
    /* The file would be sound, but its bytes would not be those of another run. */
    if (encoder->shapes.lacked_memory)
        return wm_fail_memory(err);
    encoder->chunk_open = false;
    encoder->next_warp = 0;
    wm_buffer parts[1 + WM_COLUMN_COUNT] = {{0}};
    wm_put_varint(&parts[0], encoder->first_block);
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++) {
        wm_put_varint(&parts[0], encoder->columns[i].length);
        parts[1 + i] = encoder->columns[i];
    }
    const wm_status status =
        wm_chunk_write(encoder->chunks, WM_CHUNK_EVENTS, parts, WM_ARRAY_LEN(parts), err);
    wm_buffer_free(&parts[0]);
    return status;
}

void wm_event_encoder_free(wm_event_encoder *encoder)
{
    wm_probe_index_free(&encoder->form_index);
    wm_shape_table_free(&encoder->shapes);
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        wm_buffer_free(&encoder->columns[i]);
    wm_model_free(&encoder->model);
}
