/* What has to hold for both compilers. The test program defines COMPILER first. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static void names_and_values_stay_text(void)
{
    need_compiler(COMPILER);
    mkdir("-a $(touch x), `b`", 0700);
    mkdir("it's \"here\"", 0700);
    write_text("-a $(touch x), `b`/k \"$HOME\".txt",
               "\xef\xbb\xbf#include \"beside.h\"\r\n#include <far.h>\r\n"
               "static_assert(sizeof(TEXT) == sizeof(\"$(touch x), `y` 'z'\"), \"\");\r\n"
               "static_assert(SUM(1, 2) == 3 && FLAG == 1, \"\");\r\n"
               "__global__ void pair(int *p) { int v[] = {PAIR}; *p = v[0] * v[1]; }\r\n");
    write_text("-a $(touch x), `b`/beside.h",
               "static __global__ void hidden(int *p) { *p = 1; }\n");
    write_text("it's \"here\"/far.h",
               "namespace { __global__ void unnamed(int *p) { *p = 2; } }\n"
               "template <int N, int M> __global__ void sized(int *p) { *p = N * M; }\n");
    wm_cuda_request request = request_for(COMPILER, "-a $(touch x), `b`/k \"$HOME\".txt");
    request.includes = WORDS("it's \"here\"");
    request.defines = WORDS("TEXT=\"$(touch x), `y` 'z'\"", "PAIR=111, 7", "SUM(a,b)=a+b", "FLAG");
    request.instance = "sized<3, 5>";
    request.standard = "c++14";
    wm_buffer ptx = compiled(request);
    EXPECT_CONTAINS("a value with a comma", ptx.bytes, "777");
    EXPECT_CONTAINS("a static kernel", ptx.bytes, "6hiddenPi(");
    EXPECT_CONTAINS("one with no hash in its name", ptx.bytes, "_ZN12_GLOBAL__N_17unnamedEPi(");
    EXPECT_CONTAINS("an instance", ptx.bytes, "_Z5sizedILi3ELi5EEvPi(");
    EXPECT_CONTAINS("the source", ptx.bytes, "-a $(touch x), `b`/k \\\"$HOME\\\".txt\"");
    EXPECT_CONTAINS("a header beside it", ptx.bytes, "-a $(touch x), `b`/beside.h\"");
    EXPECT_CONTAINS("a header elsewhere", ptx.bytes, "it's \\\"here\\\"/far.h\"");
    CU_ASSERT_PTR_NULL(strstr(ptx.bytes, "warpmem-"));
    wm_buffer_free(&ptx);
}

static void the_first_errors_reach_the_user(void)
{
    mkdir("src", 0700);
    write_text("above.h",
               "\n#define TEN(x) x x x x x x x x x x\n__device__ int f() { return first; }\n");
    write_text("src/bad.cu", "#include \"../above.h\"\n"
                             "__global__ void k(int *p) { TEN(TEN(*p = later;)) }\n");
    const wm_error err = compile_failure(request_for(COMPILER, "src/bad.cu"));
    EXPECT_EQUAL("status", err.status, WM_ERR_INPUT);
    EXPECT_CONTAINS("who", err.message,
                    "src/bad.cu: " COMPILER " cannot compile it:\nsrc/../above.h");
    EXPECT_CONTAINS("the line", err.message, "return first;");
    CU_ASSERT_PTR_NULL(strstr(err.message, "warpmem-"));
}

static void a_macro_that_is_defined_again_is_refused(void)
{
    write_text("tile.h", "// The tile.\n#define TILE 32\n");
    write_text("again.cu", "#include \"tile.h\"\nint a[TILE];\n");
    const wm_cuda_request request = request_for(COMPILER, "again.cu");
    wm_error err;
    bool is_used;
    EXPECT_EQUAL("status", wm_cuda_check_macro(&request, "TILE", "32", &is_used, &err),
                 WM_ERR_USAGE);
    EXPECT_TEXT(
        "message", err.message,
        "tile.h:2: TILE is defined again here, so a value from the command line would be "
        "lost; put the definition between '#ifndef TILE' and '#endif'\n    #define TILE 32");
}
