// Each kernel's comment lists the loads and stores that nvcc 13 gives it, in bytes.
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void

struct __align__(16) Row {
    double values[20];
};

struct Unaligned {
    float x, y, z, w;
};

struct alignas(16) Packed {
    half values[8];
};

// ld.global 16 st.global 16
KERNEL copy_float4(const float4 *in, float4 *out) { out[threadIdx.x] = in[threadIdx.x]; }

// ld.global 16 st.global 16
KERNEL copy_double2(const double2 *in, double2 *out) { out[threadIdx.x] = in[threadIdx.x]; }

// ld.global 8 st.global 8
KERNEL copy_short4(const short4 *in, short4 *out) { out[threadIdx.x] = in[threadIdx.x]; }

// ld.global 4 4 4 4 st.global 4 4 4 4
KERNEL copy_unaligned(const Unaligned *in, Unaligned *out) { out[threadIdx.x] = in[threadIdx.x]; }

// ld.global 16 16 16 16 16 16 16 16 16 16 st.global 16 16 16 16 16 16 16 16 16 16
KERNEL copy_row(const Row *in, Row *out) { out[threadIdx.x] = in[threadIdx.x]; }

// ld.global 16 st.global 4
KERNEL three_of_four(const float4 *in, float *out)
{
    float4 v = in[threadIdx.x];
    *out = v.x + v.y + v.z;
}

// ld.global 16 st.global 8 ld.shared 8 st.shared 16
KERNEL cast_array(float *in, float2 *out)
{
    __shared__ alignas(16) float tile[128];
    *(float4 *)&tile[4 * threadIdx.x] = *(float4 *)&in[4 * threadIdx.x];
    __syncthreads();
    *out = *(float2 *)&tile[2 * threadIdx.y];
}

// ld.global 16 st.global 16
KERNEL packed_halves(const int4 *in, int4 *out)
{
    Packed from, to;
    *(int4 *)&from = __ldcs(in + threadIdx.x);
    for (int i = 0; i < 8; i++)
        to.values[i] = from.values[i] * from.values[7 - i];
    out[threadIdx.x] = *(int4 *)&to;
}

// st.global 4
KERNEL accumulators(float *out, int n)
{
    float sums[8][8] = {};
    for (int k = 0; k < n; k++)
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++)
                sums[i][j] += sums[j][i] * k + i;
    *out = sums[1][2];
}

// ld.global 4 4 st.global 4 4
KERNEL may_overlap(const int *in, float *out)
{
    out[0] = *in;
    out[1] = *in;
}

// st.global 4 ld.local 4 st.local 16 16 4
KERNEL zeroed_array(int *out)
{
    int bins[8] = {};
    bins[threadIdx.x & 7] = 1;
    *out = bins[threadIdx.y & 7];
}

// st.global 4 ld.shared 4 st.shared 4
KERNEL across_a_barrier(int *out)
{
    __shared__ int latest[32];
    latest[threadIdx.x] = threadIdx.y;
    __syncthreads();
    *out = latest[threadIdx.x];
}
