/* A kernel's parameters, for messages. */
#include "gen/ptx/launch/launch.h"

static void write_parameters(const wm_ptx_kernel *kernel, bool with_types, size_t end,
                             wm_buffer *text)
{
    wm_buffer_printf(text, "%.200s(", kernel->name);
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        const wm_ptx_parameter *parameter = &kernel->signature.parameters[i];
        const char *type = with_types ? parameter->type : "";
        if (parameter->is_hidden)
            continue;
        if (text->length + strlen(parameter->name) + sizeof ", , ...)" > end) {
            wm_buffer_text(text, i ? ", ..." : "...");
            break;
        }
        wm_buffer_printf(text, "%s%s%s%s", i ? ", " : "", type,
                         *type && type[strlen(type) - 1] != '*' ? " " : "", parameter->name);
    }
    wm_buffer_text(text, ")");
}

void wm_ptx_write_signature(const wm_ptx_kernel *kernel, size_t room, wm_buffer *text)
{
    wm_buffer whole = {0};
    write_parameters(kernel, true, SIZE_MAX, &whole);
    write_parameters(kernel, whole.length <= room,
                     whole.length <= room ? SIZE_MAX : text->length + room, text);
    wm_buffer_free(&whole);
}
