#include "traces/csv/cell.h"

#include <string.h>

/* A double holds every whole number below this. */
#define EXACT_IN_A_DOUBLE (UINT64_C(1) << 53)

/* The length of the space at the start or the end of `text`, or 0. Text that was pasted together
 * has no-break spaces and byte-order marks too. */
static size_t space_length(wm_span text, bool at_end)
{
    static const char *const spaces[] = {" ", "\t", "\xc2\xa0", WM_BYTE_ORDER_MARK};
    if (!text.length || (signed char)text.start[at_end ? text.length - 1 : 0] > ' ')
        return 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(spaces); i++) {
        const size_t length = strlen(spaces[i]);
        if (length <= text.length &&
            memcmp(text.start + (at_end ? text.length - length : 0), spaces[i], length) == 0)
            return length;
    }
    return 0;
}

static wm_span trim(wm_span text)
{
    for (size_t length = 0; (length = space_length(text, false)) != 0;)
        text = wm_span_after(text, length);
    for (size_t length = 0; (length = space_length(text, true)) != 0;)
        text.length -= length;
    return text;
}

/* Moves what precedes the separator from *row to the result, trimmed. */
static wm_span take_plain(wm_span *row, char separator)
{
    if (separator == ' ') /* any number of them make one */
        *row = trim(*row);
    const char *end = memchr(row->start, separator, row->length);
    const wm_span text = {row->start, end ? (size_t)(end - row->start) : row->length};
    *row = end ? wm_span_after(*row, text.length + 1) : (wm_span){0};
    return trim(text);
}

wm_csv_cell_outcome wm_csv_cell_take(wm_span *row, char separator, wm_csv_cell *cell)
{
    if (!row->start)
        return WM_CSV_CELL_NONE_LEFT;
    const char *const end = row->start + row->length;
    *cell = (wm_csv_cell){take_plain(row, separator), false};
    if (!cell->text.length || cell->text.start[0] != '"')
        return WM_CSV_CELL_TAKEN;
    const char *const start = cell->text.start + 1;
    const char *quote = start;
    while ((quote = memchr(quote, '"', (size_t)(end - quote))) != NULL && quote + 1 < end &&
           quote[1] == '"')
        quote += 2;
    if (!quote)
        return WM_CSV_CELL_OPEN;
    *cell = (wm_csv_cell){{start, (size_t)(quote - start)}, true};
    *row = (wm_span){quote + 1, (size_t)(end - quote) - 1};
    if (separator == ' ' && row->length && row->start[0] == ' ')
        return WM_CSV_CELL_TAKEN;
    return take_plain(row, separator).length ? WM_CSV_CELL_STRAY_TEXT : WM_CSV_CELL_TAKEN;
}

wm_span wm_csv_cell_value(wm_csv_cell cell)
{
    static const char *const absent[] = {"nan", "na", "n/a", "<na>", "#n/a", "null", "none", "-"};
    wm_span value = cell.quoted ? trim(cell.text) : cell.text;
    if (value.length && !wm_is_digit(value.start[0]))
        for (size_t i = 0; i < WM_ARRAY_LEN(absent); i++)
            if (wm_span_is(value, absent[i]))
                value.length = 0;
    return value;
}

static wm_span take_digits(wm_span *text)
{
    wm_span digits = {text->start, 0};
    while (digits.length < text->length && wm_is_digit(text->start[digits.length]))
        digits.length++;
    *text = wm_span_after(*text, digits.length);
    return digits;
}

/* pandas writes a column of integers with gaps as 4.0, and NumPy as 4.000000000000000000e+00.
 * Returns what is wrong with the number, or NULL. */
static const char *read_decimal_fraction(wm_span text, uint64_t *number)
{
    static const char *const not_whole = "is not a whole number; write it in decimal, or in hex "
                                         "after 0x, with no separators or units";
    static const char *const rounded = "has lost digits, or may have; write the number in full, or "
                                       "in hex after 0x, which spreadsheets leave alone";
    const wm_span whole = take_digits(&text);
    const bool has_point = wm_span_skip(&text, ".") || wm_span_skip(&text, ",");
    wm_span fraction = has_point ? take_digits(&text) : (wm_span){text.start, 0};
    int64_t exponent = 0;
    const bool has_exponent = wm_span_skip(&text, "e");
    if (!whole.length || (has_exponent ? !wm_parse_signed(text, &exponent) : text.length != 0))
        return not_whole;
    if (!has_exponent && fraction.length == 3 && whole.length <= 3 && whole.start[0] != '0')
        return "could have a thousands separator or a decimal point; write digits only";
    if (exponent < 0)
        return not_whole;
    if ((uint64_t)exponent > fraction.length)
        return rounded;
    if (!wm_parse_unsigned(whole, number))
        return "is too large for 64 bits";
    for (; exponent > 0 && *number < EXACT_IN_A_DOUBLE; exponent--) {
        *number = *number * 10 + (uint64_t)(fraction.start[0] - '0');
        fraction = wm_span_after(fraction, 1);
    }
    if (*number >= EXACT_IN_A_DOUBLE)
        return rounded;
    while (wm_span_skip(&fraction, "0")) {
    }
    return fraction.length ? not_whole : NULL;
}

/* As printf's %08x and %016x leave a number. */
static bool is_padded(wm_span digits)
{
    return digits.length >= 8 && digits.start[0] == '0' && wm_is_digit(digits.start[1]);
}

wm_status wm_csv_cell_number(wm_span value, uint64_t *number, wm_error *err)
{
    wm_span digits = value;
    /* An apostrophe is how a spreadsheet's user keeps a long number from being rounded. */
    if (digits.length && (digits.start[0] == '+' || digits.start[0] == '\''))
        digits = wm_span_after(digits, 1);
    if (wm_parse_unsigned(digits, number))
        return is_padded(digits) && *number > 9
                   ? wm_fail(err, WM_ERR_INPUT,
                             "'%.*s' could be hex or decimal; put 0x before it, or drop the zeros",
                             WM_SPAN_ARGS(value))
                   : WM_OK;
    const char *problem = wm_span_skip(&digits, "-")
                              ? "is negative; where there is none, leave the cell empty"
                              : read_decimal_fraction(digits, number);
    return problem ? wm_fail(err, WM_ERR_INPUT, "'%.*s' %s", WM_SPAN_ARGS(value), problem) : WM_OK;
}

/* Apostrophes in front count as nothing here, so that adding one can always be undone. */
static bool starts_like_formula(wm_span text)
{
    while (wm_span_skip(&text, "'") || wm_span_skip(&text, " ")) {
    }
    return text.length && text.start[0] && strchr("=+-@\t\r\n", text.start[0]);
}

void wm_csv_cell_read_text(wm_csv_cell cell, wm_buffer *out)
{
    wm_span text = cell.text;
    if (starts_like_formula(text))
        wm_span_skip(&text, "'");
    for (const char *quote = NULL;
         cell.quoted && (quote = memchr(text.start, '"', text.length)) != NULL;) {
        const size_t length = (size_t)(quote - text.start) + 1;
        wm_buffer_add(out, text.start, length);
        text = wm_span_after(text, length + 1);
    }
    wm_buffer_add(out, text.start, text.length);
}

void wm_csv_cell_write_text(const char *text, wm_buffer *out)
{
    const wm_span whole = wm_span_of(text);
    const bool quoted = strpbrk(text, ",;|\t\"\r\n#") || trim(whole).length != whole.length;
    wm_buffer_repeat(out, '"', quoted);
    wm_buffer_repeat(out, '\'', starts_like_formula(whole));
    for (wm_span rest = whole, piece; wm_span_split(&rest, "\"", &piece);) {
        wm_buffer_add(out, piece.start, piece.length);
        wm_buffer_text(out, rest.start ? "\"\"" : "");
    }
    wm_buffer_repeat(out, '"', quoted);
}
