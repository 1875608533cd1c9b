/* Asks the toolkit's assembler what it makes of a kernel. */
#include <stdlib.h>
#include <string.h>

#include "gen/cuda/compile.h"
#include "gen/cuda/process.h"
#include "gen/cuda/toolchain.h"

enum { PTXAS_SECONDS = 120 };

static uint32_t number_after(const char *text, const char *words)
{
    const char *found = strstr(text, words);
    return found ? (uint32_t)strtoul(found + strlen(words), NULL, 10) : 0;
}

/*   ptxas info    : Function properties for KERNEL
 *       8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
 *   ptxas info    : Used 32 registers, ... */
static void read_report(const char *messages, const char *heading, wm_ptxas_report *report)
{
    const char *section = strstr(messages, heading);
    if (!section)
        return;
    report->registers = number_after(section, ": Used ");
    report->spill_bytes =
        number_after(section, "stack frame, ") + number_after(section, "spill stores, ");
}

/*   ptxas kernel.ptx, line 20; error   : Unknown modifier '.gloabl' */
static void read_complaint(const char *messages, wm_ptxas_report *report)
{
    wm_span rest = wm_span_of(messages), line = {"", 0};
    wm_span_split(&rest, "\n", &line);
    if (!wm_span_skip(&line, "ptxas kernel.ptx, "))
        wm_span_skip(&line, "ptxas ");
    for (size_t i = 0, kept = 0; i < line.length && kept + 1 < sizeof report->complaint; i++)
        if (line.start[i] != ' ' || (i + 1 < line.length && !strchr(" :", line.start[i + 1])))
            report->complaint[kept++] = line.start[i];
}

static wm_status ask(wm_workspace *space, wm_span ptx, const char *target, const char *kernel,
                     wm_ptxas_report *report, wm_error *err)
{
    const char *program = wm_cuda_find_tool(space, "ptxas");
    if (!program)
        return space->lacks_memory ? wm_fail_memory(err) : WM_OK;
    const char *heading = wm_arena_printf(&space->arena, "Function properties for %s\n", kernel);
    if (!heading)
        return wm_fail_memory(err);
    WM_TRY(wm_workspace_write(space, "kernel.ptx", ptx, err));
    wm_process process = {.seconds = PTXAS_SECONDS};
    WM_PROCESS_ADD(&process, program, "--verbose", "--disable-warnings",
                   wm_arena_printf(&space->arena, "--gpu-name=%s", target),
                   wm_arena_printf(&space->arena, "--entry=%s", kernel), "kernel.ptx");
    const wm_status status = wm_process_run(&process, space, err);
    if (process.succeeded)
        read_report(wm_buffer_view(&process.messages), heading, report);
    else
        read_complaint(wm_buffer_view(&process.messages), report);
    wm_process_free(&process);
    /* A ptxas that is no program, or takes too long, is as good as none. */
    return status == WM_ERR_INPUT ? WM_OK : status;
}

wm_status wm_ptxas_ask(wm_span ptx, const char *target, const char *kernel, wm_ptxas_report *report,
                       wm_error *err)
{
    *report = (wm_ptxas_report){0};
    wm_workspace space;
    wm_status status = wm_workspace_open(&space, err);
    if (status == WM_OK)
        status = ask(&space, ptx, target, kernel, report, err);
    wm_workspace_close(&space);
    return status;
}
