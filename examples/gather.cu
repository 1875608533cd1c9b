// Addresses that depend on data. warpmem has to be told what `index` holds, here a million random
// numbers below a million; the other buffers feed no address, and need nothing:
//
//   warpmem analyze examples/gather.cu --arg n=1000000 --arg index=rand:1000000:1000000 \
//       --domain n --block 256
//
// Try numbers below 1000 to see the table stay in L1, or your own with index=file:index.npy.
__global__ void gather(const float *table, const int *index, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int row = index[i];
        out[i] = table[row];
    }
}
