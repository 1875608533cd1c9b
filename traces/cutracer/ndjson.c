/* CUTracer's usual form: a JSON object a line, with its keys in any order. */
#include <stdio.h>

#include "base/json.h"
#include "traces/cutracer/cutracer.h"
#include "traces/cutracer/json_line.h"
#include "traces/cutracer/reader.h"
#include "traces/cutracer/skim.h"
#include "traces/cutracer/table.h"
#include "traces/rows/log_text.h"

typedef struct {
    wm_cutracer_reader common;
    wm_opcode_table table;
    bool started;        /* text before the first object is passed over */
    bool awaits_records; /* the latest metadata says that memory was traced, and none came yet */
    char made_up[16];    /* an opcode for a record that describes itself */
} json_reader;

/* ---- Metadata ---- */

static wm_status read_name(json_reader *reader, const wm_ndjson_line *line, wm_error *err)
{
    const wm_ndjson_key id = wm_ndjson_string(line, WM_KEY_mangled_name).length
                                 ? WM_KEY_mangled_name
                                 : WM_KEY_unmangled_name;
    if (!wm_ndjson_string(line, id).length)
        return WM_OK;
    wm_buffer text = {0};
    wm_buffer_printf(&text, "{\"name\":%.*s}", (int)line->values[id].length,
                     line->values[id].start);
    json_t *object = NULL;
    json_error_t fault;
    const wm_status status = text.failed
                                 ? wm_fail_memory(err)
                                 : wm_json_load(wm_buffer_span(&text), 0, &object, &fault, err);
    wm_buffer_free(&text);
    if (!object)
        return status == WM_OK ? wm_ndjson_fail(line, id, err) : status;
    reader->common.name = wm_arena_string(&reader->common.records.holder->import->launch.arena,
                                          json_string_value(json_object_get(object, "name")));
    json_decref(object);
    return reader->common.name ? WM_OK : wm_fail_memory(err);
}

static wm_status read_sizes(const wm_ndjson_line *line, wm_row_sizes *sizes, wm_error *err)
{
    uint64_t dynamic = 0;
    uint64_t architecture = 0;
    WM_TRY(wm_ndjson_number(line, WM_KEY_nregs, UINT32_MAX, &sizes->registers, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_shmem_static, INT32_MAX, &sizes->shared, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_shmem_dynamic, INT32_MAX, &dynamic, err));
    sizes->shared += dynamic;
    if (wm_ndjson_number(line, WM_KEY_sm_family, UINT16_MAX, &architecture, err) == WM_OK)
        sizes->architecture = (uint32_t)architecture;
    if (!line->values[WM_KEY_grid].start && !line->values[WM_KEY_block].start)
        return WM_OK;
    WM_TRY(wm_ndjson_triple(line, WM_KEY_grid, &sizes->grid, err));
    WM_TRY(wm_ndjson_triple(line, WM_KEY_block, &sizes->block, err));
    if (wm_launch_check_size(sizes->grid, sizes->block, err) != WM_OK)
        return wm_fail(err, WM_ERR_INPUT, "%s; the trace is damaged", err->message);
    return WM_OK;
}

/* A kernel may well touch no memory. That is a launch, and no reason to refuse its folder. */
static wm_status end_file(json_reader *reader, wm_error *err)
{
    if (reader->awaits_records)
        WM_TRY(wm_cutracer_add_idle(&reader->common, err));
    reader->awaits_records = false;
    reader->common.name = NULL;
    reader->common.sizes = (wm_row_sizes){0};
    reader->common.earlier_launches = reader->common.records.holder->launches.count;
    wm_opcode_table_free(&reader->table);
    return WM_OK;
}

static wm_status read_metadata(json_reader *reader, const wm_ndjson_line *line, wm_error *err)
{
    wm_row_sizes sizes = {0};
    WM_TRY(end_file(reader, err));
    WM_TRY(read_name(reader, line, err));
    WM_TRY(read_sizes(line, &sizes, err));
    reader->common.sizes = sizes;
    wm_span modes = line->values[WM_KEY_instrument_modes];
    reader->awaits_records = wm_log_cut(&modes, "\"mem_", NULL);
    const wm_span instructions = line->values[WM_KEY_instructions];
    return instructions.start ? wm_opcode_table_read(&reader->table, instructions, err) : WM_OK;
}

/* ---- Records ---- */

/* A record of values has its space, direction and size, which is enough where the table fails. */
static wm_span make_up_opcode(json_reader *reader, const wm_ndjson_line *line, uint64_t space,
                              uint64_t bytes)
{
    static const char *const letters[] = {[WM_NVBIT_LOCAL] = "L",
                                          [WM_NVBIT_GENERIC] = "",
                                          [WM_NVBIT_GLOBAL] = "G",
                                          [WM_NVBIT_SHARED] = "S"};
    const wm_span loads = line->values[WM_KEY_is_load];
    if (!space || space > WM_NVBIT_SHARED || !loads.start || wm_count_bits((uint32_t)bytes) != 1 ||
        bytes > WM_MAX_WIDTH)
        return (wm_span){0};
    snprintf(reader->made_up, sizeof reader->made_up, "%s%s.%s%u",
             wm_span_is(loads, "true") || wm_span_is(loads, "1") ? "LD" : "ST", letters[space],
             bytes < 4 ? "U" : "", (uint32_t)bytes * 8);
    return wm_span_of(reader->made_up);
}

static wm_status find_opcode(json_reader *reader, wm_ndjson_line *line, wm_error *err)
{
    wm_span *opcode = &line->record.opcode;
    uint64_t id = UINT64_MAX;
    uint64_t space = 0;
    uint64_t bytes = 0;
    WM_TRY(wm_ndjson_number(line, WM_KEY_opcode_id, UINT64_MAX, &id, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_static_memory_space, UINT32_MAX, &space, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_mem_space, UINT32_MAX, &space, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_access_size, UINT32_MAX, &bytes, err));
    *opcode = wm_cutracer_opcode(wm_ndjson_string(line, WM_KEY_sass));
    if (!opcode->length)
        *opcode = wm_opcode_table_find(&reader->table, id, space);
    if (!opcode->length)
        *opcode = make_up_opcode(reader, line, space, bytes);
    return WM_OK;
}

static wm_status read_record(json_reader *reader, wm_ndjson_line *line, bool has_values,
                             wm_error *err)
{
    wm_sass_record *record = &line->record;
    wm_cutracer_origin origin = {.has_values = has_values};
    wm_dim3 block;
    uint64_t mask = 0;
    if (!line->values[WM_KEY_addrs].start || !line->values[WM_KEY_warp].start)
        return wm_ndjson_fail(line, line->values[WM_KEY_addrs].start ? WM_KEY_warp : WM_KEY_addrs,
                              err);
    if (!line->has_addresses) /* this says what is wrong with them */
        return wm_skim_numbers(&line->values[WM_KEY_addrs], record->row.addresses, WM_WARP_LANES,
                               err);
    WM_TRY(wm_ndjson_triple(line, WM_KEY_cta, &block, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_warp, INT64_MAX, &record->row.member.x, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_ctx, UINT64_MAX, &origin.context, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_grid_launch_id, UINT64_MAX, &origin.id, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_pc, INT64_MAX, &record->pc, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_active_mask, UINT32_MAX, &mask, err));
    WM_TRY(find_opcode(reader, line, err));
    record->row.block = (wm_place){block.x, block.y, block.z};
    record->row.mask = (uint32_t)mask;
    record->has_mask = line->values[WM_KEY_active_mask].start != NULL;
    record->has_pc = line->values[WM_KEY_pc].start != NULL;
    reader->awaits_records = false;
    return wm_cutracer_add(&reader->common, origin, record, err);
}

static wm_status count_transfer(json_reader *reader, const wm_ndjson_line *line, wm_error *err)
{
    wm_cutracer_origin origin = {0};
    WM_TRY(wm_ndjson_number(line, WM_KEY_ctx, UINT64_MAX, &origin.context, err));
    WM_TRY(wm_ndjson_number(line, WM_KEY_grid_launch_id, UINT64_MAX, &origin.id, err));
    return wm_cutracer_add_transfer(&reader->common, origin, err);
}

static wm_status read_line(json_reader *reader, wm_span text, wm_error *err)
{
    text = wm_span_trim(text);
    if (!text.length || (!reader->started && !wm_span_contains(text, "\"type\"") &&
                         !wm_span_contains(text, "{\"") && !memchr(text.start, '\0', text.length)))
        return WM_OK;
    reader->started = true;
    wm_ndjson_line line;
    WM_TRY(wm_ndjson_line_read(text, &line, err));
    const wm_span type = wm_ndjson_string(&line, WM_KEY_type);
    reader->common.records.holder->lines.met_record |= type.length != 0;
    if (wm_span_is(type, "mem_addr_trace") || wm_span_is(type, "mem_trace"))
        return read_record(reader, &line, false, err);
    if (wm_span_is(type, "mem_value_trace"))
        return read_record(reader, &line, true, err);
    if (wm_span_is(type, "tma_trace"))
        return count_transfer(reader, &line, err);
    if (!type.length && line.values[WM_KEY_addrs].start)
        return wm_ndjson_fail(&line, WM_KEY_type, err);
    return wm_span_is(type, "kernel_metadata") ? read_metadata(reader, &line, err) : WM_OK;
}

/* Junk brings no newline of its own, so a whole record can follow it. */
static wm_status read_after_junk(json_reader *reader, wm_span line, wm_error *err)
{
    const char *junk = memrchr(line.start, '\0', line.length);
    if (!junk)
        return WM_OK;
    const wm_span rest = {junk + 1, line.length - (size_t)(junk + 1 - line.start)};
    const wm_status status = read_line(reader, rest, err);
    return status == WM_ERR_INPUT ? WM_OK : status;
}

static wm_status take_line(void *context, wm_span line, wm_error *err)
{
    json_reader *reader = context;
    wm_holder *holder = reader->common.records.holder;
    if (read_line(reader, line, err) == WM_OK)
        return WM_OK;
    if (holder->lines.unterminated && err->status == WM_ERR_INPUT)
        wm_error_set(err, WM_ERR_INPUT, "the trace is cut short in the middle of this line");
    WM_TRY(wm_holder_bad_line(holder, err));
    return read_after_junk(reader, line, err);
}

static wm_status read_lines(json_reader *reader, wm_error *err)
{
    WM_TRY(wm_holder_each_line(reader->common.records.holder, take_line, reader, err));
    WM_TRY(end_file(reader, err));
    return wm_cutracer_end(&reader->common, err);
}

static wm_status fill(wm_holder *holder, wm_error *err)
{
    json_reader reader = {.common.records.holder = holder};
    const wm_status status = read_lines(&reader, err);
    wm_records_free(&reader.common.records);
    wm_opcode_table_free(&reader.table);
    return status;
}

static wm_status open_json(wm_input *input, wm_source **source, wm_error *err)
{
    return wm_cutracer_open(input, fill, source, err);
}

/* `types` are between quotes. */
static bool has_type(wm_span head, const char *types)
{
    while (wm_log_cut(&head, "\"type\"", NULL)) {
        wm_span type;
        wm_log_skip_spaces(&head);
        if (wm_span_skip(&head, ":") && wm_skim_string(&head, &type, &(wm_error){0}) == WM_OK &&
            type.length && memmem(types, strlen(types), type.start - 1, type.length + 2))
            return true;
    }
    return false;
}

static bool sniff_json(wm_span head)
{
    return has_type(head, "\"kernel_metadata\"\"mem_addr_trace\"\"mem_trace\"\"mem_value_trace\""
                          "\"reg_trace\"\"opcode_only\"\"tma_trace\"");
}

static bool sniff_events(wm_span head)
{
    return has_type(head, "\"kernel_launch\"\"callstack_def\"");
}

const wm_trace_format wm_cutracer_format = {.name = "CUTracer",
                                            .sniff = sniff_json,
                                            .open = open_json,
                                            .launch_number = wm_cutracer_launch_number,
                                            .follows_output = true};
const wm_trace_format wm_cutracer_events_format = {
    .name = "CUTracer events", .sniff = sniff_events, .open = open_json, .lacks_accesses = true};
