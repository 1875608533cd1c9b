/* Each probe runs the program on one thread at two sizes, and compares their CPU times. */
#include "bench/scaling.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "bench/timing.h"
#include "tests/support/command_line.h"
#include "tests/support/recipes.h"

enum { FACTOR = 10, MOST_SECONDS = 10 };

/* All three texts are recipes. */
typedef struct {
    const char *title;
    uint64_t count;       /* the larger */
    const char *input;    /* of the file "in" */
    const char *commands; /* a line each; only the last is timed */
} probe;

#define ANALYZE "analyze in --jobs 1"
#define ARRAY "global float a[1 << 24];\n"
#define STATEMENTS ARRAY "`load a[2 * threadIdx.x + ~];\n`"
#define SHARED_STATEMENTS "shared float t[32][32];\n`load t[threadIdx.x][~ % 32];\n`"
#define PARAMETER "param n = 0;" ARRAY "load a[2 * threadIdx.x + n];"
#define PTX(body) PTX_MODULE PTX_ENTRY("k") body PTX_END
#define ONE_WARP ANALYZE " --block 32 --grid 1 --regs 32"
#define CSV(columns, cells) CSV_HEADER ",lane1," columns "\n`" CSV_ROW ",8192," cells "\n`"
#define SITES CSV("site,source", "s~,f.cu:^")
#define KERNELS CSV("kernel", "k~")
#define SAVED ANALYZE " -o a.json\n"
#define SWEPT "sweep in --block 32 --vary n=1..$ --jobs 1 --journal none"
#define REPORT(format) "report a.json -o out --format " format
#define REPORTS(title, count, input, saved)                                               \
    {title ", report text", count, input, saved REPORT("text")},                          \
        {title ", report md", count, input, saved REPORT("md")},                          \
        {title ", report html", count, input, saved REPORT("html")},                      \
        {title ", report json", count, input, saved REPORT("json")},                      \
        {title ", report csv", count, input, saved REPORT("csv")},                        \
        {title ", report svg", count, input, saved REPORT("svg")},                        \
        {title ", diff", count, input, saved "diff a.json a.json --format json"},         \
        {title ", check baseline", count, input, saved "check a.json --baseline a.json"}, \
    {                                                                                     \
        title ", check sarif", count, input,                                              \
            saved "check a.json --max transactions_per_request=1 --format sarif"          \
    }
#define EXPORT "\"ID\",\"Kernel Name\",\"gpu__time_duration.sum\""

static const probe probes[] = {
    {"pattern statements", 25000, STATEMENTS, ANALYZE},
    {"pattern variables", 25000, ARRAY "int v0 = threadIdx.x;\n`int v^ = v~ / 3 + 1;\n`load a[v$];",
     ANALYZE},
    {"pattern branches", 15000, ARRAY "`if (threadIdx.x * 999 > ~) load a[threadIdx.x];\n`",
     ANALYZE},
    {"pattern loops", 10000, ARRAY "`for (int i = 0; i < threadIdx.x % 3; i++) load a[i + ~];\n`",
     ANALYZE},
    {"pattern barriers", 20000, ARRAY "`store a[threadIdx.x]; __syncthreads();\n`", ANALYZE},
    {"pattern types", 20000, ARRAY "`struct S~ { int x; }; typedef S~ T~;\n`load a[0];", ANALYZE},
    {"pattern arrays", 1000, "`global float a~[64];\n``load a~[2 * threadIdx.x];\n`", ANALYZE},
    {"pattern contents", 100000, ARRAY "global int t[] = {`~,`0}; load a[t[threadIdx.x]];",
     ANALYZE},
    {"pattern kernels", 60, ARRAY "`kernel k~ { grid 999; load a[threadIdx.x]; }\n`", ANALYZE},
    {"pattern laps", 2000000, ARRAY "for (int i = 0; i < $; i++) load a[threadIdx.x + i];",
     ANALYZE},
    {"pattern blocks", 200000, "", "analyze vecadd --set n=$00 --jobs 1"},
    {"pattern blocks, misses", 50000, "", "analyze vecadd --set n=$00 --misses --timeline"},
    {"pattern statements, gen", 25000, STATEMENTS, "gen in -o out"},
    {"pattern statements, dump", 25000, STATEMENTS, "dump in -o out"},
    {"pattern statements, explain", 25000, STATEMENTS, "explain in --jobs 1"},
    {"pattern statements, advise", 25000, STATEMENTS, "advise in --jobs 1"},
    {"pattern shared statements, advise", 25000, SHARED_STATEMENTS, "advise in --jobs 1"},
    {"pattern arrays, advise", 1000, "`global float a~[64];\n``load a~[2 * threadIdx.x];\n`",
     "advise in --jobs 1"},
    {"pattern configurations", 6000, PARAMETER, SWEPT},
    {"pattern statements, diff", 25000, STATEMENTS, "dump in -o out.csv\ndiff in out.csv --jobs 1"},
    {"pattern statements in one line", 25000, ARRAY "`load a[2 * threadIdx.x + ~];`",
     ANALYZE " --format json"},
    {"pattern shared in one line, advise", 20000,
     "shared float t[32][32];`load t[threadIdx.x][~ % 32];`", "advise in --jobs 1"},
    {"pattern live variables", 15000,
     ARRAY "`int v~ = threadIdx.x * ~ % 7;\n``if (v~ > 3) load a[v~];\n`", ANALYZE},
    {"pattern exits of a loop", 15000,
     ARRAY "for (int i = 0; i < 2; i++) {\n`if (threadIdx.x == 99 + ~) break; load a[i];\n`}",
     ANALYZE},
    {"pattern configurations, html", 6000, PARAMETER, SWEPT " --format html"},
    {"pattern configurations of the GPU", 3000, PARAMETER,
     "sweep in --block 32 --jobs 1 --vary dram_gb_per_s=1..$"},
    {"ptx accesses", 80000, PTX("`st.global.u32 [%rd1+~00], %r1;\n`"), ONE_WARP},
    {"ptx loads", 50000, PTX("`ld.global.u32 %r2, [%rd1+~00]; add.s32 %r1, %r1, %r2;\n`"),
     ONE_WARP},
    {"ptx registers", 120000,
     PTX(".reg .b32 %x<9$>; mov.u32 %x0, %r1;\n`xor.b32 %x^, %x~, ~;\n`mov.u32 %r1, %x$;\n"),
     ONE_WARP},
    {"ptx labels", 60000, PTX("`@%p1 bra L~; st.global.u32 [%rd1], %r1; L~:\n`"), ONE_WARP},
    {"ptx exits", 60000, PTX("`@%p1 bra END; st.global.u32 [%rd1], %r1;\n`END:\n"), ONE_WARP},
    {"ptx loops", 50000, PTX("`L~: st.global.u32 [%rd1], %r1; @%p1 bra L~;\n`"), ONE_WARP},
    {"ptx scopes", 60000, PTX("`{ .reg .b32 t; mov.u32 t, ~; st.global.u32 [%rd1], t; }\n`"),
     ONE_WARP},
    {"ptx source lines", 20000,
     PTX("`.loc ^ ^ 1\nst.global.u32 [%rd1], %r1;\n`") "`.file ^ \"f~.cu\"\n`", ONE_WARP},
    {"ptx variables", 60000,
     PTX_MODULE "`.global .u32 g~;\n`" PTX_ENTRY("k") "`st.global.u32 [g~], %r1;\n`" PTX_END,
     ONE_WARP},
    {"ptx functions", 80000,
     PTX_MODULE "`.func f~() { ret; }\n`" PTX_ENTRY("k") "`call f~;\n`" PTX_END, ONE_WARP},
    {"ptx kernels", 60000, PTX_MODULE "`" PTX_ENTRY("k~") PTX_END "`", ONE_WARP " --kernel k0"},
    {"ptx parameters", 4000,
     PTX_MODULE ".entry k(`.param .u64 p~,` .param .u64 last) { .reg .b64 a<$>;\n`ld.param.u64 a~, "
                "[p~]; st.global.u32 [a~], 0;\n`ret; }",
     ONE_WARP},
    {"ptx jumps back", 20000, PTX("TOP:\n`st.global.u32 [%rd1], %r1; @%p1 bra TOP;\n`"), ONE_WARP},
    {"ptx nested loops", 10000, PTX("`L~: st.global.u32 [%rd1], %r1;\n``@%p1 bra L~;\n`"),
     ONE_WARP},
    {"ptx crossed jumps", 20000, PTX("`@%p1 bra L~;\n``L~: st.global.u32 [%rd1], %r1;\n`"),
     ONE_WARP},
    {"ptx live registers", 20000,
     PTX(".reg .b32 %x<$>;\n`ld.global.u32 %x~, [%rd1+~00];\n``@%p1 bra L~; st.global.u32 [%rd1], "
         "%x~; L~:\n`"),
     ONE_WARP},
    {"ptx statements in one line", 40000, PTX("`st.global.u32 [%rd1+~00], %r1;`"), ONE_WARP},
    {"ptx kernels, sweep", 1000, PTX_MODULE "`" PTX_ENTRY("k~") PTX_END "`",
     "sweep in --block 32 --grid 1 --regs 32 --jobs 1` --kernel k~`"},
    {"csv rows", 1000000, CSV("site", "s"), ANALYZE},
    {"csv blocks", 300000, CSV("block", "~"), ANALYZE},
    {"csv sites", 150000, SITES, ANALYZE},
    {"csv arrays", 150000, CSV("site,array", "s~,a~"), ANALYZE},
    {"csv kernels", 30000, KERNELS, ANALYZE},
    {"csv templates", 30000, CSV("kernel", "void k<~>(int)"), ANALYZE},
    {"csv launches", 30000, CSV("launch", "~"), ANALYZE},
    {"csv streams, overlap", 40000, CSV("launch,stream_id", "~,~"), ANALYZE " --overlap"},
    {"csv columns", 40000, CSV_HEADER "`,c~`\n" TIMES_31(CSV_ROW "`,1`\n"), ANALYZE},
    {"csv threads", 500000, "thread,address\n`~,~00\n`", ANALYZE},
    {"csv sites of threads", 30000, "thread,site,address\n`0,a~,4\n``1,b~,8\n1,a~,8\n`", ANALYZE},
    {"csv sites, explain", 150000, SITES, "explain in --jobs 1"},
    {"csv sites, advise", 60000, SITES, "advise in --jobs 1"},
    {"csv kernels, advise", 10000, KERNELS, "advise in --jobs 1"},
    {"csv sites, re-tiled", 120000, CSV("site,block_dim,grid_dim", "s~,32,1"),
     "sweep in --blocks 16,32 --jobs 1"},
    {"csv kernels, html", 30000, KERNELS, ANALYZE " --format html"},
    {"csv sites, html", 100000, SITES, ANALYZE " --format html"},
    {"csv sites of one line, diff", 50000, CSV("site,source", "s~,f.cu:1"), "diff in in --jobs 1"},
    {"csv sites, check", 50000, SITES, "check in --max transactions_per_request=1"},
    {"csv sites of one line, check", 50000, CSV("site,source", "s~,f.cu:1"),
     "check in --max transactions_per_request=1 --format sarif"},
    {"csv source files, check", 20000, CSV("site,source", "s~,f~.cu:1"),
     "check in --max transactions_per_request=1 --format sarif"},
    {"csv kernels, diff", 15000, KERNELS, "diff in in --jobs 1"},
    {"csv launches, diff", 15000, CSV("launch", "~"), "diff in in --jobs 1"},
    {"csv launches, check", 15000, CSV("launch", "~"),
     "check in --max transactions_per_request=1 --format json"},
    {"csv kernels, explain", 30000, KERNELS, "explain in --jobs 1"},
    {"csv kernels, misses", 5000, KERNELS, ANALYZE " --misses --timeline"},
    {"csv sites in launches", 20000, CSV("launch,site", "~,s~"), ANALYZE},
    {"csv name length", 3000000, CSV_HEADER ",kernel\n" CSV_ROW ",k<`x`>\n", ANALYZE},
    {"wmt sites", 200000, SITES, "gen in -o a.wmt\nanalyze a.wmt --jobs 1"},
    {"wmt launches", 30000, KERNELS, "gen in -o a.wmt\nanalyze a.wmt --jobs 1"},
    {"accel-sim lines", 1000000, ACCELSIM_HEADER("1") "`0 0 0 0 0010 " ACCELSIM_LOAD "`", ANALYZE},
    {"accel-sim sites", 200000, ACCELSIM_HEADER("1") "`0 0 0 0 ~0 " ACCELSIM_LOAD "`", ANALYZE},
    {"accel-sim blocks", 200000, ACCELSIM_HEADER("$") "`~ 0 0 0 0010 " ACCELSIM_LOAD "`", ANALYZE},
    {"accel-sim list", 8000, "`MemcpyHtoD,0x^000,16\nkernel.trace\n`", ANALYZE},
    {"nvbit sites", 120000, NVBIT_LAUNCH("0") "`" NVBIT_LOAD("0", "pc ~ - ") "`", ANALYZE},
    {"nvbit launches", 30000, "`" NVBIT_LAUNCH("~") NVBIT_LOAD("~", "") "`", ANALYZE},
    {"cutracer sites", 120000, "`" CUTRACER_LOAD("0", "~") "`", ANALYZE},
    {"cutracer launches", 30000, "`" CUTRACER_LOAD("~", "0") "`", ANALYZE},
    {"plan jobs", 4000, "blocks = 32\nset n = 32\n`[j~]\nworkload = vecadd\n`",
     "batch in --jobs 1"},
    {"plan jobs, html", 2000, "blocks = 32\nset n = 32\n`[j~]\nworkload = vecadd\n`",
     "batch in --jobs 1 --format html"},
    {"shards", 1000, PARAMETER, "`" SWEPT " --shard ~/$ -o s~.json\n`report `s~.json `"},
    {"export launches", 150000, EXPORT "\n\"\",\"\",\"ns\"\n`\"~\",\"vecadd\",\"9\"\n`",
     "diff vecadd in --set n=32"},
    {"export columns", 90000, EXPORT "`,m~`\n,,ns`,`\n0,vecadd,9`,1`\n",
     "diff vecadd in --set n=32"},
    {"saved kernels, report summary-csv", 4000, KERNELS, SAVED REPORT("summary-csv")},
    {"saved files", 3000, PARAMETER, SAVED "report` a.json`"},
    REPORTS("saved sites", 20000, SITES, SAVED),
    REPORTS("saved kernels", 4000, KERNELS, SAVED),
    REPORTS("saved configurations", 4000, PARAMETER, SWEPT " -o a.json\n"),
};

static double cpu_seconds(const probe *row, uint64_t count)
{
    write_recipe("in", row->input, count);
    wm_buffer commands = follow_recipe(row->commands, count);
    double seconds = 0;
    for (char *rest = commands.bytes; rest;) {
        const outcome run =
            run_warpmem_in((surroundings){.most_seconds = MOST_SECONDS}, strsep(&rest, "\n"));
        if (run.status > 1) /* 1 is a check's verdict */
            printf("%s: status %d: %.200s\n", row->title, run.status, run.errors);
        seconds = run.cpu_seconds;
    }
    wm_buffer_free(&commands);
    return seconds;
}

static void leave_folder(const char *folder)
{
    glob_t files;
    if (glob("*", 0, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            unlink(files.gl_pathv[i]);
    globfree(&files);
    if (chdir("..") != 0 || rmdir(folder) != 0)
        give_up(&(wm_error){.message = "cannot remove the temporary folder"});
}

void bench_scaling(const char *part)
{
    char folder[] = "/tmp/warpmem-scaling-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        give_up(&(wm_error){.message = "cannot make a temporary folder"});
    write_recipe("kernel.trace", ACCELSIM_HEADER("1") "0 0 0 0 0010 " ACCELSIM_LOAD, 0);
    printf("Ten times the input, in CPU seconds\n%-40s %8s %8s %8s %8s\n", "", "size", "a tenth",
           "whole", "ratio");
    for (const probe *row = probes; row < probes + WM_ARRAY_LEN(probes); row++) {
        if (!strstr(row->title, part))
            continue;
        const double small = cpu_seconds(row, row->count / FACTOR);
        const double large = cpu_seconds(row, row->count);
        printf("%-40s %8" PRIu64 " %8.3f %8.3f %7.1fx\n", row->title, row->count, small, large,
               large / small);
        fflush(stdout);
    }
    printf("\n");
    leave_folder(folder);
}
