// kernel.ptx is this, from: nvcc -arch=sm_90 -ptx -lineinfo
#ifndef WIDTH
#define WIDTH 4
#endif

struct Range {
    int first, last;
};

__constant__ int steps[4] = {1, 2, 3, 5};

__device__ __noinline__ int wrap(int i, int n)
{
    return i % n;
}

template <int LAPS> __global__ void blend(const float4 *in, const int *index, float *out, int n)
{
    __shared__ float tile[64];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float kept[LAPS * 2];
    for (int lap = 0; lap < LAPS * 2; lap++)
        kept[lap] = lap;
    tile[threadIdx.x] = in[wrap(index[i], n)].y;
    __syncthreads();
    float sum = tile[0] + tile[1] + kept[i % (LAPS * 2)];
#pragma unroll 1
    for (int j = 0; j < steps[i % 4]; j++)
        sum += __shfl_xor_sync(__activemask(), tile[j * 2], 1);
    atomicAdd(out, sum);
}
template __global__ void blend<4>(const float4 *, const int *, float *, int);

__global__ void lookup(const int *index, float *out, Range range, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= range.first && i < range.last && i < n)
        out[index[i] * WIDTH] = 0;
}
