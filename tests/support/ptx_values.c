#include "tests/support/ptx_values.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "gen/exec/kernel.h"
#include "gen/ptx/assembler.h"
#include "gen/ptx/binding.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"
#include "tests/support/recording.h"

enum { ROWS, RESULTS, BUFFERS };

static const char register_names[] = "dabce";

/* From the thread's row, or else from `constants`. */
static void write_source(wm_buffer *text, uint32_t index, uint32_t bits, const ptx_row *constants)
{
    const char name = register_names[1 + index];
    if (constants)
        wm_buffer_printf(text, "mov.b64 %%rd3, 0x%" PRIx64 ";", constants->in[index]);
    else
        wm_buffer_printf(text, "ld.global.b64 %%rd3, [%%rd0+%u];", 8 * index);
    if (bits == 1)
        wm_buffer_printf(text, "setp.ne.b64 %c, %%rd3, 0;", name);
    else /* this leaves the upper bits in the executor's register */
        wm_buffer_printf(text,
                         bits == 64   ? "mov.b64 %c, %%rd3;"
                         : bits == 32 ? "mov.b64 {%c, _}, %%rd3;"
                                      : "mov.b64 {%c, _, _, _}, %%rd3;",
                         name);
}

static void write_trial(wm_buffer *text, const ptx_snippet *snippet, const ptx_row *constants)
{
    const uint32_t *bits = snippet->bits;
    wm_buffer_text(text, "{ .reg .pred q; mov.pred q, 0;");
    for (uint32_t i = 0; i <= PTX_SOURCES; i++) {
        if (bits[i] == 1)
            wm_buffer_printf(text, ".reg .pred %c;", register_names[i]);
        else if (bits[i])
            wm_buffer_printf(text, ".reg .b%u %c;", bits[i], register_names[i]);
        if (bits[i] && i)
            write_source(text, i - 1, bits[i], constants);
    }
    wm_buffer_text(text, snippet->code);
    if (bits[0] == 1)
        wm_buffer_text(text,
                       "selp.b64 %rd2, 2, 0, q; selp.b64 %rd3, 1, 0, d; or.b64 %rd2, %rd2, %rd3;");
    else
        wm_buffer_printf(text, "cvt.u64.u%u %%rd2, d;", bits[0]);
    wm_buffer_text(
        text, "and.b64 %rd3, %rd2, 0xffffffff; add.s64 %rd3, %rd1, %rd3; st.global.u8 [%rd3], 0;"
              "shr.u64 %rd3, %rd2, 32; add.s64 %rd3, %rd1, %rd3; st.global.u8 [%rd3], 0; }\n");
}

static uint64_t read_rows(const void *rows, uint64_t offset, uint32_t bytes)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)rows + offset, bytes);
    return value;
}

static wm_status record_launch(wm_ptx_body *body, const ptx_row *rows, uint32_t count,
                               recording *record, wm_error *err)
{
    const uint64_t addresses[] = {wm_ptx_buffer_address(ROWS), wm_ptx_buffer_address(RESULTS)};
    const wm_ptx_pointer pointers[] = {{"rows", 0, ROWS}, {"results", 8, RESULTS}};
    const wm_ptx_buffer buffers[] = {
        {.name = "rows",
         .bytes = count * sizeof *rows,
         .contents = {.read = read_rows, .context = rows}},
        {.name = "results", .bytes = WM_PTX_BUFFER_LIMIT_BYTES, .contents.missing = "results"}};
    const wm_contents variables[BUFFERS] = {{0}};
    const wm_ptx_binding binding = {.name = "k",
                                    .grid = {1, 1, 1},
                                    .block = {count, 1, 1},
                                    .parameters = (const uint8_t *)addresses,
                                    .buffers = buffers,
                                    .buffer_count = BUFFERS,
                                    .pointers = pointers,
                                    .pointer_count = BUFFERS,
                                    .variables = variables};
    wm_program program;
    wm_kernel *kernel = NULL;
    WM_TRY(wm_ptx_assemble(body, err));
    WM_TRY(wm_ptx_lower(body, &binding, &program, err));
    WM_TRY(wm_kernel_from_program(&program, 0, &kernel, err));
    const wm_status status = recording_of_kernel(record, kernel, err);
    kernel->close(kernel);
    return status;
}

/* Each warp makes two stores for the loaded operands, and then two for each row of constants. */
static void read_results(const recording *record, ptx_row *rows, uint32_t count, uint32_t constants)
{
    uint32_t stores[WM_BLOCK_WARPS] = {0};
    for (size_t i = 0; i < record->events.count; i++) {
        const uint32_t warp = record->events.items[i].warp;
        const wm_event *event = &record->events.items[i].event;
        if (!event->shape || event->address < wm_ptx_buffer_address(RESULTS))
            continue;
        const uint64_t base = event->address - wm_ptx_buffer_address(RESULTS);
        const uint32_t nth = stores[warp]++;
        if (nth >= 2 && warp == 0)
            rows[count - constants + nth / 2 - 1].constant |= base << nth % 2 * 32;
        WM_FOR_EACH_BIT (lane, nth < 2 ? event->shape->mask : 0)
            rows[warp * WM_WARP_LANES + lane].loaded |= (base + event->shape->offsets[lane])
                                                        << nth * 32;
    }
    REQUIRE(stores[0] == 2 + 2 * constants, NULL);
}

wm_status run_ptx_snippet(const ptx_snippet *snippet, ptx_row *rows, uint32_t count,
                          uint32_t constants, wm_error *err)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text,
                     ".visible .entry k(.param .u64 rows, .param .u64 results) { %s"
                     "ld.param.u64 %%rd0, [rows]; ld.param.u64 %%rd1, [results];"
                     "mov.u32 %%r0, %%tid.x; mad.wide.u32 %%rd0, %%r0, %zu, %%rd0;",
                     PTX_REGISTERS, sizeof *rows);
    write_trial(&text, snippet, NULL);
    for (uint32_t i = 0; i < count; i++) {
        rows[i].loaded = rows[i].constant = 0;
        if (i >= count - constants)
            write_trial(&text, snippet, &rows[i]);
    }
    wm_buffer_text(&text, "}");
    wm_ptx_body *body = try_ptx_body(wm_buffer_view(&text), err);
    wm_buffer_free(&text);
    if (!body)
        return err->status;
    recording record = {0};
    const wm_status status = record_launch(body, rows, count, &record, err);
    free_ptx_body(body);
    if (status == WM_OK)
        read_results(&record, rows, count, constants);
    recording_free(&record);
    return status;
}
