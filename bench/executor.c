/* The executor against an interpreter that takes the same PTX lane by lane. */
#include "bench/timing.h"
#include "tests/support/interpreter.h"
#include "tests/support/launches.h"

#define KERNELS WARPMEM_SOURCE_DIR "/tests/hardware/kernels/"
enum { ROUNDS = 3 };

typedef struct {
    double millions, fast, plain;
} tally;

static wm_status count_requests(void *total, uint64_t block, uint32_t warp, const wm_event *events,
                                uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    for (uint32_t i = 0; i < count; i++)
        *(uint64_t *)total += events[i].shape != NULL;
    return WM_OK;
}

static void time_both(const open_launch *launch, tally *times)
{
    wm_error err;
    const bool *needed = NULL;
    const wm_program program = launch_program(launch, &needed);
    uint64_t requests[2] = {0};
    const double start = now();
    if (wm_kernel_walk(launch->kernel, count_requests, &requests[0], &err) != WM_OK)
        give_up(&err);
    const double middle = now();
    times->millions += (double)interpret(&program, needed, count_requests, &requests[1]) / 1e6;
    times->plain += now() - middle;
    times->fast += middle - start;
    if (requests[0] != requests[1])
        give_up(&(wm_error){.message = "the executor and the interpreter disagree"});
}

static void print_row(const char *name, tally times)
{
    printf("%-22s %8.1f %11.2f %7.1fx\n", name, times.millions / times.fast,
           times.millions / times.plain, times.plain / times.fast);
}

void bench_executor(void)
{
    static const struct {
        const char *file, *kernel, *options;
    } cases[] = {
        {KERNELS "streaming.ptx", "vecadd", "domain=n block=256 arg=n=8388608"},
        {KERNELS "streaming.ptx", "advance_aos", "domain=n block=256 arg=n=4194304 arg=dt=1"},
        {KERNELS "streaming.ptx", "gather", "domain=n block=256 arg=n=4194304 arg=index=rand:n:n"},
        {KERNELS "transpose.ptx", "transpose_tiled",
         "domain=n,n block=32x8 smem=1056 arg=n=2048 arg=pad=1"},
        {KERNELS "stencil.ptx", "stencil5", "domain=nx,ny block=32x8 arg=nx=2048 arg=ny=2048"},
        {KERNELS "stencil.ptx", "convolve5x5", "domain=n,n block=16x16 arg=n=1000"},
        {KERNELS "matmul.ptx", "matmul_naive", "domain=n,n block=16x16 arg=n=512 arg=depth=64"},
        {KERNELS "matmul.ptx", "matmul_tiled<16>", "domain=n,n block=16x16 arg=n=512 arg=depth=64"},
        {KERNELS "matmul.ptx", "tensor_tile", "grid=2048 block=128 arg=steps=8 arg=swizzle=1"},
        {KERNELS "reduce.ptx", "reduce_divergent", "grid=8192 block=256 smem=1024"},
        {KERNELS "reduce.ptx", "reduce_interleaved", "grid=8192 block=256 smem=1024"},
        {KERNELS "triton_softmax.ptx", "softmax", "grid=8192 smem=16 arg=cols=1000"},
        {KERNELS "triton_transpose.ptx", "transpose", "grid=64x64 smem=16384 arg=n=4096"},
    };
    printf("PTX on one core, in millions of warp instructions a second\n%-22s %8s %11s %8s\n", "",
           "executor", "interpreter", "ratio");
    tally all = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char options[256];
        snprintf(options, sizeof options, "regs=32 kernel=%s %s", cases[i].kernel,
                 cases[i].options);
        open_launch launch;
        launch_open(&launch, cases[i].file, options);
        tally times = {0};
        for (uint32_t round = 0; round < ROUNDS; round++)
            time_both(&launch, &times);
        launch_close(&launch);
        print_row(cases[i].kernel, times);
        all =
            (tally){all.millions + times.millions, all.fast + times.fast, all.plain + times.plain};
    }
    print_row("all of them", all);
    printf("\n");
}
