#include "reports/check/places.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/names/name.h"
#include "base/reading.h"
#include "result/source_code.h"

enum { LARGEST_SOURCE = 16 << 20, MOST_ENTRIES_SEARCHED = 200000, BYTES_COMPARED = 40 };

/* A file that is not there is passed over, but not one that the system failed to look at. */
static void note_failure(wm_locator *locator, int code, const char *path)
{
    if (wm_is_system_failure(code))
        wm_fail_errno(&locator->failure, code, "read", path);
}

static void load_source(wm_locator *locator, const char *path)
{
    struct stat facts;
    const bool is_plain =
        stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size <= LARGEST_SOURCE;
    const int file = is_plain ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (is_plain && file < 0)
        note_failure(locator, errno, path);
    wm_buffer *source = &locator->source;
    wm_buffer_clear(source);
    if (file >= 0) {
        note_failure(locator, wm_read_all(file, LARGEST_SOURCE, source), path);
        close(file);
    }
    locator->loaded = path;
    locator->line_starts.count = 0;
    for (size_t at = 0; at < source->length; at++)
        if (!at || source->bytes[at - 1] == '\n')
            source->failed |= !WM_PUSH(locator->line_starts, at);
    locator->doc->failed |= source->failed;
}

/* The line with its indentation, if the file has there what the result quotes. Otherwise empty. */
static wm_span quoted_line(wm_locator *locator, const char *path, const wm_line_result *wanted)
{
    if (locator->loaded != path)
        load_source(locator, path);
    if (wanted->line > locator->line_starts.count)
        return wm_span_of("");
    const char *start = locator->source.bytes + locator->line_starts.items[wanted->line - 1];
    wm_span line = {start, strcspn(start, "\r\n")};
    wm_span_skip(&line, WM_BYTE_ORDER_MARK);
    /* A quote may be cut, be joined with the lines around it, and have its tabs replaced. */
    const wm_span code = wm_span_trim(line);
    size_t length = 0;
    while (length < WM_MIN(code.length, BYTES_COMPARED) && (int8_t)code.start[length] >= ' ')
        length++;
    const bool agrees = !*wanted->text ||
                        (length && memmem(wanted->text, strlen(wanted->text), code.start, length));
    return agrees ? line : wm_span_of("");
}

static const char *try_folder(wm_locator *locator, wm_span folder, const wm_line_result *line)
{
    const bool needs_slash = folder.length && folder.start[folder.length - 1] != '/';
    const char *path = wm_doc_printf(locator->doc, "%.*s%s%s", (int)folder.length, folder.start,
                                     needs_slash ? "/" : "", line->file);
    return quoted_line(locator, path, line).length ? path : NULL;
}

/* Where a compiler would look for a header. */
static const char *find_nearby(wm_locator *locator, const char *workload,
                               const wm_line_result *line)
{
    const char *slash = strrchr(workload, '/');
    const char *path =
        try_folder(locator, (wm_span){workload, slash ? (size_t)(slash + 1 - workload) : 0}, line);
    const char *const *words = locator->result->arguments.items;
    for (size_t i = 1; i < locator->result->arguments.count && !path; i++)
        if (strcmp(words[i - 1], "-I") == 0)
            path = try_folder(locator, wm_span_of(words[i]), line);
    return path;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Not with fts, since glibc's crashes when memory runs out. Links and hidden folders are left out.
 */
static const char *search(wm_locator *locator, const char *folder, const wm_line_result *line,
                          size_t *seen)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        note_failure(locator, errno, folder);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    const char *found = NULL;
    wm_buffer path = {0};
    for (int i = 0; i < count; i++) {
        wm_buffer_clear(&path);
        wm_buffer_printf(&path, "%s%s%s", folder, slash, entries[i]->d_name);
        struct stat facts;
        const bool is_there = !found && !path.failed && ++*seen < MOST_ENTRIES_SEARCHED &&
                              lstat(wm_buffer_view(&path), &facts) == 0;
        if (is_there && S_ISDIR(facts.st_mode) && entries[i]->d_name[0] != '.') {
            found = search(locator, wm_buffer_view(&path), line, seen);
        } else if (is_there && S_ISREG(facts.st_mode) &&
                   wm_path_ends_in(wm_buffer_view(&path), line->file)) {
            wm_span plain = wm_buffer_span(&path);
            wm_span_skip(&plain, "./");
            const char *candidate = wm_doc_printf(locator->doc, "%s", plain.start);
            found = quoted_line(locator, candidate, line).length ? candidate : NULL;
        }
        free(entries[i]);
    }
    locator->doc->failed |= path.failed;
    wm_buffer_free(&path);
    free(entries);
    return found;
}

/* For PTX in a build folder, and for a result that was saved elsewhere. */
static const char *find_below_root(wm_locator *locator, const wm_line_result *line)
{
    size_t seen = 0;
    return *line->text ? search(locator, locator->named_root, line, &seen) : NULL;
}

static const char *find_file(wm_locator *locator, const char *workload, const wm_line_result *line)
{
    const char *named =
        wm_doc_printf(locator->doc, "%s",
                      !line->line || wm_path_ends_in(workload, line->file) ? workload : line->file);
    /* A built-in pattern and the text of -e have no file. */
    const bool has_file = line->line && strpbrk(workload, "./") != NULL;
    if (!has_file || quoted_line(locator, named, line).length)
        return named;
    /* A recording has the whole path, on the machine that built the program. */
    wm_line_result here = *line;
    here.file = *line->file == '/' ? strrchr(line->file, '/') + 1 : line->file;
    const char *path = find_nearby(locator, workload, &here);
    path = path ? path : find_below_root(locator, &here);
    return path ? path : named;
}

static const char *uri_of(wm_locator *locator, const char *path)
{
    char real[PATH_MAX];
    const char *rest = realpath(path, real) ? real : path;
    const size_t root_length = strcmp(locator->root, "/") == 0 ? 0 : strlen(locator->root);
    if (strncmp(rest, locator->root, root_length) == 0 && rest[root_length] == '/')
        rest += root_length + 1;
    wm_buffer uri = {0};
    wm_buffer_text(&uri, *rest == '/' ? "file://" : "");
    for (; *rest; rest++) {
        if (strchr("/-.~", *rest) || (wm_is_word_byte(*rest) && (int8_t)*rest > '$'))
            wm_buffer_add(&uri, rest, 1);
        else
            wm_buffer_printf(&uri, "%%%02X", (uint8_t)*rest);
    }
    return wm_doc_take(locator->doc, &uri);
}

static uint32_t column_at(const char *line, const char *place)
{
    uint32_t column = 1;
    for (; line < place; line += wm_character_at(line).length)
        column++;
    return column;
}

wm_finding_place wm_locate(wm_locator *locator, const char *workload, const wm_line_result *line)
{
    size_t number = 0;
    wm_index_key_text(&locator->files, workload);
    wm_index_key_text(&locator->files, line->line ? line->file : "");
    if (!wm_index_find(&locator->files, &number) || !WM_RESERVE(locator->found, number + 1)) {
        locator->doc->failed = true;
        return (wm_finding_place){.path = "", .uri = ""};
    }
    while (locator->found.count <= number) {
        const char *path = find_file(locator, workload, line);
        path = *path ? path : "warpmem";
        locator->found.items[locator->found.count++] =
            (wm_finding_place){.path = path, .uri = uri_of(locator, path)};
    }
    wm_finding_place place = locator->found.items[number];
    place.line = line->line;
    const wm_span whole = line->line ? quoted_line(locator, place.path, line) : wm_span_of("");
    const wm_span code = wm_span_trim(whole);
    if (code.length) {
        place.first_column = column_at(whole.start, code.start);
        place.end_column = column_at(whole.start, code.start + code.length);
    }
    return place;
}

void wm_locator_free(wm_locator *locator)
{
    wm_index_free(&locator->files);
    free(locator->found.items);
    wm_buffer_free(&locator->source);
    free(locator->line_starts.items);
}
