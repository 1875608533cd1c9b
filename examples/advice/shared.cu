// Kernels with bank conflicts. Each is followed by itself with each of `warpmem advise`'s
// suggestions pasted in. measured.csv has their launches.

#define TILE 32

__global__ void transpose(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE];
    int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
    for (int i = 0; i < TILE; i += 8)
        tile[threadIdx.y + i][threadIdx.x] = in[(y0 + threadIdx.y + i) * n + x0 + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < TILE; i += 8)
        out[(x0 + threadIdx.y + i) * n + y0 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + i];
}

__global__ void transpose_padded(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE + 1];
    int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
    for (int i = 0; i < TILE; i += 8)
        tile[threadIdx.y + i][threadIdx.x] = in[(y0 + threadIdx.y + i) * n + x0 + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < TILE; i += 8)
        out[(x0 + threadIdx.y + i) * n + y0 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + i];
}

__global__ void transpose_swizzled(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE];
    int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
    for (int i = 0; i < TILE; i += 8)
        tile[threadIdx.y + i][threadIdx.x ^ ((threadIdx.y + i) % 32)] =
            in[(y0 + threadIdx.y + i) * n + x0 + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < TILE; i += 8)
        out[(x0 + threadIdx.y + i) * n + y0 + threadIdx.x] =
            tile[threadIdx.x][(threadIdx.y + i) ^ (threadIdx.x % 32)];
}

// c = a times the transpose of b, whose rows are `depth` long. The block is 16x16.
__global__ void dot_rows(const float *a, const float *b, float *c, int n, int depth)
{
    __shared__ float4 as[16][16];
    __shared__ float4 bs[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int k0 = 0; k0 < depth; k0 += 64) {
        as[ty][tx] = *(const float4 *)&a[(blockIdx.y * 16 + ty) * depth + k0 + 4 * tx];
        bs[ty][tx] = *(const float4 *)&b[(blockIdx.x * 16 + ty) * depth + k0 + 4 * tx];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            float4 p = as[ty][k];
            float4 q = bs[tx][k];
            sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
        }
        __syncthreads();
    }
    c[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}

__global__ void dot_rows_padded(const float *a, const float *b, float *c, int n, int depth)
{
    __shared__ float4 as[16][16];
    __shared__ float4 bs[16][16 + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int k0 = 0; k0 < depth; k0 += 64) {
        as[ty][tx] = *(const float4 *)&a[(blockIdx.y * 16 + ty) * depth + k0 + 4 * tx];
        bs[ty][tx] = *(const float4 *)&b[(blockIdx.x * 16 + ty) * depth + k0 + 4 * tx];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            float4 p = as[ty][k];
            float4 q = bs[tx][k];
            sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
        }
        __syncthreads();
    }
    c[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}

__global__ void dot_rows_swizzled(const float *a, const float *b, float *c, int n, int depth)
{
    __shared__ float4 as[16][16];
    __shared__ float4 bs[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int k0 = 0; k0 < depth; k0 += 64) {
        as[ty][tx] = *(const float4 *)&a[(blockIdx.y * 16 + ty) * depth + k0 + 4 * tx];
        bs[ty][tx ^ (ty % 8)] = *(const float4 *)&b[(blockIdx.x * 16 + ty) * depth + k0 + 4 * tx];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            float4 p = as[ty][k];
            float4 q = bs[tx][k ^ (tx % 8)];
            sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
        }
        __syncthreads();
    }
    c[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}

// The running sums of each stretch of 16 values. A block of 256 threads takes 256 stretches.
__global__ void scan(const float *in, float *out)
{
    __shared__ float part[4096];
    int t = threadIdx.x, first = blockIdx.x * 4096;
    for (int i = t; i < 4096; i += 256)
        part[i] = in[first + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++) {
        int i = 16 * t + k;
        sum += part[i];
        part[i] = sum;
    }
    __syncthreads();
    for (int i = t; i < 4096; i += 256)
        out[first + i] = part[i];
}

__global__ void scan_padded(const float *in, float *out)
{
    __shared__ float part[4096 + 4096 / 32];
    int t = threadIdx.x, first = blockIdx.x * 4096;
    for (int i = t; i < 4096; i += 256)
        part[i + i / 32] = in[first + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++) {
        int i = 16 * t + k;
        sum += part[i + i / 32];
        part[i + i / 32] = sum;
    }
    __syncthreads();
    for (int i = t; i < 4096; i += 256)
        out[first + i] = part[i + i / 32];
}

__global__ void scan_swizzled(const float *in, float *out)
{
    __shared__ float part[4096];
    int t = threadIdx.x, first = blockIdx.x * 4096;
    for (int i = t; i < 4096; i += 256)
        part[i ^ (i / 32 % 16)] = in[first + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++) {
        int i = 16 * t + k;
        sum += part[i ^ (i / 32 % 16)];
        part[i ^ (i / 32 % 16)] = sum;
    }
    __syncthreads();
    for (int i = t; i < 4096; i += 256)
        out[first + i] = part[i ^ (i / 32 % 16)];
}
