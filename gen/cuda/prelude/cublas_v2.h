/* cuBLAS, which programs call to check a kernel's result or to race it. */
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED,
    CUBLAS_STATUS_INVALID_VALUE,
    CUBLAS_STATUS_ARCH_MISMATCH,
    CUBLAS_STATUS_MAPPING_ERROR,
    CUBLAS_STATUS_EXECUTION_FAILED,
    CUBLAS_STATUS_INTERNAL_ERROR,
    CUBLAS_STATUS_NOT_SUPPORTED,
    CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasMath_t {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
};
enum cublasGemmAlgo_t {
    CUBLAS_GEMM_DEFAULT,
    CUBLAS_GEMM_DFALT,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP,
    CUBLAS_GEMM_DFALT_TENSOR_OP
};
enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F,
    CUBLAS_COMPUTE_32F,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_64F
};
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
typedef struct cublasHandle_st *cublasHandle_t;

__WM_HOST_CALL(const char *, cublasGetStatusString)
__WM_HOST_CALL(cublasStatus_t, cublasCreate)
__WM_HOST_CALL(cublasStatus_t, cublasDestroy)
__WM_HOST_CALL(cublasStatus_t, cublasGemmBatchedEx)
__WM_HOST_CALL(cublasStatus_t, cublasGemmEx)
__WM_HOST_CALL(cublasStatus_t, cublasGemmStridedBatchedEx)
__WM_HOST_CALL(cublasStatus_t, cublasGetMatrix)
__WM_HOST_CALL(cublasStatus_t, cublasGetVector)
__WM_HOST_CALL(cublasStatus_t, cublasHgemm)
__WM_HOST_CALL(cublasStatus_t, cublasHgemmStridedBatched)
__WM_HOST_CALL(cublasStatus_t, cublasSetMathMode)
__WM_HOST_CALL(cublasStatus_t, cublasSetMatrix)
__WM_HOST_CALL(cublasStatus_t, cublasSetPointerMode)
__WM_HOST_CALL(cublasStatus_t, cublasSetStream)
__WM_HOST_CALL(cublasStatus_t, cublasSetVector)
__WM_HOST_CALL(cublasStatus_t, cublasSetWorkspace)
__WM_HOST_CALL(cublasStatus_t, cublasSgemmEx)

#define __WM_BLAS(name)                           \
    __WM_HOST_CALL(cublasStatus_t, cublasS##name) \
    __WM_HOST_CALL(cublasStatus_t, cublasD##name)

__WM_BLAS(asum)
__WM_BLAS(axpy)
__WM_BLAS(copy)
__WM_BLAS(dot)
__WM_BLAS(geam)
__WM_BLAS(gemm)
__WM_BLAS(gemmBatched)
__WM_BLAS(gemmStridedBatched)
__WM_BLAS(gemv)
__WM_BLAS(nrm2)
__WM_BLAS(scal)
