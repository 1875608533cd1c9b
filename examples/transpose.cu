// A whole program that transposes a matrix in three ways. warpmem needs neither a GPU nor main():
//
//   warpmem analyze examples/transpose.cu --kernel transpose_naive --arg n=2048 \
//       --domain n,n --block 32x8
//   warpmem sweep examples/transpose.cu --kernel transpose_tiled --arg n=2048 \
//       --domain n,n --block TILE,TILE --vary TILE=8,16,32 --vary PAD=0,1
#include <cstdio>
#include <vector>

#include <cuda_runtime.h>

// Under #ifndef, a macro can be set with -D and swept with --vary.
#ifndef TILE
#define TILE 32
#endif
#ifndef PAD
#define PAD 0
#endif

// A warp reads along a row, but writes down a column: every lane to a sector of its own.
__global__ void transpose_naive(const float *in, float *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[x * n + y] = in[y * n + x];
}

// A block of TILE by TILE threads turns its tile in shared memory, so that it reads and writes
// along rows. The tile's columns then share banks, unless PAD shifts each row against the last.
__global__ void transpose_tiled(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE + PAD];

    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x < n && y < n)
        tile[threadIdx.y][threadIdx.x] = in[y * n + x];
    __syncthreads();

    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < n && y < n)
        out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

// A block of TILE by 8 threads does the same, each thread for several rows. That keeps more loads
// in flight, and takes a quarter as many warps.
__global__ void transpose_tuned(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE + 1];

    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += 8)
        if (x < n && y + row < n)
            tile[threadIdx.y + row][threadIdx.x] = in[(y + row) * n + x];
    __syncthreads();

    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += 8)
        if (x < n && y + row < n)
            out[(y + row) * n + x] = tile[threadIdx.x][threadIdx.y + row];
}

int main()
{
    const int n = 2048;
    const size_t bytes = sizeof(float) * n * n;
    std::vector<float> matrix(n * n), result(n * n);
    for (int i = 0; i < n * n; i++)
        matrix[i] = i;

    float *first, *second;
    cudaMalloc(&first, bytes);
    cudaMalloc(&second, bytes);
    cudaMemcpy(first, matrix.data(), bytes, cudaMemcpyHostToDevice);

    // Transposing twice gives the matrix back.
    const dim3 block(TILE, TILE), grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
    transpose_naive<<<grid, block>>>(first, second, n);
    cudaMemset(first, 0, bytes);
    transpose_tiled<<<grid, block>>>(second, first, n);

    const cudaError_t status = cudaMemcpy(result.data(), first, bytes, cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    cudaFree(first);
    cudaFree(second);
    std::puts(result == matrix ? "correct" : "wrong");
    return result != matrix;
}
