/* Serves what a buffer or a variable holds before the kernel runs. Nothing is stored for rand: and
 * each:, and zeros follow the end of any contents. */
#include <inttypes.h>

#include "gen/ptx/launch/binder.h"

enum { MOST_FORMULA_ELEMENTS = 1 << 28 };

typedef struct {
    wm_ptx_type type;
    uint32_t bytes_shift; /* an element takes 2^this bytes */
    uint64_t count;
    const wm_random *random;
    uint64_t modulus;
    const wm_expression *formula; /* in i; NULL for random numbers */
} series;

static wm_status give_index(void *context, const char *name, wm_number *value, wm_error *err)
{
    (void)name, (void)err;
    *value = *(const wm_number *)context;
    return WM_OK;
}

static wm_status element_of(const series *s, uint64_t index, uint64_t *bits, wm_error *err)
{
    wm_number at = {.whole = (int64_t)index}, number = {0};
    const wm_name_source names = {give_index, &at};
    if (s->formula)
        WM_TRY(wm_expression_value(s->formula, &names, &number, err));
    else
        number.whole = wm_random_at(s->random, WM_RANDOM_DEFAULT_SEED, index, s->modulus);
    *bits = (uint64_t)number.whole;
    return s->formula || wm_ptx_type_is_float(s->type)
               ? wm_scalar_encode(s->type, number, bits, err)
               : WM_OK;
}

/* No element can fail here: each was checked when the series was made. */
static uint64_t read_series(const void *context, uint64_t offset, uint32_t bytes)
{
    const series *s = context;
    const uint32_t each = 1U << s->bytes_shift;
    wm_error unused;
    uint64_t value = 0;
    for (uint32_t done = 0; done < bytes && (offset + done) >> s->bytes_shift < s->count;) {
        const uint32_t skipped = (uint32_t)(offset + done) & (each - 1);
        uint64_t bits = 0;
        element_of(s, (offset + done) >> s->bytes_shift, &bits, &unused);
        value |= bits >> 8 * skipped << 8 * done;
        done += each - skipped;
    }
    return value & wm_low_bits(8 * bytes);
}

static wm_status settle_random(wm_binder *b, const wm_form *form, series *s)
{
    s->random = b->request->random;
    WM_TRY(wm_binder_size(b, form->detail, 1, INT64_MAX, &s->modulus));
    const wm_number largest = {.whole = (int64_t)WM_MIN(s->modulus - 1, INT32_MAX)};
    uint64_t bits = 0;
    return wm_scalar_encode(s->type, largest, &bits, b->err);
}

static wm_status settle_formula(wm_binder *b, const wm_form *form, series *s)
{
    if (s->count > MOST_FORMULA_ELEMENTS)
        return wm_fail(b->err, WM_ERR_LAUNCH,
                       "each: makes at most %d elements; use file:", MOST_FORMULA_ELEMENTS);
    const wm_name_source names = wm_scope_names(&b->scope);
    WM_TRY(wm_expression_close(form->detail, &names, "i", &b->scope.arena, &s->formula, b->err));
    for (uint64_t i = 0, bits = 0; i < s->count; i++)
        if (element_of(s, i, &bits, b->err) != WM_OK)
            return wm_error_prefix(b->err, "at i = %" PRIu64 ": ", i);
    return WM_OK;
}

static wm_status bind_series(wm_binder *b, wm_ptx_type type, const wm_form *form,
                             wm_ptx_buffer *buffer)
{
    series *s = wm_arena_alloc(&b->scope.arena, 1, sizeof *s);
    if (!s)
        return wm_fail_memory(b->err);
    s->type = type;
    s->bytes_shift = wm_lowest_bit(wm_ptx_type_bytes(type));
    const int64_t most = (int64_t)(WM_PTX_BUFFER_LIMIT_BYTES >> s->bytes_shift);
    WM_TRY(wm_binder_size(b, form->number, 0, most, &s->count));
    buffer->bytes = s->count << s->bytes_shift;
    buffer->contents = (wm_contents){.read = read_series, .context = s};
    return form->kind == WM_FORM_RANDOM ? settle_random(b, form, s) : settle_formula(b, form, s);
}

static wm_status bind_stored(wm_binder *b, wm_span data, wm_ptx_buffer *buffer)
{
    if (data.length > WM_PTX_BUFFER_LIMIT_BYTES)
        return wm_fail(b->err, WM_ERR_LIMIT, "a buffer can have at most %" PRIu64 " bytes",
                       WM_PTX_BUFFER_LIMIT_BYTES);
    buffer->bytes = data.length;
    buffer->contents = (wm_contents){
        .read = wm_read_span, .context = wm_arena_copy(&b->scope.arena, &data, 1, sizeof data)};
    return buffer->contents.context ? WM_OK : wm_fail_memory(b->err);
}

/* NumPy's and PyTorch's 64-bit indices, read as ints, would be every other one zero. A pointer to
 * bytes often stands for any data, so it takes whatever type was chosen on purpose. */
static wm_status check_elements(wm_binder *b, const wm_image *wanted, wm_ptx_type given,
                                bool is_chosen)
{
    if (!wanted->type || !given || (is_chosen && wm_ptx_type_bytes(wanted->type) == 1) ||
        (wm_ptx_type_bytes(wanted->type) == wm_ptx_type_bytes(given) &&
         wm_ptx_type_is_float(wanted->type) == wm_ptx_type_is_float(given)))
        return WM_OK;
    const char *warning = wm_arena_printf(
        &b->scope.arena, "'%s' is declared to hold %s, but was given the bytes of %s", wanted->name,
        wm_scalar_name(wanted->type), wm_scalar_name(given));
    return warning && WM_PUSH(b->warnings, warning) ? WM_OK : wm_fail_memory(b->err);
}

wm_status wm_bind_contents(wm_binder *b, wm_image elements, const wm_form *form,
                           wm_ptx_buffer *buffer)
{
    if (form->kind == WM_FORM_ZEROS)
        buffer->contents = (wm_contents){.read = wm_read_zeros, .is_assumed = true};
    if (form->kind == WM_FORM_ZEROS || form->kind == WM_FORM_POINTER)
        return wm_binder_size(b, form->number, 0, (int64_t)WM_PTX_BUFFER_LIMIT_BYTES,
                              &buffer->bytes);
    if (form->kind == WM_FORM_FILE) {
        const wm_data_file *file = wm_data_files_find(b->request->files, form->name);
        WM_TRY(check_elements(b, &elements, file->type, true));
        return bind_stored(b, file->data, buffer);
    }
    if (form->kind == WM_FORM_RANDOM || form->kind == WM_FORM_EACH) {
        const bool inherits = form->kind == WM_FORM_EACH && elements.type;
        const wm_ptx_type type = form->type ? form->type : inherits ? elements.type : WM_PTX_S32;
        WM_TRY(check_elements(b, &elements, type, form->type));
        return bind_series(b, type, form, buffer);
    }
    WM_TRY(check_elements(b, &elements, form->type, true));
    WM_TRY(wm_lay_out_contents(b, &elements, form));
    return bind_stored(b, (wm_span){(const char *)elements.bytes, elements.size}, buffer);
}
