#include "gen/ptx/parse/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/reading.h"

const char *wm_ptx_source_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static wm_span ending_of(const char *path)
{
    const char *dot = strrchr(wm_ptx_source_name(path), '.');
    return wm_span_of(dot ? dot + 1 : "");
}

bool wm_ptx_source_is_python(const char *path)
{
    return wm_span_is(ending_of(path), "py");
}

static bool matches_any(const char *text, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool wm_ptx_source_is_library(const char *path)
{
    static const char *const paths[] = {
        "*/warpmem-prelude*/*", "warpmem-prelude*/*", "*triton/language/*",
        "*/torch/_inductor/runtime/*",
        /* the system and clang */
        "/usr/include/*", "*/include/c++/*", "*/lib/gcc/*", "*/lib/clang/*", "*/lib64/clang/*",
        "*/Microsoft Visual Studio/*",
        /* the CUDA toolkit, however it was installed, and libcu++ */
        "*/targets/*-linux/include/*", "*/bin/../include/*", "*/bin/..//include/*",
        "/usr/local/cuda*/include/*", "/opt/cuda*/include/*", "*/cuda-[0-9]*/include/*",
        "*/nvidia/cu*/include/*", "*/NVIDIA GPU Computing Toolkit/*", "*/include/crt/*",
        "*/include/cccl/*", "*/include/cuda/std/*", "*/include/cuda/__*",
        "*/include/cooperative_groups/*", NULL};
    /* These are known wherever they lie. */
    static const char *const names[] = {"sm_[0-9][0-9]*_*.h*",   "device_*functions.h*",
                                        "math_functions.hpp",    "vector_functions.h*",
                                        "cuda_fp[0-9]*.h*",      "cuda_bf16.h*",
                                        "cuda_pipeline*.h",      "cuda_awbarrier*.h",
                                        "cooperative_groups.h",  "texture_*_functions.h*",
                                        "surface_*functions.h*", "mma.hpp",
                                        "__clang_cuda_*.h",      NULL};
    /* And these are Triton's when the folders were taken off. */
    static const char *const bare_names[] = {"standard.py", "core.py",      "math.py",
                                             "random.py",   "libdevice.py", NULL};
    return matches_any(path, paths) || matches_any(wm_ptx_source_name(path), names) ||
           matches_any(path, bare_names);
}

static bool has_source_ending(const char *path)
{
    static const char *const endings[] = {"cu",  "cuh", "c",   "cc",  "cpp", "cxx", "c++",
                                          "h",   "hh",  "hpp", "hxx", "inl", "inc", "ipp",
                                          "tpp", "tcc", "cl",  "hip", "py",  "ttir"};
    for (size_t i = 0; i < WM_ARRAY_LEN(endings); i++)
        if (wm_span_is(ending_of(path), endings[i]))
            return true;
    return false;
}

bool wm_ptx_source_read(const char *path, wm_buffer *text, wm_error *failure)
{
    wm_buffer_clear(text);
    char real[PATH_MAX];
    struct stat facts;
    if (!has_source_ending(path) || !realpath(path, real) || !has_source_ending(real) ||
        stat(real, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size > WM_PTX_LARGEST_SOURCE)
        return false;
    const int file = open(real, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    const int code = file < 0 ? errno : wm_read_all(file, WM_PTX_LARGEST_SOURCE, text);
    if (wm_is_system_failure(code))
        wm_fail_errno(failure, code, "read", path);
    if (file >= 0)
        close(file);
    if (code)
        wm_buffer_clear(text);
    return !code;
}

static bool try_path(wm_span folder, const char *path, wm_buffer *found, wm_buffer *text,
                     wm_error *failure)
{
    wm_buffer_clear(found);
    wm_buffer_printf(found, "%.*s%s", (int)folder.length, folder.start, path);
    return !found->failed && wm_ptx_source_read(found->bytes, text, failure);
}

bool wm_ptx_source_find(const char *ptx, const char *path, wm_buffer *found, wm_buffer *text,
                        wm_error *failure)
{
    const wm_span beside = {ptx, (size_t)(wm_ptx_source_name(ptx) - ptx)};
    /* Source that was compiled just now is named from here: "../k.cu" is not "../../k.cu". */
    const bool is_from_here = *path == '/' || strncmp(path, ptx, beside.length) == 0;
    return (!is_from_here && try_path(beside, path, found, text, failure)) ||
           try_path(wm_span_of(""), path, found, text, failure) ||
           try_path(beside, wm_ptx_source_name(path), found, text, failure);
}
