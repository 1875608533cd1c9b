// Finds the edges of a square image and stores them transposed. Wide blocks suit its loads and tall
// ones its store, so the best shape is not obvious.
extern "C" __global__ void edges(const float *__restrict__ in, float *__restrict__ out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    float across = in[y * n + x + 1] - in[y * n + x - 1];
    float down = in[(y + 1) * n + x] - in[(y - 1) * n + x];
    out[x * n + y] = fabsf(across) + fabsf(down);
}
