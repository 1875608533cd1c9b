#include "reports/document/plot_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/index.h"

enum { FIRST_LINE_BYTES = 256, NAME_LETTERS = 40 };

/* "a.md" gives "a.", and any other name "NAME_". A figure's name has neither sign, so no two
 * reports have a plot in common. */
static const char *prefix_of(wm_document *doc, const char *file)
{
    const size_t length = strlen(file);
    return length > 3 && strcmp(file + length - 3, ".md") == 0
               ? wm_doc_printf(doc, "%.*s", (int)length - 2, file)
               : wm_doc_printf(doc, "%s_", file);
}

static const char *tame_name(wm_document *doc, const char *name)
{
    char tame[NAME_LETTERS + 1];
    snprintf(tame, sizeof tame, "%s", name);
    for (char *c = tame; *c; c++)
        if (!wm_is_digit(*c) && (*c < 'a' || *c > 'z'))
            *c = '-';
    return wm_doc_printf(doc, "%s", tame);
}

/* Adds "-2", "-3" and so on to a name that is taken. */
static const char *free_name(wm_document *doc, wm_index *taken, const char *name)
{
    char numbered[NAME_LETTERS + 24];
    snprintf(numbered, sizeof numbered, "%s", name);
    for (size_t next = 2; !doc->failed; next++) {
        const size_t count = taken->count;
        size_t number = 0;
        wm_index_key_text(taken, numbered);
        doc->failed |= !wm_index_find(taken, &number);
        if (number == count)
            break;
        snprintf(numbered, sizeof numbered, "%s-%zu", name, next);
    }
    return wm_doc_printf(doc, "%s", numbered);
}

/* The user did not name this file, so it may be an input or their own work. */
static wm_status check_replaceable(const char *path, wm_error *err)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return WM_OK;
    char start[FIRST_LINE_BYTES] = "";
    errno = 0;
    FILE *file = S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    const bool is_read = file && fgets(start, sizeof start, file);
    const int code = errno;
    if (file)
        fclose(file);
    if (!is_read && wm_is_system_failure(code))
        return wm_fail_errno(err, code, "read", path);
    const bool is_ours = strncmp(start, "<svg ", 5) == 0 && strstr(start, WM_SVG_SIGNATURE);
    return is_ours ? WM_OK
                   : wm_fail(err, WM_ERR_USAGE,
                             "%.800s is in the way of one of the report's plots; move it, or give "
                             "the report another name",
                             path);
}

static wm_status draft_plot(const wm_block *figure, const char *path, wm_drafts *drafts,
                            wm_error *err)
{
    WM_TRY(check_replaceable(path, err));
    wm_buffer text = {0};
    wm_svg_write(&figure->drawing, figure->text, &text);
    const wm_status status = wm_drafts_add(drafts, path, &text, err);
    wm_buffer_free(&text);
    return status;
}

wm_status wm_draft_plots(wm_document *doc, const char *path, wm_drafts *drafts, wm_error *err)
{
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    const char *prefix = prefix_of(doc, file);
    wm_index taken = {0};
    wm_status status = WM_OK;
    for (size_t i = 0; i < doc->blocks.count && status == WM_OK; i++) {
        wm_block *figure = &doc->blocks.items[i];
        if (figure->kind != WM_BLOCK_FIGURE)
            continue;
        figure->file = wm_doc_printf(doc, "%s%s.svg", prefix,
                                     free_name(doc, &taken, tame_name(doc, figure->name)));
        const char *beside = wm_doc_printf(doc, "%.*s%s", (int)(file - path), path, figure->file);
        status = doc->failed ? wm_fail_memory(err) : draft_plot(figure, beside, drafts, err);
    }
    wm_index_free(&taken);
    return status;
}
