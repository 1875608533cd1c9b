/* Marks for a profiler. */
#pragma once

__WM_HOST_CALL(int, nvtxMark)
__WM_HOST_CALL(int, nvtxMarkA)
__WM_HOST_CALL(int, nvtxRangePop)
__WM_HOST_CALL(int, nvtxRangePush)
__WM_HOST_CALL(int, nvtxRangePushA)
