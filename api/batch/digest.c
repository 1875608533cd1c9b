#include "api/batch/digest.h"

#include <inttypes.h>
#include <lzma.h>

#include "api/variants.h"

/* Byte by byte, so that machines of either byte order agree. */
uint64_t wm_digest_number(uint64_t digest, uint64_t number)
{
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
    return lzma_crc64(bytes, sizeof bytes, digest);
}

static uint64_t digest_span(uint64_t digest, wm_span span)
{
    digest = wm_digest_number(digest, span.length);
    return span.length ? lzma_crc64((const uint8_t *)span.start, span.length, digest) : digest;
}

uint64_t wm_digest_text(uint64_t digest, const char *text)
{
    return digest_span(digest, wm_span_of(text ? text : ""));
}

uint64_t wm_digest_command(uint64_t digest, const wm_result *result)
{
    digest = wm_digest_text(digest, result->version);
    for (size_t i = 0; i < result->arguments.count; i++)
        digest = wm_digest_text(digest, result->arguments.items[i]);
    return digest;
}

static uint64_t digest_preset(const wm_gpu *gpu)
{
    uint64_t digest = wm_digest_text(wm_digest_text(0, gpu->name), gpu->description);
    digest = wm_digest_number(wm_digest_number(digest, gpu->measured), gpu->built_in);
    for (size_t i = 0; i < WM_GPU_KEY_COUNT; i++)
        digest = wm_digest_number(digest, wm_gpu_value(gpu, &wm_gpu_keys[i]));
    for (size_t i = 0; i < gpu->carveout_count; i++)
        digest = wm_digest_number(digest, gpu->carveouts_kib[i]);
    return digest;
}

/* Paths change no figure, and nor do the bytes of the debug sections, in which nvcc spells out a
 * hash of the temporary folder's name. */
static uint64_t digest_compiled(uint64_t digest, wm_span ptx)
{
    for (wm_span line; wm_span_split(&ptx, "\n", &line);) {
        line = wm_span_trim(line);
        if (!wm_span_skip(&line, ".file") && !wm_span_skip(&line, "//") &&
            !wm_span_skip(&line, ".b8"))
            digest = digest_span(digest, line);
    }
    return digest;
}

/* The code covers headers and the compiler, and the rest ptxas and Triton's metadata. */
static uint64_t digest_variants(uint64_t digest, const wm_variants *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        const wm_ptx_kernel *kernel = &variants->items[i].kernel;
        digest = wm_digest_number(digest, variants->items[i].failure.status);
        if (variants->items[i].failure.status != WM_OK)
            continue;
        if (kernel->code->compiler)
            digest = digest_compiled(digest, kernel->code->text);
        digest = wm_digest_text(digest, kernel->compiler);
        digest = wm_digest_number(digest, kernel->registers);
        digest = wm_digest_number(digest, kernel->ptxas.registers);
        digest = wm_digest_number(digest, kernel->shared_bytes);
    }
    return digest;
}

static wm_status digest_member(const wm_launchable *member, uint64_t *digest, wm_error *err)
{
    const wm_workload *workload = member->workload;
    const wm_embedded_file *builtin = wm_embedded_find(wm_builtin_patterns, workload->name);
    *digest = wm_digest_text(*digest, builtin ? builtin->text : workload->inline_text);
    *digest = digest_span(*digest, wm_buffer_span(&workload->text));
    if (workload->kind == &wm_ptx_kind || workload->kind == &wm_cuda_kind)
        *digest = digest_variants(*digest, wm_variants_of(member));
    if (workload->kind == &wm_cuda_kind)
        return wm_digest_file(workload->name, digest, err);
    return workload->kind == &wm_trace_kind ? wm_digest_trace(workload, digest, err) : WM_OK;
}

bool wm_can_digest(const wm_task *task)
{
    return !wm_task_is_trace(task) || task->workloads[0]->can_reopen;
}

wm_status wm_digest_lineup(const wm_lineup *lineup, wm_digests *digests, wm_error *err)
{
    *digests = (wm_digests){.preset = digest_preset(lineup->preset)};
    for (size_t i = 0; i < lineup->members.count; i++)
        WM_TRY(digest_member(lineup->members.items[i], &digests->inputs, err));
    for (size_t i = 0; i < lineup->files.count; i++) {
        digests->inputs = digest_span(digests->inputs, lineup->files.items[i].data);
        digests->inputs = wm_digest_number(digests->inputs, lineup->files.items[i].type);
    }
    return WM_OK;
}

wm_status wm_mark_shard(wm_result *result, const wm_batch_options *options, wm_digests digests,
                        uint64_t configurations, wm_error *err)
{
    if (!options->shard_count)
        return WM_OK;
    wm_arena *arena = &result->arena;
    result->shards =
        (wm_shards){.count = options->shard_count,
                    .held = wm_arena_copy(arena, &options->shard, 1, sizeof options->shard),
                    .held_count = 1,
                    .configurations = configurations,
                    .inputs = wm_arena_printf(arena, "%016" PRIx64, digests.inputs),
                    .preset = wm_arena_printf(arena, "%016" PRIx64, digests.preset)};
    const char *part = wm_arena_printf(arena, "%u/%u", options->shard, options->shard_count);
    /* A job's part depends on the jobs before it, so no sweep of its own would give it. */
    const bool fits = result->shards.held && result->shards.inputs && result->shards.preset &&
                      part &&
                      (options->job ||
                       (WM_PUSH(result->arguments, "--shard") && WM_PUSH(result->arguments, part)));
    return fits ? WM_OK : wm_fail_memory(err);
}
