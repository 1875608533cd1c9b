#include "tests/support/ptx_bodies.h"

#include "base/buffer.h"
#include "tests/support/harness.h"

wm_ptx_body *try_ptx_body(const char *text, wm_error *err)
{
    wm_buffer whole = {0};
    if (!strstr(text, ".version"))
        wm_buffer_text(&whole, ".version 8.0 .target sm_90 .address_size 64 ");
    wm_buffer_text(&whole, text);
    wm_ptx_module *module = wm_ptx_parse("test.ptx", wm_span_of(wm_buffer_view(&whole)), err);
    wm_buffer_free(&whole);
    if (!module)
        return NULL;
    size_t first = 0;
    while (first < module->functions.count && !module->functions.items[first].is_entry)
        first++;
    REQUIRE(first < module->functions.count, NULL);
    wm_ptx_body *body = wm_ptx_body_make(module, &module->functions.items[first], err);
    if (!body)
        wm_ptx_module_free(module);
    return body;
}

wm_ptx_body *make_ptx_body(const char *text)
{
    wm_error err;
    wm_ptx_body *body = try_ptx_body(text, &err);
    REQUIRE(body, &err);
    return body;
}

wm_ptx_body *make_ptx_kernel(const char *parameters, const char *code)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text, ".visible .entry k(%s) { %s%s\n}\n", parameters, PTX_REGISTERS, code);
    wm_ptx_body *body = make_ptx_body(wm_buffer_view(&text));
    wm_buffer_free(&text);
    return body;
}

void free_ptx_body(wm_ptx_body *body)
{
    wm_ptx_module *module = body ? (wm_ptx_module *)body->module : NULL;
    wm_ptx_body_free(body);
    if (module)
        wm_ptx_module_free(module);
}

/* Stops at the `nth`, having counted those before it. */
static const wm_ptx_instr *scan(const wm_ptx_body *body, const char *start, uint32_t nth,
                                uint32_t *count)
{
    *count = 0;
    for (size_t i = 0; i < body->blocks.count; i++)
        for (uint32_t j = 0; j < body->blocks.items[i].count; j++) {
            const wm_ptx_instr *instr = &body->blocks.items[i].instrs[j];
            if (strncmp(instr->mnemonic, start, strlen(start)) != 0)
                continue;
            if (*count == nth)
                return instr;
            ++*count;
        }
    return NULL;
}

const wm_ptx_instr *find_ptx_instr(const wm_ptx_body *body, const char *start, uint32_t nth)
{
    uint32_t count = 0;
    return scan(body, start, nth, &count);
}

uint32_t count_ptx_instrs(const wm_ptx_body *body, const char *start)
{
    uint32_t count = 0;
    scan(body, start, WM_NONE, &count);
    return count;
}
