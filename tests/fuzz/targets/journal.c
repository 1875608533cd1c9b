/* The target for journals. It mends their checksums, which would hide all that is behind them. */
#include <lzma.h>
#include <string.h>

#include "tests/fuzz/targets/parts.h"

/* The words that start a record. */
enum { CHECKSUM, SWEEP, POSITION, OUTCOME, PACKED_BYTES, TEXT_BYTES, HEAD_WORDS };

static void mend_checksums(wm_buffer *file)
{
    uint64_t head[HEAD_WORDS];
    for (size_t at = strlen("warpmem journal 1\n"); at + sizeof head <= file->length;
         at += sizeof head + head[PACKED_BYTES]) {
        uint8_t *record = (uint8_t *)file->bytes + at;
        memcpy(head, record, sizeof head);
        if (head[PACKED_BYTES] > file->length - at - sizeof head)
            return;
        head[CHECKSUM] =
            lzma_crc64(record + sizeof *head, sizeof head - sizeof *head + head[PACKED_BYTES], 0);
        memcpy(record, head, sizeof *head);
    }
}

static wm_status resume(wm_span content, size_t choice, wm_error *err)
{
    save_file("input.journal", content);
    wm_journal *journal = wm_journal_open("input.journal", err);
    if (!journal)
        return err->status;
    wm_options *options = small_launch_options();
    set_option(options, "blocks", "32,2048");
    wm_options_use_journal(options, journal);
    const wm_status status =
        use_result(run_workload(wm_sweep, "vecadd", options, err), choice, err);
    wm_journal_close(journal, WM_ERR_CANCELLED);
    wm_options_free(options);
    return status;
}

wm_status fuzz_journal(wm_span input, wm_error *err)
{
    wm_buffer file = {0};
    wm_buffer_add(&file, input.start, input.length);
    mend_checksums(&file);
    const wm_status status = resume(wm_buffer_span(&file), input.length, err);
    wm_buffer_free(&file);
    return status;
}

void seed_journal(fuzz_sink *add)
{
    wm_error err;
    promise(resume(wm_span_of(""), 0, &err) == WM_OK, "a journal is written", &err);
    wm_buffer journal = load_file("input.journal"), seed = {0};
    wm_buffer_text(&seed, "j");
    wm_buffer_add(&seed, journal.bytes, journal.length);
    add("journal", wm_buffer_span(&seed));
    wm_buffer_free(&journal);
    wm_buffer_free(&seed);
}
