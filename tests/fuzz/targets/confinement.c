/* Inputs can name files and compilers. The linker sends the library's calls here (targets.cmake),
 * where all but the scratch folder looks empty. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/fuzz/targets/parts.h"

static char scratch[PATH_MAX];
static bool is_confined;

void confine(bool is_on)
{
    is_confined = is_on;
}

void confine_to_current_folder(void)
{
    promise(getcwd(scratch, sizeof scratch) && setenv("TMPDIR", scratch, 1) == 0,
            "the scratch folder has a name", NULL);
}

static bool may_open(const char *path)
{
    const size_t length = strlen(scratch);
    const bool starts_inside =
        path[0] != '/' || (strncmp(path, scratch, length) == 0 && strchr("/", path[length]));
    if (!is_confined || (starts_inside && !strstr(path, "..")))
        return true;
    errno = ENOENT;
    return false;
}

typedef int open_fn(const char *path, int flags, ...);
typedef FILE *fopen_fn(const char *path, const char *mode);
typedef DIR *opendir_fn(const char *path);
typedef int spawn_fn(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
                     const posix_spawnattr_t *attributes, char *const *words,
                     char *const *environment);

open_fn real_open __asm__("__real_open64"), confined_open __asm__("__wrap_open64");
fopen_fn real_fopen __asm__("__real_fopen64"), confined_fopen __asm__("__wrap_fopen64");
opendir_fn real_opendir __asm__("__real_opendir"), confined_opendir __asm__("__wrap_opendir");
spawn_fn refuse_spawn __asm__("__wrap_posix_spawn");
spawn_fn refuse_spawnp __asm__("__wrap_posix_spawnp") __attribute__((alias("__wrap_posix_spawn")));

int confined_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return may_open(path) ? real_open(path, flags, mode) : -1;
}

FILE *confined_fopen(const char *path, const char *mode)
{
    return may_open(path) ? real_fopen(path, mode) : NULL;
}

DIR *confined_opendir(const char *path)
{
    return may_open(path) ? real_opendir(path) : NULL;
}

int refuse_spawn(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *words, char *const *environment)
{
    (void)program, (void)actions, (void)attributes, (void)words, (void)environment;
    *child = 0;
    return ENOENT;
}
