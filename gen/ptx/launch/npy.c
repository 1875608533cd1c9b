/* A .npy file is a magic string, a version, the length of a header, that header, which is a Python
 * dictionary such as {'descr': '<i4', 'fortran_order': False, 'shape': (3, 4), }, and the data. */
#include <inttypes.h>
#include <stdio.h>

#include "gen/ptx/launch/data_file.h"

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, VERSION_BYTES = 2 };

typedef struct {
    uint64_t element_bytes, elements;
    uint32_t long_axes; /* those of more than one element */
} layout;

static wm_status fail_header(wm_error *err)
{
    return wm_fail(err, WM_ERR_INPUT, "the .npy header is cut or damaged");
}

static wm_span unquoted(wm_span text)
{
    const bool quoted = text.length >= 2 && (text.start[0] == '\'' || text.start[0] == '"');
    return quoted ? (wm_span){text.start + 1, text.length - 2} : text;
}

/* Empty if the dictionary lacks the key. */
static wm_span value_of(wm_span dictionary, const char *key)
{
    for (wm_span entry, name; wm_expression_split(&dictionary, ',', &entry);)
        if (wm_expression_split(&entry, ':', &name) && wm_span_is(unquoted(name), key))
            return wm_span_trim(entry);
    return (wm_span){0};
}

static wm_status read_type(wm_span text, wm_data_file *file, layout *array, wm_error *err)
{
    if (text.length && text.start[0] == '[')
        return wm_fail(err, WM_ERR_INPUT,
                       "the array has a structured type; save its bytes with tofile");
    text = unquoted(text);
    if (text.length < 2)
        return fail_header(err);
    const char order = text.start[0], kind = text.start[1];
    if (!kind || !strchr("biufcV", kind) ||
        !wm_parse_unsigned((wm_span){text.start + 2, text.length - 2}, &array->element_bytes))
        return wm_fail(err, WM_ERR_INPUT, "the array's type '%.*s' is not one of numbers",
                       WM_SPAN_ARGS(text));
    if (order == '>' && array->element_bytes > 1)
        return wm_fail(err, WM_ERR_INPUT,
                       "the array is big-endian; convert it with astype('<%c%" PRIu64 "')", kind,
                       array->element_bytes);
    char name[32];
    snprintf(name, sizeof name, "%c%" PRIu64, kind, 8 * array->element_bytes);
    file->type = wm_scalar_type(wm_span_of(name));
    return WM_OK;
}

static wm_status read_shape(wm_span text, layout *array, wm_error *err)
{
    if (text.length < 2 || text.start[0] != '(')
        return fail_header(err);
    array->elements = 1;
    wm_span rest = {text.start + 1, text.length - 2};
    for (wm_span piece; wm_expression_split(&rest, ',', &piece) && piece.length;) {
        uint64_t size = 0;
        piece.length -= piece.start[piece.length - 1] == 'L'; /* as Python 2 wrote it */
        if (!wm_parse_unsigned(piece, &size) ||
            __builtin_mul_overflow(array->elements, size, &array->elements))
            return fail_header(err);
        array->long_axes += size > 1;
    }
    return WM_OK;
}

static wm_status take_header(wm_span *data, wm_span *dictionary, wm_error *err)
{
    const uint8_t *bytes = (const uint8_t *)data->start;
    size_t at = MAGIC_BYTES + VERSION_BYTES;
    if (data->length < at)
        return fail_header(err);
    const uint32_t version = bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return wm_fail(err, WM_ERR_INPUT, "this is .npy version %u; versions 1 to 3 are known",
                       version);
    size_t length = 0;
    for (uint32_t i = 0; i < (version == 1 ? 2 : 4) && at < data->length; i++)
        length |= (size_t)bytes[at++] << 8 * i;
    if (length > data->length - at)
        return fail_header(err);
    const wm_span text = wm_span_trim((wm_span){data->start + at, length});
    if (text.length < 2 || text.start[0] != '{' || text.start[text.length - 1] != '}')
        return fail_header(err);
    *dictionary = (wm_span){text.start + 1, text.length - 2};
    *data = (wm_span){data->start + at + length, data->length - at - length};
    return WM_OK;
}

static wm_status unwrap(wm_data_file *file, wm_error *err)
{
    wm_span dictionary = {0};
    layout array = {0};
    WM_TRY(take_header(&file->data, &dictionary, err));
    WM_TRY(read_type(value_of(dictionary, "descr"), file, &array, err));
    WM_TRY(read_shape(value_of(dictionary, "shape"), &array, err));
    const wm_span by_columns = value_of(dictionary, "fortran_order");
    uint64_t bytes = 0;
    if ((!wm_span_is(by_columns, "True") && !wm_span_is(by_columns, "False")) ||
        __builtin_mul_overflow(array.elements, array.element_bytes, &bytes))
        return fail_header(err);
    if (wm_span_is(by_columns, "True") && array.long_axes > 1)
        return wm_fail(err, WM_ERR_INPUT,
                       "the array is in Fortran order; save numpy.ascontiguousarray of it, or its "
                       "transpose to keep the order of its bytes");
    if (bytes != file->data.length)
        return wm_fail(err, WM_ERR_INPUT,
                       "the header promises %" PRIu64 " bytes of data, but %zu follow", bytes,
                       file->data.length);
    return WM_OK;
}

wm_status wm_npy_unwrap(wm_data_file *file, wm_error *err)
{
    if (file->data.length < MAGIC_BYTES || memcmp(file->data.start, magic, MAGIC_BYTES) != 0)
        return WM_OK;
    return unwrap(file, err) == WM_OK ? WM_OK : wm_error_prefix(err, "%s: ", file->path);
}
