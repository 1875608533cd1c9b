#include "api/batch/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <lzma.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/output.h"
#include "base/reading.h"
#include "result/result.h"

#define MAGIC_WORDS "warpmem journal "
#define VERSION "1"
static const char magic[] = MAGIC_WORDS VERSION "\n";
enum { MAGIC_BYTES = sizeof magic - 1, OPEN_ATTEMPTS = 100 };
/* zstd cannot do better than 128 KiB in four bytes. */
enum { BEST_RATIO = 32768 };

/* It starts a record, and the text follows in zstd. Under another byte order no checksum fits, and
 * the work is done again. */
typedef struct {
    uint64_t checksum; /* of all that follows it in the record */
    wm_journal_key key;
    uint64_t outcome;
    uint64_t packed_bytes, text_bytes;
} record_head;

typedef struct {
    record_head head;
    uint64_t offset;
} record;

struct wm_journal {
    char *path;
    int descriptor;
    WM_VECTOR(record) earlier; /* in the order of their keys */
    uint64_t found;
    pthread_mutex_t lock; /* for what follows */
    uint64_t reused;
    bool has_grown;
    wm_error failure; /* it ends all writing, since a record after a torn one would be lost */
};

static uint64_t checksum_of(const record_head *whole)
{
    const size_t skipped = sizeof whole->checksum;
    return lzma_crc64((const uint8_t *)whole + skipped,
                      sizeof *whole - skipped + whole->packed_bytes, 0);
}

static int by_key(const void *left, const void *right)
{
    const wm_journal_key *a = &((const record *)left)->head.key;
    const wm_journal_key *b = &((const record *)right)->head.key;
    return a->sweep != b->sweep ? WM_COMPARE(a->sweep, b->sweep)
                                : WM_COMPARE(a->position, b->position);
}

static wm_status read_at(const wm_journal *journal, uint64_t offset, void *bytes, size_t length,
                         wm_error *err)
{
    return wm_read_at(journal->descriptor, offset, bytes, length, journal->path, err);
}

/* The caller frees *whole, also on failure. */
static wm_status read_record(const wm_journal *journal, const record *at, record_head **whole,
                             wm_error *err)
{
    const size_t length = sizeof at->head + at->head.packed_bytes;
    *whole = malloc(length);
    return *whole ? read_at(journal, at->offset, *whole, length, err) : wm_fail_memory(err);
}

/* A checksum shows only that a record is as it was written, by whatever wrote it. */
static bool is_sound(const record_head *whole)
{
    const uint64_t outcome = whole->outcome;
    return checksum_of(whole) == whole->checksum &&
           (outcome == WM_OK || outcome == WM_ERR_LAUNCH || outcome == WM_ERR_LIMIT) &&
           whole->text_bytes / BEST_RATIO < whole->packed_bytes &&
           whole->text_bytes == ZSTD_getFrameContentSize(whole + 1, whole->packed_bytes);
}

/* Moves *end past each whole record. */
static wm_status list_records(wm_journal *journal, uint64_t size, uint64_t *end, wm_error *err)
{
    while (size - *end >= sizeof(record_head)) {
        record next = {.offset = *end};
        WM_TRY(read_at(journal, *end, &next.head, sizeof next.head, err));
        if (!next.head.packed_bytes || next.head.packed_bytes > size - *end - sizeof next.head)
            break;
        record_head *whole = NULL;
        const wm_status status = read_record(journal, &next, &whole, err);
        const bool is_whole = status == WM_OK && whole && is_sound(whole);
        free(whole);
        if (!is_whole)
            return status;
        if (!WM_PUSH(journal->earlier, next))
            return wm_fail_memory(err);
        journal->found += !(next.head.key.position & WM_JOURNAL_ADVICE);
        *end += sizeof next.head + next.head.packed_bytes;
    }
    return WM_OK;
}

static wm_status fail_foreign(const wm_journal *journal, wm_span start, wm_error *err)
{
    wm_span version;
    if (wm_span_skip(&start, MAGIC_WORDS) && wm_span_split(&start, "\n", &version) &&
        wm_parse_unsigned(version, &(uint64_t){0}))
        return wm_fail(err, WM_ERR_INPUT,
                       "%.600s is journal version %.*s, and this warpmem reads version " VERSION
                       "; use a newer warpmem, or name another file with --journal",
                       journal->path, WM_SPAN_ARGS(version));
    return wm_fail(err, WM_ERR_INPUT,
                   "%.600s is in the way, and is no journal of this warpmem; move it, or name "
                   "another file with --journal",
                   journal->path);
}

static wm_status load(wm_journal *journal, wm_error *err)
{
    struct stat info;
    if (fstat(journal->descriptor, &info) != 0)
        return wm_fail_errno(err, errno, "read", journal->path);
    const uint64_t size = (uint64_t)info.st_size;
    char start[2 * MAGIC_BYTES]; /* with room for a longer version */
    const size_t shown = WM_MIN(size, sizeof start);
    uint64_t end = WM_MIN(size, MAGIC_BYTES);
    WM_TRY(read_at(journal, 0, start, shown, err));
    if (!S_ISREG(info.st_mode) || memcmp(start, magic, end) != 0)
        return fail_foreign(journal, (wm_span){start, shown}, err);
    WM_TRY(list_records(journal, size, &end, err));
    if (journal->earlier.count)
        qsort(journal->earlier.items, journal->earlier.count, sizeof(record), by_key);
    else
        end = 0; /* the magic goes with the first record */
    if (end < size && ftruncate(journal->descriptor, (off_t)end) != 0)
        return wm_fail_errno(err, errno, "write", journal->path);
    return WM_OK;
}

static bool still_has_its_name(const wm_journal *journal)
{
    struct stat opened, named;
    return fstat(journal->descriptor, &opened) == 0 && stat(journal->path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* The run that held the lock may have removed the file since we opened it. On a file system without
 * locks, keys and checksums still keep any record from being taken for another. */
static wm_status open_locked(wm_journal *journal, wm_error *err)
{
    for (uint32_t attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
        if (journal->descriptor >= 0)
            close(journal->descriptor);
        journal->descriptor =
            open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
        if (journal->descriptor < 0)
            return wm_fail_errno(err, errno, "write", journal->path);
        if (flock(journal->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            break;
        if (still_has_its_name(journal))
            return WM_OK;
    }
    return wm_fail(err, WM_ERR_INPUT,
                   "%.600s is in use by another run; wait for that, or give each its own output",
                   journal->path);
}

static void release(wm_journal *journal)
{
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    pthread_mutex_destroy(&journal->lock);
    free(journal->earlier.items);
    free(journal->path);
    free(journal);
}

wm_journal *wm_journal_open(const char *path, wm_error *err)
{
    wm_journal *journal = malloc(sizeof *journal);
    if (!journal) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    *journal =
        (wm_journal){.path = strdup(path), .descriptor = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    if ((journal->path ? open_locked(journal, err) : wm_fail_memory(err)) == WM_OK &&
        load(journal, err) == WM_OK)
        return journal;
    release(journal);
    return NULL;
}

bool wm_journal_close(wm_journal *journal, wm_status outcome)
{
    if (!journal)
        return false;
    const bool stays = outcome != WM_OK && (journal->earlier.count ||
                                            (journal->has_grown && wm_status_may_pass(outcome)));
    if (!stays && still_has_its_name(journal))
        unlink(journal->path);
    release(journal);
    return stays;
}

uint64_t wm_journal_found(const wm_journal *journal)
{
    return journal->found;
}

uint64_t wm_journal_reused(const wm_journal *journal)
{
    return journal->reused;
}

static wm_status unpack(const wm_journal *journal, const record_head *whole, wm_buffer *text,
                        wm_error *err)
{
    wm_buffer_repeat(text, ' ', whole->text_bytes);
    if (text->failed)
        return wm_fail_memory(err);
    const size_t length =
        ZSTD_decompress(text->bytes, text->length, whole + 1, whole->packed_bytes);
    if (ZSTD_getErrorCode(length) == ZSTD_error_memory_allocation)
        return wm_fail_memory(err);
    if (length != text->length)
        return wm_fail(err, WM_ERR_IO, "%.600s was changed during the run; run again",
                       journal->path);
    return WM_OK;
}

wm_status wm_journal_get(wm_journal *journal, wm_journal_key key, bool *found, wm_status *outcome,
                         wm_buffer *text, wm_error *err)
{
    const record wanted = {.head.key = key};
    const record *at = journal->earlier.count ? bsearch(&wanted, journal->earlier.items,
                                                        journal->earlier.count, sizeof *at, by_key)
                                              : NULL;
    *found = at != NULL;
    if (!at)
        return WM_OK;
    *outcome = (wm_status)at->head.outcome;
    record_head *whole = NULL;
    wm_status status = read_record(journal, at, &whole, err);
    if (status == WM_OK && whole)
        status = unpack(journal, whole, text, err);
    free(whole);
    pthread_mutex_lock(&journal->lock);
    journal->reused += !(key.position & WM_JOURNAL_ADVICE);
    pthread_mutex_unlock(&journal->lock);
    return status;
}

static wm_status append(wm_journal *journal, const record_head *whole, wm_error *err)
{
    if (journal->failure.status != WM_OK)
        return (*err = journal->failure).status;
    const bool is_first = !journal->earlier.count && !journal->has_grown;
    if ((is_first &&
         wm_write_all(journal->descriptor, magic, MAGIC_BYTES, journal->path, err) != WM_OK) ||
        wm_write_all(journal->descriptor, whole, sizeof *whole + whole->packed_bytes, journal->path,
                     err) != WM_OK) {
        journal->failure = *err;
        return journal->failure.status = err->status = WM_ERR_IO;
    }
    journal->has_grown = true;
    return WM_OK;
}

wm_status wm_journal_put(wm_journal *journal, wm_journal_key key, wm_status outcome, wm_span text,
                         wm_error *err)
{
    const size_t room = ZSTD_compressBound(text.length);
    record_head *whole = malloc(sizeof *whole + room);
    const size_t packed = whole ? ZSTD_compress(whole + 1, room, text.start, text.length, 1) : 0;
    if (!whole || ZSTD_isError(packed)) {
        free(whole);
        return wm_fail_memory(err);
    }
    *whole = (record_head){0, key, outcome, packed, text.length};
    whole->checksum = checksum_of(whole);
    pthread_mutex_lock(&journal->lock);
    const wm_status status = append(journal, whole, err);
    pthread_mutex_unlock(&journal->lock);
    free(whole);
    return status;
}
