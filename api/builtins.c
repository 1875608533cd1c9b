#include <stdio.h>
#include <string.h>

#include "analyzer/gpu.h"
#include "gen/pattern/pattern.h"

bool wm_builtin_at(wm_builtin_kind kind, size_t index, wm_builtin *out)
{
    const wm_embedded_file *file = kind == WM_BUILTIN_GPUS ? wm_builtin_gpus : wm_builtin_patterns;
    for (; file->name && index > 0; index--)
        file++;
    if (!file->name)
        return false;
    *out = (wm_builtin){.name = file->name, .text = file->text};
    wm_gpu gpu;
    wm_error err;
    if (kind != WM_BUILTIN_GPUS) {
        const char *comment = file->text + strspn(file->text, "/ ");
        snprintf(out->description, sizeof out->description, "%.*s", (int)strcspn(comment, "\n"),
                 comment);
    } else if (wm_gpu_load(file->name, &gpu, &err) == WM_OK) {
        snprintf(out->description, sizeof out->description, "%.100s (%s)", gpu.description,
                 gpu.measured ? "checked on hardware" : "from data sheets");
    }
    return true;
}
