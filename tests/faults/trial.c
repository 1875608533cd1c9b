#include "tests/faults/trial.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "reports/svg/svg.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

enum { MOST_WORDS = 64, PATIENCE_SECONDS = 60, FEW_DESCRIPTORS = 32 };

int __real_main(int argc, char **argv);

void *shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED, NULL);
    return memory;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind;
    return place->level ? remove(path) : 0;
}

void set_the_scene(const scenario *scene)
{
    REQUIRE(nftw("out", remove_entry, FEW_DESCRIPTORS, FTW_DEPTH | FTW_PHYS) == 0, NULL);
    const char *option = strstr(scene->line, "-o out/");
    char path[PATH_MAX];
    if (!option || sscanf(option, "-o %99s", path) != 1)
        return;
    write_text(path, "as it was");
    if (scene->conditions & WITH_OLD_PLOTS)
        write_text("out/r.occupancy.svg", "<svg " WM_SVG_SIGNATURE ">\n");
    if (scene->conditions & WITH_JOURNAL) {
        wm_buffer journal = read_file("made/journal");
        write_bytes("out/r.json.journal", journal.bytes, journal.length);
        wm_buffer_free(&journal);
    }
}

static void describe_file(const char *name, trial *result)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "out/%s", name);
    struct stat info;
    REQUIRE(lstat(path, &info) == 0, NULL);
    wm_buffer content = S_ISREG(info.st_mode) ? read_file(path) : (wm_buffer){0};
    wm_buffer_printf(&result->files, "%s:%lx ", name,
                     crc32_z(0, (const uint8_t *)content.bytes, content.length));
    wm_buffer_free(&content);
}

void list_files(trial *result)
{
    wm_buffer_clear(&result->files);
    result->has_journal = false;
    struct dirent **entries = NULL;
    const int count = scandir("out", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strstr(name, ".journal"))
            result->has_journal = true;
        else if (name[strspn(name, ".")])
            describe_file(name, result);
        free(entries[i]);
    }
    free(entries);
}

static int32_t count_descriptors(void)
{
    int32_t count = 0;
    for (int descriptor = 0; descriptor < FEW_DESCRIPTORS; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static _Noreturn void play(const scenario *scene, ledger *books, site_table *sites)
{
    static char name[] = "warpmem";
    char *words[MOST_WORDS + 1] = {name};
    int count = 1;
    for (char *rest = strdup(scene->line); rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, " ");
    /* A shell starts background jobs with SIGINT ignored, and nohup does that to SIGHUP. */
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    const int32_t before = count_descriptors();
    start_injecting(books, sites);
    const int status = __real_main(count, words);
    stop_injecting();
    books->open_descriptors = count_descriptors() - before;
    books->has_returned = true;
    _exit(status);
}

static void collect(int descriptor, wm_buffer *text)
{
    wm_buffer_clear(text);
    char piece[4096];
    for (ssize_t got; (got = pread(descriptor, piece, sizeof piece, (off_t)text->length)) > 0;)
        wm_buffer_add(text, piece, (size_t)got);
    close(descriptor);
}

/* Orphans come to this process. Those that were killed may take a moment to end. */
static bool has_living_orphans(void)
{
    bool found = false;
    for (int status = 0; wait(&status) > 0;)
        found |= !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL;
    return found;
}

void run_trial(const scenario *scene, fault wanted, site_table *sites, trial *result)
{
    static ledger *books;
    if (!books) {
        books = shared_memory(sizeof *books);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }
    *books = (ledger){.wanted = wanted, .conditions = scene->conditions, .notes_sites = sites};
    const int out = memfd_create("out", MFD_CLOEXEC), errors = memfd_create("err", MFD_CLOEXEC);
    fflush(stdout);
    const pid_t child = fork();
    REQUIRE(child >= 0, NULL);
    if (child == 0) {
        dup2(open("in/raw.trace", O_RDONLY), STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        play(scene, books, sites);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child, NULL);
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    list_files(result);
    books->has_children = has_living_orphans();
    memcpy(&result->books, books, sizeof *books);
    collect(out, &result->out);
    collect(errors, &result->errors);
}

void free_trial(trial *result)
{
    wm_buffer_free(&result->out);
    wm_buffer_free(&result->errors);
    wm_buffer_free(&result->files);
}
