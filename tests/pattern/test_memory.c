/* The addresses, widths and kinds of requests. */
#include "tests/support/harness.h"
#include "tests/support/patterns.h"

#define PRELUDE "block 2; unsigned t = threadIdx.x;\n"

static void test_one_liner(void)
{
    expect_requests("shared float t[32][32]; load t[threadIdx.x][0];", NULL,
                    "load t:4 ffffffff 0+128");
}

static void test_elements(void)
{
    static const pattern_case cases[] = {
        {"global short a[3][5][7]; load a[t + 1][t][6 - t];", "load a:2 3 82+82"},
        {"local double a[4]; constant bool c; a[t] = c;", "load c:1 3 0+0; store a:8 3 0+8"},
        {"global int a[4]; unsigned below = t - 1; load a[below + 1];", "load a:4 3 0+4"},
        {"global char a[1ll << 33]; load a[t + 0xfffffffe];", "load a:1 3 4294967294+1"},
        {"global float4 a[2]; a[t] = a[0];", "load a:16 3 0+0; store a:16 3 0+16"},
        {"global float4 a[2]; a[t].z = 1;", "store a:4 3 8+16"},
        {"global double3 a[2]; load a[t];", "load a:8 3 0+24; load a:8 3 8+24; load a:8 3 16+24"},
        {"global double4 a[2]; store a[t];", "store a:16 3 0+32; store a:16 3 16+32"},
        {"global uchar4 a[2]; global half2 h[2]; load a[t], h[t], h[t].y;",
         "load a:4 3 0+4; load h:4 3 0+4; load h:2 3 2+4"},
        {"struct S { char c; double d; short s[3]; }; global S a[2]; load a[t].d, a[1].s[t + 1];",
         "load a:8 3 8+24; load a:2 3 42+2"},
        {"struct __align__(16) S { float x, y, z; }; global struct S a[2]; S s = a[t];",
         "load a:16 3 0+16"},
        {"struct S { float x, y; }; global S a[2]; load a[t];", "load a:4 3 0+8; load a:4 3 4+8"},
        {"param k = 3; struct I { int v[k]; }; struct O { float2 f; I in[2]; char c; };"
         "global O a[2]; load a[t].in[1].v[2];",
         "load a:4 3 28+40"},
    };
    expect_all_requests(PRELUDE, cases, WM_ARRAY_LEN(cases));
}

static void test_pointers(void)
{
    static const pattern_case cases[] = {
        {"load (float4) a[t][4];", "load a:16 3 16+32"},
        {"float2 v = *(float2 *)&a[t][2];", "load a:8 3 8+32"},
        {"reinterpret_cast<double *>(a)[t + 1] = 0;", "store a:8 3 8+8"},
        {"const float *__restrict__ row = a[1] + t; load row[-1], *row;",
         "load a:4 3 28+4; load a:4 3 32+4"},
        {"float *far = &a[9][t]; load *(far - 64);", "load a:4 3 32+4"},
        {"for (float *p = a[0] + t; p < &a[0][4]; p += 2) store *p;",
         "store a:4 3 0+4; store a:4 3 8+4"},
        {"float *p = t ? a[1] : a[0]; load a[0][(p - a[0]) / 2];", "load a:4 3 0+16"},
        {"float2 *p = (float2 *)a; p++; load p->y;", "load a:4 3 12+0"},
    };
    expect_all_requests(PRELUDE "shared float a[4][8];", cases, WM_ARRAY_LEN(cases));
}

static void test_matrices(void)
{
    static const pattern_case cases[] = {
        {"ldmatrix.x4 s[threadIdx.x % 16][0];",
         "ldmatrix s:16 ffffffff 0 32 64 96 128 160 192 224 256 288 320 352 384 416 448 480"
         " 0 32 64 96 128 160 192 224 256 288 320 352 384 416 448 480"},
        {"ldmatrix.x2.trans &s[threadIdx.x][8];", "ldmatrix s:16 ffff 16+32"},
        {"stmatrix.x1 s[threadIdx.x];", "stmatrix s:16 ff 0+32"},
        {"block 4, 16; ldmatrix.x1 s[threadIdx.y][0];",
         "ldmatrix s:16 ff 0 0 0 0 32 32 32 32; ldmatrix s:16 ff 256 256 256 256 288 288 288 288"},
    };
    expect_all_requests("shared half s[16][16];", cases, WM_ARRAY_LEN(cases));
}

static void test_values_pass_through_memory(void)
{
    static const pattern_case cases[] = {
        {"shared int s[2]; s[t] = 5 * t; __syncthreads(); load a[s[1 - t]];",
         "store s:4 3 0+4; barrier; load s:4 3 4-4; load a:1 3 5-5"},
        {"local int l[2] = {0}; l[1] += t + 2; load a[l[1]];",
         "load l:4 3 4+0; store l:4 3 4+0; load l:4 3 4+0; load a:1 3 2+1"},
        {"shared int n; load a[atomicAdd(&n, 3)];", "atomic n:4 3 0+0; load a:1 3 0+3"},
        {"global int n = 4; load a[atomicCAS(&n, 4, 9)];", "atomic n:4 3 0+0; load a:1 3 4+5"},
        {"global int n[1] = 6; load a[atomicMin(n, t + 1)];", "atomic n:4 3 0+0; load a:1 3 6-5"},
        {"global half2 h[2]; atomicAdd(h + t, make_half2(1, 2));", "atomic h:4 3 0+4"},
        {"shared int2 s; s = make_int2(1, 2); int2 v = s; load a[v.y];",
         "store s:8 3 0+0; load s:8 3 0+0; load a:1 3 2+0"},
    };
    expect_all_requests(PRELUDE "global char a[64];", cases, WM_ARRAY_LEN(cases));
}

static void test_sites(void)
{
    static const struct {
        wm_space space;
        wm_hint hint;
        uint32_t flags, line;
    } want[] = {
        {WM_SPACE_GLOBAL, WM_HINT_NONE, 0, 3},
        {WM_SPACE_GLOBAL, WM_HINT_READ_ONLY, 0, 3},
        {WM_SPACE_GLOBAL, WM_HINT_BYPASS_L1, 0, 4},
        {WM_SPACE_CONSTANT, WM_HINT_NONE, 0, 4},
        {WM_SPACE_GLOBAL, WM_HINT_READ_ONLY, 0, 5},
        {WM_SPACE_GLOBAL, WM_HINT_BYPASS_L1, 0, 5},
        {WM_SPACE_GLOBAL, WM_HINT_EVICT_FIRST, 0, 5},
        {WM_SPACE_SHARED, WM_HINT_NONE, WM_SITE_NO_RESULT | WM_SITE_MERGES_LANES, 6},
        {WM_SPACE_SHARED, WM_HINT_NONE, WM_SITE_NO_RESULT, 6},
        {WM_SPACE_GLOBAL, WM_HINT_NONE, 0, 6},
    };
    pattern_run run =
        pattern_open("__device__ int g[4]; const global int c[4]; volatile global int v;\n"
                     "volatile __shared__ int s; __constant__ int k;\n"
                     "  int x = g[0] + c[0]  \n"
                     "    + v + k;\n"
                     "__stcs(g, __ldg(&g[1]) + __ldcg(g + 2));\n"
                     "atomicAdd(&s, 1); atomicAdd(&s, 2); x = atomicAdd(g, 1);",
                     NULL);
    REQUIRE(run.status == WM_OK, &run.err);
    const wm_launch *launch = &run.kernel->launch;
    REQUIRE(launch->sites.count == WM_ARRAY_LEN(want), NULL);
    for (size_t i = 0; i < WM_ARRAY_LEN(want); i++) {
        const wm_site *site = &launch->sites.items[i];
        EXPECT_EQUAL(site->id, site->space, want[i].space);
        EXPECT_EQUAL(site->id, site->hint, want[i].hint);
        EXPECT_EQUAL(site->id, site->flags, want[i].flags);
        EXPECT_EQUAL(site->id, launch->locations.items[site->location].line, want[i].line);
    }
    const wm_location *first = &launch->locations.items[launch->sites.items[0].location];
    EXPECT_TEXT("file", first->file, "t.wm");
    EXPECT_TEXT("line", first->text, "int x = g[0] + c[0]");
    pattern_close(&run);
}

TEST_MAIN(TEST(test_one_liner), TEST(test_elements), TEST(test_pointers), TEST(test_matrices),
          TEST(test_values_pass_through_memory), TEST(test_sites))
