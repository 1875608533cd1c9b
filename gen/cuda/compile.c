#include "gen/cuda/compile.h"

#include <stdio.h>
#include <string.h>

#include "gen/cuda/tokens.h"
#include "gen/cuda/unit.h"

static bool has_source_ending(const char *path)
{
    static const char *const endings[] = {".cu", ".cuh", ".cpp", ".cc", ".cxx", ".h", ".hpp"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < WM_ARRAY_LEN(endings); i++)
        if (wm_span_is(wm_span_of(dot), endings[i]))
            return true;
    return false;
}

bool wm_cuda_sniff(const char *path, wm_span head)
{
    if (has_source_ending(path))
        return true;
    if (!head.length || memchr(head.start, '\0', head.length))
        return false;
    wm_span last = {0};
    for (wm_span token; (token = wm_cuda_next_token(&head)).length; last = token) {
        if (wm_cuda_token_is(token, "__global__") || wm_cuda_token_is(token, "__device__"))
            return true;
        wm_span rest = head;
        if (wm_cuda_token_is(last, "#") && wm_cuda_token_is(token, "include") &&
            (token = wm_cuda_next_token(&rest)).length && strchr("<\"", token.start[0]))
            return true;
    }
    return false;
}

static void add_quoted(wm_buffer *ptx, const char *text)
{
    wm_buffer_text(ptx, " \"");
    for (; *text; text++) {
        if ((uint8_t)*text < ' ')
            wm_buffer_printf(ptx, "\\%03o", (uint32_t)*text);
        else
            wm_buffer_printf(ptx, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    }
    wm_buffer_text(ptx, "\"\n");
}

/* .file NUMBER ["FOLDER"] "NAME" */
static void add_file_directive(const wm_unit *unit, wm_span operands, wm_buffer *ptx)
{
    wm_buffer seen = {0}, restored = {0};
    const wm_span number = wm_cuda_next_token(&operands);
    for (wm_span part; (part = wm_cuda_next_token(&operands)).length > 1 && *part.start == '"';) {
        if (part.start[1] == '/')
            wm_buffer_clear(&seen);
        wm_buffer_text(&seen, seen.length ? "/" : "");
        wm_cuda_unquote(part, &seen);
    }
    wm_unit_restore_names(unit, wm_buffer_span(&seen), &restored);
    wm_buffer_printf(ptx, "\t.file\t%.*s", WM_SPAN_ARGS(number));
    add_quoted(ptx, wm_buffer_view(&restored));
    ptx->failed |= seen.failed || restored.failed;
    wm_buffer_free(&seen);
    wm_buffer_free(&restored);
}

/* The workspace will be gone, so the PTX has to name the files as the user does. */
static void restore_files(const wm_unit *unit, wm_span compiled, wm_buffer *ptx)
{
    for (wm_span line; wm_span_split(&compiled, "\n", &line);) {
        wm_span operands = wm_span_trim(line);
        if (wm_span_skip(&operands, ".file")) {
            add_file_directive(unit, operands, ptx);
        } else {
            wm_buffer_add(ptx, line.start, line.length);
            wm_buffer_text(ptx, "\n");
        }
    }
}

static wm_status compile(wm_unit *unit, wm_cuda_output *output, wm_error *err)
{
    const wm_cuda_compiler *compiler = &unit->compiler;
    snprintf(output->compiler, sizeof output->compiler, "%s %u.%u",
             compiler->is_nvcc ? "nvcc" : "clang", compiler->major, compiler->minor);
    WM_TRY(wm_unit_write_main(unit, NULL, err));
    wm_buffer compiled = {0};
    wm_status status =
        (compiler->is_nvcc ? wm_nvcc_compile : wm_clang_compile)(unit, &compiled, err);
    if (status == WM_OK) {
        restore_files(unit, wm_buffer_span(&compiled), &output->ptx);
        status = compiled.failed || output->ptx.failed ? wm_fail_memory(err) : WM_OK;
    }
    wm_buffer_free(&compiled);
    return status;
}

wm_status wm_cuda_compile(const wm_cuda_request *request, wm_cuda_output *output, wm_error *err)
{
    *output = (wm_cuda_output){0};
    wm_unit unit;
    wm_status status = wm_unit_open(&unit, request, err);
    if (status == WM_OK)
        status = compile(&unit, output, err);
    wm_unit_close(&unit);
    return status;
}
