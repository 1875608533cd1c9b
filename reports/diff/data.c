/* A diff for scripts: JSON with a line for each line of source, and CSV with a row for each figure.
 */
#include "reports/csv.h"
#include "reports/diff/records.h"
#include "reports/json/layout.h"

void wm_write_diff_json(wm_sink *sink, const wm_diff *diff)
{
    enum { TOP = 1, ENTRY = 3 };
    wm_buffer *out = &sink->text;
    wm_json_open_object(out, wm_json_diff(diff), TOP);
    wm_json_open_list(out, "kernels", TOP);
    for (size_t i = 0; i < diff->entry_count && wm_sink_drain(sink); i++) {
        const wm_diff_entry *entry = &diff->entries[i];
        wm_json_start_item(out, i, TOP);
        wm_json_open_object(out, wm_json_diff_entry(diff, entry), ENTRY);
        wm_json_open_list(out, "lines", ENTRY);
        for (size_t at = 0; at < entry->lines.count && wm_sink_drain(sink); at++)
            wm_json_add_item(out, at, wm_json_diff_line(diff, &entry->lines.items[at]), ENTRY);
        wm_json_close_list(out, true, ENTRY);
        wm_json_close_object(out, ENTRY);
    }
    wm_json_close_list(out, true, TOP);
    wm_json_close_object(out, TOP);
}

typedef enum { OF_ENTRY, OF_LINE, OF_FIGURE, RECORD_COUNT } record_kind;

/* A column for each side has the side's key before its own, or in its place. */
static const struct {
    const char *key;
    record_kind record;
    bool per_side;
} columns[] = {
    {"name", OF_ENTRY, true},     {"launch", OF_ENTRY, true},  {"block", OF_ENTRY, true},
    {"params", OF_ENTRY, true},   {"source", OF_LINE, true},   {"text", OF_LINE, true},
    {"sites", OF_LINE, true},     {"array", OF_LINE, false},   {"space", OF_LINE, false},
    {"op", OF_LINE, false},       {"grade", OF_FIGURE, false}, {"", OF_FIGURE, true},
    {"change", OF_FIGURE, false}, {"ratio", OF_FIGURE, false}, {"differs", OF_FIGURE, false},
    {"metric", OF_FIGURE, false}, {"loose", OF_FIGURE, false},
};

static void add_header(wm_buffer *out, const wm_diff *diff)
{
    wm_buffer_text(out, "scope,status,figure");
    for (size_t i = 0; i < WM_ARRAY_LEN(columns); i++)
        for (wm_side side = 0; side < (columns[i].per_side ? WM_SIDE_COUNT : 1); side++)
            wm_buffer_printf(out, ",%s%s%s", columns[i].per_side ? wm_side_key(diff, side) : "",
                             columns[i].per_side && *columns[i].key ? "_" : "", columns[i].key);
    wm_buffer_text(out, "\n");
}

/* Parameters go in one cell, as "n=64 pad=1". */
static void add_cell(wm_buffer *out, json_t *value)
{
    wm_buffer_text(out, ",");
    if (!json_is_object(value)) {
        wm_add_csv_value(out, value ? value : json_null());
        return;
    }
    wm_buffer words = {0};
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        wm_buffer_printf(&words, "%s%s=", words.length ? " " : "", key);
        if (json_is_string(member))
            wm_buffer_text(&words, json_string_value(member));
        else
            wm_add_json(&words, member);
    }
    json_t *cell = words.failed ? NULL : json_string_nocheck(wm_buffer_view(&words));
    out->failed |= !cell;
    wm_add_csv_value(out, cell ? cell : json_null());
    json_decref(cell);
    wm_buffer_free(&words);
}

static void add_cells(wm_buffer *out, const wm_diff *diff, json_t *const *records)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(columns); i++)
        for (wm_side side = 0; side < (columns[i].per_side ? WM_SIDE_COUNT : 1); side++) {
            json_t *value = records[columns[i].record];
            if (columns[i].per_side)
                value = json_object_get(value, wm_side_key(diff, side));
            add_cell(out, *columns[i].key ? json_object_get(value, columns[i].key) : value);
        }
    wm_buffer_text(out, "\n");
}

/* `line` is NULL for the figures of a launch, and `entry` too for those of the program. */
static void add_rows(wm_buffer *out, const wm_diff *diff, json_t *entry, json_t *line,
                     json_t *figures)
{
    const char *scope = line ? "line" : entry ? "kernel" : "program";
    const char *status = entry ? json_string_value(json_object_get(line ? line : entry, "status"))
                         : diff->changed ? "changed"
                                         : "same";
    const char *key = NULL;
    json_t *figure = NULL;
    json_object_foreach (figures, key, figure) {
        wm_buffer_printf(out, "%s,%s,%s", scope, status, key);
        add_cells(out, diff, (json_t *[RECORD_COUNT]){entry, line, figure});
    }
}

void wm_write_diff_csv(wm_sink *sink, const wm_diff *diff)
{
    wm_buffer *out = &sink->text;
    json_t *top = wm_json_diff(diff);
    out->failed |= !top;
    add_header(out, diff);
    add_rows(out, diff, NULL, NULL, json_object_get(top, "totals"));
    json_decref(top);
    for (size_t i = 0; i < diff->entry_count && wm_sink_drain(sink); i++) {
        const wm_line_pairs *lines = &diff->entries[i].lines;
        json_t *entry = wm_json_diff_entry(diff, &diff->entries[i]);
        out->failed |= !entry;
        add_rows(out, diff, entry, NULL, json_object_get(entry, "figures"));
        for (size_t at = 0; at < lines->count && wm_sink_drain(sink); at++) {
            json_t *line = wm_json_diff_line(diff, &lines->items[at]);
            out->failed |= !line;
            add_rows(out, diff, entry, line, json_object_get(line, "figures"));
            json_decref(line);
        }
        json_decref(entry);
    }
}
