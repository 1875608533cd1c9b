/* A kernel list: the files of a run's launches in order, and the copies made to the device. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "traces/accelsim/accelsim.h"
#include "traces/accelsim/names.h"
#include "traces/lines.h"
#include "traces/salvage.h"

enum { MAX_ENTRIES = 1 << 22, LONGEST_NAME = 4096, MISSING_SHOWN = 5 };

static const char copy_prefix[] = "MemcpyHtoD";
static const char separators[] = ",;\t";
static const char kernel_prefix[] = "kernel";

typedef struct {
    wm_source source;
    WM_VECTOR(const char *) paths;
    size_t next;
    wm_accelsim_copies copies;
    wm_salvage *salvage;
    uint32_t jobs;
    wm_arena arena;
} list_source;

typedef struct {
    list_source *list;
    wm_lines lines;
    wm_span folder; /* with its slash, or empty */
    wm_buffer path;
    uint64_t missing, first_missing_line;
    wm_buffer missing_names;
} list_reader;

static bool skip_copy_prefix(wm_span *line)
{
    wm_span rest = *line;
    wm_span word;
    if (!wm_span_split(&rest, separators, &word) || !rest.start ||
        !wm_span_is(wm_span_trim(word), copy_prefix))
        return false;
    *line = rest;
    return true;
}

/* Stricter than the reader, so as not to claim a pattern or the tracer's summary. */
static bool is_entry(wm_span line)
{
    line = wm_span_trim(line);
    if (skip_copy_prefix(&line))
        return true;
    wm_span name;
    return wm_span_skip(&line, kernel_prefix) && wm_span_split(&line, " \t,;", &name) &&
           !line.start && wm_span_contains(name, ".trace");
}

static bool sniff_list(wm_span head)
{
    return wm_any_line(head, is_entry);
}

/* copy: "MemcpyHtoD," ADDRESS "," BYTES */
static wm_status add_copy(list_reader *reader, wm_span fields, wm_error *err)
{
    wm_array copy = {.space = WM_SPACE_GLOBAL};
    wm_span address;
    wm_span bytes;
    if (!wm_span_split(&fields, separators, &address) ||
        !wm_span_split(&fields, separators, &bytes) ||
        !wm_parse_unsigned(wm_span_trim(address), &copy.address) ||
        !wm_parse_unsigned(wm_span_trim(bytes), &copy.bytes) ||
        copy.bytes > UINT64_MAX - copy.address)
        return wm_fail(err, WM_ERR_INPUT, "expected %s,ADDRESS,BYTES; the list is damaged",
                       copy_prefix);
    return !copy.bytes || WM_PUSH(reader->list->copies, copy) ? WM_OK : wm_fail_memory(err);
}

static bool is_there(list_reader *reader, wm_span name, const char *ending)
{
    wm_buffer *path = &reader->path;
    wm_buffer_clear(path);
    wm_buffer_add(path, reader->folder.start, reader->folder.length);
    wm_buffer_add(path, name.start, name.length);
    wm_buffer_text(path, ending);
    struct stat info;
    return !path->failed && stat(path->bytes, &info) == 0 && S_ISREG(info.st_mode);
}

/* Files are often compressed or unpacked after the list was written. */
static bool find_file(list_reader *reader, wm_span name)
{
    if (name.length > LONGEST_NAME || memchr(name.start, '\0', name.length))
        return false;
    bool found = is_there(reader, name, "");
    for (size_t i = 0; i < WM_ARRAY_LEN(wm_packed_endings) && !found; i++)
        found = is_there(reader, wm_name_unpacked(name), wm_packed_endings[i]);
    return found;
}

static wm_status add_kernel(list_reader *reader, wm_span name, wm_error *err)
{
    if (find_file(reader, name)) {
        const char *kept = wm_arena_string(&reader->list->arena, reader->path.bytes);
        return kept && WM_PUSH(reader->list->paths, kept) ? WM_OK : wm_fail_memory(err);
    }
    if (reader->path.failed)
        return wm_fail_memory(err);
    if (reader->missing == 0)
        reader->first_missing_line = reader->lines.number;
    if (reader->missing < MISSING_SHOWN)
        wm_buffer_printf(&reader->missing_names, "%s%.*s", reader->missing ? ", " : "",
                         WM_SPAN_ARGS(name));
    reader->missing++;
    return WM_OK;
}

static bool is_start_of(wm_span text, const char *word)
{
    return text.length && text.length <= strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static wm_status read_entry(list_reader *reader, wm_span line, wm_error *err)
{
    if (reader->lines.number > MAX_ENTRIES)
        return wm_fail(err, WM_ERR_LIMIT, "the list is longer than the limit of %d lines",
                       MAX_ENTRIES);
    reader->lines.met_record |= is_entry(line);
    wm_span rest = line;
    if (wm_span_skip(&rest, kernel_prefix))
        return add_kernel(reader, line, err);
    const bool is_copy = skip_copy_prefix(&rest);
    if (reader->lines.unterminated &&
        (is_copy || is_start_of(line, copy_prefix) || is_start_of(line, kernel_prefix)))
        return wm_fail(err, WM_ERR_INPUT, "the list is cut short in the middle of this line");
    return is_copy ? add_copy(reader, rest, err) : WM_OK;
}

static wm_status check_kernels(const list_reader *reader, wm_error *err)
{
    const char *name = wm_input_name(reader->lines.input);
    const uint64_t found = reader->list->paths.count;
    if (!reader->missing)
        return found ? WM_OK
                     : wm_fail(err, WM_ERR_INPUT, "%s: the list names no kernel file", name);
    wm_error_set(err, WM_ERR_INPUT,
                 "%s:%" PRIu64 ": of the %" PRIu64 " kernel files in this list, %" PRIu64
                 " cannot be found: %s%s\nPut them beside the list, plain or as .xz, .gz or .zst, "
                 "or take their lines out.%s",
                 name, reader->first_missing_line, found + reader->missing, reader->missing,
                 wm_buffer_view(&reader->missing_names),
                 reader->missing > MISSING_SHOWN ? " and more" : "",
                 reader->lines.unterminated ? " The list itself may be cut short." : "");
    return found ? wm_salvage_loss(reader->list->salvage, err) : WM_ERR_INPUT;
}

static int compare_copies(const void *left, const void *right)
{
    return WM_COMPARE(((const wm_array *)left)->address, ((const wm_array *)right)->address);
}

/* Copies that overlap went to one allocation. */
static void merge_copies(wm_accelsim_copies *copies)
{
    if (!copies->count)
        return;
    qsort(copies->items, copies->count, sizeof *copies->items, compare_copies);
    wm_array *last = copies->items;
    for (size_t i = 1; i < copies->count; i++) {
        const wm_array copy = copies->items[i];
        if (copy.address - last->address < last->bytes)
            last->bytes = WM_MAX(last->bytes, copy.address - last->address + copy.bytes);
        else
            *++last = copy;
    }
    copies->count = (size_t)(last - copies->items) + 1;
}

static wm_status read_list(list_reader *reader, wm_error *err)
{
    reader->list->salvage = wm_input_salvage(reader->lines.input);
    reader->list->jobs = wm_input_jobs(reader->lines.input);
    const char *path = wm_input_path(reader->lines.input);
    const char *slash = path ? strrchr(path, '/') : NULL;
    reader->folder = (wm_span){path, slash ? (size_t)(slash - path) + 1 : 0};
    for (;;) {
        wm_span line;
        if (wm_lines_next(&reader->lines, &line, err) != WM_OK) {
            WM_TRY(wm_salvage_loss(reader->list->salvage, err));
            break;
        }
        if (!line.start)
            break;
        if (read_entry(reader, wm_span_trim(line), err) != WM_OK) {
            (void)wm_lines_blame(&reader->lines, err);
            WM_TRY(wm_salvage_loss(reader->list->salvage, err));
        }
    }
    merge_copies(&reader->list->copies);
    return check_kernels(reader, err);
}

static wm_status read_kernel(const list_source *list, const char *path, wm_kernel **kernel,
                             wm_error *err)
{
    wm_input *input = wm_input_open(path, err);
    if (!input)
        return err->status;
    wm_input_set_salvage(input, list->salvage);
    wm_input_set_jobs(input, list->jobs);
    return wm_accelsim_read(input, &list->copies, kernel, err);
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    list_source *list = (list_source *)source;
    for (*kernel = NULL; !*kernel && list->next < list->paths.count;)
        if (read_kernel(list, list->paths.items[list->next++], kernel, err) != WM_OK)
            WM_TRY(wm_salvage_loss(list->salvage, err));
    return WM_OK;
}

static void close_list(wm_source *source)
{
    list_source *list = (list_source *)source;
    free(list->paths.items);
    free(list->copies.items);
    wm_arena_free(&list->arena);
    free(list);
}

static wm_status open_list(wm_input *input, wm_source **source, wm_error *err)
{
    list_reader reader = {.list = calloc(1, sizeof *reader.list), .lines = {.input = input}};
    const wm_status status = reader.list ? read_list(&reader, err) : wm_fail_memory(err);
    wm_lines_free(&reader.lines);
    wm_buffer_free(&reader.path);
    wm_buffer_free(&reader.missing_names);
    wm_input_close(input);
    if (status == WM_OK) {
        reader.list->source = (wm_source){next_kernel, close_list};
        *source = &reader.list->source;
    } else if (reader.list) {
        close_list(&reader.list->source);
    }
    return status;
}

wm_status wm_accelsim_list_first(const char *path, wm_arena *arena, const char **name,
                                 wm_error *err)
{
    wm_lines lines = {.input = wm_input_open(path, err)};
    if (!lines.input)
        return err->status;
    wm_span line;
    wm_status status = WM_OK;
    *name = NULL;
    while (!*name && status == WM_OK && (status = wm_lines_next(&lines, &line, err)) == WM_OK &&
           line.start) {
        wm_span rest = line = wm_span_trim(line);
        if (wm_span_skip(&rest, kernel_prefix)) {
            *name = wm_arena_text(arena, line.start, line.length);
            status = *name ? WM_OK : wm_fail_memory(err);
        }
    }
    wm_input_close(lines.input);
    wm_lines_free(&lines);
    return status;
}

const wm_trace_format wm_accelsim_list_format = {
    .name = "Accel-Sim kernel list", .sniff = sniff_list, .open = open_list};
