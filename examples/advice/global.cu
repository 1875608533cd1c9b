// Kernels that waste sectors. Where a suggestion of `warpmem advise` changes the code, the new
// kernel follows the old; run.cu makes the changes to pointers, pitches and blocks.

__global__ void matmul(const float *a, const float *b, float *c, int n, int depth, int lda, int ldc)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[row * lda + k] * b[k * n + col];
    c[row * ldc + col] = sum;
}

__global__ void matmul_exchanged(const float *a, const float *b, float *c, int n, int depth,
                                 int lda, int ldc)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[row * lda + k] * b[k * n + col];
    c[row * ldc + col] = sum;
}

// Each buffer starts with a header of 16 bytes.
__global__ void scale(const float *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[4 + i] = 2 * in[4 + i];
}

// The block's shape is the launch's to choose, and so is the length of the output's rows.
__global__ void transpose_naive(const float *in, float *out, int n, int pitch)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * pitch + y] = in[y * n + x];
}

// Images whose rows are not whole sectors.
__global__ void blend(const float *a, const float *b, float *out, int width, int pitch)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width)
        out[y * pitch + x] = 0.5f * (a[y * pitch + x] + b[y * pitch + x]);
}

struct Particle {
    float x, y, z, mass, vx, vy, vz, charge;
};

__global__ void drift(Particle *p)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    p[i].x += 0.5f * p[i].vx;
}

__global__ void drift_separate(float *p_x, const float *p_vx)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    p_x[i] += 0.5f * p_vx[i];
}

// Each thread takes four neighbours.
__global__ void square(const float *in, float *out)
{
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int k = 0; k < 4; k++)
        out[i + k] = in[i + k] * in[i + k];
}

__global__ void square_wide(const float *in, float *out)
{
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    float4 v = reinterpret_cast<const float4 *>(in)[i / 4];
    v = make_float4(v.x * v.x, v.y * v.y, v.z * v.z, v.w * v.w);
    reinterpret_cast<float4 *>(out)[i / 4] = v;
}

__global__ void shift(const double3 *in, double3 *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double3 v = in[i];
    out[i] = make_double3(v.x + 1, v.y + 2, v.z + 3);
}

__global__ void shift_separate(const double *in, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double3 v = make_double3(in[i], in[n + i], in[2 * n + i]);
    out[i] = v.x + 1;
    out[n + i] = v.y + 2;
    out[2 * n + i] = v.z + 3;
}
