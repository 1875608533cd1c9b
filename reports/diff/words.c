#include <math.h>
#include <string.h>

#include "reports/diff/page.h"

const char *wm_side_title(const wm_diff_page *page, wm_side side)
{
    static const char *const titles[][WM_SIDE_COUNT] = {{"Before", "After"},
                                                        {"warpmem", "Measured"}};
    return titles[page->has_profile][side];
}

wm_side wm_naming_side(const wm_diff_page *page, const wm_diff_entry *entry)
{
    const wm_side preferred = page->has_profile ? WM_BEFORE : WM_AFTER;
    const wm_side other = page->has_profile ? WM_AFTER : WM_BEFORE;
    return entry->pair.entry[preferred] ? preferred : other;
}

const char *wm_diff_entry_label(wm_diff_page *page, const wm_diff_entry *entry)
{
    const wm_side side = wm_naming_side(page, entry);
    return wm_kernel_label(&page->report[side], entry->pair.entry[side]);
}

const char *wm_diff_entry_noun(const wm_diff_page *page)
{
    return wm_entry_noun(
        &page->report[page->diff->result[WM_AFTER]->is_sweep ? WM_AFTER : WM_BEFORE]);
}

const char *wm_diff_access_label(wm_diff_page *page, const wm_line_pair *pair)
{
    const wm_site_result *site = wm_line_site(pair);
    return page->has_profile ? wm_space_names[site->space]
                             : wm_access_label(&page->report[WM_AFTER], site);
}

static uint64_t whole(double value)
{
    return value >= 0x1p64 ? UINT64_MAX : (uint64_t)value;
}

const char *wm_value_words(wm_document *doc, const wm_compared *one, wm_side side)
{
    const double value = one->value[side];
    if (isnan(value))
        return "-";
    switch (one->info.quantity) {
    case WM_IS_TIME:
        return wm_doc_time(doc, whole(value));
    case WM_IS_PERCENT:
        return wm_doc_percent(doc, value);
    case WM_IS_RATIO:
        return wm_doc_decimal(doc, value, 2);
    default:
        return wm_doc_count(doc, whole(value));
    }
}

const char *wm_both_values(wm_document *doc, const wm_compared *one)
{
    const char *before = wm_value_words(doc, one, WM_BEFORE);
    const char *after = wm_value_words(doc, one, WM_AFTER);
    if (isnan(one->value[WM_BEFORE]))
        return isnan(one->value[WM_AFTER]) ? "" : after;
    return isnan(one->value[WM_AFTER]) || strcmp(before, after) == 0
               ? before
               : wm_doc_printf(doc, "%s -> %s", before, after);
}

double wm_change_of(const wm_compared *one)
{
    return fmax(one->value[WM_AFTER], 0) - fmax(one->value[WM_BEFORE], 0);
}

const char *wm_signed_count(wm_document *doc, double value)
{
    return value == 0 ? ""
                      : wm_doc_printf(doc, "%c%s", value < 0 ? '-' : '+',
                                      wm_doc_count(doc, whole(fabs(value))));
}

const char *wm_change_words(wm_document *doc, const wm_compared *one)
{
    const double base = one->value[one->formula ? WM_AFTER : WM_BEFORE];
    const double change = one->value[one->formula ? WM_BEFORE : WM_AFTER] - base;
    if (!one->differs || isnan(change))
        return "";
    const char sign = change < 0 ? '-' : '+';
    if (one->info.quantity == WM_IS_PERCENT)
        return wm_doc_printf(doc, "%c%s points", sign, wm_doc_decimal(doc, 100 * fabs(change), 1));
    if (base == 0 || (one->info.quantity == WM_IS_COUNT && fabs(change) < base / 1000))
        return wm_signed_count(doc, change);
    if (change >= base)
        return wm_doc_printf(doc, "%sx", wm_doc_decimal(doc, 1 + change / base, 1));
    return wm_doc_printf(doc, "%c%s", sign, wm_doc_percent(doc, fabs(change) / base));
}
