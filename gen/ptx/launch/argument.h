/* What --arg takes, parsed. docs/arguments.md describes the forms. */
#ifndef WM_GEN_PTX_LAUNCH_ARGUMENT_H
#define WM_GEN_PTX_LAUNCH_ARGUMENT_H

#include "gen/launch/formulas.h"
#include "gen/ptx/launch/scalars.h"

enum { WM_ARGUMENT_NESTING = 4 /* of braces and brackets */, WM_MOST_TEXEL_BYTES = 16 };

typedef enum {
    WM_FORM_NUMBER,  /* [TYPE:]number */
    WM_FORM_STRUCT,  /* {items} */
    WM_FORM_NULL,    /* this and the rest are pointers */
    WM_FORM_ALIAS,   /* @name+offset */
    WM_FORM_TEXTURE, /* tex:texels:number[:items[0]] */
    WM_FORM_POINTER, /* ptr[:number]; this and the rest are buffers, and may end in @offset */
    WM_FORM_ZEROS,   /* buf[:number] */
    WM_FORM_RANDOM,  /* rand:number:detail[:TYPE] */
    WM_FORM_EACH,    /* each:[TYPE:]number:detail */
    WM_FORM_FILE,    /* file:name */
    WM_FORM_LIST     /* [TYPE:][items] */
} wm_form_kind;

/* What was left out is zero. */
typedef struct wm_form {
    wm_form_kind kind;
    wm_span text;
    wm_ptx_type type;
    const wm_expression *number, *detail, *offset;
    bool is_huge; /* `number` stands for an unsigned one from 2^63 on */
    const char *name;
    wm_shape_formula texels;
    bool is_normalized;
    const struct wm_form *items;
    uint32_t count;
    bool is_placed; /* a member written PLACE=VALUE */
    uint32_t place;
    bool is_made_up; /* for an example, not by the user */
} wm_form;

typedef struct {
    const char *name; /* NULL for the next parameter that is not named */
    wm_form form;
} wm_argument;

wm_status wm_argument_parse(const char *text, wm_expression_store *store, wm_argument *argument,
                            wm_error *err);

#endif
