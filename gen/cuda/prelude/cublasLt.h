/* cuBLASLt. */
#pragma once

#include <cublas_v2.h>

typedef struct cublasLtHandle_st *cublasLtHandle_t;
typedef struct cublasLtMatmulDesc_st *cublasLtMatmulDesc_t;
typedef struct cublasLtMatmulPreference_st *cublasLtMatmulPreference_t;
typedef struct cublasLtMatrixLayout_st *cublasLtMatrixLayout_t;
enum cublasLtEpilogue_t {
    CUBLASLT_EPILOGUE_DEFAULT,
    CUBLASLT_EPILOGUE_RELU,
    CUBLASLT_EPILOGUE_BIAS,
    CUBLASLT_EPILOGUE_RELU_BIAS,
    CUBLASLT_EPILOGUE_GELU,
    CUBLASLT_EPILOGUE_GELU_BIAS,
    CUBLASLT_EPILOGUE_GELU_AUX,
    CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
    CUBLASLT_EPILOGUE_DGELU,
    CUBLASLT_EPILOGUE_BGRADA,
    CUBLASLT_EPILOGUE_BGRADB
};
enum {
    CUBLASLT_MATMUL_DESC_TRANSA,
    CUBLASLT_MATMUL_DESC_TRANSB,
    CUBLASLT_MATMUL_DESC_EPILOGUE,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER,
    CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
    CUBLASLT_MATMUL_DESC_SCALE_TYPE,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
};
enum { CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET };

struct cublasLtMatmulAlgo_t {
};
struct cublasLtMatmulHeuristicResult_t {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
};

__WM_HOST_CALL(cublasStatus_t, cublasLtCreate)
__WM_HOST_CALL(cublasStatus_t, cublasLtDestroy)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmul)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulAlgoGetHeuristic)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulDescCreate)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulDescDestroy)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulDescSetAttribute)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulPreferenceCreate)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulPreferenceDestroy)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatmulPreferenceSetAttribute)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatrixLayoutCreate)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatrixLayoutDestroy)
__WM_HOST_CALL(cublasStatus_t, cublasLtMatrixLayoutSetAttribute)
