/* The inputs that are made from others. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/scenarios.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/packed.h"

enum { LONG_TRACE_LINES = 6000, MANY_LAUNCHES = 10 };

static const struct {
    const char *name, *target;
} links[] = {
    {"in", WARPMEM_SOURCE_DIR "/tests/faults/inputs"},
    {"profiles", WARPMEM_SOURCE_DIR "/tests/profiles"},
    {"kernels", WARPMEM_SOURCE_DIR "/tests/hardware/kernels"},
    {"recorded", RECORDED_PROGRAM},
    {"made/triton.ptx", "../kernels/triton_softmax.ptx"},
    {"made/triton_kernels.py", "../kernels/triton_kernels.py"},
    {"made/triton.json", "../in/triton.json"},
    {"made/kernel.ptx", "../in/kernel.ptx"},
    {"made/kernel.cu", "../in/kernel.cu"},
};

static const scenario makers[] = {
    {"gen producer_consumer --set n=128 -o made/two.wmt", 0, 0},
    {"gen stencil5 --set nx=32,ny=6 --block 32x2 -o made/stencil.wmt", 0, 0},
    {"gen vecadd --set n=64 --block 32 -o made/traces/a.wmt", 0, 0},
    {"dump gather --set n=64 --block 32 -o made/traces/b.csv", 0, 0},
    {"dump producer_consumer --set n=128 -o made/two.csv", 0, 0},
    {"analyze " TILES " --misses --timeline --advise -o made/tiles.json", 0, 0},
    {"analyze in/program.wm --cold -o made/program.json" TINY, 0, 0},
    {"analyze made/kernel.ptx --kernel lookup --arg n=8 --arg range={2,6} --arg index=rand:n:n "
     "--grid 1 --block 8 -o made/lookup.json" TINY,
     0, 0},
    {"sweep " SHAPES " -o made/shapes.json", 0, 0},
    {"sweep " SHAPES " --shard 0/2 -o made/shard0.json", 0, 0},
    {"sweep " SHAPES " --shard 1/2 -o made/shard1.json", 0, 0},
    {"batch in/plan.ini --shard 0/2 -o made/plan0.json", 0, 2},
    {"batch in/plan.ini --shard 1/2 -o made/plan1.json", 0, 2},
    {"sweep " SHAPES " --journal made/journal --format json -o /dev/full", 0, 3},
};

static void pack(const char *from, void (*add)(wm_buffer *, wm_span), const char *to)
{
    wm_buffer plain = read_file(from), packed = {0};
    add(&packed, wm_buffer_span(&plain));
    write_bytes(to, packed.bytes, packed.length);
    wm_buffer_free(&plain);
    wm_buffer_free(&packed);
}

static void add_utf16(wm_buffer *out, wm_span ascii)
{
    wm_buffer_text(out, "\xff\xfe");
    for (size_t i = 0; i < ascii.length; i++)
        wm_buffer_add(out, (char[]){ascii.start[i], 0}, 2);
}

static void add_all_but_the_end(wm_buffer *out, wm_span whole)
{
    wm_buffer_add(out, whole.start, whole.length - 40);
}

/* Long enough for its reader to start both of its threads. */
static void write_long_trace(const char *path)
{
    wm_buffer text = {0};
    wm_buffer_text(&text, "-grid dim = (1,1,1)\n-block dim = (32,1,1)\n");
    for (uint32_t i = 0; i < LONG_TRACE_LINES; i++)
        wm_buffer_printf(&text, "0 0 0 0 0010 ffffffff 1 R2 IADD 1 R2 0%64s\n", "");
    wm_buffer_text(&text, "0 0 0 0 0020 00000001 1 R2 LDG.E 1 R2 4 2 0x100\n");
    write_text(path, wm_buffer_view(&text));
    wm_buffer_free(&text);
}

/* Enough launches for threads to share them out. */
static void write_many_launches(const char *path)
{
    wm_buffer text = {0};
    wm_buffer_text(&text, "launch,space,op,width,lane0\n");
    for (uint32_t i = 0; i < MANY_LAUNCHES; i++)
        wm_buffer_printf(&text, "%u,global,load,4,%u\n", i, 4 * i);
    write_text(path, wm_buffer_view(&text));
    wm_buffer_free(&text);
}

static void set_environment(void)
{
    REQUIRE(clearenv() == 0, NULL);
    setenv("PATH", "in/bin", 1);
    setenv("TMPDIR", "out", 1);
    /* No driver loads the recorder here, so any file will do. */
    setenv("WARPMEM_RECORDER", RECORDED_PROGRAM, 1);
}

void make_inputs(void)
{
    static const char *const folders[] = {"out", "made", "made/traces"};
    for (size_t i = 0; i < WM_ARRAY_LEN(folders); i++)
        REQUIRE(mkdir(folders[i], 0700) == 0, NULL);
    for (size_t i = 0; i < WM_ARRAY_LEN(links); i++)
        REQUIRE(symlink(links[i].target, links[i].name) == 0, NULL);
    set_environment();
    trial run = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(makers); i++) {
        run_trial(&makers[i], (fault){.kind = FAULT_KINDS}, NULL, &run);
        EXPECT_EQUAL(wm_buffer_view(&run.errors), run.status, makers[i].status);
    }
    free_trial(&run);
    /* So that a check of lookup.json has to search for it. */
    REQUIRE(unlink("made/kernel.cu") == 0, NULL);
    write_long_trace("made/long.trace");
    write_many_launches("made/many.csv");
    pack("made/long.trace", add_zstd_frame, "made/long.trace.zst");
    pack("made/two.csv", add_gzip_member, "made/two.csv.gz");
    pack("made/two.csv", add_utf16, "made/utf16.csv");
    pack("made/two.csv", add_all_but_the_end, "made/cut.csv");
    pack("made/two.wmt", add_all_but_the_end, "made/cut.wmt");
    pack("made/tiles.json", add_gzip_member, "made/tiles.json.gz");
    pack("in/accelsim/kernel-1.traceg", add_xz_stream, "made/kernel.traceg.xz");
    pack("in/cutracer.ndjson", add_zstd_frame, "made/cutracer.ndjson.zst");
}
