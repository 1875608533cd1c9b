#include "tests/faults/scenarios.h"

#define KERNEL " --arg n=64 --arg index=rand:n:n --domain n --block 32" TINY
#define NAIVE "transpose_naive --set n=32 --block 32x2" TINY

const scenario scenarios[] = {
    /* Patterns and presets */
    {"analyze " TILES, 0, 0},
    {"analyze in/features.wm -o out/r.json" TINY, 0, 0},
    {"analyze -e global\tfloat\ta[32];load\ta[threadIdx.x]; --block 32 --gpu g80", 0, 0},
    {"analyze gather --set n=64,l1_ways=2 --block 32 --warm-l2 --format csv" TINY, 0, 0},
    {"analyze two_streams --set n=64,blocks=1 --format summary-csv" TINY, 0, 0},
    {"analyze " TILES " --misses --timeline -o out/r.md", WITH_OLD_PLOTS, 0},
    {"analyze " NAIVE " -o out/r.md", WITHOUT_TMPFILE | WITH_OLD_PLOTS, 0},
    {"analyze vecadd --set n=1024,sms=32 --block 32" TINY, WITH_THREADS, 0},
    {"analyze in/features.wm --set m=1" TINY, 0, 2},
    {"list patterns", 0, 0},

    /* PTX and CUDA source */
    {"analyze in/kernel.ptx --kernel blend<4>" KERNEL, 0, 0},
    {"analyze in/kernel.ptx --kernel lookup --regs 16 --arg n=8 --arg index=file:in/index.npy "
     "--arg range={2,6} --block 8 --grid 1 --format json" TINY,
     0, 0},
    {"analyze made/triton.ptx --arg cols=100 --grid 1 --regs 32" TINY, 0, 0},
    {"analyze kernels/reduce.ptx --kernel reduce_divergent --regs 16 --grid 1 --block 32 "
     "--smem 4*blockDim.x" TINY,
     0, 0},
    {"analyze in/kernel.cu --kernel lookup --arg range={2,6} -I in -D WIDTH=4" KERNEL, 0, 0},
    {"analyze in/kernel.cu --compiler clang --regs 16 --kernel lookup --arg range={2,6}" KERNEL, 0,
     0},
    {"sweep in/kernel.cu --kernel lookup --arg range={2,6} --vary WIDTH=2,4 -o out/r.csv" KERNEL,
     WITH_THREADS, 0},

    /* Traces */
    {"gen gather --set n=64 --block 32 -o out/r.wmt", WITHOUT_TMPFILE, 0},
    {"gen made/two.csv.gz --launch 2", 0, 0},
    {"gen in/features.wm -o out/r.wmt", WITH_SPILLS, 0},
    {"dump made/two.wmt --kernel consume -o out/r.csv", WITH_SPILLS, 0},
    {"dump -", WITH_SPILLS, 0},
    {"dump made/utf16.csv", WITH_SPILLS, 0},
    {"dump made/kernel.traceg.xz", WITH_SPILLS, 0},
    {"dump made/long.trace.zst", WITH_THREADS, 0},
    {"dump in/kernel.tracez", 0, 0},
    {"dump in/cutracer.log", 0, 0},
    {"dump in/threads.csv", 0, 0},
    {"analyze made/many.csv" TINY, WITH_THREADS, 0},
    {"analyze made/two.wmt --overlap -o out/r.html" TINY, 0, 0},
    {"analyze made/cut.wmt --salvage" TINY, 0, 0},
    {"analyze made/cut.csv --salvage --format json" TINY, 0, 0},
    {"analyze made/cut.csv" TINY, 0, 2},
    {"analyze made/traces" TINY, 0, 0},
    {"analyze in/accelsim/kernelslist.g" TINY, 0, 0},
    {"analyze in/mem_trace.log" TINY, 0, 0},
    {"analyze made/cutracer.ndjson.zst" TINY, 0, 0},
    {"record -o out/r.wmt -- ./recorded aeg", WITH_FORWARDING, 0},

    /* Sweeps, plans and journals */
    {"sweep " SHAPES " -o out/r.json", WITH_JOURNAL, 0},
    {"sweep " SHAPES " --vary pad=0,1 -o out/r.html", WITH_THREADS, 0},
    {"sweep " SHAPES " --shard 1/2 --format json", 0, 0},
    {"sweep transpose_naive transpose --set n=8 --vary T=4,8 --block T,T --format md" TINY, 0, 0},
    {"sweep producer_consumer --set n=64 --tune consume --blocks 32,64 --vary sms=1,2" TINY, 0, 0},
    {"sweep transpose_naive --set n=8 --advise" TINY, 0, 0},
    {"analyze vecadd --set n=400000 --block 1024 --sample --format json" TINY, 0, 0},
    {"sweep made/stencil.wmt --blocks 32x2,16x2 -o out/r.csv" TINY, WITH_SPILLS, 0},
    {"sweep made/traces --vary sms=1,2 -o out/r.txt" TINY, 0, 0},
    {"batch in/plan.ini -o out/r.md", WITH_THREADS, 2},

    /* Saved results */
    {"report made/tiles.json -o out/r.svg", 0, 0},
    {"report made/shard1.json made/shard0.json --format csv", 0, 0},
    {"report made/shard0.json --partial", 0, 0},
    {"report made/plan0.json made/plan1.json --format html", 0, 0},
    {"report made/tiles.json made/program.json --format json", 0, 0},

    /* Explaining and advice */
    {"explain " TILES, 0, 0},
    {"explain " NAIVE " --array out --warp 1 -o out/r.svg", 0, 0},
    {"explain made/shapes.json --block 16x4 --format json", 0, 0},
    {"explain made/two.wmt --kernel consume -o out/r.md" TINY, 0, 0},
    {"advise transpose --set n=16 --block 16x16" TINY, 0, 0},
    {"advise aos --set n=64 --block 32 --format json" TINY, 0, 0},
    {"advise matadd --set nx=33,ny=4 --block 32x2 --format md" TINY, 0, 0},
    {"advise made/stencil.wmt --format html" TINY, 0, 0},

    /* Diffs and checks */
    {"diff " TILES " --after pad=1", 0, 0},
    {"diff made/tiles.json.gz " NAIVE " -o out/r.html", 0, 0},
    {"diff " SHAPES " --before pad=1 --format json", 0, 0},
    {"diff made/two.wmt made/two.csv --format csv" TINY, 0, 0},
    {"diff in/program.wm profiles/metrics.csv --format md" TINY, 0, 0},
    {"diff in/program.wm profiles/raw.csv --format json" TINY, 0, 0},
    {"diff in/program.wm profiles/lines.csv.gz" TINY, 0, 0},
    {"check " NAIVE " --max sectors_over_ideal=1.25 --min occupancy=1% --waive array=in,reason=old",
     0, 1},
    {"check in/program.wm --max sectors_over_ideal=1 --source-root in -o out/r.sarif" TINY, 0, 1},
    {"check transpose --set n=32,pad=1 --block 32x2 --baseline made/tiles.json --format md" TINY, 0,
     0},
    {"check made/program.json --max bank_conflicts=0 --format json", 0, 1},
    {"check made/lookup.json --max global_load_requests=0 --source-root in/ --format sarif", 0, 1},
    {NULL, 0, 0},
};
