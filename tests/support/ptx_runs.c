#include "tests/support/ptx_runs.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/launches.h"
#include "tests/support/ptx_bodies.h"
#include "tests/support/recording.h"

typedef struct {
    char text[512];
} option_words;

static option_words prepare(const char *code, const char *ending, const char *options)
{
    const char *split = strchr(code, '#');
    wm_buffer text = {0};
    wm_buffer_printf(
        &text,
        ".version 8.7 .target sm_90a .address_size 64 %.*s "
        ".visible .entry k(.param .u64 .ptr a, .param .u64 .ptr b, .param .u64 .ptr c) { %s "
        "ld.param.u64 %%rd1, [a]; ld.param.u64 %%rd2, [b]; ld.param.u64 %%rd3, [c]; "
        "mov.u32 %%r1, %%tid.x; mul.wide.u32 %%rd5, %%r1, 4; "
        "add.u64 %%rd4, %%rd1, %%rd5; add.u64 %%rd5, %%rd2, %%rd5;\n%s\n%s ret; }\n",
        split ? (int)(split - code) : 0, code, PTX_REGISTERS, split ? split + 1 : code, ending);
    write_text("test.ptx", wm_buffer_view(&text));
    wm_buffer_free(&text);
    option_words words;
    snprintf(words.text, sizeof words.text, "grid=1 block=32 regs=32 %s", options);
    return words;
}

wm_result *ptx_result(const char *code, const char *options)
{
    const option_words words = prepare(code, "", options);
    return analyzed("test.ptx", words.text);
}

wm_totals ptx_totals(const char *code, const char *options)
{
    const option_words words = prepare(code, "", options);
    return totals_of("test.ptx", words.text);
}

wm_error ptx_failure(const char *code, const char *options)
{
    const option_words words = prepare(code, "", options);
    return failure_of(wm_analyze, "test.ptx", words.text);
}

bool has_note(const wm_result *result, wm_note_kind kind, const char *part)
{
    const wm_kernel_result *kernel = result->kernels.items;
    for (size_t i = 0; i < kernel->note_count; i++)
        if (kernel->notes[i].kind == kind && strstr(kernel->notes[i].text, part))
            return true;
    return false;
}

static void check_last_site(const char *label, const wm_launch *launch, const recording *record,
                            uint32_t (*want)(uint32_t thread))
{
    const uint32_t last = (uint32_t)launch->sites.count - 1;
    const uint64_t start = launch->arrays.items[launch->sites.items[last].array].address;
    uint32_t seen = 0;
    for (size_t i = 0; i < record->events.count; i++) {
        const recorded_event *at = &record->events.items[i];
        if (at->event.site != last || at->block != wm_dim3_volume(launch->grid) - 1)
            continue;
        WM_FOR_EACH_BIT (lane, at->event.shape->mask) {
            EXPECT_EQUAL(label, at->event.address + at->event.shape->offsets[lane] - start,
                         want(at->warp * WM_WARP_LANES + lane));
            seen++;
        }
    }
    EXPECT_EQUAL(label, seen > 0, true);
}

void expect_ptx_values(const char *code, const char *options, uint32_t (*want)(uint32_t thread))
{
    const option_words words = prepare(code, PTX_USE_R0, options);
    wm_error err;
    open_launch launch;
    recording record = {0};
    launch_open(&launch, "test.ptx", words.text);
    REQUIRE(recording_of_kernel(&record, launch.kernel, &err) == WM_OK, &err);
    check_last_site(code, &launch.kernel->launch, &record, want);
    recording_free(&record);
    launch_close(&launch);
}
