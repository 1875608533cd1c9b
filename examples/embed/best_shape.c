/* Ranks the block shapes of a kernel that is held as text. Usage: best_shape [GPU] */
#include <stdio.h>
#include <stdlib.h>
#include <warpmem.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

static const char kernel[] = "param n = 512;\n"
                             "domain n, n;\n"
                             "global float in[n][n], out[n][n];\n"
                             "int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "int y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                             "if (x < n && y < n)\n"
                             "    out[x][y] = in[y][x];\n";

/* A figure goes by its path in the JSON result. */
static const struct {
    const char *title, *path;
} columns[] = {
    {"block x", "block.0"},
    {"block y", "block.1"},
    {"load sectors", "totals.global_load_sectors"},
    {"store sectors", "totals.global_store_sectors"},
    {"time (ns)", "totals.time_ns"},
};

/* Options go by their names on the command line. On failure returns NULL and fills *err. */
static wm_result *sweep(const char *gpu, wm_error *err)
{
    wm_result *result = NULL;
    wm_workload *workload = wm_workload_from_text("transpose.wm", kernel, err);
    wm_options *options = workload ? wm_options_new(err) : NULL;
    if (options && wm_options_set(options, "gpu", gpu, err) == WM_OK &&
        wm_options_set(options, "blocks", "32x8,16x16,8x32,4x64", err) == WM_OK)
        result = wm_sweep(workload, options, err);
    wm_options_free(options);
    wm_workload_free(workload);
    return result;
}

/* A sweep's entries come fastest first. */
static wm_status print_ranking(const wm_result *result, wm_error *err)
{
    for (size_t column = 0; column < COUNT(columns); column++)
        printf("%15s", columns[column].title);
    putchar('\n');
    for (size_t entry = 0; entry < wm_result_kernel_count(result); entry++) {
        for (size_t column = 0; column < COUNT(columns); column++) {
            double value;
            if (wm_result_number(result, entry, columns[column].path, &value, err) != WM_OK)
                return err->status;
            printf("%15.0f", value);
        }
        putchar('\n');
    }
    return WM_OK;
}

int main(int argc, char **argv)
{
    wm_error err;
    wm_result *result = sweep(argc > 1 ? argv[1] : "h100", &err);
    const bool done = result && print_ranking(result, &err) == WM_OK;
    if (!done)
        fprintf(stderr, "best_shape: %s\n", err.message);
    wm_result_free(result);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
