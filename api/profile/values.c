/* Numbers and units. Nsight Compute writes numbers as the user's locale does, and scales them by
 * powers of 1,000 unless it is told otherwise. */
#include <math.h>
#include <string.h>

#include "api/profile/reader.h"
#include "base/loose_text.h"

enum { GROUP = 3, MOST_DIGITS = 40, MOST_EXPONENT = 30, PRINTED_PLACES = 2 };

typedef struct {
    double digits;   /* as one whole number */
    uint32_t places; /* how many follow the decimal mark */
    int64_t exponent;
    char decimal;  /* the decimal mark, if the number proves which it is */
    char doubtful; /* its only mark, if that could be either */
} number;

typedef struct {
    char last;          /* of the marks */
    bool mixed;         /* an earlier one was different */
    uint32_t count;     /* of the marks */
    uint32_t run, size; /* the digits since the last mark, and all of them */
    bool uneven;        /* an earlier group is of no usual size; India's have 2 digits */
} marks;

/* Spaces and apostrophes only ever group digits. */
static char take_mark(wm_span *text)
{
    static const char *const spaces[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
    for (size_t i = 0; i < WM_ARRAY_LEN(spaces); i++)
        if (wm_span_skip(text, spaces[i]))
            return ' ';
    if (wm_span_skip(text, ","))
        return ',';
    return wm_span_skip(text, ".") ? '.' : '\0';
}

static marks take_digits(wm_span *text, double *digits)
{
    marks seen = {0};
    while (text->length && seen.size < MOST_DIGITS) {
        if (wm_is_digit(*text->start)) {
            *digits = *digits * 10 + (*text->start - '0');
            *text = (wm_span){text->start + 1, text->length - 1};
            seen.run++;
            seen.size++;
            continue;
        }
        const char mark = take_mark(text);
        if (!mark)
            break;
        seen.uneven |= seen.mixed || (seen.count && (seen.run < GROUP - 1 || seen.run > GROUP));
        seen.mixed = seen.count && mark != seen.last;
        seen.last = mark;
        seen.count++;
        seen.run = 0;
    }
    return seen;
}

/* A metric with instances has them after its total, as "(1; 2)" or as their number in braces. */
static wm_span without_instances(wm_span text)
{
    wm_span total = text;
    wm_span_split(&text, "({", &total);
    return wm_span_trim(total);
}

static bool parse_number(wm_span text, number *read)
{
    *read = (number){0};
    text = without_instances(text);
    const bool starts_with_zero = text.length && *text.start == '0';
    const marks seen = take_digits(&text, &read->digits);
    const bool has_exponent = wm_span_skip(&text, "e");
    if (!seen.run || seen.uneven ||
        (has_exponent ? !wm_parse_signed(text, &read->exponent) : text.length != 0) ||
        read->exponent > MOST_EXPONENT || read->exponent < -MOST_EXPONENT)
        return false;
    if (!seen.count)
        return true;
    if (seen.last == ' ' || (seen.count > 1 && !seen.mixed)) {
        if (seen.last != ' ')
            read->decimal = seen.last == ',' ? '.' : ',';
        return seen.run == GROUP && !seen.mixed;
    }
    const uint32_t leading = seen.size - seen.run;
    if (seen.count == 1 && seen.run == GROUP && leading && leading <= GROUP && !starts_with_zero &&
        !has_exponent) {
        read->doubtful = seen.last;
    } else {
        read->decimal = seen.last;
        read->places = seen.run;
    }
    return true;
}

static double value_of(const number *read, double scale)
{
    const double power = pow(10, fabs((double)read->exponent - read->places));
    return read->exponent >= read->places ? read->digits * scale * power
                                          : read->digits * scale / power;
}

void wm_number_style_see(wm_number_style *style, wm_span text)
{
    number read;
    if (parse_number(text, &read))
        style->for_point += (read.decimal == '.') - (read.decimal == ',');
}

static bool is_one_of(wm_span word, const char *words)
{
    for (wm_span rest = wm_span_of(words), each; wm_span_split(&rest, " ", &each);)
        if (wm_span_is_alike(word, each))
            return true;
    return false;
}

static double time_scale(wm_span unit)
{
    static const char *const names[] = {"ns nsecond", "us usecond \xc2\xb5s \xce\xbcs",
                                        "ms msecond", "s second"};
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++)
        if (is_one_of(unit, names[i]))
            return pow(1000, (double)i);
    return NAN;
}

static double count_scale(wm_span unit)
{
    static const char prefixes[] = {'k', 'm', 'g', 't'};
    static const char plain[] = "byte bytes B sector sectors request inst thread warp block "
                                "register SM wavefront";
    if (!unit.length || is_one_of(unit, plain))
        return 1;
    const char *prefix = memchr(prefixes, *unit.start | ' ', sizeof prefixes);
    const wm_span rest = {unit.start + 1, unit.length - 1};
    return prefix && (!rest.length || is_one_of(rest, plain))
               ? pow(1000, (double)(prefix - prefixes + 1))
               : NAN;
}

/* NAN for a unit that does not suit the quantity. */
static double scale_of(wm_quantity quantity, wm_span unit)
{
    wm_span numerator = unit;
    wm_span_split(&unit, "/", &numerator);
    if (quantity == WM_IS_PERCENT)
        return !numerator.length || wm_span_is(numerator, "%") ? 0.01 : NAN;
    return quantity == WM_IS_TIME ? time_scale(numerator) : count_scale(numerator);
}

static wm_status fail_number(wm_span text, wm_error *err)
{
    return wm_fail(err, WM_ERR_INPUT, "'%.*s' is not a number", WM_SPAN_ARGS(text));
}

wm_status wm_profile_take_value(wm_profile *profile, size_t launch, wm_metric metric, wm_span text,
                                wm_span unit, wm_number_style *style, wm_error *err)
{
    wm_reading *reading = &profile->readings.items[launch].at[metric];
    const wm_metric_info *info = &wm_metric_table[metric];
    wm_span plain = text;
    wm_span_skip(&plain, "(!) "); /* as it flags a metric that could not be collected */
    if (reading->given || !text.length || wm_span_is(plain, "no data") ||
        wm_span_is(plain, "n/a") || wm_span_is(plain, "nan"))
        return WM_OK;
    number read;
    if (!parse_number(text, &read)) {
        fail_number(text, err);
        return wm_error_prefix(err, "%s: ", info->name);
    }
    const double scale = scale_of(info->quantity, unit);
    if (isnan(scale))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s: '%.*s' is not a known unit for it; export with --print-units base, "
                       "and keep the units",
                       info->name, WM_SPAN_ARGS(unit));
    const bool is_count = scale == 1 && info->quantity != WM_IS_RATIO;
    const double value = value_of(&read, scale);
    const double last_place = (double)read.exponent - WM_MAX(read.places, PRINTED_PLACES);
    *reading = (wm_reading){true, value, scale * pow(10, last_place) / 2};
    /* A count has no fraction, so there a mark before anything but zeros groups digits. */
    if (read.doubtful && (!is_count || fmod(read.digits, 1000) == 0) &&
        !WM_PUSH(style->doubts, (wm_doubtful_reading){launch, metric, read.doubtful, is_count}))
        return wm_fail_memory(err);
    return WM_OK;
}

void wm_number_style_settle(const wm_number_style *style, char separator, wm_profile *profile)
{
    /* Spreadsheets put semicolons between cells where the comma is the decimal mark. */
    const bool has_point = style->for_point ? style->for_point > 0 : separator != ';';
    for (size_t i = 0; i < style->doubts.count; i++) {
        const wm_doubtful_reading *doubt = &style->doubts.items[i];
        if ((doubt->mark == '.') == has_point && (style->for_point || !doubt->is_count))
            profile->readings.items[doubt->launch].at[doubt->metric].value /= 1000;
    }
}

wm_status wm_profile_count(wm_span text, uint64_t *count, wm_error *err)
{
    number read = {0};
    if (text.length && !parse_number(text, &read))
        return fail_number(text, err);
    *count = (uint64_t)fmin(round(value_of(&read, 1)), 0x1p63);
    return WM_OK;
}
