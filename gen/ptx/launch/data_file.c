#include "gen/ptx/launch/data_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/reading.h"

enum { MOST_PIPED_MIB = 1024, TEXT_SAMPLE_BYTES = 4096 };

static wm_status read_pipe(int descriptor, wm_data_file *file, wm_error *err)
{
    wm_buffer all = {0};
    const int code = wm_read_all(descriptor, (size_t)MOST_PIPED_MIB << 20, &all);
    file->memory = all.bytes;
    file->data = (wm_span){all.bytes, all.length};
    if (code == EFBIG)
        return wm_fail(err, WM_ERR_LIMIT, "%s: a pipe can give at most %d MiB; save it as a file",
                       file->path, MOST_PIPED_MIB);
    return code ? wm_fail_errno(err, code, "read", file->path) : WM_OK;
}

static wm_status load(int descriptor, wm_data_file *file, wm_error *err)
{
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return wm_fail_errno(err, errno, "read", file->path);
    if (!S_ISREG(info.st_mode) || info.st_size == 0)
        return read_pipe(descriptor, file, err);
    void *memory = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (memory == MAP_FAILED)
        return wm_fail_errno(err, errno, "map", file->path);
    file->memory = memory;
    file->mapped_bytes = (size_t)info.st_size;
    file->data = (wm_span){memory, file->mapped_bytes};
    return WM_OK;
}

static bool is_numbers_as_text(wm_span data)
{
    for (size_t i = 0; i < WM_MIN(data.length, TEXT_SAMPLE_BYTES); i++)
        if (!data.start[i] || !strchr("0123456789+-.eE,; \t\r\n", data.start[i]))
            return false;
    return true;
}

/* Raw data can start with any bytes, so these are refused only where the name agrees. */
static wm_status refuse_lookalikes(const wm_data_file *file, wm_error *err)
{
    static const struct {
        const char *ending, *magic, *cause;
    } kinds[] = {
        {".npz", "PK", "is an archive of arrays; save one of them with numpy.save"},
        {".pt", "PK", "is a PyTorch archive; save the tensor with numpy.save"},
        {".pth", "PK", "is a PyTorch archive; save the tensor with numpy.save"},
        {".gz", "\x1f\x8b", "is compressed; unpack it"},
        {".xz", "\3757zXZ", "is compressed; unpack it"},
        {".npy", "", "does not start as a .npy file does; if it is raw data, rename it"},
        {".csv", NULL, "holds numbers as text; save them with numpy.save or tofile"},
        {".txt", NULL, "holds numbers as text; save them with numpy.save or tofile"},
    };
    const char *ending = strrchr(file->path, '.');
    for (size_t i = 0; ending && i < WM_ARRAY_LEN(kinds); i++) {
        wm_span start = file->data;
        if (strcasecmp(ending, kinds[i].ending) == 0 &&
            (kinds[i].magic ? wm_span_skip(&start, kinds[i].magic) : is_numbers_as_text(start)))
            return wm_fail(err, WM_ERR_INPUT, "%s %s", file->path, kinds[i].cause);
    }
    return WM_OK;
}

static wm_status open_file(wm_data_file *file, wm_error *err)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_errno(err, errno, "open", file->path);
    const wm_status status = load(descriptor, file, err);
    close(descriptor);
    WM_TRY(status);
    if (!file->data.length)
        return wm_fail(err, WM_ERR_INPUT, "%s is empty; expected raw data or a .npy file",
                       file->path);
    WM_TRY(wm_npy_unwrap(file, err));
    return file->data.start == file->memory ? refuse_lookalikes(file, err) : WM_OK;
}

const wm_data_file *wm_data_files_find(const wm_data_files *files, const char *path)
{
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0)
            return &files->items[i];
    return NULL;
}

wm_status wm_data_files_add(wm_data_files *files, const wm_form *form, wm_error *err)
{
    for (uint32_t i = 0; i < form->count; i++)
        WM_TRY(wm_data_files_add(files, &form->items[i], err));
    if (form->kind != WM_FORM_FILE || wm_data_files_find(files, form->name))
        return WM_OK;
    if (!WM_PUSH(*files, (wm_data_file){.path = form->name}))
        return wm_fail_memory(err);
    return open_file(&files->items[files->count - 1], err);
}

void wm_data_files_free(wm_data_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].mapped_bytes)
            munmap(files->items[i].memory, files->items[i].mapped_bytes);
        else
            free(files->items[i].memory);
    }
    free(files->items);
}
