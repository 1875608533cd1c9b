/* The targets for what the recorder sends. A file stands in for its socket. */
#include <fcntl.h>

#include "tests/fuzz/targets/parts.h"
#include "traces/record/cubin.h"
#include "traces/record/peer.h"
#include "traces/record/stream.h"

static wm_status replay_harvest(wm_harvest *harvest, wm_error *err)
{
    wm_options *options = small_options();
    const wm_analysis analysis = {.preset = &options->gpu, .jobs = 1};
    wm_result *result = wm_result_new(err);
    wm_kernel *kernel = NULL;
    wm_source *source = NULL;
    wm_status status = result ? wm_harvest_take(harvest, true, &kernel, err) : err->status;
    if (status == WM_OK && kernel)
        status = wm_source_of_kernel(kernel, &source, err);
    if (status == WM_OK && source) {
        status = wm_analyze_source(source, &analysis, result, err);
        source->close(source);
    }
    wm_result_free(result);
    wm_options_free(options);
    return status;
}

wm_status fuzz_stream(wm_span input, wm_error *err)
{
    save_file("input", input);
    wm_harvest harvest = {0};
    wm_peer *peer = wm_peer_new(open("input", O_RDONLY), &harvest, err);
    promise(peer, "there is a peer", err);
    wm_status status = WM_OK;
    for (bool has_ended = false; status == WM_OK && !has_ended;)
        status = wm_peer_read(peer, &has_ended, err);
    wm_peer_free(peer);
    if (status == WM_OK)
        status = replay_harvest(&harvest, err);
    wm_harvest_free(&harvest);
    return status;
}

wm_status fuzz_cubin(wm_span input, wm_error *err)
{
    wm_cubin_lines lines = {0};
    const wm_status status = wm_cubin_read_lines(input, &lines, err);
    (void)wm_cubin_find_line(&lines, "gather", 0x40);
    wm_cubin_lines_free(&lines);
    return status;
}

static void add_message(wm_buffer *stream, wm_message_kind kind, const void *body, uint32_t bytes)
{
    const wm_stream_header header = {WM_STREAM_VERSION, (uint16_t)kind, bytes};
    wm_buffer_add(stream, &header, sizeof header);
    wm_buffer_add(stream, body, bytes);
}

void seed_stream(fuzz_sink *add)
{
    static const struct {
        wm_stream_launch sizes;
        char name[8];
    } launch = {{.id = 1, .code_bytes = 4096, .grid = {2, 1, 1}, .block = {64, 1, 1}}, "_Z3sumPf"};
    wm_buffer stream = {0};
    wm_buffer_text(&stream, "r");
    add_message(&stream, WM_MESSAGE_QUESTION, launch.name, sizeof launch.name);
    add_message(&stream, WM_MESSAGE_ALLOCATION, &(wm_stream_allocation){4096, 4096},
                sizeof(wm_stream_allocation));
    add_message(&stream, WM_MESSAGE_LAUNCH, &launch, sizeof launch);
    for (uint32_t kind = 0; kind < WM_ACCESS_KIND_COUNT; kind++) {
        const bool is_barrier = kind == WM_ACCESS_BARRIER;
        const wm_stream_access access = {.launch = 1,
                                         .pc = UINT64_C(16) * kind,
                                         .first = is_barrier ? 0 : 4096,
                                         .stride = is_barrier ? 0 : 16,
                                         .mask = UINT32_MAX,
                                         .kind = (uint16_t)kind,
                                         .width = is_barrier ? 0 : 16};
        add_message(&stream, WM_MESSAGE_ACCESSES, &access, sizeof access);
    }
    add_message(&stream, WM_MESSAGE_END, &(wm_stream_end){1, 1}, sizeof(wm_stream_end));
    add("stream", wm_buffer_span(&stream));
    wm_buffer_free(&stream);
}
