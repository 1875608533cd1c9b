#include <inttypes.h>
#include <string.h>

#include "traces/wmt/fields.h"

/* The fields of a launch chunk, one at a time. */
typedef struct {
    wm_cursor rest;
    bool ended;
    uint64_t tag;
    wm_cursor column;
} field_list;

static wm_status next_field(field_list *list, wm_error *err)
{
    list->ended = wm_cursor_left(&list->rest) == 0;
    if (list->ended)
        return WM_OK;
    const uint64_t previous = list->tag;
    list->tag = wm_take_varint(&list->rest);
    list->column = wm_take_bytes(&list->rest, wm_take_varint(&list->rest));
    if (list->rest.failed)
        return wm_fail(err, WM_ERR_INPUT, "a field of the launch runs past the end of its chunk");
    if (list->tag <= previous)
        return wm_fail(err, WM_ERR_INPUT,
                       "the launch has field %" PRIu64 " after %" PRIu64 "; tags must rise",
                       list->tag, previous);
    return WM_OK;
}

/* Passes the fields before `tag`, which are those that a later release has added. */
static wm_status skip_to(field_list *list, uint64_t tag, wm_error *err)
{
    while (!list->ended && list->tag < tag)
        WM_TRY(next_field(list, err));
    return WM_OK;
}

static size_t count_values(const wm_field *field, wm_cursor column)
{
    const uint8_t ends_below = wm_field_is_text(field) ? 1 : 0x80;
    size_t count = 0;
    for (; column.at < column.end; column.at++)
        count += *column.at < ends_below;
    return count;
}

static void store_number(uint8_t *cell, size_t size, uint64_t value)
{
    const uint16_t u16 = (uint16_t)value;
    const uint32_t u32 = (uint32_t)value;
    if (size == 1)
        *cell = (uint8_t)value;
    else
        memcpy(cell,
               size == 2   ? (const void *)&u16
               : size == 4 ? (const void *)&u32
                           : &value,
               size);
}

static void fill_absent(const wm_field *field, const wm_field_rows *rows)
{
    static const char *const empty = "";
    for (size_t row = 0; row < rows->count; row++) {
        if (field->type == WM_FIELD_TEXT)
            memcpy(wm_field_cell(rows, row, field), &empty, sizeof empty);
        else if (field->type == WM_FIELD_REFERENCE)
            store_number(wm_field_cell(rows, row, field), field->size, WM_NONE);
    }
}

static wm_status fill_texts(const wm_field *field, const wm_field_rows *rows, wm_cursor *column,
                            wm_arena *arena, wm_error *err)
{
    const char *text = wm_arena_copy(arena, column->at, wm_cursor_left(column), 1);
    if (!text)
        return wm_fail_memory(err);
    for (size_t row = 0; row < rows->count; row++) {
        memcpy(wm_field_cell(rows, row, field), &text, sizeof text);
        const size_t size = strlen(text) + 1;
        column->at += size;
        text += size;
    }
    return WM_OK;
}

static wm_status fill_numbers(const wm_field *field, const wm_field_rows *rows, wm_cursor *column,
                              wm_error *err)
{
    const uint64_t most = field->most ? field->most : wm_low_bits(8 * (uint32_t)field->size);
    uint64_t value = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const uint64_t stored = wm_take_varint(column);
        if (field->type == WM_FIELD_RISING)
            value += wm_unzigzag(stored);
        else
            value = field->type == WM_FIELD_SIGNED ? wm_unzigzag(stored) : stored;
        if (value > most)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s.%s is %" PRIu64 " in row %zu, and the most is %" PRIu64
                           "; the file is damaged or needs a newer warpmem",
                           rows->name, field->name, value, row, most);
        store_number(wm_field_cell(rows, row, field), field->size,
                     value - (field->type == WM_FIELD_REFERENCE));
    }
    return WM_OK;
}

static wm_status decode_column(const wm_field *field, wm_cursor column, wm_launch *launch,
                               wm_error *err)
{
    const uint32_t table = field->tag / WM_TAGS_PER_TABLE;
    const size_t count = count_values(field, column);
    wm_field_rows rows = wm_field_rows_of(launch, table);
    if (wm_field_counts_rows(field)) {
        WM_TRY(wm_field_rows_check(&rows, count, err));
        if (!wm_field_rows_make(launch, table, count))
            return wm_fail_memory(err);
        rows = wm_field_rows_of(launch, table);
    }
    if (count == rows.count)
        WM_TRY(wm_field_is_text(field) ? fill_texts(field, &rows, &column, &launch->arena, err)
                                       : fill_numbers(field, &rows, &column, err));
    if (count != rows.count || !wm_cursor_finished(&column))
        return wm_fail(err, WM_ERR_INPUT, "%s.%s does not hold exactly %zu %s", rows.name,
                       field->name, rows.count,
                       wm_field_is_text(field) ? "texts that end in a zero byte" : "whole numbers");
    return WM_OK;
}

wm_status wm_launch_decode(wm_cursor content, wm_launch *launch, wm_error *err)
{
    field_list list = {.rest = content};
    for (const wm_field *field = wm_fields; field < wm_fields + wm_field_count; field++) {
        WM_TRY(skip_to(&list, field->tag, err));
        if (list.tag == field->tag) {
            WM_TRY(decode_column(field, list.column, launch, err));
        } else {
            const wm_field_rows rows = wm_field_rows_of(launch, field->tag / WM_TAGS_PER_TABLE);
            fill_absent(field, &rows);
        }
    }
    while (!list.ended)
        WM_TRY(next_field(&list, err));
    return wm_launch_check_tables(launch, err);
}
