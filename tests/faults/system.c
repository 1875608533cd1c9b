/* Files, threads and processes that fail. The names with 64 are what glibc's headers choose. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/faults/injector.h"

static bool disk_is_full(void)
{
    return must_fail(FAULT_WRITE, ENOSPC);
}

static bool disk_is_broken(void)
{
    return must_fail(FAULT_READ, EIO);
}

static bool has(uint32_t condition)
{
    const ledger *books = current_ledger();
    return books && books->conditions & condition;
}

/* As on a real disk, what fits is written, and the next call has the error. */
WRAP(ssize_t, write, int descriptor, const void *bytes, size_t length)
{
    static _Thread_local bool was_cut;
    if (was_cut) {
        was_cut = false;
        errno = ENOSPC;
        return -1;
    }
    if (!disk_is_full())
        return __real_write(descriptor, bytes, length);
    was_cut = length > 1;
    return was_cut ? __real_write(descriptor, bytes, length / 2) : -1;
}

WRAP(int, open64, const char *path, int flags, ...)
{
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list args;
    va_start(args, flags);
    const mode_t mode = is_nameless || flags & O_CREAT ? va_arg(args, mode_t) : 0;
    va_end(args);
    if (is_nameless && has(WITHOUT_TMPFILE)) {
        errno = EOPNOTSUPP;
        return -1;
    }
    const bool fails = (flags & O_ACCMODE) == O_RDONLY ? disk_is_broken() : disk_is_full();
    return fails ? -1 : __real_open64(path, flags, mode);
}

/* A network file system reports a full disk when a written file is closed. */
WRAP(int, close, int descriptor)
{
    const int flags = fcntl(descriptor, F_GETFL);
    const bool was_written =
        flags >= 0 && (flags & O_ACCMODE) != O_RDONLY && lseek(descriptor, 0, SEEK_CUR) > 0;
    const int result = __real_close(descriptor);
    return was_written && disk_is_full() ? -1 : result;
}

WRAP(int, mkostemp64, char *path, int flags)
{
    ledger *books = current_ledger();
    if (books)
        books->temporary_files++;
    const int descriptor = disk_is_full() ? -1 : __real_mkostemp64(path, flags);
    /* Counted again, for a signal to come while the file has its name. */
    if (descriptor >= 0 && books && books->wanted.kind != FAULT_WRITE)
        disk_is_full();
    return descriptor;
}

WRAP(char *, mkdtemp, char *path)
{
    return disk_is_full() ? NULL : __real_mkdtemp(path);
}

WRAP(int, mkdir, const char *path, mode_t mode)
{
    return disk_is_full() ? -1 : __real_mkdir(path, mode);
}

WRAP(int, symlink, const char *target, const char *path)
{
    return disk_is_full() ? -1 : __real_symlink(target, path);
}

WRAP(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return disk_is_full() ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

/* Giving an old file its name back takes no room, so only the first of them can fail. */
WRAP(int, rename, const char *from, const char *to)
{
    const ledger *books = current_ledger();
    return !(books && books->stack_depth) && disk_is_full() ? -1 : __real_rename(from, to);
}

WRAP(ssize_t, sendfile64, int to, int from, off_t *offset, size_t length)
{
    return disk_is_full() ? -1 : __real_sendfile64(to, from, offset, length);
}

WRAP(int, ftruncate64, int descriptor, off_t length)
{
    return disk_is_full() ? -1 : __real_ftruncate64(descriptor, length);
}

WRAP(ssize_t, read, int descriptor, void *bytes, size_t length)
{
    return disk_is_broken() ? -1 : __real_read(descriptor, bytes, length);
}

WRAP(ssize_t, pread64, int descriptor, void *bytes, size_t length, off_t offset)
{
    return disk_is_broken() ? -1 : __real_pread64(descriptor, bytes, length, offset);
}

WRAP(FILE *, fopen64, const char *path, const char *mode)
{
    return disk_is_broken() ? NULL : __real_fopen64(path, mode);
}

WRAP(DIR *, opendir, const char *path)
{
    return disk_is_broken() ? NULL : __real_opendir(path);
}

WRAP(void *, mmap64, void *at, size_t length, int access, int flags, int descriptor, off_t offset)
{
    return must_fail(FAULT_MEMORY, ENOMEM)
               ? MAP_FAILED
               : __real_mmap64(at, length, access, flags, descriptor, offset);
}

WRAP(int, pipe2, int ends[2], int flags)
{
    return must_fail(FAULT_START, EMFILE) ? -1 : __real_pipe2(ends, flags);
}

typedef const posix_spawn_file_actions_t *spawn_actions;

WRAP(int, posix_spawn, pid_t *child, const char *path, spawn_actions actions,
     const posix_spawnattr_t *attributes, char *const *words, char *const *variables)
{
    return must_fail(FAULT_START, EAGAIN)
               ? EAGAIN
               : __real_posix_spawn(child, path, actions, attributes, words, variables);
}

WRAP(int, posix_spawnp, pid_t *child, const char *name, spawn_actions actions,
     const posix_spawnattr_t *attributes, char *const *words, char *const *variables)
{
    return must_fail(FAULT_START, EAGAIN)
               ? EAGAIN
               : __real_posix_spawnp(child, name, actions, attributes, words, variables);
}

/* glibc keeps a thread's memory for the next thread, so it is left out of the count. */
WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    ledger *books = current_ledger();
    if (must_fail(FAULT_START, EAGAIN))
        return EAGAIN;
    pause_injecting();
    const int code = __real_pthread_create(thread, attributes, run, argument);
    resume_injecting();
    if (books && code == 0) {
        books->threads++;
        books->live_threads++;
    }
    return code;
}

WRAP(int, pthread_join, pthread_t thread, void **result)
{
    ledger *books = current_ledger();
    if (books)
        books->live_threads--;
    pause_injecting();
    const int code = __real_pthread_join(thread, result);
    resume_injecting();
    return code;
}

WRAP(uint32_t, wm_core_count, void)
{
    return has(WITH_THREADS) ? 2 : 1;
}
