/* What people get wrong at first, and what they are told. */
#include <sys/time.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/measurements.h"
#include "tests/support/ptx_runs.h"

#define KERNELS(name) HARDWARE_TABLE("kernels/" name)

static void test_messages_give_the_right_form(void)
{
    static const struct {
        const char *options, *message;
    } cases[] = {
        {"arg=a=keys.npy", "write file:keys.npy for a file"},
        {"arg=b=a", "or @a for another argument's buffer"},
        {"arg=a={width=64}", "give them in order"},
        {"arg=a=buf:2^10", "write 1<<N"},
        {"blocks=T,T", "is --block T,T"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_CONTAINS(cases[i].options,
                        ptx_failure("st.global.u32 [%rd4], 1;", cases[i].options).message,
                        cases[i].message);
    write_text("mac.ptx", "// a comment\r.version 8.0\r.target sm_90\r");
    EXPECT_CONTAINS("CR", failure_of(wm_analyze, "mac.ptx", "").message, "CR alone");
    EXPECT_CONTAINS("Python", failure_of(wm_analyze, KERNELS("triton_kernels.py"), "").message,
                    "docs/triton.md");
    EXPECT_CONTAINS(
        "an example with the block that the kernel needs",
        failure_of(wm_analyze, KERNELS("matmul.ptx"), "kernel=tensor_tile regs=32").message,
        "--block 128");
}

static void test_names_beyond_those_of_c(void)
{
    write_text("odd.cu", "__global__ void k(int *größe, int *out) {}\n");
    write_text("odd.ptx", ".version 8.0\n.target sm_90\n.file 1 \"odd.cu\"\n.global .u32 t$1;\n"
                          ".entry k(.param .u64 a, .param .u64 b) {\n.loc 1 1 0\n"
                          ".reg .b32 %r<2>; .reg .b64 %rd<2>;\n"
                          "ld.param.u64 %rd0, [a]; ld.param.u64 %rd1, [b];\n"
                          "ld.global.u32 %r0, [%rd0]; ld.global.u32 %r1, [t$1];\n"
                          "add.u32 %r0, %r0, %r1; mad.wide.u32 %rd1, %r0, 4, %rd1;\n"
                          "st.global.u32 [%rd1], 1; ret; }\n");
    const wm_error example = failure_of(wm_analyze, "odd.ptx", "regs=32");
    EXPECT_CONTAINS("a parameter", example.message, "größe=rand:");
    EXPECT_CONTAINS("a variable", example.message, "t$1=buf");
    wm_result_free(analyzed("odd.ptx", "regs=32 grid=1 block=32 arg=größe=buf arg=t$1=7 "
                                       "arg=out=@größe"));
}

static void expect_warning(const char *workload, const char *options, const char *part, bool wanted)
{
    wm_result *result = analyzed(workload, options);
    EXPECT_EQUAL(options, has_note(result, WM_NOTE_WARNING, part), wanted);
    wm_result_free(result);
}

static void test_launches_that_look_wrong(void)
{
#define NAIVE "kernel=transpose_naive regs=32 arg=n=64 "
#define TILED "kernel=matmul_tiled<32> regs=32 arg=n=64 arg=depth=32 domain=n,n "
    expect_warning(KERNELS("transpose.ptx"), NAIVE "domain=n", "blockIdx.y", true);
    expect_warning(KERNELS("transpose.ptx"), NAIVE "domain=n,n", "blockIdx.y", false);
    expect_warning(KERNELS("matmul.ptx"), TILED, "give --block", true);
    expect_warning(KERNELS("matmul.ptx"), TILED "block=32x32", "give --block", false);
}

static void write_bytes_kernel(void)
{
    write_text(
        "k.cu",
        "template <class T, int N = 1> __global__ void k(unsigned char *keys) { keys[0] = 0; }\n");
    write_text("k.ptx",
               ".version 8.0\n.target sm_90\n.address_size 64\n"
               ".visible .entry _Z1kIfLi1EEvPh(.param .u64 k_param_0) {\n.reg .b64 a;\n.loc 1 1 0\n"
               "ld.param.u64 a, [k_param_0];\nst.global.u8 [a], 0;\nret;\n}\n.file 1 \"k.cu\"\n");
}

#define ONE_WARP "grid=1 block=32 regs=32 "

static void test_bytes_that_get_integers(void)
{
    write_bytes_kernel();
    expect_warning("k.ptx", ONE_WARP "arg=keys=rand:64:256", "was given the bytes of i32", true);
    expect_warning("k.ptx", ONE_WARP "arg=keys=rand:64:256:u8", "was given", false);
    expect_warning("k.ptx", ONE_WARP "arg=keys=rand:64:256:f32", "was given", false);
}

static void test_a_source_that_is_newer_than_its_ptx(void)
{
    write_bytes_kernel();
    expect_warning("k.ptx", ONE_WARP "kernel=k<float>", "k.cu has changed", false);
    REQUIRE(utimes("k.ptx", (const struct timeval[]){{1000, 0}, {1000, 0}}) == 0, NULL);
    expect_warning("k.ptx", ONE_WARP, "k.cu has changed", true);
}

TEST_MAIN(TEST(test_messages_give_the_right_form), TEST(test_names_beyond_those_of_c),
          TEST(test_launches_that_look_wrong), TEST(test_bytes_that_get_integers),
          TEST(test_a_source_that_is_newer_than_its_ptx))
