#include "api/compilations.h"

#include <stdlib.h>

typedef struct wm_compilation {
    struct wm_compilation *older;
    wm_buffer key;
    pthread_mutex_t lock; /* held while it is made */
    bool is_made;
    wm_cuda_output output;
    wm_ptx_code code;
    wm_error failure;
} compilation;

static wm_buffer key_of(const wm_cuda_request *request)
{
    wm_buffer key = {0};
    wm_buffer_printf(&key, "%s%c%s", request->path, '\0',
                     request->instance ? request->instance : "");
    for (size_t i = 0; i < request->defines.count; i++)
        wm_buffer_printf(&key, "%c%s", '\0', request->defines.items[i]);
    return key;
}

/* NULL without memory. */
static compilation *find_or_add(wm_compilations *all, const wm_cuda_request *request)
{
    wm_buffer key = key_of(request);
    compilation *found = key.failed ? NULL : all->newest;
    while (found && (found->key.length != key.length ||
                     memcmp(found->key.bytes, key.bytes, key.length) != 0))
        found = found->older;
    compilation *added = found || key.failed ? NULL : malloc(sizeof *added);
    if (!added) {
        wm_buffer_free(&key);
        return found;
    }
    *added = (compilation){.older = all->newest, .key = key, .lock = PTHREAD_MUTEX_INITIALIZER};
    return all->newest = added;
}

static void make(compilation *made, const wm_cuda_request *request)
{
    made->is_made = true;
    if (wm_cuda_compile(request, &made->output, &made->failure) != WM_OK)
        return;
    const wm_span text = wm_buffer_span(&made->output.ptx);
    /* Lines of the PTX must not pass for lines of the source. */
    wm_buffer name = {0};
    wm_buffer_printf(&name, "%s.ptx", request->path);
    made->code = (wm_ptx_code){.text = text, .compiler = made->output.compiler};
    if (name.failed)
        (void)wm_fail_memory(&made->failure);
    else
        made->code.module = wm_ptx_parse(name.bytes, text, &made->failure);
    wm_buffer_free(&name);
}

wm_status wm_compilations_get(wm_compilations *all, const wm_cuda_request *request,
                              const wm_ptx_code **code, wm_error *err)
{
    pthread_mutex_lock(&all->lock);
    compilation *found = find_or_add(all, request);
    pthread_mutex_unlock(&all->lock);
    if (!found)
        return wm_fail_memory(err);
    pthread_mutex_lock(&found->lock);
    if (!found->is_made)
        make(found, request);
    pthread_mutex_unlock(&found->lock);
    *code = &found->code;
    return found->code.module ? WM_OK : (*err = found->failure).status;
}

void wm_compilations_free(wm_compilations *all)
{
    while (all->newest) {
        compilation *newest = all->newest;
        all->newest = newest->older;
        wm_ptx_module_free(newest->code.module);
        wm_buffer_free(&newest->output.ptx);
        wm_buffer_free(&newest->key);
        pthread_mutex_destroy(&newest->lock);
        free(newest);
    }
    pthread_mutex_destroy(&all->lock);
}
