/* The runtime API's functions. */
#pragma once

/* clang calls one of these for <<<...>>>; which one depends on its version. */
extern "C" {
cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void *stream = 0);
}

__WM_HOST_CALL(const char *, cudaGetErrorName)
__WM_HOST_CALL(const char *, cudaGetErrorString)
__WM_HOST_CALL(cudaExtent, make_cudaExtent)
__WM_HOST_CALL(cudaPos, make_cudaPos)
__WM_HOST_CALL(cudaPitchedPtr, make_cudaPitchedPtr)

#define __WM_RUNTIME(name) __WM_HOST_CALL(cudaError_t, name)

__WM_RUNTIME(cudaChooseDevice)
__WM_RUNTIME(cudaDeviceCanAccessPeer)
__WM_RUNTIME(cudaDeviceDisablePeerAccess)
__WM_RUNTIME(cudaDeviceEnablePeerAccess)
__WM_RUNTIME(cudaDeviceGetAttribute)
__WM_RUNTIME(cudaDeviceGetLimit)
__WM_RUNTIME(cudaDeviceGetStreamPriorityRange)
__WM_RUNTIME(cudaDeviceReset)
__WM_RUNTIME(cudaDeviceSetCacheConfig)
__WM_RUNTIME(cudaDeviceSetLimit)
__WM_RUNTIME(cudaDeviceSetSharedMemConfig)
__WM_RUNTIME(cudaDeviceSynchronize)
__WM_RUNTIME(cudaDriverGetVersion)
__WM_RUNTIME(cudaGetDevice)
__WM_RUNTIME(cudaGetDeviceCount)
__WM_RUNTIME(cudaGetDeviceProperties)
__WM_RUNTIME(cudaGetLastError)
__WM_RUNTIME(cudaPeekAtLastError)
__WM_RUNTIME(cudaProfilerStart)
__WM_RUNTIME(cudaProfilerStop)
__WM_RUNTIME(cudaRuntimeGetVersion)
__WM_RUNTIME(cudaSetDevice)
__WM_RUNTIME(cudaSetDeviceFlags)
__WM_RUNTIME(cudaThreadExit)
__WM_RUNTIME(cudaThreadSynchronize)

__WM_RUNTIME(cudaFree)
__WM_RUNTIME(cudaFreeArray)
__WM_RUNTIME(cudaFreeAsync)
__WM_RUNTIME(cudaFreeHost)
__WM_RUNTIME(cudaGetSymbolAddress)
__WM_RUNTIME(cudaHostAlloc)
__WM_RUNTIME(cudaHostGetDevicePointer)
__WM_RUNTIME(cudaHostRegister)
__WM_RUNTIME(cudaHostUnregister)
__WM_RUNTIME(cudaMalloc)
__WM_RUNTIME(cudaMalloc3D)
__WM_RUNTIME(cudaMalloc3DArray)
__WM_RUNTIME(cudaMallocArray)
__WM_RUNTIME(cudaMallocAsync)
__WM_RUNTIME(cudaMallocHost)
__WM_RUNTIME(cudaMallocManaged)
__WM_RUNTIME(cudaMallocPitch)
__WM_RUNTIME(cudaMemAdvise)
__WM_RUNTIME(cudaMemGetInfo)
__WM_RUNTIME(cudaMemPrefetchAsync)
__WM_RUNTIME(cudaMemcpy)
__WM_RUNTIME(cudaMemcpy2D)
__WM_RUNTIME(cudaMemcpy2DAsync)
__WM_RUNTIME(cudaMemcpy2DToArray)
__WM_RUNTIME(cudaMemcpy3D)
__WM_RUNTIME(cudaMemcpyAsync)
__WM_RUNTIME(cudaMemcpyFromSymbol)
__WM_RUNTIME(cudaMemcpyFromSymbolAsync)
__WM_RUNTIME(cudaMemcpyPeer)
__WM_RUNTIME(cudaMemcpyPeerAsync)
__WM_RUNTIME(cudaMemcpyToArray)
__WM_RUNTIME(cudaMemcpyToSymbol)
__WM_RUNTIME(cudaMemcpyToSymbolAsync)
__WM_RUNTIME(cudaMemset)
__WM_RUNTIME(cudaMemset2D)
__WM_RUNTIME(cudaMemsetAsync)

__WM_RUNTIME(cudaEventCreate)
__WM_RUNTIME(cudaEventCreateWithFlags)
__WM_RUNTIME(cudaEventDestroy)
__WM_RUNTIME(cudaEventElapsedTime)
__WM_RUNTIME(cudaEventQuery)
__WM_RUNTIME(cudaEventRecord)
__WM_RUNTIME(cudaEventSynchronize)
__WM_RUNTIME(cudaGraphAddKernelNode)
__WM_RUNTIME(cudaGraphAddMemcpyNode)
__WM_RUNTIME(cudaGraphAddMemsetNode)
__WM_RUNTIME(cudaGraphExecKernelNodeSetParams)
__WM_RUNTIME(cudaGraphExecUpdate)
__WM_RUNTIME(cudaGraphCreate)
__WM_RUNTIME(cudaGraphDestroy)
__WM_RUNTIME(cudaGraphExecDestroy)
__WM_RUNTIME(cudaGraphInstantiate)
__WM_RUNTIME(cudaGraphLaunch)
__WM_RUNTIME(cudaStreamAddCallback)
__WM_RUNTIME(cudaStreamAttachMemAsync)
__WM_RUNTIME(cudaStreamBeginCapture)
__WM_RUNTIME(cudaStreamCreate)
__WM_RUNTIME(cudaStreamCreateWithFlags)
__WM_RUNTIME(cudaStreamCreateWithPriority)
__WM_RUNTIME(cudaStreamDestroy)
__WM_RUNTIME(cudaStreamEndCapture)
__WM_RUNTIME(cudaStreamQuery)
__WM_RUNTIME(cudaStreamSynchronize)
__WM_RUNTIME(cudaStreamWaitEvent)

__WM_RUNTIME(cudaFuncGetAttributes)
__WM_RUNTIME(cudaFuncSetAttribute)
__WM_RUNTIME(cudaFuncSetCacheConfig)
__WM_RUNTIME(cudaFuncSetSharedMemConfig)
__WM_RUNTIME(cudaLaunchHostFunc)
__WM_RUNTIME(cudaLaunchKernelEx)
__WM_RUNTIME(cudaOccupancyMaxActiveBlocksPerMultiprocessor)
__WM_RUNTIME(cudaOccupancyMaxPotentialBlockSize)

/* Typed, since a shape may be given in braces. */
template <class _T>
cudaError_t cudaLaunchKernel(_T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                             cudaStream_t stream = 0);
template <class _T>
cudaError_t cudaLaunchCooperativeKernel(_T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared = 0, cudaStream_t stream = 0);

/* These order one launch against another, and we replay one at a time. */
static __WM_DEVICE void cudaGridDependencySynchronize()
{
}
static __WM_DEVICE void cudaTriggerProgrammaticLaunchCompletion()
{
}
