/* Compiling with clang and our prelude, which stands in for the toolkit's headers. The source goes
 * to LLVM IR, its copies of structs are widened, and the IR is then optimised into PTX. */
#include <string.h>

#include "base/embedded.h"
#include "gen/cuda/copies.h"
#include "gen/cuda/unit.h"

extern const wm_embedded_file wm_cuda_prelude[];

/* Oldest first. Each PTX version is one that the clang knows, and that has the target. */
static const struct {
    uint32_t architecture, since_clang;
    const char *target, *ptx_feature;
} targets[] = {
    {70, 14, "sm_70", "+ptx70"}, {75, 14, "sm_75", "+ptx70"},  {80, 14, "sm_80", "+ptx70"},
    {90, 16, "sm_90", "+ptx78"}, {90, 18, "sm_90a", "+ptx80"},
};

/* Headers of the toolkit whose contents the prelude has in another. */
static const struct {
    const char *name, *instead;
} aliases[] = {
    {"builtin_types.h", "cuda_runtime.h"},
    {"cooperative_groups/scan.h", "cooperative_groups/reduce.h"},
    {"cuda/barrier", "warpmem/synchronization.h"},
    {"cuda/pipeline", "warpmem/synchronization.h"},
    {"cuda/std/type_traits", "warpmem/synchronization.h"},
    {"cublas.h", "cublas_v2.h"},
    {"cuda_device_runtime_api.h", "cuda_runtime.h"},
    {"cuda_pipeline_primitives.h", "cuda_pipeline.h"},
    {"cuda_profiler_api.h", "cuda_runtime.h"},
    {"cuda_runtime_api.h", "cuda_runtime.h"},
    {"device_atomic_functions.h", "cuda_runtime.h"},
    {"device_functions.h", "cuda_runtime.h"},
    {"device_launch_parameters.h", "cuda_runtime.h"},
    {"driver_types.h", "cuda_runtime.h"},
    {"math_functions.h", "cuda_runtime.h"},
    {"nvToolsExt.h", "nvtx3/nvToolsExt.h"},
    {"vector_functions.h", "cuda_runtime.h"},
    {"vector_types.h", "cuda_runtime.h"},
};

static wm_status write_header(wm_unit *unit, const char *name, const char *text, wm_error *err)
{
    const char *path = wm_arena_printf(&unit->space.arena, WM_UNIT_PRELUDE "/%s", name);
    if (!path || !text)
        return wm_fail_memory(err);
    return wm_workspace_write(&unit->space, path, wm_span_of(text), err);
}

wm_status wm_clang_prepare(wm_unit *unit, wm_error *err)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(targets); i++) {
        if (i == 0 || (targets[i].architecture <= unit->request->architecture &&
                       targets[i].since_clang <= unit->compiler.major)) {
            unit->target = targets[i].target;
            unit->ptx_feature = targets[i].ptx_feature;
        }
    }
    for (const wm_embedded_file *file = wm_cuda_prelude; file->name; file++)
        WM_TRY(write_header(unit, file->name, file->text, err));
    for (size_t i = 0; i < WM_ARRAY_LEN(aliases); i++) {
        const char *text =
            wm_arena_printf(&unit->space.arena, "#include <%s>\n", aliases[i].instead);
        WM_TRY(write_header(unit, aliases[i].name, text, err));
    }
    return WM_OK;
}

void wm_clang_options(wm_unit *unit, wm_process *process)
{
    /* A --cuda-path with no toolkit in it keeps clang from looking for one. */
    WM_PROCESS_ADD(process, "-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib",
                   "--cuda-path=.",
                   wm_arena_printf(&unit->space.arena, "--cuda-gpu-arch=%s", unit->target),
                   "-Xclang", "-target-feature", "-Xclang", unit->ptx_feature);
    /* Without its warnings clang also takes what nvcc lets pass, such as narrowing in braces. */
    WM_PROCESS_ADD(process, "-Wno-everything", "-ferror-limit=8", "-fno-crash-diagnostics",
                   "-fno-color-diagnostics", "-U_FORTIFY_SOURCE", "-I", WM_UNIT_PRELUDE, "-include",
                   "cuda_runtime.h");
    if (unit->is_renamed)
        WM_PROCESS_ADD(process, "-iquote", unit->links.items[0].name);
}

static wm_status run_front_end(wm_unit *unit, const char *option, wm_process *process,
                               wm_error *err)
{
    wm_unit_command(unit, process);
    WM_PROCESS_ADD(process, option, "-gline-tables-only", "-S", "-emit-llvm", "-Xclang",
                   "-disable-llvm-passes", "-o", "-");
    /* For ir_facts.c: values by number, and each copy tagged with its type. */
    WM_PROCESS_ADD(process, "-fdiscard-value-names", "-Xclang", "-new-struct-path-tbaa");
    return wm_unit_run(unit, process, err);
}

static wm_status make_ir(wm_unit *unit, wm_error *err)
{
    wm_process process = {0};
    wm_buffer widened = {0};
    wm_status status = run_front_end(unit, "-U__WM_ALIGNAS_ANYWHERE", &process, err);
    if (status == WM_ERR_INPUT && strstr(wm_buffer_view(&process.messages), "alignas")) {
        wm_process_free(&process);
        status = run_front_end(unit, "-D__WM_ALIGNAS_ANYWHERE", &process, err);
    }
    if (status == WM_OK) {
        wm_clang_widen_copies(wm_buffer_span(&process.output), &widened);
        status = widened.failed ? wm_fail_memory(err)
                                : wm_workspace_write(&unit->space, "warpmem-main.ll",
                                                     wm_buffer_span(&widened), err);
    }
    wm_buffer_free(&widened);
    wm_process_free(&process);
    return status;
}

wm_status wm_clang_compile(wm_unit *unit, wm_buffer *ptx, wm_error *err)
{
    WM_TRY(make_ir(unit, err));
    wm_process process = {0};
    WM_PROCESS_ADD(&process, unit->compiler.program, "-cc1", "-triple", "nvptx64-nvidia-cuda",
                   "-target-cpu", unit->target, "-target-feature", unit->ptx_feature, "-O3", "-w",
                   "-ffp-contract=fast", "-fno-verbose-asm", "-S", "-o", "-", "-x", "ir",
                   "warpmem-main.ll");
    /* Like nvcc, inline and unroll until small arrays live in registers, never take a vector's
     * load apart, and assume nothing from the types of pointers. */
    WM_PROCESS_ADD(&process, "-mllvm", "-inline-threshold=5000", "-mllvm", "-unroll-threshold=2000",
                   "-mllvm", "-disable-vector-combine", "-mllvm", "-enable-tbaa=false");
    const wm_status status = wm_unit_run(unit, &process, err);
    *ptx = process.output;
    process.output = (wm_buffer){0};
    wm_process_free(&process);
    return status;
}
