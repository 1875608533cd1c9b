// Uses the prelude as programs do, and checks what its functions give. A check that fails stores to
// `failed`, so the report names its line. `zero` keeps the compiler from working the answers out.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>

#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cublasLt.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cuda_fp8.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <mma.h>
#include <nvToolsExt.h>

namespace cg = cooperative_groups;

#define CHECK(condition) \
    if (!(condition))    \
    failed[__LINE__] = 1
#define NEAR(got, want) CHECK(fabs((got) - (want)) <= fabs(want) * (sizeof(T) == 4 ? 1e-6 : 1e-14))

template <class T> __device__ void check_reals(volatile int *failed, T zero)
{
    const T one = zero + 1, two = zero + 2, ten = zero + 10;
    NEAR(std::exp(one), 2.718281828459045);
    NEAR(expm1(one / 1024), 9.770394924165352e-4);
    NEAR(log(ten), 2.302585092994046);
    NEAR(log1p(one / 1024), 9.760859730554589e-4);
    NEAR(pow(two, one / 2), 1.4142135623730951);
    NEAR(sin(ten), -0.5440211108893698);
    NEAR(std::cos(two), -0.4161468365471424);
    NEAR(tan(one), 1.5574077246549023);
    NEAR(cospi(one / 4), CUDART_SQRT_HALF);
    NEAR(atan2(-one, -one), -3 * CUDART_PIO4);
    NEAR(atan(two), 1.1071487177940904);
    NEAR(asin(one / 2), CUDART_PI / 6);
    NEAR(acos(-one / 2), 2 * CUDART_PI / 3);
    NEAR(sinh(one), 1.1752011936438014);
    NEAR(tanh(-one), -0.7615941559557649);
    NEAR(atanh(one / 2), 0.5493061443340548);
    NEAR(rsqrt(two), CUDART_SQRT_HALF);
    CHECK(fabs(erf(-one) + 0.8427007929497149) < 1e-6);
    CHECK(log2(one * 1024) == 10 && log10(ten * 100) == 3 && exp2(ten) == 1024);
    CHECK(pow(-ten, 3) == -1000 && pow(two, -two) == 0.25 && cbrt(one * -27) == -3);
    CHECK(fmod(-ten, one * 3) == -1 && round(-ten / 4) == -3 && rint(ten / 4) == 2);
    CHECK(ldexp(one, -3) == 0.125 && isinf(log(zero)) && std::isnan(log(-one)) && signbit(-one));
    CHECK(min(one, two) == 1 && std::max(one, two) == 2 && abs(-two) == 2);
}

extern "C" __global__ void checks(volatile int *failed, int zero)
{
    check_reals<float>(failed, zero);
    check_reals<double>(failed, zero);

    const int one = zero + 1, lane = threadIdx.x;
    CHECK(__clz(zero) == 32 && __ffs(zero) == 0 && __ffs(one * 40) == 4 && __popc(one * 7) == 3);
    CHECK(min(-one, 2u) == 2 && __byte_perm(one * 0x11223344, 0x55, 0x4003) == 0x55444411);
    CHECK(__vsubss4(one * 0x80057f00, 0x0107ff01) == 0x80fe7fff && __dp4a(-one, 0x01010102, 9) == 4);
    CHECK(__float2int_rd(one * -1.5f) == -2 && __float2int_ru(one * 1.25f) == 2);

    const half three = 3 * one;
    CHECK(__half_as_ushort(three) == 0x4200 && float(three * three - half(1)) == 8);
    CHECK(__high2float(__hadd2(__floats2half2_rn(one, 2), __half2half2(three))) == 5);
    CHECK(__bfloat16_as_ushort(-__float2bfloat16(one) * __float2bfloat16(3)) == 0xc040);
    CHECK(cuCimagf(cuCdivf(make_cuComplex(one, 3), make_cuComplex(1, 1))) == 1);

    CHECK(__shfl_xor_sync(~0u, lane * 0.1, 1) == (lane ^ 1) * 0.1);
    CHECK(__shfl_up_sync(~0u, lane, 1, 8) == lane - (lane % 8 != 0));
    CHECK(__match_any_sync(~0u, lane / 16) == 0xffffu << (lane & 16));
    CHECK(__syncthreads_count(lane < 5) == 5 && __syncthreads_or(!lane) && !__syncthreads_and(lane));

    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(cg::this_thread_block());
    CHECK(cg::reduce(tile, lane, cg::greater<int>()) == (lane | 7));
    CHECK(cg::exclusive_scan(tile, 2) == lane % 8 * 2 && tile.ballot(lane & 1) == 0xaa);
    const cg::coalesced_group side = cg::binary_partition(tile, lane & 1);
    CHECK(side.size() == 4 && side.shfl(lane, 1) == (lane & 25) + 2);

    __shared__ unsigned counter;
    counter = 100;
    __syncthreads();
    atomicSub(&counter, 2);
    __syncthreads();
    CHECK(counter == 36);
    assert(zero == 0);

    failed[0] = 0; // the only store of a launch that passes
}

__global__ void tensor_cores(const half *a, float *c, cudaTextureObject_t texture)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, tex2D<float>(texture, 0, 0) + tex1Dfetch<uchar4>(texture, 0).w);
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
    printf("%f\n", float(__nv_fp8_e4m3(*c)));
}

int main()
{
    int *failed;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocManaged(&failed, 4096);
    checks<<<1, 32, 0, stream>>>(failed, 0);
    return std::sqrt(2.0f) > 1 && cudaDeviceSynchronize() != cudaSuccess;
}
