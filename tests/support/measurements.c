#include "tests/support/measurements.h"

#include "tests/support/files.h"
#include "tests/support/harness.h"

measurements measurements_open(const char *path)
{
    measurements table = {.text = read_file(path)};
    table.rest = wm_span_trim(wm_span_of(wm_buffer_view(&table.text)));
    wm_span_split(&table.rest, "\n", &table.header);
    return table;
}

bool measurements_next(measurements *table)
{
    if (wm_span_split(&table->rest, "\n", &table->row))
        return true;
    wm_buffer_free(&table->text);
    return false;
}

wm_span measured_text(const measurements *table, const char *column)
{
    wm_span names = table->header;
    wm_span cells = table->row;
    wm_span name;
    wm_span cell;
    do
        REQUIRE(wm_span_split(&names, ",", &name) && wm_span_split(&cells, ",", &cell), NULL);
    while (!wm_span_is(wm_span_trim(name), column));
    return wm_span_trim(cell);
}

uint64_t measured(const measurements *table, const char *column)
{
    uint64_t value = 0;
    REQUIRE(wm_parse_unsigned(measured_text(table, column), &value), NULL);
    return value;
}
