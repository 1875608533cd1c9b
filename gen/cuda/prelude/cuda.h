/* The driver API. Most programs include it and use only the runtime's. */
#pragma once

#define CUDA_VERSION CUDART_VERSION

enum CUresult { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY };
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef cudaStream_t CUstream;
typedef struct CUcontext_st *CUcontext;
typedef struct CUmodule_st *CUmodule;
typedef struct CUfunction_st *CUfunction;

__WM_HOST_CALL(CUresult, cuCtxCreate)
__WM_HOST_CALL(CUresult, cuCtxDestroy)
__WM_HOST_CALL(CUresult, cuCtxSynchronize)
__WM_HOST_CALL(CUresult, cuDeviceGet)
__WM_HOST_CALL(CUresult, cuDeviceGetCount)
__WM_HOST_CALL(CUresult, cuDeviceGetName)
__WM_HOST_CALL(CUresult, cuGetErrorName)
__WM_HOST_CALL(CUresult, cuGetErrorString)
__WM_HOST_CALL(CUresult, cuInit)
__WM_HOST_CALL(CUresult, cuLaunchKernel)
__WM_HOST_CALL(CUresult, cuMemAlloc)
__WM_HOST_CALL(CUresult, cuMemFree)
__WM_HOST_CALL(CUresult, cuMemGetInfo)
__WM_HOST_CALL(CUresult, cuMemcpyDtoH)
__WM_HOST_CALL(CUresult, cuMemcpyHtoD)
__WM_HOST_CALL(CUresult, cuModuleGetFunction)
__WM_HOST_CALL(CUresult, cuModuleLoad)
__WM_HOST_CALL(CUresult, cuModuleLoadData)
