/* Compiling with the CUDA toolkit. */
#include <stdlib.h>
#include <string.h>

#include "gen/cuda/unit.h"

/* The newest of those listed that the GPU could run; failing that, the oldest. */
static uint32_t nearest_architecture(const char *listed, uint32_t wanted)
{
    uint32_t below = 0, oldest = 0;
    while ((listed = strstr(listed, "compute_"))) {
        listed += strlen("compute_");
        const uint32_t known = (uint32_t)strtoul(listed, NULL, 10);
        below = known <= wanted ? WM_MAX(below, known) : below;
        oldest = oldest ? WM_MIN(oldest, known) : known;
    }
    return below ? below : oldest ? oldest : wanted;
}

wm_status wm_nvcc_prepare(wm_unit *unit, wm_error *err)
{
    wm_process process = {0};
    WM_PROCESS_ADD(&process, unit->compiler.program, "--list-gpu-arch");
    const wm_status status = wm_process_run(&process, &unit->space, err);
    const uint32_t nearest =
        nearest_architecture(wm_buffer_view(&process.output), unit->request->architecture);
    wm_process_free(&process);
    /* Instructions that one chip alone has, such as wgmma, need the target that ends in "a". */
    const bool is_specific = nearest >= 90 && unit->compiler.major >= 12;
    unit->target = wm_arena_printf(&unit->space.arena, "sm_%u%s", nearest, is_specific ? "a" : "");
    return status != WM_OK || unit->target ? status : wm_fail_memory(err);
}

void wm_nvcc_options(wm_unit *unit, wm_process *process)
{
    WM_PROCESS_ADD(process, "-arch", unit->target, "-w", "--expt-relaxed-constexpr",
                   "--extended-lambda", "--allow-unsupported-compiler");
    if (unit->is_renamed)
        WM_PROCESS_ADD(process, "-Xcompiler", "-iquote", "-Xcompiler", unit->links.items[0].name);
}

/* nvcc names an anonymous namespace, and the scope of what is static, by a hash of the file's path,
 * which for us is different each time. Copies the PTX with plain names in their place. */
static void drop_hashes(const char *ptx, wm_buffer *plain)
{
    static const struct {
        const char *start, *name;
    } scopes[] = {{"_GLOBAL__N__", "12_GLOBAL__N_1"}, {"_INTERNAL_", "10_INTERNAL_"}};
    static const char middle[] = "_15_warpmem_main_cu_";
    enum { HASH = 8, LENGTH_DIGITS = 2 };
    const char *copied = ptx;
    for (const char *at = ptx; (at = strstr(at, middle)); at++) {
        for (size_t i = 0; i < WM_ARRAY_LEN(scopes); i++) {
            const size_t before = strlen(scopes[i].start) + HASH;
            if (at < copied + before + LENGTH_DIGITS ||
                strncmp(at - before, scopes[i].start, before - HASH) != 0)
                continue;
            const char *start = at - before, *digits = start - LENGTH_DIGITS;
            wm_buffer_add(plain, copied, (size_t)(digits - copied));
            wm_buffer_text(plain, scopes[i].name);
            copied = start + strnlen(start, strtoul(digits, NULL, 10));
        }
    }
    wm_buffer_text(plain, copied);
}

wm_status wm_nvcc_compile(wm_unit *unit, wm_buffer *ptx, wm_error *err)
{
    wm_process process = {0};
    wm_buffer hashed = {0};
    wm_unit_command(unit, &process);
    WM_PROCESS_ADD(&process, "-ptx", "-lineinfo", "-o", "warpmem-main.ptx");
    wm_status status = wm_unit_run(unit, &process, err);
    if (status == WM_OK)
        status = wm_workspace_read(&unit->space, "warpmem-main.ptx", &hashed, err);
    drop_hashes(wm_buffer_view(&hashed), ptx);
    wm_buffer_free(&hashed);
    wm_process_free(&process);
    return status;
}
