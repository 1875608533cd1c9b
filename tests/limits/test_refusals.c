/* Past each limit of docs/limits.md comes a refusal that names it, within a cap on memory and
 * time. What is only large and regular still works. */
#include <stdio.h>
#include <string.h>

#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/packed.h"
#include "tests/support/recipes.h"
#include "traces/wmt/chunks.h"

enum { MIB = 1 << 20 };
#ifdef WARPMEM_SLOWED
enum { MOST_SECONDS = 100 };
#else
enum { MOST_SECONDS = 10 };
#endif

#define ARRAY "global float a[64];\n"
#define PTX(body) PTX_MODULE PTX_ENTRY("k") body PTX_END
#define ANALYZE "analyze in --jobs 1"
#define ONE_WARP ANALYZE " --block 32 --grid 1 --regs 32"
#define HUGE_GRID " --grid 2147483647,65535"
#define A_LOAD ARRAY "load a[0];"
#define A_ROW CSV_HEADER "\n" CSV_ROW "\n"
#define A_LINE ACCELSIM_HEADER("1") "0 0 0 0 0010 " ACCELSIM_LOAD
#define A_RECORD "CTX 0x1 - kernel_launch_id 0 - CTA 0,0,0 - warp 0 - PC 0 - LDG.E R4, [R2] ;:\n"
#define FILLER "limit of 64 MiB of filler"

static outcome run_capped(const char *line)
{
    return run_warpmem_in(
        (surroundings){.most_memory = 640 * (uint64_t)MIB, .most_seconds = MOST_SECONDS}, line);
}

static void expect_quick_refusal(const char *line, const char *limit)
{
    const outcome run = run_capped(line);
    EXPECT_EQUAL(limit, run.status, 2);
    EXPECT_CONTAINS(limit, run.errors, limit);
}

static void each_limit_is_named(void)
{
    /* The file "in" and the command are recipes. */
    static const struct {
        const char *input, *command;
        uint64_t count;
        const char *limit;
    } cases[] = {
        {A_LOAD, ANALYZE " --block 1025", 0, "the most is 1024"},
        {A_LOAD, ANALYZE " --block 1x1x65", 0, "the most in z is 64"},
        {A_LOAD, ANALYZE " --grid 2147483648", 0, "most is 2147483647 blocks"},
        {A_LOAD, ANALYZE " --grid 1x65536", 0, "65535 in y and z"},
        {A_LOAD, ANALYZE HUGE_GRID, 0, "Use --sample"},
        {A_LOAD, "sweep in --block 32" HUGE_GRID, 0, "limit of 2^38"},
        {A_LOAD, "explain in" HUGE_GRID, 0, "limit of 2^38"},
        {A_LOAD, "gen in -o out" HUGE_GRID, 0, "limit of 2^38"},
        {A_LOAD, "dump in -o out" HUGE_GRID, 0, "limit of 2^38"},
        {"global int a[64] = 0; a[a[0]] = 1;", ANALYZE HUGE_GRID, 0, "limit of 2^38"},
        {ARRAY "while (1) load a[0];", ANALYZE " --max-instructions 9999", 0, "after 9999 warp"},
        {A_LOAD, ANALYZE " --jobs 1025", 0, "from 1 to 1024"},
        {A_LOAD, ANALYZE "` --set p~=1`", 257, "more than 256 parameters"},
        {A_LOAD, ANALYZE "` -D m~`", 1025, "more than 1024 macros"},
        {A_LOAD, ANALYZE " --smem `(`1`)`", 65, "more than 64 operations"},
        {A_LOAD, ANALYZE "` -D m~=m^` -D m$=1 --smem m0", 33, "more than 32 values"},
        {A_LOAD, "sweep` in`", 4097, "1 to 4096 workloads"},
        {A_LOAD, "sweep in --kernel `k~,`k", 1024, "more than 1024 kernels"},
        {A_LOAD, "sweep in --shard 0/100001", 0, "1 to 100000 shards"},
        {A_LOAD, "check in` --max time_ns=^`", 257, "--max: there are more than 256"},
        {"param n = 0, m = 0;" A_LOAD, "sweep in --block 32 --vary n=0..400 --vary m=0..400", 0,
         "more than 100000 configurations"},
        {A_ROW, ANALYZE " --launch `^,`1", 4096, "more than 4096 numbers"},

        {A_LOAD "`/* sixteen b. */`", ANALYZE, MIB / 16, "limit of 1048576 bytes"},
        {"int `x`;", ANALYZE, 129, "more than 128 characters"},
        {"`kernel k~ {}\n`", ANALYZE, 65, "more than 64 kernels"},
        {"`param p~ = 0;\n`", ANALYZE, 65, "more than 64 parameters"},
        {"`global float a~[1];\n`", ANALYZE, 1025, "more than 1024 arrays"},
        {"struct S { `int m~;` };", ANALYZE, 257, "more than 256 members"},
        {"int x = `(`1`)`;", ANALYZE, 257, "more than 256 levels"},
        {"`{``}`", ANALYZE, 257, "more than 256 levels"},
        {"int x = 1`+threadIdx.x`;", ANALYZE, 1025, "more than 1024 operations"},
        {"float x[1025];", ANALYZE, 0, "the most is 4096"},
        {"global char a[1L << 41];", ANALYZE, 0, "1 TiB"},
        {"global char a[4] offset (1 << 30) + 1;", ANALYZE, 0, "at most 1073741824"},
        {"shared char a[(16 << 20) + 1];", ANALYZE, 0, "the most is 16777216"},
        {"local char a[(512 << 10) + 1];", ANALYZE, 0, "the most is 524288"},
        {"constant char a[65537];", ANALYZE, 0, "the most is 65536"},

        {PTX("`{``}`"), ONE_WARP, 65, "more than 64 deep"},
        {PTX("mov.u32 %r1, `(`1`)`;"), ONE_WARP, 65, "more than 64 deep"},
        {PTX(".reg .b32 `x`;"), ONE_WARP, 65537, "more than 65536 characters"},
        {PTX_MODULE ".entry k(.param .b8 p[32765]) { ret; }", ONE_WARP, 0, "at most 32764 bytes"},
        {PTX_MODULE
         ".func f0() { ret; }\n`.func f^() { call f~; ret; }\n`" PTX_ENTRY("k") "call f$;" PTX_END,
         ONE_WARP, 513, "more than 512 deep"},
        {PTX_MODULE ".func f0() { ret; }\n`.func f^() { call f~; call f~; ret; }\n`" PTX_ENTRY(
             "k") "call f$;" PTX_END,
         ONE_WARP, 40, "more than 524288 instructions"},
        {PTX_MODULE ".global .u8 a`[1]`;", ONE_WARP, 17, "at most 16 dimensions"},
        {PTX_MODULE ".func f() { call f; ret; }\n.entry k() { call f; ret; }", ONE_WARP, 0,
         "limit is 64 levels"},
        {PTX(""), ONE_WARP " --arg each:268435457:i", 0, "at most 268435456 elements"},
        {PTX(""), ONE_WARP "` --arg 1`", 4097, "more than 4096 arguments"},
        {PTX(""), ONE_WARP " --arg buf:274877906945", 0, "to 274877906944"},
        {PTX(""), ONE_WARP " --arg `{`1`}`", 5, "more than 4 deep"},

        {CSV_HEADER ",site\n`global,load,4,0,~\n`", ANALYZE, MIB + 1,
         "more than 1048576 different sites"},
        {"kernel-1.trace\n`" TIMES_31("\n") "\n`", ANALYZE, MIB / 8, "limit of 4194304 lines"},
        {"\x28\xb5\x2f\xfd\x04\xa8\x01\x01\x01", ANALYZE, 0, "more than 1024 MiB to unpack"},
        {CSV_HEADER ",site\n" CSV_ROW ",\"`\n`\"\n", ANALYZE, 65, "within 64 lines"},
        {ACCELSIM_HEADER("1") "0 0 0 0 0010 00000001 0 NOP`.X` 0 0\n", ANALYZE, 128, "256 bytes"},
        {CUTRACER_LOAD("0", "0") "{\"x\":`[``]`}\n", ANALYZE, 65, "the limit of 64"},
        {"`# sixteen bytes\n`", "analyze vecadd --gpu in", 4097, "limit of 65536 bytes"},
        {"base = h100\ndescription = `x`\n", "analyze vecadd --gpu in", 199,
         "at most 198 characters"},
        {"`# sixteen bytes\n`", "batch in", MIB / 16 + 1, "limit of 1048576 bytes"},
        {"workload = vecadd\n`[j~]\nblock = 32\n`", "batch in", 4097, "more than 4096 jobs"},
        {"[j]\n`x`= 1\n", "batch in", 197, "limit of 196 bytes"},
        {"[j]\n`workload = w~\n`", "batch in", 513, "more than 512 values"},
        {"{\"format_version\": `[`", "report in", 2049, "depth"},
        {"ID,Kernel Name,gpu__time_duration.sum`,m`\n", "diff vecadd in", 100000,
         "more than 100000 columns"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        write_recipe("in", cases[i].input, cases[i].count);
        wm_buffer command = follow_recipe(cases[i].command, cases[i].count);
        expect_quick_refusal(command.bytes, cases[i].limit);
        wm_buffer_free(&command);
    }
}

/* ---- Packed input ---- */

typedef void packer(wm_buffer *out, wm_span plain);

/* `start`, and then `unit` over and over, in members or frames of about 1 MiB. */
static void write_packed(packer *pack, const char *start, wm_span unit, uint32_t mebibytes)
{
    wm_buffer plain = {0}, frame = {0}, file = {0};
    while (plain.length < MIB)
        wm_buffer_add(&plain, unit.start, unit.length);
    pack(&frame, wm_buffer_span(&plain));
    pack(&file, wm_span_of(start));
    for (uint32_t i = 0; i < mebibytes; i++)
        wm_buffer_add(&file, frame.bytes, frame.length);
    write_bytes("in", file.bytes, file.length);
    wm_buffer_free(&plain);
    wm_buffer_free(&frame);
    wm_buffer_free(&file);
}

static void bombs_are_refused(void)
{
    /* The unit is a recipe, with a count of 1,000. An empty one stands for a zero byte. */
    static const struct {
        packer *pack;
        const char *start, *unit, *command, *limit;
    } cases[] = {
        {add_gzip_member, A_ROW, "# `x`\n", ANALYZE, FILLER},
        {add_zstd_frame, A_ROW, "` `\n", ANALYZE " --salvage", FILLER},
        {add_xz_stream, A_LINE, "` `\n", ANALYZE, FILLER},
        {add_zstd_frame, NVBIT_LOAD("0", ""), "`y`\n", ANALYZE, FILLER},
        {add_zstd_frame, CUTRACER_LOAD("0", "0"), "` `\n", ANALYZE, FILLER},
        {add_zstd_frame, A_RECORD, "` `\n", ANALYZE, FILLER},
        {add_zstd_frame, A_ROW, "", ANALYZE, "limit of 4 MiB"},
        {add_zstd_frame, CUTRACER_LOAD("0", "0"), "", ANALYZE, "limit of 64 MiB"},
        {add_zstd_frame, "{", "\n", "report in", FILLER},
        {add_zstd_frame, PTX_MODULE, "//`x`\n", ANALYZE, "limit of 268435456 bytes"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer unit = follow_recipe(cases[i].unit, 1000);
        write_packed(cases[i].pack, cases[i].start,
                     (wm_span){wm_buffer_view(&unit), WM_MAX(unit.length, 1)}, 1024);
        expect_quick_refusal(cases[i].command, cases[i].limit);
        wm_buffer_free(&unit);
    }
}

static void repack(packer *pack)
{
    wm_buffer plain = read_file("in"), packed = {0};
    pack(&packed, wm_buffer_span(&plain));
    write_bytes("in", packed.bytes, packed.length);
    wm_buffer_free(&plain);
    wm_buffer_free(&packed);
}

/* xz allows any number of zeros after a stream. */
static void layers_are_limited_in_number_and_in_padding(void)
{
    write_packed(add_zstd_frame, "", (wm_span){"", 1}, 1024);
    wm_buffer zeros = read_file("in");
    write_text("in", A_ROW);
    repack(add_xz_stream);
    repack(add_zstd_frame);
    wm_buffer file = read_file("in");
    wm_buffer_add(&file, zeros.bytes, zeros.length);
    write_bytes("in", file.bytes, file.length);
    expect_quick_refusal(ANALYZE, FILLER);
    wm_buffer_free(&zeros);
    wm_buffer_free(&file);

    write_text("in", A_ROW);
    for (uint32_t layer = 0; layer < 5; layer++)
        repack(add_gzip_member);
    expect_quick_refusal(ANALYZE, "more than 4 times");
}

/* A file of chunks that store `size` zeros each, in zstd frames, of which the zeros need one. */
static void write_chunks_of_zeros(uint8_t kind, uint32_t size, uint32_t count)
{
    wm_buffer zeros = {0}, frame = {0}, file = {0};
    wm_buffer_repeat(&zeros, 0, MIB);
    add_zstd_frame(&frame, wm_buffer_span(&zeros));
    const wm_chunk_header header = {kind, MIB, size, wm_chunk_checksum(zeros.bytes, MIB)};
    uint8_t bytes[WM_CHUNK_HEADER_BYTES];
    wm_wmt_header_encode(WM_WMT_VERSION, bytes);
    add_zstd_frame(&file, (wm_span){(const char *)bytes, WM_WMT_HEADER_BYTES});
    for (uint64_t i = 0; i < count; i++) {
        wm_chunk_header_encode(&header, WM_WMT_HEADER_BYTES + i * (sizeof bytes + MIB), bytes);
        add_zstd_frame(&file, (wm_span){(const char *)bytes, sizeof bytes});
        wm_buffer_add(&file, frame.bytes, frame.length);
    }
    write_bytes("in", file.bytes, file.length);
    wm_buffer_free(&zeros);
    wm_buffer_free(&frame);
    wm_buffer_free(&file);
}

static void chunks_of_zeros_are_refused(void)
{
    write_chunks_of_zeros('x', MIB, 1024);
    expect_quick_refusal(ANALYZE, FILLER);
    write_chunks_of_zeros(WM_CHUNK_EVENTS, 4 * MIB + 1, 1);
    expect_quick_refusal(ANALYZE, "the most is 4194304");
    write_chunks_of_zeros(WM_CHUNK_LAUNCH, 128 * MIB + 1, 1);
    expect_quick_refusal(ANALYZE, "the most is 134217728");
}

/* ---- What is large and must work ---- */

/* A row and its comment have 1,024 bytes, so each MiB has 1,024 requests. */
static void a_regular_trace_may_unpack_to_any_size(void)
{
    wm_buffer unit = follow_recipe(CSV_ROW "\n#`x`\n", 1024 - strlen(CSV_ROW "\n#\n"));
    write_packed(add_zstd_frame, CSV_HEADER "\n", wm_buffer_span(&unit), 80);
    EXPECT_CONTAINS("80 MiB", run_capped(ANALYZE " --format json").out,
                    "\"global_load_requests\": 81920,");
    wm_buffer_free(&unit);
}

static void a_few_blocks_may_lie_in_a_huge_grid(void)
{
    write_text("in", CSV_HEADER ",block,grid_dim\n" CSV_ROW ",0,2147483647x65535\n" CSV_ROW
                                ",99999999999999,\n");
    EXPECT_EQUAL("gen", run_capped("gen in -o in.wmt").status, 0);
    EXPECT_CONTAINS("two blocks", run_capped("analyze in.wmt --jobs 1 --format json").out,
                    "\"global_load_requests\": 2,");
    write_text("in", A_LOAD);
    EXPECT_EQUAL("sample", run_capped("analyze in --jobs 1 --sample" HUGE_GRID).status, 0);
}

TEST_MAIN(TEST(each_limit_is_named), TEST(bombs_are_refused),
          TEST(layers_are_limited_in_number_and_in_padding), TEST(chunks_of_zeros_are_refused),
          TEST(a_regular_trace_may_unpack_to_any_size), TEST(a_few_blocks_may_lie_in_a_huge_grid))
