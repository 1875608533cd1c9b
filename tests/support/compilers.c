#include "tests/support/compilers.h"

#include "gen/cuda/toolchain.h"
#include "tests/support/harness.h"

void need_compiler(const char *compiler)
{
    wm_error err;
    wm_workspace space;
    wm_cuda_compiler found;
    REQUIRE(wm_workspace_open(&space, &err) == WM_OK, &err);
    const wm_status status = wm_cuda_find_compiler(&space, compiler, &found, &err);
    wm_workspace_close(&space);
    if (status != WM_OK)
        skip_tests(err.message);
}

wm_cuda_request request_for(const char *compiler, const char *path)
{
    return (wm_cuda_request){.path = path, .compiler = compiler, .architecture = 90};
}

wm_buffer compiled(wm_cuda_request request)
{
    wm_error err;
    wm_cuda_output output;
    REQUIRE(wm_cuda_compile(&request, &output, &err) == WM_OK, &err);
    return output.ptx;
}

wm_error compile_failure(wm_cuda_request request)
{
    wm_error err;
    wm_cuda_output output;
    const wm_status status = wm_cuda_compile(&request, &output, &err);
    wm_buffer_free(&output.ptx);
    REQUIRE(status != WM_OK, NULL);
    return err;
}
