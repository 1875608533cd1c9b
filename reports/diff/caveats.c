/* How far a diff can be trusted: what was not alike, what was left out, and how it was made. */
#include "reports/diff/page.h"

enum { VALUE_WIDTH = 100 };

static const char *value_words(wm_diff_page *page, const wm_difference *difference, wm_side side)
{
    const char *value = difference->value[side];
    return *value ? wm_doc_code(page->doc, wm_doc_words(page->doc, value, VALUE_WIDTH, WM_CUT_END))
                  : "not set";
}

static void add_differences(wm_diff_page *page, bool warns)
{
    wm_document *doc = page->doc;
    const char *opening =
        !warns ? "Set up differently:"
        : page->has_profile
            ? WM_STRONG("Warning:") " the GPU did not run the launch that was replayed."
            : WM_STRONG("Not like for like.") " Some of the change may come from this:";
    for (size_t i = 0; i < page->diff->differences.count; i++) {
        const wm_difference *difference = &page->diff->differences.items[i];
        if (difference->warns != warns)
            continue;
        if (opening)
            wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", opening);
        opening = NULL;
        wm_doc_add(doc, WM_BLOCK_ITEM,
                   page->has_profile ? "%s: %s here, and %s in the profile."
                                     : "%s: %s before, and %s after.",
                   wm_term_words(&page->report[WM_AFTER], difference->label),
                   value_words(page, difference, WM_BEFORE),
                   value_words(page, difference, WM_AFTER));
    }
}

static void add_gap(wm_diff_page *page, wm_side side, wm_note_kind kind, const char *meaning)
{
    const wm_result *result = page->diff->result[side];
    for (size_t i = 0; i < result->kernels.count; i++) {
        const char *note = wm_kernel_note(&result->kernels.items[i], kind);
        if (!note)
            continue;
        wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH, "%s%s %s: %s.",
                   page->has_profile   ? "The result"
                   : side == WM_BEFORE ? "The side before"
                                       : "The side after",
                   wm_entry_phrase(&page->report[side], &result->kernels.items[i]), meaning,
                   wm_sentence_words(&page->report[side], note));
        return;
    }
}

static const char *sampled_words(const wm_result *result)
{
    for (size_t i = 0; i < result->kernels.count; i++)
        if (wm_sample_is_doubtful(&result->kernels.items[i]))
            return "is sampled, and may be far off";
    return "is sampled";
}

static void add_unpaired(wm_diff_page *page)
{
    static const char *const sides[] = {"result", "profile"};
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        const size_t left = page->diff->result[side]->kernels.count - page->diff->paired_count;
        if (left)
            wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH, "%s of the %s %s no partner in the %s.",
                       wm_doc_counted(page->doc, left, wm_entry_noun(&page->report[side])),
                       sides[side], left == 1 ? "has" : "have", sides[!side]);
    }
}

void wm_add_diff_caveats(wm_diff_page *page)
{
    add_differences(page, true);
    add_differences(page, false);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_shards *shards = &page->diff->result[side]->shards;
        if (shards->held_count < shards->count)
            wm_doc_add(page->doc, WM_BLOCK_PARAGRAPH, "%s holds only %zu of its sweep's %u shards.",
                       wm_doc_name(page->doc, page->diff->name[side]), shards->held_count,
                       shards->count);
        add_gap(page, side, WM_NOTE_SAMPLED, sampled_words(page->diff->result[side]));
        add_gap(page, side, WM_NOTE_PARTIAL, "is partial");
        add_gap(page, side, WM_NOTE_LOST, "lacks part of its trace");
        add_gap(page, side, WM_NOTE_NOT_ANALYZED, "leaves out what was not analyzed");
        add_gap(page, side, WM_NOTE_INCOMPLETE, "leaves work undone");
        add_gap(page, side, WM_NOTE_WARNING, "has a warning");
        if (page->has_profile)
            add_gap(page, side, WM_NOTE_ASSUMED, "rests on an assumption");
    }
    if (page->has_profile)
        add_unpaired(page);
}

static void add_side(wm_diff_page *page, wm_side side)
{
    wm_document *doc = page->doc;
    const wm_result *result = page->diff->result[side];
    const char *name = wm_doc_name(doc, page->diff->name[side]);
    if (page->has_profile && side == WM_AFTER)
        wm_doc_add(doc, WM_BLOCK_ITEM, "Measured: %s%s%s. docs/diff.md names each figure's metric.",
                   name, *result->gpu.name ? ", on " : "", wm_doc_name(doc, result->gpu.name));
    else
        wm_doc_add(doc, WM_BLOCK_ITEM, "%s: %s, by warpmem %s. Its preset %s %s.",
                   page->has_profile ? "Replayed" : wm_side_title(page, side), name,
                   wm_term_words(&page->report[side], result->version),
                   wm_doc_name(doc, result->gpu.name), wm_preset_trust(&result->gpu));
}

void wm_add_diff_provenance(wm_diff_page *page)
{
    wm_document *doc = page->doc;
    wm_doc_add(doc, WM_BLOCK_HEADING, "About these figures");
    wm_doc_add(doc, WM_BLOCK_ITEM,
               "An exact figure follows from the input as written, and a modelled one from the "
               "model of the scheduler, the caches and time. Excess counts the transactions "
               "beyond the ideal.");
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        add_side(page, side);
    if (page->diff->arguments.count)
        wm_add_reproduction(doc, page->diff->arguments.items, page->diff->arguments.count);
}
