/* Finding and running compilers, with scripts standing in for them. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/cuda/process.h"
#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define NVCC_BANNER "Cuda compilation tools, release 12.4, V12.4.1"

static void install(const char *path, const char *banner, const char *work)
{
    wm_buffer script = {0};
    wm_buffer_printf(&script,
                     "#!/bin/sh\nPATH=/usr/bin:/bin\ncase $1 in\n--version) echo '%s' ;;\n"
                     "--list-gpu-arch) echo compute_75 compute_100 compute_80 compute_90 ;;\n"
                     "*) %s ;;\nesac\n",
                     banner, work);
    write_text(path, wm_buffer_view(&script));
    chmod(path, 0700);
    wm_buffer_free(&script);
}

static void expect_compiler(const char *wanted, const char *found)
{
    const wm_cuda_request request = request_for(wanted, "k.cu");
    wm_cuda_output output;
    wm_error err;
    REQUIRE(wm_cuda_compile(&request, &output, &err) == WM_OK, &err);
    EXPECT_TEXT("compiler", output.compiler, found);
    wm_buffer_free(&output.ptx);
}

/* The later tests use what this one installs. */
static void the_best_compiler_is_found(void)
{
    static const char *const folders[] = {"bin", "home", "home/bin", "scratch"};
    for (size_t i = 0; i < WM_ARRAY_LEN(folders); i++)
        mkdir(folders[i], 0700);
    write_text("k.cu", "");
    setenv("PATH", "bin", 1);
    setenv("TMPDIR", "scratch", 1);
    unsetenv("CUDA_HOME");
    unsetenv("CUDA_PATH");
    unsetenv("WARPMEM_CUDA_COMPILER");
    EXPECT_CONTAINS("none", compile_failure(request_for(NULL, "k.cu")).message, "install clang");
    wm_ptxas_report report;
    wm_error err;
    EXPECT_EQUAL("no ptxas", wm_ptxas_ask(wm_span_of(""), "sm_90", "k", &report, &err), WM_OK);
    EXPECT_EQUAL("no ptxas", report.registers, 0);

    install("bin/clang-15", "clang version 15.0.7", "true");
    install("bin/clang++-18", "Ubuntu clang version 18.1.3", "true");
    expect_compiler(NULL, "clang 18.1");
    install("home/bin/nvcc", NVCC_BANNER, "echo \"$@\" > warpmem-main.ptx");
    setenv("CUDA_PATH", "home", 1);
    expect_compiler(NULL, "nvcc 12.4");
    setenv("WARPMEM_CUDA_COMPILER", "clang-15", 1);
    expect_compiler(NULL, "clang 15.0");
    expect_compiler("NVCC", "nvcc 12.4");
}

static void the_nearest_architecture_is_taken(void)
{
    static const struct {
        uint32_t wanted;
        const char *option;
    } cases[] = {{70, "-arch sm_75 "}, {86, "-arch sm_80 "}, {90, "-arch sm_90a "}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_cuda_request request = request_for("nvcc", "k.cu");
        request.architecture = cases[i].wanted;
        wm_buffer options = compiled(request);
        EXPECT_CONTAINS("options", options.bytes, cases[i].option);
        wm_buffer_free(&options);
    }
}

static void what_cannot_work_is_named(void)
{
    install("bin/gcc", "gcc (Debian) 12.2.0", "true");
    install("bin/old", "clang version 9.0.1", "true");
    install("bin/mute", NVCC_BANNER, "exit 1");
    install("bin/loud", NVCC_BANNER, "yes 'k.cu(1): error' | head -n 300000 >&2; exit 1");
    static const struct {
        const char *compiler, *path, *define, *standard, *part;
    } cases[] = {
        {"absent", "k.cu", "A", NULL, "the compiler 'absent' was not found"},
        {"bin/gcc", "k.cu", "A", NULL, "neither nvcc nor clang"},
        {"old", "k.cu", "A", NULL, "needs clang 14 or newer"},
        {"mute", "k.cu", "A", NULL, "does not say why"},
        {"loud", "k.cu", "A", NULL, "k.cu(1): error\n..."},
        {"nvcc", "absent.cu", "A", NULL, "absent.cu: cannot open"},
        {"nvcc", "bin", "A", NULL, "ordinary file"},
        {"nvcc", "k.cu", "=1", NULL, "cannot define '=1'"},
        {"nvcc", "k.cu", "A-B", NULL, "cannot define 'A-B'"},
        {"nvcc", "k.cu", "A=1\nint b;", NULL, "on one line"},
        {"nvcc", "k.cu", "A=1\\", NULL, "on one line"},
        {"nvcc", "k.cu", "A", "c++17;ls", "not a C++ standard"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_cuda_request request = request_for(cases[i].compiler, cases[i].path);
        request.defines = WORDS(cases[i].define);
        request.standard = cases[i].standard;
        EXPECT_CONTAINS("message", compile_failure(request).message, cases[i].part);
    }
}

static void a_compiler_that_never_ends_is_stopped(void)
{
    wm_error err;
    wm_workspace space;
    wm_process process = {.seconds = 1};
    install("bin/slow", NVCC_BANNER, "sleep 100");
    REQUIRE(wm_workspace_open(&space, &err) == WM_OK, &err);
    WM_PROCESS_ADD(&process, wm_workspace_absolute(&space, "bin/slow"));
    EXPECT_EQUAL("status", wm_process_run(&process, &space, &err), WM_ERR_INPUT);
    EXPECT_CONTAINS("message", err.message, "did not finish in 1 s");
    wm_process_free(&process);
    wm_workspace_close(&space);
}

static void an_interruption_still_ends_the_process(void)
{
    install("bin/impatient", NVCC_BANNER, "kill -TERM $PPID; sleep 100");
    const pid_t child = fork();
    if (child == 0)
        _exit((int)compile_failure(request_for("impatient", "k.cu")).status);
    int status;
    REQUIRE(waitpid(child, &status, 0) == child, NULL);
    CU_ASSERT(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
}

static void *compile_with(void *macro)
{
    wm_cuda_request request = request_for("bin/echo", "k.cu");
    request.defines = WORDS(macro);
    wm_cuda_output output;
    wm_error err;
    wm_cuda_compile(&request, &output, &err);
    return output.ptx.bytes;
}

static void threads_do_not_share_files(void)
{
    static char names[][8] = {"FIRST", "SECOND", "THIRD", "FOURTH"};
    pthread_t threads[WM_ARRAY_LEN(names)];
    install("bin/echo", NVCC_BANNER, "cat - warpmem-main.cu > warpmem-main.ptx");
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++)
        REQUIRE(pthread_create(&threads[i], NULL, compile_with, names[i]) == 0, NULL);
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++) {
        void *text;
        pthread_join(threads[i], &text);
        EXPECT_CONTAINS("its own definition", text ? text : "", names[i]);
        free(text);
    }
}

static void nothing_is_left_behind(void)
{
    EXPECT_EQUAL("the folder is empty", rmdir("scratch"), 0);
    CU_ASSERT(file_exists("k.cu"));
    EXPECT_CONTAINS("no folder", compile_failure(request_for("nvcc", "k.cu")).message, "TMPDIR");
}

static void source_is_told_by_name_or_content(void)
{
    static const struct {
        const char *path, *head;
        bool is_cuda;
    } cases[] = {
        {"K.CU", "/* a long licence", true},
        {"k.txt", "\xef\xbb\xbf__global__ void k();", true},
        {"k", "# include <vector>\n", true},
        {"k.wm", "// as __global__ void k()\nload a[0];", false},
        {"k.csv", "# include the stores\nsite\n\"__global__\"\n", false},
        {"k.cu/trace", "", false},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_EQUAL(cases[i].path, wm_cuda_sniff(cases[i].path, wm_span_of(cases[i].head)),
                     cases[i].is_cuda);
}

TEST_MAIN(TEST(the_best_compiler_is_found), TEST(the_nearest_architecture_is_taken),
          TEST(what_cannot_work_is_named), TEST(a_compiler_that_never_ends_is_stopped),
          TEST(an_interruption_still_ends_the_process), TEST(threads_do_not_share_files),
          TEST(nothing_is_left_behind), TEST(source_is_told_by_name_or_content))
