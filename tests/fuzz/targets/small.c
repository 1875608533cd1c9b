/* The small parsers share a target. An input's first byte says which one gets the rest. */
#include <lzma.h>
#include <string.h>
#include <zstd.h>

#include "base/names/name.h"
#include "gen/ptx/launch/data_file.h"
#include "gen/ptx/signature/demangle.h"
#include "tests/fuzz/targets/parts.h"
#include "traces/input.h"

static wm_status run_sample(const char *name, const char *argument, size_t choice, wm_error *err)
{
    wm_options *options = small_launch_options();
    set_option(options, "block", "32");
    set_option(options, "regs", "32");
    if (argument)
        set_option(options, "arg", argument);
    const wm_status status = use_result(run_workload(wm_analyze, name, options, err), choice, err);
    wm_options_free(options);
    return status;
}

static wm_status fuzz_npy(wm_span input, wm_error *err)
{
    /* The sanitizer does not see past the end of a mapped file, but it does here. */
    wm_data_file file = {.path = "input.npy", .data = input};
    WM_TRY(wm_npy_unwrap(&file, err));
    save_file("input.npy", input);
    return run_sample(SAMPLE_PTX, "index=file:input.npy", input.length, err);
}

static wm_status fuzz_triton(wm_span input, wm_error *err)
{
    save_file("triton.json", input);
    return run_sample("triton.ptx", NULL, input.length, err);
}

static wm_status fuzz_name(wm_span input, wm_error *err)
{
    wm_arena arena = {0};
    wm_buffer outline = {0};
    wm_name name;
    wm_cxx_name parts;
    const char *symbol = wm_arena_text(&arena, input.start, input.length);
    const bool parsed = symbol && wm_name_parse(symbol, &arena, &name) &&
                        wm_cxx_name_demangle(symbol, &arena, &parts);
    if (parsed) {
        (void)wm_cxx_name_split(input);
        (void)wm_name_fits(&name, wm_name_plain(&name), wm_name_plain(&name));
        wm_add_outline(&outline, symbol);
    }
    wm_buffer_free(&outline);
    wm_arena_free(&arena);
    return parsed ? WM_OK : wm_fail_memory(err);
}

static wm_status fuzz_packed(wm_span input, wm_error *err)
{
    save_file("input", input);
    wm_buffer text = {0};
    wm_input *file = wm_input_open("input", err);
    if (!file)
        return err->status;
    const wm_status status = wm_input_read_text(file, 1 << 20, &text, err);
    wm_input_close(file);
    wm_buffer_free(&text);
    return status;
}

wm_status fuzz_small(wm_span input, wm_error *err)
{
    static const struct {
        char selector;
        fuzz_fn *run;
    } parsers[] = {{'o', fuzz_options}, {'n', fuzz_npy},   {'t', fuzz_triton}, {'j', fuzz_journal},
                   {'r', fuzz_stream},  {'c', fuzz_cubin}, {'m', fuzz_name},   {'z', fuzz_packed}};
    for (size_t i = 0; input.length && i < WM_ARRAY_LEN(parsers); i++)
        if (input.start[0] == parsers[i].selector)
            return parsers[i].run((wm_span){input.start + 1, input.length - 1}, err);
    return wm_fail(err, WM_ERR_USAGE, "the first byte selects no parser");
}

static void seed_packed(fuzz_sink *add)
{
    static const uint8_t text[] = "\xff\xfen\0=\0001\0\r\0\n\0\x3d\xd8\x00\xde";
    uint8_t packed[256] = "z";
    size_t length = 1;
    promise(lzma_easy_buffer_encode(0, LZMA_CHECK_NONE, NULL, text, sizeof text - 1, packed,
                                    &length, sizeof packed) == LZMA_OK,
            "xz packs", NULL);
    add("xz", (wm_span){(const char *)packed, length});
    length = 1 + ZSTD_compress(packed + 1, sizeof packed - 1, text, sizeof text - 1, 1);
    add("zstd", (wm_span){(const char *)packed, length});
}

void seed_small(fuzz_sink *add)
{
    seed_packed(add);
    seed_journal(add);
    seed_stream(add);
}
