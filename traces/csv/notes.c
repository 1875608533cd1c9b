#include "traces/csv/notes.h"

#include "traces/csv/lookalike.h"
#include "traces/findings.h"

void wm_csv_findings_add(wm_csv_findings *findings, const wm_csv_table *table,
                         const wm_csv_row *row)
{
    const wm_csv_layout *layout = &table->layout;
    bool is_unowned = layout->has[WM_CSV_KERNEL] && !table->cells[WM_CSV_KERNEL].text.length;
    for (wm_csv_column column = WM_CSV_LAUNCH; column <= WM_CSV_WARP; column++)
        is_unowned |= layout->has[column] && !wm_csv_cell_value(table->cells[column]).length;
    findings->unowned_rows += is_unowned;
    findings->idle_rows += layout->by_thread && row->is_idle;
    findings->misaligned_rows += row->misaligned;
    findings->lacks_site |= !layout->has[WM_CSV_SITE];
    findings->lacks_space |= !layout->has[WM_CSV_SPACE];
    findings->lacks_op |= !layout->has[WM_CSV_OP];
    findings->lacks_width |= !layout->has[WM_CSV_WIDTH];
}

/* Numbers the sites that have no name, and says if a name had to be split. */
static wm_status settle_ids(wm_launch *launch, wm_index *ids, wm_error *err)
{
    const char *split = NULL;
    for (size_t i = 0; i < launch->sites.count; i++) {
        wm_site *site = &launch->sites.items[i];
        const uint32_t known = (uint32_t)ids->count;
        uint32_t number = known;
        if (site->id[0])
            WM_TRY(wm_keys_number(ids, wm_span_of(site->id), "sites", &number, err));
        else if ((site->id = wm_arena_printf(&launch->arena, "%zu", i)) == NULL)
            return wm_fail_memory(err);
        if (number < known && !split)
            split = site->id;
    }
    if (!split)
        return WM_OK;
    return wm_launch_note(launch, WM_NOTE_ASSUMED, err,
                          "rows of site '%.*s' differ in space, op, width, flags or hint, so each "
                          "kind is listed on its own",
                          WM_SPAN_ARGS(wm_span_of(split)));
}

static wm_status warn_of_lookalike(wm_launch *launch, const char *what, const char *earlier,
                                   const char *name, wm_error *err)
{
    return wm_launch_note(launch, WM_NOTE_WARNING, err,
                          "the %s '%.*s' and '%.*s' look alike, but count as two; if they are one, "
                          "spell them the same",
                          what, WM_SPAN_ARGS(wm_span_of(earlier)), WM_SPAN_ARGS(wm_span_of(name)));
}

static wm_status compare_sites(wm_launch *launch, wm_lookalikes *names, wm_error *err)
{
    const char *earlier = NULL;
    for (size_t i = 0; i < launch->sites.count; i++) {
        WM_TRY(wm_lookalikes_add(names, launch->sites.items[i].id, &earlier, err));
        if (earlier)
            return warn_of_lookalike(launch, "sites", earlier, launch->sites.items[i].id, err);
    }
    return WM_OK;
}

static wm_status note_threads(const wm_held_launch *held, wm_launch *launch, wm_error *err)
{
    const wm_csv_findings *findings = held->details;
    const struct {
        bool holds;
        const char *text;
    } assumptions[] = {
        {!findings->lacks_site, "rows are single threads' accesses, and the k-th of each lane at a "
                                "site makes one request"},
        {findings->lacks_site,
         "the trace has no column 'site', so each lane's k-th access of one space, op and width "
         "makes one request, which is wrong where lanes skip different accesses"},
        {held->numbering == WM_BY_GRID_THREAD,
         "the trace has no column 'block', so threads are taken to count through the whole grid"},
        {findings->lacks_op, "the trace has no column 'op', so accesses are taken to be loads"},
        {findings->lacks_space,
         "the trace has no column 'space', so addresses are taken to be global"},
        {findings->lacks_width,
         "the trace has no column 'width', so accesses are taken to be of 4 bytes"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(assumptions); i++)
        if (assumptions[i].holds)
            WM_TRY(wm_launch_note(launch, WM_NOTE_ASSUMED, err, "%s", assumptions[i].text));
    return WM_OK;
}

wm_status wm_csv_annotate(const wm_held_launch *held, wm_launch *launch, wm_error *err)
{
    const wm_csv_findings *findings = held->details;
    if (held->numbering != WM_BY_WARP)
        WM_TRY(note_threads(held, launch, err));
    const wm_finding counted[] = {
        {findings->misaligned_rows, WM_NOTE_ASSUMED,
         "addresses are taken as bytes, though some rows have one that is no multiple of the "
         "width, which a GPU refuses"},
        {findings->unowned_rows, WM_NOTE_ASSUMED,
         "rows with an empty kernel, launch, block or warp take its default, not the value above"},
        {findings->idle_rows, WM_NOTE_ASSUMED, "rows with no address are taken to be no access"},
    };
    WM_TRY(wm_note_findings(launch, counted, WM_ARRAY_LEN(counted), err));
    if (findings->lookalike)
        WM_TRY(warn_of_lookalike(launch, "kernels", findings->lookalike, launch->name, err));
    wm_index ids = {0};
    wm_lookalikes names = {0};
    wm_status status = settle_ids(launch, &ids, err);
    if (status == WM_OK)
        status = compare_sites(launch, &names, err);
    wm_index_free(&ids);
    wm_lookalikes_free(&names);
    return status;
}
