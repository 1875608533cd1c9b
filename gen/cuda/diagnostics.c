#include "gen/cuda/diagnostics.h"

#include <string.h>

enum { WIDEST_LINE = 300, ROOM_FOR_PREFIXES = 100 };

/* The trail of #include lines, and the counts at the end, would take the errors' room. */
static bool is_noise(wm_span line)
{
    const wm_span words = wm_span_trim(line);
    const bool is_trail = wm_span_contains(line, "In file included from ") ||
                          (words.length > 5 && memcmp(words.start, "from ", 5) == 0);
    return !words.length || is_trail ||
           wm_span_contains(line, " detected in the compilation of ") ||
           wm_span_contains(line, " generated when compiling for ") ||
           wm_span_contains(line, "compilation terminated");
}

static const char *advice_for(const wm_unit *unit, wm_span messages)
{
    const bool lacks_header = wm_span_contains(messages, "' file not found") ||
                              wm_span_contains(messages, ": No such file or directory");
    if (unit->compiler.is_nvcc && lacks_header)
        return "\nName the folders of headers with -I.";
    /* The prelude keeps calls and fields that the toolkit has dropped. */
    if (unit->compiler.is_nvcc)
        return wm_span_contains(messages, "identifier \"cuda") ||
                       wm_span_contains(messages, "\"cudaDeviceProp\" has no member")
                   ? "\nCode for an older CUDA may compile with --compiler clang."
                   : "";
    if (lacks_header)
        return "\nName the folders of headers with -I. The toolkit's libraries, such as Thrust and "
               "CUB, need nvcc.";
    return wm_span_contains(messages, "undeclared identifier")
               ? "\nWithout the toolkit only the common parts of CUDA are known; nvcc knows all."
               : "";
}

/* Whole lines, as many as there is room for. */
static void add_lines(wm_span messages, size_t room, wm_buffer *text)
{
    for (wm_span line; wm_span_split(&messages, "\n", &line);) {
        if (is_noise(line))
            continue;
        const size_t length =
            WM_MIN(line.length - (line.start[line.length - 1] == '\r'), WIDEST_LINE);
        if (text->length + length > room) {
            wm_buffer_text(text, "\n...");
            return;
        }
        wm_buffer_printf(text, "\n%.*s", (int)length, line.start);
    }
}

wm_status wm_cuda_complain(const wm_unit *unit, const wm_process *process, wm_error *err)
{
    wm_buffer messages = {0}, text = {0};
    wm_unit_restore_names(unit, wm_buffer_span(&process->messages), &messages);
    const char *advice = advice_for(unit, wm_buffer_span(&messages));
    wm_buffer_printf(&text, "%.300s: %s cannot compile it%s", unit->request->path,
                     unit->compiler.is_nvcc ? "nvcc" : "clang",
                     messages.length ? ":" : ", and does not say why");
    add_lines(wm_buffer_span(&messages), sizeof err->message - ROOM_FOR_PREFIXES - strlen(advice),
              &text);
    const wm_status status = messages.failed || text.failed
                                 ? wm_fail_memory(err)
                                 : wm_fail(err, WM_ERR_INPUT, "%s%s", text.bytes, advice);
    wm_buffer_free(&messages);
    wm_buffer_free(&text);
    return status;
}
