/* The targets for traces. */
#include <string.h>

#include "gen/ptx/module.h"
#include "tests/fuzz/targets/parts.h"
#include "traces/accelsim/accelsim.h"
#include "traces/trace.h"
#include "traces/wmt/bytes.h"

wm_status use_trace(const char *name, size_t choice, wm_error *err)
{
    const wm_status status = use_workload(name, small_options(), choice, err);
    if (status != WM_ERR_INPUT)
        return status;
    wm_error again;
    wm_options *options = small_options();
    set_option(options, "salvage", NULL);
    if (use_workload(name, options, choice, &again) != WM_OK)
        check_refusal(&again);
    return status;
}

/* Any other text would be taken for a pattern, with a grid of any size. */
static wm_status check_is_trace(const char *name, wm_error *err)
{
    bool is_trace = false;
    wm_input *input = wm_input_open(name, err);
    if (!input)
        return err->status;
    wm_span head;
    wm_status status = wm_trace_recognise(input, &is_trace, err);
    if (status == WM_OK)
        status = wm_input_peek(input, &head, err);
    if (status == WM_OK && (!is_trace || wm_ptx_sniff(head)))
        status = wm_fail(err, WM_ERR_INPUT, "this is no trace");
    wm_input_close(input);
    return status;
}

static wm_status use_as(const char *name, wm_span input, wm_error *err)
{
    save_file(name, input);
    WM_TRY(check_is_trace(name, err));
    return use_trace(name, input.length, err);
}

wm_status fuzz_trace(wm_span input, wm_error *err)
{
    return use_as("input", input, err);
}

/* A list finds the kernel files among the seeds beside it, and can be read as its folder. */
wm_status fuzz_accelsim(wm_span input, wm_error *err)
{
    WM_TRY(use_as("kernelslist", input, err));
    return wm_accelsim_list_format.sniff(input) ? use_trace(".", input.length, err) : WM_OK;
}

void seed_csv(fuzz_sink *add)
{
    wm_error err;
    wm_options *options = small_options();
    set_option(options, "grid", "1");
    set_option(options, "block", "4");
    wm_workload *workload = wm_workload_open(SAMPLE_PATTERN, &err);
    promise(workload && wm_write_csv_trace(workload, options, "dump.csv", &err) == WM_OK,
            "the sample is dumped", &err);
    add_file("dump.csv", add);
    wm_workload_free(workload);
    wm_options_free(options);
}

/* One warp, whose zstd frame holds a raw block, so that its text is in plain view. */
void seed_tracez(fuzz_sink *add)
{
    static const char header[] = "-kernel name = k\n-grid dim = (1,1,1)\n-block dim = (32,1,1)\n"
                                 "-accelsim tracer version = 6\n\n#traces format = ?\n";
    static const char lines[] = "0000 ffffffff 1 R2 LDG.E 1 R4 4 1 0x7f00001000 4 0 0 NoVal\n"
                                "0010 0000000f 0 STS 2 R4 R2 4 2 0x100 8 8 8 0 0 NoVal";
    const uint64_t length = strlen(lines), lines_and_chunks = UINT64_C(1) << 32 | 2;
    wm_buffer file = {0};
    wm_buffer_add(&file, header, sizeof header);
    wm_put_fixed(&file, UINT64_C(2) << 32, 8); /* no dictionary, and two lines to a chunk */
    const uint64_t record = file.length;
    wm_put_fixed(&file, lines_and_chunks, 8);
    wm_put_fixed(&file, 9 + length, 4);
    wm_buffer_text(&file, "\x28\xb5\x2f\xfd\x20");
    wm_put_fixed(&file, length, 1);
    wm_put_fixed(&file, length << 3 | 1, 3);
    wm_buffer_text(&file, lines);
    const uint64_t index = file.length;
    wm_put_fixed(&file, 1, 4);
    wm_buffer_repeat(&file, 0, 10 * sizeof(uint32_t)); /* the block's position and cluster */
    wm_put_fixed(&file, 1, 4);
    wm_put_fixed(&file, lines_and_chunks, 8);
    wm_put_fixed(&file, record, 8);
    wm_put_fixed(&file, 2, 4);
    wm_put_fixed(&file, index, 8);
    add("tracez", wm_buffer_span(&file));
    wm_buffer_free(&file);
}
