// Kernels whose memory instructions ptxas changes. Each runs as one block.
#include <mma.h>
using namespace nvcuda;

#define KERNEL extern "C" __global__ void

// Each thread fills and sums `used` floats of its own row.
template <int row, int used> __device__ void rows(float *out, int mask) {
    __shared__ float tile[64 * row];
    int t = threadIdx.x;
    for (int i = 0; i < used; i++) tile[t * row + i] = t + i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < used; i++) sum += tile[(t & mask) * row + i];
    out[t] = sum;
}
KERNEL rows_of_8(float *out, int mask) { rows<8, 8>(out, mask); }
KERNEL rows_of_6(float *out, int mask) { rows<6, 5>(out, mask); }
KERNEL rows_of_5(float *out, int mask) { rows<5, 4>(out, mask); }
KERNEL three_of_4(float *out, int mask) { rows<4, 3>(out, mask); }

KERNEL small_and_large(double *out, int mask) {
    __shared__ double wide[128];
    __shared__ half narrow[256];
    __shared__ char bytes[256];
    int t = threadIdx.x, u = t & mask;
    for (int i = 0; i < 2; i++) wide[2 * t + i] = t + i;
    for (int i = 0; i < 4; i++) narrow[4 * t + i] = t + i;
    for (int i = 0; i < 4; i++) bytes[4 * t + i] = t + i;
    __syncthreads();
    double sum = wide[2 * u] + wide[2 * u + 1];
    for (int i = 0; i < 4; i++) sum += float(narrow[4 * u + i]) + bytes[4 * u + i];
    out[t] = sum;
}

// The second array starts 4 bytes past a multiple of 16.
KERNEL after_a_scalar(float *out, int mask) {
    __shared__ float scale, tile[256];
    int t = threadIdx.x;
    if (t == 0) scale = mask;
    for (int i = 0; i < 4; i++) tile[4 * t + i] = t + i;
    __syncthreads();
    float *mine = tile + 4 * (t & mask);
    out[t] = scale * (mine[0] + mine[1] + mine[2] + mine[3]);
}

KERNEL walk_dynamic(float *out, int n) {
    extern __shared__ float line[];
    line[threadIdx.x] = n;
    __syncthreads();
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < n; i += 4) sum += line[i] * line[i + 1] + line[i + 2] * line[i + 3];
    out[threadIdx.x] = sum;
}

KERNEL across_a_branch(float *out, int n) {
    __shared__ float pairs[128];
    int t = threadIdx.x;
    pairs[t] = pairs[t + 64] = n;
    __syncthreads();
    out[t] = pairs[2 * t];
    if (t < n) out[t + 64] = pairs[2 * t + 1];
}

KERNEL across_a_division(float *out, int n) {
    __shared__ float pairs[128];
    int t = threadIdx.x;
    pairs[t] = pairs[t + 64] = n;
    __syncthreads();
    float ratio = pairs[2 * t] / t;
    out[t] = ratio + pairs[2 * t + 1];
}

KERNEL part_of_a_vector(float *out, const float4 *in) {
    float4 a = in[threadIdx.x], b = in[threadIdx.x + 64], c = in[threadIdx.x + 128];
    out[threadIdx.x] = a.x + a.z + b.z + b.w + c.x + c.y + c.z;
}

KERNEL count_in_global(int *out, const int *keys) {
    int key = keys[threadIdx.x];
    atomicAdd(out, key);
    atomicMax(out + 8 + blockIdx.x, key);
    atomicAdd(out + 16 + key, 1);
    out[64 + threadIdx.x] = atomicAdd(out + 1, 1) + atomicMin(out + 2, key);
    atomicAdd((float *)out + 3, 1.0f);
}

KERNEL count_in_shared(int *out, const int *keys) {
    __shared__ int bins[256];
    int key = keys[threadIdx.x];
    atomicAdd(bins + key, 1);
    atomicAdd(bins + key, 2);
    atomicOr(bins + 255, key);
    out[threadIdx.x] = atomicAdd(bins + key, 1);
}

KERNEL offsets_in_shared(int *out, const int *keys) {
    __shared__ int total;
    out[threadIdx.x] = atomicAdd(&total, keys[threadIdx.x]);
}

KERNEL floats_in_shared(int *out, const int *keys) {
    __shared__ float bins[256];
    atomicAdd(bins + keys[threadIdx.x], 1.0f);
}

template <int m, int n, int k, class In, class Out, class A, class B, class Stored = In>
__device__ void tiles(Out *out, const Stored *in, int stride, wmma::layout_t layout) {
    extern __shared__ float line[];
    wmma::fragment<wmma::matrix_a, m, n, k, In, A> a;
    wmma::fragment<wmma::matrix_b, m, n, k, In, B> b;
    wmma::fragment<wmma::accumulator, m, n, k, Out> c;
    wmma::load_matrix_sync(a, in, stride);
    wmma::load_matrix_sync(b, (Stored *)line, stride);
    wmma::load_matrix_sync(c, (Out *)line, stride, layout);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(out, c, stride, layout);
}
using Row = wmma::row_major;
using Col = wmma::col_major;
KERNEL tiles_f16(float *out, const half *in, int stride) {
    tiles<16, 16, 16, half, float, Row, Row>(out, in, stride, wmma::mem_row_major);
}
KERNEL tiles_tall(half *out, const half *in, int stride) {
    tiles<32, 8, 16, half, half, Col, Col>(out, in, stride, wmma::mem_col_major);
}
KERNEL tiles_s8(int *out, const signed char *in, int stride) {
    tiles<8, 32, 16, signed char, int, Col, Col>(out, in, stride, wmma::mem_row_major);
}
KERNEL tiles_tf32(float *out, const float *in, int stride) {
    tiles<16, 16, 8, wmma::precision::tf32, float, Col, Col>(out, in, stride, wmma::mem_col_major);
}
KERNEL tiles_f64(double *out, const double *in, int stride) {
    tiles<8, 8, 4, double, double, Row, Row>(out, in, stride, wmma::mem_row_major);
}

// Loops without a known count: lanes with different counts, and merges across laps.
template <class Index, int extra> __device__ void ragged(float *out, const float *in, const int *ends) {
    float sum = 0;
    for (Index i = threadIdx.x, end = ends[threadIdx.x]; i < end; i++) {
        sum += in[i];
        for (int k = 0; k < extra; k++) sum = sum * sum + 1;
    }
    out[threadIdx.x] = sum;
}
KERNEL ragged_signed(float *out, const float *in, const int *ends) { ragged<int, 0>(out, in, ends); }
KERNEL ragged_wide(float *out, const float *in, const int *ends) { ragged<size_t, 0>(out, in, ends); }
KERNEL ragged_large(float *out, const float *in, const int *ends) { ragged<int, 12>(out, in, ends); }

KERNEL from_the_second(float *out, int count) {
    __shared__ float values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    float sum = 0;
    for (int i = 1; i < count; i++) sum += values[i];
    out[threadIdx.x] = sum;
}

// Both arms load in[t + 1].
template <int extra, bool stores_first> __device__ void arms(float *out, const float *in) {
    int t = threadIdx.x;
    const float *near = in + t;
    if (stores_first) out[t + 64] = 0;
    float value;
    if (t % 3) {
        value = near[0] * 3 + near[1];
    } else {
        value = near[2] / 2 - near[1] * near[3];
        for (int k = 0; k < extra; k++) value = value * value + 1;
    }
    out[t] = value;
}
KERNEL short_arms(float *out, const float *in) { arms<0, false>(out, in); }
KERNEL long_arms(float *out, const float *in) { arms<24, false>(out, in); }
KERNEL arms_after_store(float *out, const float *in) { arms<0, true>(out, in); }

// The last store has a guard, as in Triton's code.
template <bool mixes> __device__ void ending(float *out) {
    __shared__ float values[64];
    float own = out[threadIdx.x];
    values[threadIdx.x] = own;
    __syncthreads();
    float result = mixes ? values[1] * own : values[1] * 3;
    asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0; @p st.global.f32 [%0], %1; }"
                 :: "l"(out), "f"(result), "r"(threadIdx.x));
}
KERNEL load_for_one(float *out) { ending<false>(out); }
KERNEL load_for_all(float *out) { ending<true>(out); }
