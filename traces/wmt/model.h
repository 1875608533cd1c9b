/* What the writer and the reader of an event chunk both remember, and so can predict.
 *
 * An event is one byte that says which predictions hold. What they miss goes to columns of like
 * values. Every chunk starts with nothing remembered. The numbers here are stored in files. */
#ifndef WM_TRACES_WMT_MODEL_H
#define WM_TRACES_WMT_MODEL_H

#include "traces/launch.h"

typedef enum {
    WM_COLUMN_SEGMENTS,
    WM_COLUMN_CODES,
    WM_COLUMN_FORMS,
    WM_COLUMN_NEW_FORMS,
    WM_COLUMN_LANES,
    WM_COLUMN_STEPS,
    WM_COLUMN_SHAPES,
    WM_COLUMN_NEW_SHAPES,
    WM_COLUMN_MASKS,
    WM_COLUMN_GAPS_LOW,
    WM_COLUMN_GAPS_HIGH,
    WM_COLUMN_COUNT
} wm_event_column;

/* An event's code is four choices of two bits each. */
enum { WM_FORM_SHIFT = 0, WM_SHAPE_SHIFT = 2, WM_STEP_SHIFT = 4, WM_LANES_SHIFT = 6 };
enum { WM_FORM_FOLLOWS, WM_FORM_NUMBERED, WM_FORM_NEW };
enum { WM_SHAPE_OF_SITE, WM_SHAPE_PREVIOUS, WM_SHAPE_NUMBERED, WM_SHAPE_NEW };
enum { WM_STEP_OF_SITE, WM_STEP_PREVIOUS, WM_STEP_IN_WIDTHS, WM_STEP_IN_BYTES };
enum { WM_LANES_IMPLIED, WM_LANES_PREVIOUS, WM_LANES_OF_FORM, WM_LANES_GIVEN };

/* The first byte of a new shape. */
enum {
    WM_NEW_SHAPE_KEPT = 1,
    WM_NEW_SHAPE_LINEAR = 2,
    WM_NEW_SHAPE_PREVIOUS_MASK = 4,
    WM_NEW_SHAPE_GIVEN_MASK = 8
};

enum { WM_KEPT_SHAPE_LIMIT = 16384 };

/* A site and a run. Form 0 has neither, and stands before each segment. */
typedef struct {
    uint32_t site, run;
    uint32_t follower; /* the form that last came after it */
    uint32_t lanes;    /* that it last had */
} wm_form;

typedef struct {
    uint64_t address; /* of the first active lane, or a barrier's operand */
    uint64_t step;    /* from the address before that */
    const wm_shape *shape;
} wm_access_memory;

typedef struct {
    uint64_t chunk; /* the rest is void unless this is the model's */
    wm_access_memory last;
    wm_shape_history history; /* for the writer's choice of shapes to keep */
} wm_site_memory;

/* A zeroed model, given its launch, is ready for wm_model_restart. */
typedef struct {
    const wm_launch *launch;
    uint64_t chunk;
    WM_VECTOR(wm_form) forms;
    uint32_t form;                /* the previous event's */
    uint32_t lanes;               /* of the last event with a run */
    uint32_t next_site, next_run; /* what a new form is likely to have */
    wm_site_memory *sites;
    wm_access_memory previous; /* the last request's */
    wm_shape unkept;           /* its shape, if that has no number */
} wm_event_model;

wm_status wm_model_restart(wm_event_model *model, wm_error *err);
/* The new form is the last of model->forms. */
wm_status wm_model_add_form(wm_event_model *model, uint32_t site, uint32_t run, wm_error *err);
void wm_model_free(wm_event_model *model);

static inline wm_form *wm_model_enter_form(wm_event_model *model, uint32_t number)
{
    model->forms.items[model->form].follower = number;
    model->form = number;
    return &model->forms.items[number];
}

/* A request's site starts at the previous request's address, since it is likely to be near. */
static inline wm_site_memory *wm_model_site(wm_event_model *model, uint32_t number)
{
    wm_site_memory *site = &model->sites[number];
    if (site->chunk != model->chunk) {
        const bool barrier = model->launch->sites.items[number].op == WM_OP_BARRIER;
        *site =
            (wm_site_memory){model->chunk, .last.address = barrier ? 0 : model->previous.address};
    }
    return site;
}

/* `shape` is NULL for a barrier. */
static inline void wm_model_note_access(wm_event_model *model, wm_site_memory *site, uint64_t step,
                                        const wm_shape *shape)
{
    site->last.address += step;
    site->last.step = step;
    if (!shape)
        return;
    if (shape != &model->unkept)
        site->last.shape = shape;
    model->previous = (wm_access_memory){site->last.address, step, shape};
}

static inline uint32_t wm_model_implied_lanes(const wm_shape *shape)
{
    return shape ? wm_count_bits(shape->mask) : WM_WARP_LANES;
}

/* How far the first active lane is from the base. */
static inline uint64_t wm_model_first_offset(const wm_shape *shape)
{
    return shape ? shape->offsets[wm_lowest_bit(shape->mask)] : 0;
}

#endif
