#include <inttypes.h>
#include <stdlib.h>

#include "traces/wmt/events.h"
#include "traces/wmt/shapes.h"

enum { BATCH_EVENTS = 64, BARRIER_OPERAND_LIMIT = WM_BARRIER_IDS * (WM_BLOCK_THREADS + 1) };

#define refuse(err, ...) wm_fail(err, WM_ERR_INPUT, __VA_ARGS__)

/* ---- The four choices of an event ---- */

/* A new form's site or run, or `none`. False if the launch has no such row. */
static bool take_row(wm_cursor *column, uint32_t likely, size_t count, uint32_t none, uint32_t *row)
{
    const uint64_t stored = wm_take_varint(column);
    const uint64_t number = likely + wm_unzigzag(stored - 1);
    *row = stored == 0 ? none : (uint32_t)number;
    return stored == 0 || number < count;
}

static wm_status decode_new_form(wm_event_decoder *decoder, wm_error *err)
{
    wm_event_model *model = &decoder->model;
    wm_cursor *column = &decoder->columns[WM_COLUMN_NEW_FORMS];
    uint32_t site = 0;
    uint32_t run = 0;
    if (!take_row(column, model->next_site, model->launch->sites.count, WM_NONE, &site) ||
        !take_row(column, model->next_run, model->launch->runs.count, WM_NO_RUN, &run))
        return refuse(err, "an event names a site or a run that the launch lacks");
    return wm_model_add_form(model, site, run, err);
}

static wm_status decode_form(wm_event_decoder *decoder, uint32_t choice, wm_form **form,
                             wm_error *err)
{
    wm_event_model *model = &decoder->model;
    uint64_t number = model->forms.count;
    if (choice == WM_FORM_FOLLOWS)
        number = model->forms.items[model->form].follower;
    else if (choice == WM_FORM_NUMBERED)
        number = wm_take_varint(&decoder->columns[WM_COLUMN_FORMS]);
    else if (choice == WM_FORM_NEW)
        WM_TRY(decode_new_form(decoder, err));
    if (number >= model->forms.count)
        return refuse(err, "an event names a form that the chunk has not defined");
    *form = wm_model_enter_form(model, (uint32_t)number);
    return WM_OK;
}

static uint64_t decode_step(wm_event_decoder *decoder, uint32_t choice, const wm_site_memory *site,
                            uint32_t width)
{
    if (choice == WM_STEP_OF_SITE)
        return site->last.step;
    if (choice == WM_STEP_PREVIOUS)
        return decoder->model.previous.step;
    const uint64_t step = wm_unzigzag(wm_take_varint(&decoder->columns[WM_COLUMN_STEPS]));
    return choice == WM_STEP_IN_WIDTHS ? step * width : step;
}

static wm_status decode_new_shape(wm_event_decoder *decoder, uint64_t first_address,
                                  const wm_shape **shape, wm_error *err)
{
    wm_event_model *model = &decoder->model;
    bool kept = false;
    WM_TRY(wm_shape_decode(decoder->columns, model->previous.shape, first_address, &model->unkept,
                           &kept, err));
    *shape = &model->unkept;
    const uint64_t largest = wm_shape_extent(*shape);
    decoder->widest = WM_MAX(decoder->widest, largest);
    if (!kept)
        return WM_OK;
    if (decoder->shapes.count == WM_KEPT_SHAPE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT, "a chunk keeps more than %d shapes", WM_KEPT_SHAPE_LIMIT);
    *shape = wm_arena_copy(&decoder->shape_arena, *shape, 1, sizeof **shape);
    return *shape && WM_PUSH(decoder->shapes, *shape) ? WM_OK : wm_fail_memory(err);
}

static const wm_shape *known_shape(wm_event_decoder *decoder, uint32_t choice,
                                   const wm_site_memory *site)
{
    if (choice != WM_SHAPE_NUMBERED)
        return choice == WM_SHAPE_OF_SITE ? site->last.shape : decoder->model.previous.shape;
    const uint64_t number = wm_take_varint(&decoder->columns[WM_COLUMN_SHAPES]);
    return number < decoder->shapes.count ? decoder->shapes.items[number] : NULL;
}

/* The event comes with its first active lane's address, and leaves with its base. */
static wm_status decode_shape(wm_event_decoder *decoder, uint32_t choice,
                              const wm_site_memory *site, wm_event *event, wm_error *err)
{
    if (choice == WM_SHAPE_NEW)
        WM_TRY(decode_new_shape(decoder, event->address, &event->shape, err));
    else
        event->shape = known_shape(decoder, choice, site);
    if (!event->shape)
        return refuse(err, "a request names a shape that the chunk has not defined");
    event->address -= wm_model_first_offset(event->shape);
    const uint64_t room = UINT64_MAX - event->address;
    if (WM_UNLIKELY(decoder->widest > room) && wm_shape_extent(event->shape) > room)
        return refuse(err, "a request has lanes outside the 64-bit address space");
    return WM_OK;
}

static wm_status decode_access(wm_event_decoder *decoder, uint32_t code, wm_event *event,
                               wm_error *err)
{
    const wm_site *described = &decoder->model.launch->sites.items[event->site];
    wm_site_memory *site = wm_model_site(&decoder->model, event->site);
    const uint64_t step = decode_step(decoder, code >> WM_STEP_SHIFT & 3, site, described->width);
    event->address = site->last.address + step;
    if (described->op != WM_OP_BARRIER)
        WM_TRY(decode_shape(decoder, code >> WM_SHAPE_SHIFT & 3, site, event, err));
    else if (event->address >= BARRIER_OPERAND_LIMIT)
        return refuse(err, "a barrier waits for more than %d threads", WM_BLOCK_THREADS);
    wm_model_note_access(&decoder->model, site, step, event->shape);
    return WM_OK;
}

static uint32_t decode_lanes(wm_event_decoder *decoder, uint32_t choice, const wm_form *form,
                             const wm_shape *shape)
{
    if (choice == WM_LANES_IMPLIED)
        return wm_model_implied_lanes(shape);
    if (choice == WM_LANES_GIVEN)
        return (uint32_t)wm_take_fixed(&decoder->columns[WM_COLUMN_LANES], 1);
    return choice == WM_LANES_PREVIOUS ? decoder->model.lanes : form->lanes;
}

static wm_status decode_event(wm_event_decoder *decoder, uint32_t code, wm_event *event,
                              wm_error *err)
{
    wm_form *form = NULL;
    WM_TRY(decode_form(decoder, code >> WM_FORM_SHIFT & 3, &form, err));
    *event = (wm_event){.site = form->site, .run = form->run & WM_NO_RUN};
    uint32_t meaningful = 3 << WM_FORM_SHIFT;
    if (form->site != WM_NONE) {
        WM_TRY(decode_access(decoder, code, event, err));
        meaningful |= 3 << WM_STEP_SHIFT | (event->shape ? 3 << WM_SHAPE_SHIFT : 0);
    }
    if (form->run != WM_NO_RUN) {
        const uint32_t lanes = decode_lanes(decoder, code >> WM_LANES_SHIFT, form, event->shape);
        if (lanes > WM_WARP_LANES)
            return refuse(err, "a run has %u active lanes; a warp has %d", lanes, WM_WARP_LANES);
        event->lanes = lanes & UINT8_MAX;
        decoder->model.lanes = form->lanes = lanes;
        meaningful |= 3 << WM_LANES_SHIFT;
    }
    if (code & ~meaningful)
        return refuse(err, "the code 0x%02x describes parts that its event does not have", code);
    return WM_OK;
}

/* ---- Segments and chunks ---- */

static wm_status decode_warp(wm_event_decoder *decoder, uint32_t warp, wm_cursor codes,
                             wm_error *err)
{
    wm_event batch[BATCH_EVENTS];
    uint32_t count = 0;
    decoder->model.form = 0;
    while (codes.at < codes.end) {
        wm_event *event = &batch[count++];
        WM_TRY(decode_event(decoder, *codes.at++, event, err));
        /* The next new shape takes the place of one that is not kept. */
        if (count == BATCH_EVENTS || codes.at == codes.end ||
            event->shape == &decoder->model.unkept) {
            WM_TRY(wm_spool_push(decoder->spool, decoder->block, warp, batch, count, err));
            count = 0;
        }
    }
    return WM_OK;
}

static wm_status decode_segments(wm_event_decoder *decoder, wm_error *err)
{
    const uint64_t blocks = wm_dim3_volume(decoder->model.launch->grid);
    const uint32_t warps = wm_launch_warps_per_block(decoder->model.launch);
    wm_cursor *segments = &decoder->columns[WM_COLUMN_SEGMENTS];
    uint64_t next_warp = 0;
    do {
        const uint64_t advance = wm_take_varint(segments);
        const uint64_t warp = (advance ? 0 : next_warp) + wm_unzigzag(wm_take_varint(segments));
        const wm_cursor codes =
            wm_take_bytes(&decoder->columns[WM_COLUMN_CODES], wm_take_varint(segments));
        if (wm_cursor_left(&codes) == 0)
            return refuse(err, "a segment has no events, or more than the chunk has codes for");
        if (decoder->block >= blocks || advance >= blocks - decoder->block)
            return refuse(err, "a segment is past the grid's %" PRIu64 " blocks", blocks);
        if (warp >= warps)
            return refuse(err, "a segment is for warp %" PRIu64 " of a block with %u", warp, warps);
        decoder->block += advance;
        next_warp = warp + 1;
        WM_TRY(decode_warp(decoder, (uint32_t)warp, codes, err));
    } while (wm_cursor_left(segments) > 0);
    return WM_OK;
}

static wm_status open_chunk(wm_event_decoder *decoder, wm_cursor content, wm_error *err)
{
    const uint64_t first_block = wm_take_varint(&content);
    uint64_t lengths[WM_COLUMN_COUNT];
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        lengths[i] = wm_take_varint(&content);
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        decoder->columns[i] = wm_take_bytes(&content, lengths[i]);
    if (!wm_cursor_finished(&content))
        return refuse(err, "the lengths of the event columns do not add up to the chunk's");
    if (first_block < decoder->block)
        return refuse(err, "block %" PRIu64 " comes after block %" PRIu64, first_block,
                      decoder->block);
    decoder->block = first_block;
    decoder->shapes.count = 0;
    wm_arena_free(&decoder->shape_arena);
    return wm_model_restart(&decoder->model, err);
}

wm_status wm_event_decoder_read(wm_event_decoder *decoder, wm_cursor content, wm_error *err)
{
    WM_TRY(open_chunk(decoder, content, err));
    WM_TRY(decode_segments(decoder, err));
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        if (!wm_cursor_finished(&decoder->columns[i]))
            return refuse(err, "column %zu does not hold exactly what the events need", i);
    return WM_OK;
}

void wm_event_decoder_free(wm_event_decoder *decoder)
{
    free(decoder->shapes.items);
    wm_arena_free(&decoder->shape_arena);
    wm_model_free(&decoder->model);
}
