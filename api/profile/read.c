/* Goes through an export line by line, and hands each to the reader of its table. */
#include <stdlib.h>

#include "api/profile/reader.h"

#define HOW_TO_EXPORT "ncu --import REPORT.ncu-rep --csv --page raw"

static wm_status start_table(wm_profile_reader *reader, wm_span rest)
{
    if (reader->header.width > WM_PROFILE_COLUMNS)
        return wm_fail(reader->err, WM_ERR_LIMIT, "the table has more than %d columns",
                       WM_PROFILE_COLUMNS);
    if (reader->header.layout == WM_SOURCE_LAYOUT)
        return wm_profile_source_header(reader, rest);
    return reader->header.layout == WM_UPRIGHT_LAYOUT ? wm_profile_upright_header(reader) : WM_OK;
}

static wm_status read_line(wm_profile_reader *reader, wm_span line, wm_span rest)
{
    if (wm_profile_read_header(line, &reader->row, &reader->header))
        return start_table(reader, rest);
    const wm_profile_layout layout = reader->header.layout;
    bool is_caption = false;
    if (layout == WM_NO_LAYOUT || layout == WM_SOURCE_LAYOUT)
        WM_TRY(wm_profile_source_caption(reader, line, &is_caption));
    if (is_caption || layout == WM_NO_LAYOUT)
        return WM_OK;
    wm_profile_split(line, reader->header.separator, &reader->row);
    if (layout == WM_SOURCE_LAYOUT)
        return wm_profile_source_row(reader, line);
    return layout == WM_UPRIGHT_LAYOUT ? wm_profile_upright_row(reader)
                                       : wm_profile_launch_row(reader);
}

static wm_status read_lines(wm_profile_reader *reader, const char *name, wm_span text)
{
    size_t number = 0;
    for (wm_span line; wm_profile_next_line(&text, &line);) {
        number++;
        reader->at_last_line = !text.length;
        const wm_status status = read_line(reader, line, text);
        if (reader->row.failed)
            return wm_fail_memory(reader->err);
        if (status != WM_OK)
            return wm_error_prefix(reader->err, "%.300s:%zu: ", name, number);
    }
    wm_number_style_settle(&reader->numbers, reader->header.separator, reader->profile);
    return wm_profile_end_source(reader);
}

static wm_status fail_no_launch(const char *name, wm_span text, bool has_table, wm_error *err)
{
    for (wm_span line; wm_profile_next_line(&text, &line);)
        if (wm_span_skip(&line, "==ERROR== ") ||
            (wm_span_contains(line, "No kernels were") && wm_span_skip(&line, "==WARNING== ")))
            return wm_fail(err, WM_ERR_INPUT, "%.300s has no launch; Nsight Compute said: %.*s",
                           name, (int)WM_MIN(line.length, 400), line.start);
    return wm_fail(err, WM_ERR_INPUT,
                   has_table ? "%.300s has a header from Nsight Compute, but no launch"
                             : "%.300s is from Nsight Compute, but has no CSV table with a Kernel "
                               "Name; run ncu with --csv, or export its report with " HOW_TO_EXPORT,
                   name);
}

static wm_status check_readings(const char *name, const wm_profile_reader *reader, wm_error *err)
{
    const wm_profile *profile = reader->profile;
    for (size_t i = 0; i < profile->readings.count; i++)
        for (wm_metric metric = 0; metric < WM_METRIC_COUNT; metric++)
            if (profile->readings.items[i].at[metric].given)
                return WM_OK;
    return wm_fail(err, WM_ERR_INPUT,
                   "%.300s has none of the metrics in docs/diff.md; profile with --set full%s",
                   name,
                   reader->header.layout == WM_SOURCE_LAYOUT
                       ? ", and export with --page source --print-source cuda,sass"
                       : "");
}

wm_status wm_profile_parse(const char *name, wm_span text, wm_profile *profile, wm_error *err)
{
    *profile = (wm_profile){.launches = wm_result_new(err)};
    if (!profile->launches)
        return err->status;
    if (wm_profile_is_report(text))
        return wm_fail(err, WM_ERR_INPUT,
                       "%.300s is a binary report of Nsight Compute; export it with " HOW_TO_EXPORT,
                       name);
    profile->launches->gpu.transaction = "sector";
    wm_profile_reader reader = {
        .profile = profile, .source = {.kernel = "", .file = ""}, .err = err};
    wm_status status = read_lines(&reader, name, text);
    if (status == WM_OK)
        status = profile->readings.count
                     ? check_readings(name, &reader, err)
                     : fail_no_launch(name, text, reader.header.layout != WM_NO_LAYOUT, err);
    free(reader.row.cells.items);
    free(reader.numbers.doubts.items);
    free(reader.places.items);
    free(reader.source.sites.items);
    wm_index_free(&reader.launches);
    wm_index_free(&reader.source.files);
    wm_index_free(&reader.source.addresses);
    return status;
}
