#include "gen/cuda/toolchain.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/cuda/process.h"

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

static const char *if_runnable(wm_workspace *space, const char *path)
{
    struct stat about;
    const bool runs = stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0;
    return runs ? wm_workspace_absolute(space, path) : NULL;
}

static const char *find_in(wm_workspace *space, wm_span folder, const char *below, const char *name)
{
    char path[PATH_MAX];
    const int length =
        snprintf(path, sizeof path, "%.*s%s/%s", (int)folder.length, folder.start, below, name);
    return folder.length && length < PATH_MAX ? if_runnable(space, path) : NULL;
}

static const char *find_on_path(wm_workspace *space, const char *name)
{
    const char *path = getenv("PATH"), *found = NULL;
    wm_span rest = wm_span_of(path ? path : "/usr/bin:/bin"), folder;
    while (!found && wm_span_split(&rest, ":", &folder))
        found = find_in(space, folder, "", name);
    return found;
}

const char *wm_cuda_find_tool(wm_workspace *space, const char *name)
{
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH"};
    const char *found = find_on_path(space, name);
    for (size_t i = 0; !found && i < WM_ARRAY_LEN(homes); i++) {
        const char *home = getenv(homes[i]);
        if (home)
            found = find_in(space, wm_span_of(home), "/bin", name);
    }
    return found;
}

static const char *find_clang(wm_workspace *space)
{
    static const char *const names[] = {"clang++", "clang"};
    const char *found = NULL;
    for (size_t i = 0; !found && i < WM_ARRAY_LEN(names); i++)
        found = find_on_path(space, names[i]);
    for (int version = NEWEST_CLANG; !found && version >= OLDEST_CLANG; version--) {
        for (size_t i = 0; !found && i < WM_ARRAY_LEN(names); i++) {
            char name[32];
            snprintf(name, sizeof name, "%s-%d", names[i], version);
            found = find_on_path(space, name);
        }
    }
    return found;
}

static wm_status find_program(wm_workspace *space, const char *wanted, const char **program,
                              wm_error *err)
{
    if (!wanted) {
        *program = wm_cuda_find_tool(space, "nvcc");
        if (*program || (*program = find_clang(space)))
            return WM_OK;
        return wm_fail(
            err, WM_ERR_USAGE,
            "CUDA source needs a compiler, and neither nvcc nor clang was found: install "
            "clang (apt install clang) or the CUDA toolkit, or give a PTX file");
    }
    *program = strcasecmp(wanted, "nvcc") == 0    ? wm_cuda_find_tool(space, "nvcc")
               : strcasecmp(wanted, "clang") == 0 ? find_clang(space)
               : strchr(wanted, '/')              ? if_runnable(space, wanted)
                                                  : find_on_path(space, wanted);
    if (*program)
        return WM_OK;
    return wm_fail(
        err, WM_ERR_USAGE,
        "the compiler '%s' was not found: install it, or name nvcc, clang or the path of "
        "one of them",
        wanted);
}

static bool read_version(const char *banner, const char *before, wm_cuda_compiler *compiler)
{
    const char *found = strstr(banner, before);
    if (!found)
        return false;
    char *end;
    compiler->major = (uint32_t)strtoul(found + strlen(before), &end, 10);
    compiler->minor = *end == '.' ? (uint32_t)strtoul(end + 1, NULL, 10) : 0;
    return true;
}

static wm_status identify(const char *banner, wm_cuda_compiler *compiler, wm_error *err)
{
    compiler->is_nvcc = read_version(banner, "Cuda compilation tools, release ", compiler);
    if (compiler->is_nvcc)
        return WM_OK;
    if (!read_version(banner, "clang version ", compiler))
        return wm_fail(err, WM_ERR_USAGE, "%s is neither nvcc nor clang, to judge by its --version",
                       compiler->program);
    if (compiler->major < OLDEST_CLANG)
        return wm_fail(err, WM_ERR_USAGE, "%s is clang %u; CUDA source needs clang %d or newer",
                       compiler->program, compiler->major, OLDEST_CLANG);
    return WM_OK;
}

wm_status wm_cuda_find_compiler(wm_workspace *space, const char *wanted, wm_cuda_compiler *compiler,
                                wm_error *err)
{
    if (!wanted)
        wanted = getenv("WARPMEM_CUDA_COMPILER");
    wm_status status =
        find_program(space, wanted && *wanted ? wanted : NULL, &compiler->program, err);
    WM_TRY(space->lacks_memory ? wm_fail_memory(err) : status);
    wm_process process = {0};
    WM_PROCESS_ADD(&process, compiler->program, "--version");
    status = wm_process_run(&process, space, err);
    if (status == WM_OK)
        status = identify(wm_buffer_view(&process.output), compiler, err);
    wm_process_free(&process);
    return status;
}
