#include <string.h>

#include "traces/wmt/fields.h"

static uint64_t load_number(const uint8_t *cell, size_t size)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } number = {0};
    memcpy(&number, cell, size);
    return size == 1 ? number.u8 : size == 2 ? number.u16 : size == 4 ? number.u32 : number.u64;
}

static uint64_t stored_number(wm_field_type type, uint64_t value, uint64_t previous)
{
    switch (type) {
    case WM_FIELD_SIGNED:
        return wm_zigzag(value);
    case WM_FIELD_REFERENCE:
        return (uint32_t)(value + 1);
    case WM_FIELD_RISING:
        return wm_zigzag(value - previous);
    default:
        return value;
    }
}

/* Returns whether the column says anything that its absence would not. */
static bool encode_column(const wm_field *field, const wm_field_rows *rows, wm_buffer *column)
{
    bool needed = wm_field_counts_rows(field) && rows->count > 0;
    uint64_t previous = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const uint8_t *cell = wm_field_cell(rows, row, field);
        if (wm_field_is_text(field)) {
            const char *text = NULL;
            memcpy(&text, cell, sizeof text);
            wm_buffer_text(column, text ? text : "");
            wm_put_fixed(column, 0, 1);
            needed |= text && (*text || field->type == WM_FIELD_OPTIONAL_TEXT);
        } else {
            const uint64_t value = load_number(cell, field->size);
            const uint64_t stored = stored_number(field->type, value, previous);
            wm_put_varint(column, stored);
            needed |= stored != 0;
            previous = value;
        }
    }
    return needed;
}

void wm_launch_encode(const wm_launch *launch, wm_buffer *content)
{
    wm_buffer column = {0};
    for (const wm_field *field = wm_fields; field < wm_fields + wm_field_count; field++) {
        const wm_field_rows rows = wm_field_rows_of(launch, field->tag / WM_TAGS_PER_TABLE);
        wm_buffer_clear(&column);
        if (encode_column(field, &rows, &column)) {
            wm_put_varint(content, field->tag);
            wm_put_varint(content, column.length);
            wm_buffer_add(content, column.bytes, column.length);
        }
    }
    content->failed |= column.failed;
    wm_buffer_free(&column);
}
