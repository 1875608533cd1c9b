#include "tests/support/ptx_modules.h"

#include <stdio.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"

wm_ptx_module *parse_ptx_text(const char *file, const char *text)
{
    wm_error err;
    wm_ptx_module *module = wm_ptx_parse(file, wm_span_of(text), &err);
    REQUIRE(module, &err);
    return module;
}

wm_ptx_module *parse_measured_ptx(const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/tests/hardware/kernels/%s", WARPMEM_SOURCE_DIR, name);
    wm_buffer text = read_file(path);
    wm_ptx_module *module = parse_ptx_text(path, text.bytes);
    wm_buffer_free(&text);
    return module;
}
