#include "tests/support/bindings.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/options.h"
#include "tests/support/harness.h"

static wm_status bind(bound_kernel *bound, const char *arguments, wm_error *err)
{
    wm_options *options = bound->options;
    for (wm_span rest = wm_span_of(arguments), word;
         *arguments && wm_span_split(&rest, ";", &word);) {
        char text[512];
        snprintf(text, sizeof text, "%.*s", (int)word.length, word.start);
        WM_TRY(wm_options_set(options, "arg", text, err));
        const wm_form *form = &options->arguments.items[options->arguments.count - 1].form;
        WM_TRY(wm_data_files_add(&bound->files, form, err));
    }
    wm_random_init(&bound->random);
    bound->request = (wm_ptx_request){.formulas = &options->formulas,
                                      .arguments = options->arguments.items,
                                      .argument_count = options->arguments.count,
                                      .files = &bound->files,
                                      .random = &bound->random};
    WM_TRY(wm_binder_open(&bound->binder, &bound->kernel, &bound->request, &options->config, err));
    return wm_bind_values(&bound->binder);
}

bound_kernel *try_binding(const char *ptx, const char *arguments)
{
    bound_kernel *bound = calloc(1, sizeof *bound);
    REQUIRE(bound, NULL);
    wm_error *err = &bound->error;
    const wm_ptx_function *entry = NULL;
    bound->options = wm_options_new(err);
    bound->code.module = wm_ptx_parse("test.ptx", wm_span_of(ptx), err);
    REQUIRE(bound->options && bound->code.module &&
                wm_ptx_choose_kernel(bound->code.module, NULL, &entry, err) == WM_OK &&
                wm_ptx_kernel_make(&bound->code, entry, &bound->kernel, err) == WM_OK,
            err);
    err->status = bind(bound, arguments, err);
    return bound;
}

bound_kernel *binding_of(const char *ptx, const char *arguments)
{
    bound_kernel *bound = try_binding(ptx, arguments);
    REQUIRE(bound->error.status == WM_OK, &bound->error);
    return bound;
}

void free_binding(bound_kernel *bound)
{
    wm_binder_close(&bound->binder);
    wm_data_files_free(&bound->files);
    wm_ptx_kernel_free(&bound->kernel);
    wm_ptx_module_free(bound->code.module);
    wm_options_free(bound->options);
    free(bound);
}

void expect_binding_error(const char *ptx, const char *arguments, const char *part)
{
    bound_kernel *bound = try_binding(ptx, arguments);
    EXPECT_CONTAINS(arguments, bound->error.status ? bound->error.message : "no error", part);
    free_binding(bound);
}

uint64_t bound_bits(const bound_kernel *bound, uint32_t index, uint32_t offset, uint32_t bytes)
{
    const uint8_t *start =
        bound->binder.parameters + bound->kernel.signature.parameters[index].offset;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < bytes; i++)
        bits |= (uint64_t)start[offset + i] << 8 * i;
    return bits;
}

uint64_t contents_at(const wm_contents *contents, uint64_t offset, uint32_t bytes)
{
    REQUIRE(contents->read, NULL);
    return contents->read(contents->context, offset, bytes);
}
