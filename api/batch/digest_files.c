/* Digests of files as they are stored, so that a compressed trace need not be unpacked. */
#include <dirent.h>
#include <errno.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/batch/digest.h"
#include "traces/accelsim/accelsim.h"
#include "traces/accelsim/names.h"
#include "traces/trace.h"

enum { PIECE_BYTES = 16 * 1024, LARGEST_LIST = 256 * 1024 * 1024 };

wm_status wm_digest_file(const char *path, uint64_t *digest, wm_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wm_fail_errno(err, errno, "open", path);
    uint8_t piece[PIECE_BYTES];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;)
        *digest = lzma_crc64(piece, length, *digest);
    const wm_status status = ferror(file) ? wm_fail_errno(err, errno, "read", path) : WM_OK;
    fclose(file);
    return status;
}

static bool is_regular(const wm_buffer *path)
{
    struct stat info;
    return !path->failed && stat(wm_buffer_view(path), &info) == 0 && S_ISREG(info.st_mode);
}

/* NULL also for a file that is damaged or forbidden: its replay will say so. */
static wm_status find_format(const char *path, const wm_trace_format **format, wm_error *err)
{
    *format = NULL;
    wm_input *input = wm_input_open(path, err);
    const wm_status status = input ? wm_trace_find_format(input, format, err) : err->status;
    wm_input_close(input);
    return wm_status_may_pass(status) ? status : WM_OK;
}

/* Those that a list names in other folders than its own. */
static wm_status digest_far_files(const char *list, wm_span folder, uint64_t *digest, wm_error *err)
{
    wm_buffer text = {0}, path = {0};
    wm_input *input = wm_input_open(list, err);
    wm_status status = input ? wm_input_read_text(input, LARGEST_LIST, &text, err) : err->status;
    wm_input_close(input);
    for (wm_span rest = wm_buffer_span(&text), line; wm_span_split(&rest, "\r\n", &line);) {
        line = wm_span_trim(line);
        for (size_t i = 0; i < WM_ARRAY_LEN(wm_packed_endings) && status == WM_OK; i++) {
            if (!wm_span_contains(line, "/"))
                break;
            wm_buffer_clear(&path);
            wm_buffer_printf(&path, "%.*s%.*s%s", line.start[0] == '/' ? 0 : (int)folder.length,
                             folder.start, (int)line.length, line.start, wm_packed_endings[i]);
            if (is_regular(&path))
                status = wm_digest_file(path.bytes, digest, err);
        }
    }
    if (path.failed)
        status = wm_fail_memory(err);
    wm_buffer_free(&text);
    wm_buffer_free(&path);
    return status;
}

/* Results and journals may lie among the traces, and do not count. */
static wm_status digest_entry(wm_span folder, const char *name, uint64_t *digest, wm_error *err)
{
    wm_buffer path = {0};
    wm_buffer_printf(&path, "%.*s%s", (int)folder.length, folder.start, name);
    wm_span stem = wm_span_of(name);
    wm_status status = path.failed ? wm_fail_memory(err) : WM_OK;
    if (name[0] != '.' && is_regular(&path)) {
        const wm_trace_format *format = NULL;
        status = find_format(path.bytes, &format, err);
        uint64_t own = wm_digest_text(0, name);
        if (status == WM_OK && (format || wm_name_classify(&stem) != WM_FILE_OTHER)) {
            status = wm_digest_file(path.bytes, &own, err);
            if (status == WM_OK && format == &wm_accelsim_list_format)
                status = digest_far_files(path.bytes, folder, &own, err);
            *digest += own; /* a folder lists its files in no fixed order */
        }
    }
    wm_buffer_free(&path);
    return status;
}

/* `folder` ends in a slash. */
static wm_status digest_folder(const wm_buffer *folder, uint64_t *digest, wm_error *err)
{
    if (folder->failed)
        return wm_fail_memory(err);
    DIR *listing = opendir(folder->bytes);
    if (!listing)
        return wm_fail_errno(err, errno, "open it", folder->bytes);
    wm_status status = WM_OK;
    for (const struct dirent *entry; status == WM_OK && (entry = readdir(listing));)
        status = digest_entry(wm_buffer_span(folder), entry->d_name, digest, err);
    closedir(listing);
    return status;
}

wm_status wm_digest_trace(const wm_workload *trace, uint64_t *digest, wm_error *err)
{
    const char *name = trace->name, *slash = strrchr(name, '/');
    if (!trace->is_folder) {
        WM_TRY(wm_digest_file(name, digest, err));
        const wm_trace_format *format = NULL;
        WM_TRY(find_format(name, &format, err));
        if (format != &wm_accelsim_list_format)
            return WM_OK;
    }
    wm_buffer folder = {0};
    if (trace->is_folder)
        wm_buffer_printf(&folder, "%s/", name);
    else
        wm_buffer_printf(&folder, "%.*s/", slash ? (int)(slash - name) : 1, slash ? name : ".");
    const wm_status status = digest_folder(&folder, digest, err);
    wm_buffer_free(&folder);
    return status;
}
