/* libFuzzer's hooks. The program runs in an empty folder, and leaves flags with two dashes to us:
 *
 *     fuzzer                                     lists the targets
 *     fuzzer --target=NAME [--seeds=FOLDER] ...  writes its seeds there, and runs libFuzzer */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/fuzz/mutations.h"
#include "tests/fuzz/targets/parts.h"

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer's names */
int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
/* NOLINTEND(readability-identifier-naming) */

/* Of CPU time. libFuzzer's own limit goes by the clock, which a busy machine would reach. */
enum { SECONDS_FOR_AN_INPUT = 5 };

static const fuzz_target *target;
static const char *seed_folder;
static bool shows_outcome;

static const char *flag_value(char *const *words, const char *flag)
{
    for (; *words; words++)
        if (strncmp(*words, flag, strlen(flag)) == 0)
            return *words + strlen(flag);
    return NULL;
}

static void save_seed(const char *name, wm_span input)
{
    static uint32_t count;
    char path[PATH_MAX];
    const char *slash = strrchr(name, '/');
    snprintf(path, sizeof path, "%s/%u-%s", seed_folder, count++, slash ? slash + 1 : name);
    save_file(path, input);
}

static void on_time_out(int signal)
{
    static const char message[] = "broken promise: a small input takes little time\n";
    (void)signal;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    abort();
}

static void allow_seconds(time_t seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {seconds, 0}}, NULL);
}

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    const char *name = flag_value(*words, "--target=");
    for (target = fuzz_targets; target->name && !(name && strcmp(name, target->name) == 0);
         target++)
        if (!name)
            puts(target->name);
    if (!target->name)
        exit(*count == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
    /* An input can name "-" as a file. */
    promise(freopen("/dev/null", "r", stdin), "standard input is empty", NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_time_out}, NULL);
    fuzz_begin();
    shows_outcome = flag_value(*words, "--show") != NULL;
    seed_folder = flag_value(*words, "--seeds=");
    if (seed_folder) {
        fuzz_list_seeds(target, save_seed);
        fuzz_list_findings(target, save_seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wm_error err;
    allow_seconds(SECONDS_FOR_AN_INPUT);
    const wm_status status = fuzz_run(target, (wm_span){(const char *)data, size}, &err);
    allow_seconds(0);
    if (shows_outcome)
        fprintf(stderr, "%s\n", status == WM_OK ? "accepted" : err.message);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    const bool is_text = size && !memchr(data, '\0', size);
    return is_text && seed % 2 ? mutate_text((char *)data, size, room, seed / 2)
                               : LLVMFuzzerMutate(data, size, room);
}
