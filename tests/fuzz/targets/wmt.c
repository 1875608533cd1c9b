/* The target for .wmt. A change to a real file only fails a checksum, so an input can also be
 * *unframed*: for each chunk a mark, its kind and its inflated content. We then frame it. */
#include <string.h>

#include "tests/fuzz/targets/parts.h"
#include "traces/wmt/chunks.h"

#define MARK "<chunk>"

static wm_status write_chunks(wm_chunk_writer *writer, wm_span rest, wm_error *err)
{
    while (wm_span_skip(&rest, MARK) && rest.length) {
        const char *content = rest.start + 1, *end = rest.start + rest.length;
        const char *next = memmem(content, (size_t)(end - content), MARK, strlen(MARK));
        next = next ? next : end;
        wm_buffer part = {0};
        wm_buffer_add(&part, content, (size_t)(next - content));
        const wm_status status = wm_chunk_write(writer, (uint8_t)rest.start[0], &part, 1, err);
        wm_buffer_free(&part);
        WM_TRY(status);
        rest = (wm_span){next, (size_t)(end - next)};
    }
    return wm_chunk_writer_finish(writer, err);
}

wm_status fuzz_wmt(wm_span input, wm_error *err)
{
    if (!input.length || input.start[0] != MARK[0])
        return fuzz_trace(input, err);
    wm_chunk_writer writer;
    wm_output *output = wm_output_open("framed.wmt", err);
    promise(output, "framed.wmt", err);
    wm_status status = wm_chunk_writer_start(&writer, output, err);
    if (status == WM_OK)
        status = write_chunks(&writer, input, err);
    wm_chunk_writer_free(&writer);
    WM_TRY(wm_output_close(output, status, err));
    return use_trace("framed.wmt", input.length, err);
}

static void add_unframed(const char *path, fuzz_sink *add)
{
    wm_error err;
    wm_chunk_reader reader;
    wm_buffer unframed = {0};
    wm_input *input = wm_input_open(path, &err);
    promise(input && wm_chunk_reader_start(&reader, input, &err) == WM_OK, path, &err);
    while (wm_chunk_read(&reader, &err) == WM_OK && reader.kind != WM_CHUNK_END) {
        wm_buffer_printf(&unframed, MARK "%c", reader.kind);
        wm_buffer_add(&unframed, reader.content.at, wm_cursor_left(&reader.content));
    }
    wm_chunk_reader_free(&reader);
    add(path, wm_buffer_span(&unframed));
    wm_buffer_free(&unframed);
}

static void add_written(const char *name, wm_options *options, fuzz_sink *add)
{
    wm_error err;
    wm_workload *workload = wm_workload_open(name, &err);
    promise(workload && wm_write_trace(workload, options, "seed.wmt", &err) == WM_OK, name, &err);
    add_unframed("seed.wmt", add);
    wm_workload_free(workload);
    wm_options_free(options);
}

void seed_wmt(fuzz_sink *add)
{
    static const char *const patterns[] = {SAMPLE_PATTERN, "gather", "transpose", "rotate"};
    add_unframed(FUZZ_PROJECT_DIR "/tests/fixtures/version1.wmt", add);
    add_written("kernel-1.traceg", small_options(), add);
    for (size_t i = 0; i < WM_ARRAY_LEN(patterns); i++) {
        wm_options *options = small_launch_options();
        set_option(options, "block", "20x2");
        add_written(patterns[i], options, add);
    }
}
