/* Memory that runs out. Defining malloc here replaces it for every library in the process. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/vector.h"
#include "tests/faults/injector.h"
#include "traces/spool.h"

enum { GROWN_ONE_BY_ONE = 6, SPILLING_MEMORY = 256 };

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static bool is_refused(void)
{
    return must_fail(FAULT_MEMORY, ENOMEM);
}

static void *counted(void *block, int32_t change)
{
    ledger *books = current_ledger();
    if (books && block)
        books->live_blocks += change;
    return block;
}

void *malloc(size_t size)
{
    return is_refused() ? NULL : counted(__libc_malloc(size), 1);
}

void *calloc(size_t nmemb, size_t size)
{
    return is_refused() ? NULL : counted(__libc_calloc(nmemb, size), 1);
}

void *realloc(void *ptr, size_t size)
{
    return is_refused() ? NULL : counted(__libc_realloc(ptr, size), ptr == NULL);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return is_refused() ? NULL : counted(__libc_memalign(alignment, size), 1);
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = aligned_alloc(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

/* The start of the block is spoiled, so that a use after this shows in the output. */
void free(void *ptr)
{
    if (ptr && current_ledger())
        explicit_bzero(ptr, WM_MIN(malloc_usable_size(ptr), 4096));
    __libc_free(counted(ptr, -1));
}

/* An arena serves most requests without malloc, but any of them could be the one that needs it. */

WRAP(void *, wm_arena_alloc, wm_arena *arena, size_t count, size_t size)
{
    return is_refused() ? NULL : __real_wm_arena_alloc(arena, count, size);
}

WRAP(void *, wm_arena_copy, wm_arena *arena, const void *items, size_t count, size_t size)
{
    return is_refused() ? NULL : __real_wm_arena_copy(arena, items, count, size);
}

WRAP(char *, wm_arena_text, wm_arena *arena, const char *text, size_t length)
{
    return is_refused() ? NULL : __real_wm_arena_text(arena, text, length);
}

WRAP(char *, wm_arena_string, wm_arena *arena, const char *text)
{
    return is_refused() ? NULL : __real_wm_arena_string(arena, text);
}

WRAP(char *, wm_arena_vprintf, wm_arena *arena, const char *format, va_list args)
{
    return is_refused() ? NULL : __real_wm_arena_vprintf(arena, format, args);
}

WRAP(char *, wm_arena_printf, wm_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = __wrap_wm_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

/* Likewise, a short vector is left no room to spare, so that each push can fail. */
WRAP(bool, wm_vector_grow, void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    if (!__real_wm_vector_grow(items_address, capacity, wanted, item_size))
        return false;
    if (wanted <= GROWN_ONE_BY_ONE)
        *capacity = wanted;
    return true;
}

WRAP(wm_spool *, wm_spool_new, size_t memory, wm_error *err)
{
    const ledger *books = current_ledger();
    return __real_wm_spool_new(books && books->conditions & WITH_SPILLS ? SPILLING_MEMORY : memory,
                               err);
}
