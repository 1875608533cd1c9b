// Runs each case's kernel before and after its change, and fails unless both give the same bits.
// It prints a line for each launch, so that time_cases.py can tell whose time the profiler took.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

#include "global.cu"
#include "shared.cu"

constexpr int LAUNCHES = 21;
constexpr size_t WORDS = 4200 * 4096;

// Where a buffer keeps the word with this number.
using Layout = std::function<size_t(size_t)>;

static size_t packed(size_t i) { return i; }
static Layout from(size_t first) { return [=](size_t i) { return first + i; }; }
static Layout pitched(size_t row, size_t pitch)
{
    return [=](size_t i) { return i / row * pitch + i % row; };
}
static Layout separate(size_t count, size_t members, size_t words)
{
    return [=](size_t i) {
        return (i / words % members * count + i / words / members) * words + i % words;
    };
}

struct Version {
    std::function<void()> launch;
    Layout out = packed, a = packed, b = packed;
};

static float *a, *b, *out;

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// Small whole numbers, whose sums are exact in any order.
static void fill(float *buffer, const Layout &layout, size_t words, unsigned seed)
{
    std::vector<float> host(WORDS);
    for (size_t i = 0; i < words; i++)
        host.at(layout(i)) = float((seed = seed * 1664525 + 1013904223) >> 27);
    check(cudaMemcpy(buffer, host.data(), WORDS * sizeof(float), cudaMemcpyHostToDevice));
}

static std::vector<float> run(const char *name, const char *side, const Version &version,
                              size_t words)
{
    fill(a, version.a, words, 1);
    fill(b, version.b, words, 2);
    fill(out, version.out, words, 3);
    for (int i = 0; i < LAUNCHES; i++) {
        version.launch();
        check(cudaGetLastError());
        printf("launch %s %s\n", name, side);
    }
    std::vector<float> host(WORDS), result(words);
    check(cudaMemcpy(host.data(), out, WORDS * sizeof(float), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < words; i++)
        result[i] = host[version.out(i)];
    return result;
}

static void compare(const char *name, size_t words, const Version &before, const Version &after)
{
    const std::vector<float> want = run(name, "before", before, words);
    const std::vector<float> got = run(name, "after", after, words);
    if (memcmp(want.data(), got.data(), words * sizeof(float))) {
        fprintf(stderr, "%s: the change alters the result\n", name);
        exit(1);
    }
}

static void compare_shared()
{
    auto turn = [](auto kernel) {
        return Version{[=] { kernel<<<dim3(128, 128), dim3(32, 8)>>>(a, out, 4096); }};
    };
    compare("transpose_padded", 1 << 24, turn(transpose), turn(transpose_padded));
    compare("transpose_swizzled", 1 << 24, turn(transpose), turn(transpose_swizzled));

    auto dot = [](auto kernel) {
        return Version{[=] { kernel<<<dim3(64, 64), dim3(16, 16)>>>(a, b, out, 1024, 256); }};
    };
    compare("dot_rows_padded", 1 << 20, dot(dot_rows), dot(dot_rows_padded));
    compare("dot_rows_swizzled", 1 << 20, dot(dot_rows), dot(dot_rows_swizzled));

    auto sum = [](auto kernel) { return Version{[=] { kernel<<<2048, 256>>>(a, out); }}; };
    compare("scan_padded", 1 << 23, sum(scan), sum(scan_padded));
    compare("scan_swizzled", 1 << 23, sum(scan), sum(scan_swizzled));
}

static void compare_launches()
{
    auto product = [](auto kernel, int lda, int ldc) {
        const dim3 square(32, 32);
        return Version{[=] { kernel<<<square, square>>>(a, b, out, 1024, 64, lda, ldc); },
                       pitched(1024, ldc), pitched(64, lda)};
    };
    const Version naive = product(matmul, 64, 1024);
    compare("matmul_exchanged", 1 << 20, naive, product(matmul_exchanged, 64, 1024));
    compare("matmul_pitch", 1 << 20, naive, product(matmul, 72, 1024));

    auto turn = [](dim3 block, int pitch) {
        const dim3 grid(4096 / block.x, 4096 / block.y);
        return Version{[=] { transpose_naive<<<grid, block>>>(a, out, 4096, pitch); },
                       pitched(4096, pitch)};
    };
    compare("transpose_naive_block", 1 << 24, turn({16, 16}, 4096), turn({4, 64}, 4096));
    compare("transpose_naive_pitch", 1 << 24, turn({32, 8}, 4096), turn({32, 8}, 4104));
}

static void compare_layouts()
{
    auto scaled = [](int later) {
        return Version{[=] { scale<<<32768, 256>>>(a + later, out + later); }, from(4 + later),
                       from(4 + later)};
    };
    compare("scale_aligned", 1 << 23, scaled(0), scaled(28));

    auto blended = [](int pitch) {
        const Layout rows = pitched(3001, pitch);
        return Version{[=] { blend<<<dim3(94, 256), dim3(32, 8)>>>(a, b, out, 3001, pitch); }, rows,
                       rows, rows};
    };
    compare("blend_pitch", 3001 * 2048, blended(3001), blended(3008));

    constexpr int N = 1 << 21;
    compare("drift_separate", 8 * N, {[] { drift<<<N / 256, 256>>>((Particle *)out); }},
            {[] { drift_separate<<<N / 256, 256>>>(out, out + 4 * N); }, separate(N, 8, 1)});
    compare("square_wide", 4 * N, {[] { square<<<N / 256, 256>>>(a, out); }},
            {[] { square_wide<<<N / 256, 256>>>(a, out); }});

    constexpr int M = 1 << 20;
    compare("shift_separate", 6 * M,
            {[] { shift<<<M / 256, 256>>>((double3 *)a, (double3 *)out); }},
            {[] { shift_separate<<<M / 256, 256>>>((double *)a, (double *)out, M); },
             separate(M, 3, 2), separate(M, 3, 2)});
}

int main()
{
    for (float **buffer : {&a, &b, &out})
        check(cudaMalloc(buffer, WORDS * sizeof(float)));
    compare_shared();
    compare_launches();
    compare_layouts();
}
