/* How soon the program answers a one-line pattern, against a start that does nothing. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/timing.h"

enum { ROUNDS = 200 };

static double time_program(const char *const *words)
{
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const double start = now();
    if (posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0)
        give_up(&(wm_error){.message = "the program failed"});
    const double seconds = now() - start;
    posix_spawn_file_actions_destroy(&actions);
    return seconds;
}

void bench_start(void)
{
    static const char *const version[] = {WARPMEM_PROGRAM, "--version", NULL};
    static const char *const verbs[] = {"analyze", "explain", "advise"};
    printf("A one-line pattern, in milliseconds\n%-20s %10s %10s %8s\n", "", "answer", "--version",
           "ratio");
    for (size_t i = 0; i < WM_ARRAY_LEN(verbs); i++) {
        const char *const line[] = {WARPMEM_PROGRAM,
                                    verbs[i],
                                    "--block=32",
                                    "-e",
                                    "shared float t[32][32]; load t[threadIdx.x][0];",
                                    NULL};
        double answer = 0, idle = 0;
        for (uint32_t round = 0; round < ROUNDS; round++) {
            answer += time_program(line);
            idle += time_program(version);
        }
        printf("%-20s %10.1f %10.1f %7.1fx\n", verbs[i], answer * 1000 / ROUNDS,
               idle * 1000 / ROUNDS, answer / idle);
    }
    printf("\n");
}
