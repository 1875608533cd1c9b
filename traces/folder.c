/* A folder of traces as one source. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "traces/accelsim/accelsim.h"
#include "traces/accelsim/names.h"
#include "traces/cutracer/cutracer.h"
#include "traces/keys.h"
#include "traces/salvage.h"
#include "traces/trace.h"

typedef struct {
    const char *path;
    const char *stem; /* the same for all forms of one launch or list */
    wm_file_kind kind;
    const char *first; /* of a list: the first kernel file that it names, or NULL */
    uint64_t turn;     /* among the launches, where only its content tells */
} folder_file;

typedef struct {
    wm_source source;
    WM_VECTOR(folder_file) files;
    size_t next;
    wm_salvage *salvage;
    uint32_t jobs;
    bool starts_context; /* the next launch is the first of a further list */
    wm_source *current;  /* of the file before `next` */
    wm_arena arena;
} folder_source;

static bool is_list(const folder_file *file)
{
    return file->kind <= WM_FILE_RAW_LIST;
}

/* Whether its name alone says that it should be a trace. */
static bool is_named_as_trace(const folder_file *file)
{
    wm_span stem = wm_span_of(file->stem);
    return file->kind != WM_FILE_OTHER || wm_name_cut(&stem, ".wmt");
}

static wm_status add_file(folder_source *folder, const char *folder_path, const char *name,
                          wm_error *err)
{
    wm_span stem = wm_span_of(name);
    const wm_file_kind kind = wm_name_classify(&stem);
    const char *slash = folder_path[strlen(folder_path) - 1] == '/' ? "" : "/";
    const folder_file file = {wm_arena_printf(&folder->arena, "%s%s%s", folder_path, slash, name),
                              wm_arena_text(&folder->arena, stem.start, stem.length), kind, NULL,
                              0};
    if (!file.path || !file.stem)
        return wm_fail_memory(err);
    struct stat info;
    if (stat(file.path, &info) != 0)
        info.st_mode = is_named_as_trace(&file) ? S_IFREG : 0; /* opening it will say why */
    return !S_ISREG(info.st_mode) || WM_PUSH(folder->files, file) ? WM_OK : wm_fail_memory(err);
}

static wm_status list_files(folder_source *folder, const char *path, wm_error *err)
{
    DIR *listing = opendir(path);
    if (!listing)
        return wm_fail_errno(err, errno, "open it", path);
    wm_status status = WM_OK;
    while (status == WM_OK) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            status = errno ? wm_fail_errno(err, errno, "list it", path) : WM_OK;
            break;
        }
        if (entry->d_name[0] != '.' && !wm_cutracer_is_side_file(wm_span_of(entry->d_name)))
            status = add_file(folder, path, entry->d_name, err);
    }
    closedir(listing);
    return status;
}

/* Lists come first. Numbers in names count by value, so kernel-2 comes before kernel-10. */
static int compare_files(const void *left, const void *right)
{
    const folder_file *a = left;
    const folder_file *b = right;
    if (is_list(a) != is_list(b))
        return is_list(a) ? -1 : 1;
    if (a->turn != b->turn)
        return WM_COMPARE(a->turn, b->turn);
    const int by_stem = strverscmp(a->stem, b->stem);
    if (by_stem)
        return by_stem;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->path, b->path);
}

/* A file whose name says nothing is judged by its content. An archive or a program's output beside
 * the traces is no reason to fail, but a CSV file that cannot be read may be one of them. */
static wm_status holds_launches(folder_file *file, bool *holds, wm_error *err)
{
    const wm_trace_format *format = NULL;
    wm_input *input = wm_input_open(file->path, err);
    const wm_status status = input ? wm_trace_find_format(input, &format, err) : err->status;
    if (format && format->launch_number)
        file->turn = format->launch_number(input);
    wm_input_close(input);
    *holds = format && !format->lacks_accesses && format != &wm_accelsim_list_format;
    wm_span stem = wm_span_of(file->stem);
    return status == WM_ERR_INPUT && !wm_name_cut(&stem, ".csv") ? WM_OK : status;
}

/* Keeps the best form of each trace. */
static wm_status choose_traces(folder_source *folder, wm_error *err)
{
    folder_file *files = folder->files.items;
    size_t kept = 0;
    for (size_t i = 0; i < folder->files.count; i++) {
        bool wanted = !kept || strcmp(files[kept - 1].stem, files[i].stem) != 0;
        if (wanted && !is_named_as_trace(&files[i]) &&
            holds_launches(&files[i], &wanted, err) != WM_OK)
            WM_TRY(wm_salvage_loss(folder->salvage, err));
        if (wanted)
            files[kept++] = files[i];
    }
    folder->files.count = kept;
    qsort(files, kept, sizeof *files, compare_files);
    return WM_OK;
}

/* Reads the start of each list, and numbers the contexts that have a grouped one. */
static wm_status survey_lists(folder_source *folder, wm_index *contexts, wm_error *err)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        folder_file *file = &folder->files.items[i];
        if (is_list(file) &&
            wm_accelsim_list_first(file->path, &folder->arena, &file->first, err) != WM_OK)
            WM_TRY(wm_salvage_loss(folder->salvage, err));
        uint32_t number = 0;
        if (file->first && file->kind == WM_FILE_GROUPED_LIST)
            WM_TRY(wm_keys_number(contexts, wm_name_context(wm_span_of(file->first)), "contexts",
                                  &number, err));
    }
    return WM_OK;
}

/* Keeps one list for each context that launched anything, grouped if there is one. The first
 * context's grouped list has no context in its name, so the files in a list tell whose it is. */
static wm_status choose_lists(folder_source *folder, wm_index *contexts, wm_error *err)
{
    folder_file *files = folder->files.items;
    const folder_file fallback = files[0];
    WM_TRY(survey_lists(folder, contexts, err));
    const size_t grouped = contexts->count;
    size_t kept = 0;
    for (size_t i = 0; i < folder->files.count; i++) {
        if (!files[i].first || (kept && strcmp(files[kept - 1].stem, files[i].stem) == 0))
            continue;
        uint32_t number = 0;
        WM_TRY(wm_keys_number(contexts, wm_name_context(wm_span_of(files[i].first)), "contexts",
                              &number, err));
        if (files[i].kind == WM_FILE_GROUPED_LIST || number >= grouped)
            files[kept++] = files[i];
    }
    if (!kept) /* reading it will say what is wrong */
        files[kept++] = fallback;
    folder->files.count = kept;
    return WM_OK;
}

static wm_status choose_files(folder_source *folder, wm_error *err)
{
    if (!folder->files.count)
        return WM_OK;
    qsort(folder->files.items, folder->files.count, sizeof *folder->files.items, compare_files);
    if (!is_list(folder->files.items))
        return choose_traces(folder, err);
    wm_index contexts = {0};
    const wm_status status = choose_lists(folder, &contexts, err);
    wm_index_free(&contexts);
    return status;
}

/* Gives NULL where a file ends. */
static wm_status read_next(folder_source *folder, wm_kernel **kernel, wm_error *err)
{
    if (!folder->current) {
        const folder_file *file = &folder->files.items[folder->next++];
        folder->starts_context = is_list(file) && folder->next > 1;
        wm_input *input = wm_input_open(file->path, err);
        if (!input)
            return err->status;
        wm_input_set_salvage(input, folder->salvage);
        wm_input_set_jobs(input, folder->jobs);
        WM_TRY(wm_trace_open(input, &folder->current, err));
    }
    return folder->current->next_kernel(folder->current, kernel, err);
}

static wm_status note_context(folder_source *folder, wm_kernel **kernel, wm_error *err)
{
    folder->starts_context = false;
    if (wm_launch_note(&(*kernel)->launch, WM_NOTE_ASSUMED, err,
                       "each context's launches are taken to follow the last one's, since the "
                       "order between contexts is not recorded") == WM_OK)
        return WM_OK;
    (*kernel)->close(*kernel);
    *kernel = NULL;
    return err->status;
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    folder_source *folder = (folder_source *)source;
    *kernel = NULL;
    while (folder->current || folder->next < folder->files.count) {
        if (read_next(folder, kernel, err) != WM_OK)
            WM_TRY(wm_salvage_loss(folder->salvage, err));
        else if (*kernel)
            return folder->starts_context ? note_context(folder, kernel, err) : WM_OK;
        if (folder->current)
            folder->current->close(folder->current);
        folder->current = NULL;
    }
    return WM_OK;
}

static void close_folder(wm_source *source)
{
    folder_source *folder = (folder_source *)source;
    if (folder->current)
        folder->current->close(folder->current);
    free(folder->files.items);
    wm_arena_free(&folder->arena);
    free(folder);
}

static wm_status find_traces(folder_source *folder, const char *path, wm_error *err)
{
    WM_TRY(list_files(folder, path, err));
    WM_TRY(choose_files(folder, err));
    if (folder->files.count == 0)
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s: this folder has no kernel list and no trace; name the folder that holds "
            "them, since those inside it are not searched",
            path);
    return WM_OK;
}

wm_status wm_trace_open_folder(const char *path, wm_salvage *salvage, uint32_t jobs,
                               wm_source **source, wm_error *err)
{
    folder_source *folder = calloc(1, sizeof *folder);
    if (!folder)
        return wm_fail_memory(err);
    folder->source = (wm_source){next_kernel, close_folder};
    folder->salvage = salvage;
    folder->jobs = jobs;
    const wm_status status = find_traces(folder, path, err);
    if (status == WM_OK)
        *source = &folder->source;
    else
        close_folder(&folder->source);
    return status;
}
