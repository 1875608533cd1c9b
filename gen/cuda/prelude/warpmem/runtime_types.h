/* The runtime API's types. Host code is checked and never compiled, so the values do not matter. */
#pragma once

enum cudaError {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInitializationError,
    cudaErrorCudartUnloading,
    cudaErrorInvalidConfiguration,
    cudaErrorInvalidDevice,
    cudaErrorInvalidDeviceFunction,
    cudaErrorInvalidSymbol,
    cudaErrorInsufficientDriver,
    cudaErrorNoDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorNotReady,
    cudaErrorNotSupported,
    cudaErrorIllegalAddress,
    cudaErrorLaunchFailure,
    cudaErrorLaunchOutOfResources,
    cudaErrorLaunchTimeout,
    cudaErrorPeerAccessAlreadyEnabled,
    cudaErrorPeerAccessNotEnabled,
    cudaErrorAssert,
    cudaErrorUnknown
};
typedef cudaError cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize,
    cudaFuncAttributePreferredSharedMemoryCarveout,
    cudaFuncAttributeNonPortableClusterSizeAllowed
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault,
    cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};
enum cudaLimit {
    cudaLimitStackSize,
    cudaLimitPrintfFifoSize,
    cudaLimitMallocHeapSize,
    cudaLimitMaxL2FetchGranularity,
    cudaLimitPersistingL2CacheSize
};
enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseSetAccessedBy
};
enum cudaGraphExecUpdateResult { cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError };
enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed
};
enum cudaDeviceAttr {
    cudaDevAttrClockRate,
    cudaDevAttrComputeCapabilityMajor,
    cudaDevAttrComputeCapabilityMinor,
    cudaDevAttrComputeMode,
    cudaDevAttrCooperativeLaunch,
    cudaDevAttrGlobalMemoryBusWidth,
    cudaDevAttrIntegrated,
    cudaDevAttrL2CacheSize,
    cudaDevAttrManagedMemory,
    cudaDevAttrMaxBlockDimX,
    cudaDevAttrMaxBlocksPerMultiprocessor,
    cudaDevAttrMaxGridDimX,
    cudaDevAttrMaxGridDimY,
    cudaDevAttrMaxRegistersPerBlock,
    cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrMaxSharedMemoryPerBlockOptin,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    cudaDevAttrMaxThreadsPerBlock,
    cudaDevAttrMaxThreadsPerMultiProcessor,
    cudaDevAttrMemoryClockRate,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrWarpSize
};
enum cudaDataType_t {
    CUDA_R_8I,
    CUDA_R_8U,
    CUDA_R_32I,
    CUDA_R_16F,
    CUDA_R_16BF,
    CUDA_R_32F,
    CUDA_R_64F,
    CUDA_C_32F,
    CUDA_C_64F,
    CUDA_R_8F_E4M3,
    CUDA_R_8F_E5M2
};
typedef cudaDataType_t cudaDataType;

enum {
    cudaCpuDeviceId,
    cudaDeviceMapHost,
    cudaDeviceScheduleAuto,
    cudaDeviceScheduleBlockingSync,
    cudaDeviceScheduleSpin,
    cudaDeviceScheduleYield,
    cudaEventBlockingSync,
    cudaEventDefault,
    cudaEventDisableTiming,
    cudaHostAllocDefault,
    cudaHostAllocMapped,
    cudaHostAllocPortable,
    cudaHostAllocWriteCombined,
    cudaHostRegisterDefault,
    cudaHostRegisterMapped,
    cudaHostRegisterPortable,
    cudaHostRegisterReadOnly,
    cudaMemAttachGlobal,
    cudaMemAttachHost,
    cudaStreamNonBlocking
};
#define cudaStreamDefault 0
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaGraph_st *cudaGraph_t;
typedef struct cudaGraphExec_st *cudaGraphExec_t;
typedef struct cudaGraphNode_st *cudaGraphNode_t;
typedef struct cudaMemPool_st *cudaMemPool_t;
typedef struct cudaArray *cudaArray_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
        sharedMemPerMultiprocessor, reservedSharedMemPerBlock, memPitch, textureAlignment,
        texturePitchAlignment;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor,
        maxThreadsDim[3], maxGridSize[3];
    int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize;
    int asyncEngineCount, canMapHostMemory, computeMode, concurrentKernels, concurrentManagedAccess,
        cooperativeLaunch, deviceOverlap, ECCEnabled, integrated, kernelExecTimeoutEnabled,
        managedMemory, pageableMemoryAccess, pciBusID, pciDeviceID, pciDomainID, unifiedAddressing;
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, maxDynamicSharedSizeBytes, numRegs, ptxVersion, binaryVersion;
};

enum cudaLaunchAttributeID {
    cudaLaunchAttributeClusterDimension,
    cudaLaunchAttributeCooperative,
    cudaLaunchAttributeProgrammaticStreamSerialization
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    union {
        uint3 clusterDim;
        int cooperative, programmaticStreamSerializationAllowed;
    } val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

struct cudaMemsetParams {
    void *dst;
    size_t pitch, width, height;
    unsigned value, elementSize;
};

struct cudaKernelNodeParams {
    void *func, **kernelParams, **extra;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
};

struct cudaMemcpy3DParms {
    cudaArray_t srcArray, dstArray;
    cudaPos srcPos, dstPos;
    cudaPitchedPtr srcPtr, dstPtr;
    cudaExtent extent;
    cudaMemcpyKind kind;
};
