/* The state of one launch while its arguments become a binding. */
#ifndef WM_GEN_PTX_LAUNCH_BINDER_H
#define WM_GEN_PTX_LAUNCH_BINDER_H

#include "gen/launch/scope.h"
#include "gen/ptx/binding.h"
#include "gen/ptx/launch/launch.h"

enum { WM_POINTER_BYTES = 8, WM_USUAL_NUMBER_BYTES = 4 };

/* A parameter, or a variable in global or constant space. */
typedef struct {
    const wm_form *form; /* NULL if it was not given */
    wm_lazy_number number;
    wm_lazy_state state;
} wm_slot;

typedef struct {
    wm_scope scope; /* its arena holds all that contents point to */
    const wm_ptx_kernel *kernel;
    const wm_ptx_request *request;
    wm_slot *slots; /* by variable of the body */
    uint8_t *parameters;
    wm_contents *variables;
    WM_VECTOR(wm_ptx_buffer) buffers;
    WM_VECTOR(wm_ptx_pointer) pointers;
    WM_VECTOR(const char *) warnings;
    uint32_t alias_depth;
    wm_error *err;
} wm_binder;

/* ---- binder.c ---- */

/* Gives each argument its slot. Close the binder also on failure. */
wm_status wm_binder_open(wm_binder *b, const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                         const wm_config *config, wm_error *err);
void wm_binder_close(wm_binder *b);
wm_status wm_binder_number(wm_binder *b, uint32_t variable, wm_number *value);
/* Leaves *value alone if `expression` is NULL. */
wm_status wm_binder_size(wm_binder *b, const wm_expression *expression, int64_t least, int64_t most,
                         uint64_t *value);

/* ---- shapes.c ---- */

/* Whether neither the user nor the kernel settles the block. */
bool wm_binder_chooses_block(const wm_binder *b);
wm_status wm_binder_choose_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err);
wm_dim3 wm_ptx_usual_block(const wm_ptx_kernel *kernel, wm_dim3 domain);
/* Refuses what the kernel's directives forbid. */
wm_status wm_ptx_check_shapes(const wm_ptx_kernel *kernel, wm_dim3 grid, wm_dim3 block,
                              wm_error *err);

/* ---- values.c ---- */

/* Fills in the parameters, the buffers, the pointers and the variables. */
wm_status wm_bind_values(wm_binder *b);
/* The value of the pointer parameter `name`. */
wm_status wm_bind_alias(wm_binder *b, const char *name, uint64_t *address);

/* Bytes that values are laid out in. */
typedef struct {
    const char *name;
    uint8_t *bytes; /* NULL while they are only measured */
    uint64_t size;
    const wm_ptx_parameter *parameter; /* if they are one's */
    wm_ptx_type type;                  /* of numbers that say none, if it is known */
    uint32_t guessed_bytes;            /* their size otherwise; 0 if they have to say it */
} wm_image;

/* A number or a pointer at `offset`. `field` is what the kernel reads there, or NULL. */
wm_status wm_store_value(wm_binder *b, const wm_image *image, const wm_form *form, uint64_t offset,
                         wm_ptx_type type, const wm_ptx_field *field);
/* The type that a number without one takes for a field. */
wm_ptx_type wm_field_type(const wm_ptx_field *field);
/* "a 32-bit integer" */
const char *wm_field_words(const wm_ptx_field *field);

/* ---- layout.c ---- */

/* Lays a struct out in its parameter. `form` may be NULL, or the only member. */
wm_status wm_lay_out_parameter(wm_binder *b, const wm_image *image, const wm_form *form);
/* Lays out a list, a struct or one value in new bytes, and sets the image's bytes and size. */
wm_status wm_lay_out_contents(wm_binder *b, wm_image *image, const wm_form *form);

/* ---- buffers.c ---- */

/* The value of a pointer at `offset` in the image. `form` may be NULL. */
wm_status wm_bind_pointer(wm_binder *b, const wm_image *image, uint64_t offset, const wm_form *form,
                          uint64_t *address);
/* For contents that were not given. NULL without memory. */
const char *wm_ask_for_contents(wm_binder *b, const char *name, const char *before,
                                const char *after);
/* Whether the executor failed with that message for `name`. */
bool wm_asks_for_contents(const wm_error *err, const char *name);

/* ---- contents.c ---- */

/* Sets the buffer's contents and, where the form has one, its size. `elements` says the name and
 * how to take numbers without a type. */
wm_status wm_bind_contents(wm_binder *b, wm_image elements, const wm_form *form,
                           wm_ptx_buffer *buffer);

#endif
