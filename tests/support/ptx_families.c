#include "tests/support/ptx_families.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "tests/support/harness.h"

/* The first rows hold every pair of edge values. */
enum { ROWS = 1024, EDGE_ROWS = EDGE_VALUES * EDGE_VALUES, CONSTANT_ROWS = 6 };

typedef struct {
    const family *family;
    trial trial;
    number_type types[1 + PTX_SOURCES];
    uint32_t sources;
} member;

static wm_span next_word(const char **text, const char *separators)
{
    const wm_span word = {*text, strcspn(*text, separators)};
    *text += word.length + (word.start[word.length] != '\0');
    return word;
}

static bool has_word(const char *code, wm_span word)
{
    for (const char *at = code; *at && *at != ' '; at++)
        if ((at == code || at[-1] == '.') && *at == *word.start &&
            strncmp(at, word.start, word.length) == 0 && strchr(". ", at[word.length]))
            return true;
    return false;
}

bool has(const trial *t, const char *word)
{
    return has_word(t->code, wm_span_of(word));
}

uint32_t which(const trial *t, const char *words)
{
    uint32_t place = 0;
    while (*words && !has_word(t->code, next_word(&words, " ")))
        place++;
    return place;
}

static number_type operand_type(const trial *t, char letter)
{
    const number_type first = t->types[0];
    if (letter == 'e' || (letter >= '1' && letter <= '3'))
        return letter == 'e' ? first : t->types[letter - '1'];
    const uint32_t bits = letter == 'w'   ? 2 * first.bits
                          : letter == 'h' ? first.bits / 2
                          : letter == 'p' ? 1
                          : letter == 'q' ? 64
                                          : 32;
    return (number_type){.bits = bits, .elements = 1};
}

static uint32_t register_bits(number_type type)
{
    return type.bits == 1 ? 1 : WM_MAX(16, type.bits * type.elements);
}

static member member_of(const family *f, const char *code)
{
    member m = {.family = f, .trial.code = code, .sources = (uint32_t)strlen(f->operands) - 1};
    for (uint32_t found = 0; *code && found < WM_ARRAY_LEN(m.trial.types);) {
        const number_type type = number_type_named(next_word(&code, ". "));
        if (type.bits)
            m.trial.types[found++] = type;
    }
    for (uint32_t i = 0; i <= m.sources; i++)
        m.types[i] = operand_type(&m.trial, f->operands[i]);
    return m;
}

static uint64_t source_value(const member *m, uint32_t source, uint32_t row, uint64_t *seed)
{
    static const uint32_t counts[EDGE_VALUES] = {0,
                                                 1,
                                                 2,
                                                 3,
                                                 4,
                                                 5,
                                                 7,
                                                 8,
                                                 15,
                                                 16,
                                                 17,
                                                 24,
                                                 30,
                                                 31,
                                                 32,
                                                 33,
                                                 40,
                                                 63,
                                                 64,
                                                 65,
                                                 255,
                                                 256,
                                                 257,
                                                 65536,
                                                 INT32_MAX,
                                                 UINT32_MAX - 31,
                                                 UINT32_MAX - 1,
                                                 UINT32_MAX};
    const number_type type = m->types[1 + source];
    uint32_t nth = random_below(seed, 4 * EDGE_VALUES);
    if (row < (m->sources == 1 ? EDGE_VALUES : EDGE_ROWS))
        nth = (source == 0 ? row : source == 1 ? row / EDGE_VALUES : nth) % EDGE_VALUES;
    if (type.bits == 1)
        return nth % 2;
    /* What lies above the type must make no difference. */
    const uint64_t above = random_next(seed) & ~wm_low_bits(type.bits * type.elements);
    return above | (m->family->operands[1 + source] == 'n' ? counts[nth % EDGE_VALUES]
                                                           : test_value(type, nth, seed));
}

static bool agree(number_type type, uint64_t got, uint64_t want, uint32_t slack)
{
    got &= wm_low_bits(type.bits);
    want &= wm_low_bits(type.bits);
    return got == want || WM_MAX(got, want) - WM_MIN(got, want) <= slack ||
           (type.exponent_bits && isnan(real_of(type, got)) && isnan(real_of(type, want)));
}

/* Returns whether `got` will do, having set *want. */
static bool is_right(const member *m, const ptx_row *row, uint64_t got, uint64_t *want)
{
    const number_type to = m->types[0];
    const bool by_element = m->family->operands[0] == 'e';
    bool right = true;
    *want = 0;
    for (uint32_t i = 0; i < to.elements; i++) {
        trial t = m->trial;
        uint64_t *in[] = {&t.a, &t.b, &t.c, &t.e};
        for (uint32_t s = 0; s < m->sources; s++) {
            const number_type type = m->types[1 + s];
            *in[s] = by_element ? row->in[s] >> i * type.bits & wm_low_bits(type.bits)
                                : row->in[s] & wm_low_bits(type.bits * type.elements);
        }
        const uint64_t value = m->family->expect(&t);
        *want |= by_element ? (value & wm_low_bits(to.bits)) << i * to.bits : value;
        /* All of the register counts, though it be wider than the type. */
        number_type element = to;
        element.bits = to.elements == 1 ? WM_MAX(2, register_bits(to)) : to.bits;
        right &= t.is_open || agree(element, got >> i * to.bits, *want >> i * to.bits, t.slack);
    }
    return right;
}

static void expect_rows(const member *m, const ptx_row *rows)
{
    for (uint32_t i = 0; i < ROWS + CONSTANT_ROWS; i++) {
        const ptx_row *row = &rows[i < ROWS ? i : i - CONSTANT_ROWS];
        const uint64_t got = i < ROWS ? row->loaded : row->constant;
        uint64_t want = 0;
        if (is_right(m, row, got, &want))
            continue;
        fprintf(stderr, "with %s %" PRIx64 ", %" PRIx64 ", %" PRIx64 ", %" PRIx64 ":\n",
                i < ROWS ? "loaded" : "constant", row->in[0], row->in[1], row->in[2], row->in[3]);
        EXPECT_EQUAL(m->trial.code, got, want);
        return;
    }
    CU_PASS("every row is right");
}

static void expect_member(const family *f, const char *pattern, uint64_t *seed)
{
    wm_buffer code = {0};
    wm_buffer_text(&code, pattern);
    if (!strchr(pattern, ' '))
        wm_buffer_printf(&code, " d%.*s;", 3 * ((int)strlen(f->operands) - 1), ", a, b, c, e");
    ptx_snippet snippet = {.code = wm_buffer_view(&code)};
    const char *last_line = strrchr(snippet.code, '\n');
    const member m = member_of(f, last_line ? last_line + 1 : snippet.code);
    for (uint32_t i = 0; i <= m.sources; i++)
        snippet.bits[i] = register_bits(m.types[i]);
    ptx_row rows[ROWS] = {0};
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t source = 0; source < m.sources; source++)
            rows[row].in[source] = source_value(
                &m, source, row < ROWS - CONSTANT_ROWS / 2 ? row : random_below(seed, EDGE_ROWS),
                seed);
    wm_error err;
    if (run_ptx_snippet(&snippet, rows, ROWS, CONSTANT_ROWS, &err) == WM_OK)
        expect_rows(&m, rows);
    else
        EXPECT_TEXT(snippet.code, err.message, "");
    wm_buffer_free(&code);
}

static void expand(const family *f, const char *pattern, uint64_t *seed)
{
    const char *open = strchr(pattern, '(');
    if (!open) {
        expect_member(f, pattern, seed);
        return;
    }
    const char *rest = strchr(open, ')') + 1;
    for (const char *at = open + 1; at < rest;) {
        const wm_span choice = next_word(&at, "/)");
        wm_buffer text = {0};
        wm_buffer_add(&text, pattern, (size_t)(open - pattern));
        wm_buffer_add(&text, choice.start, choice.length);
        wm_buffer_text(&text, rest);
        expand(f, wm_buffer_view(&text), seed);
        wm_buffer_free(&text);
    }
}

void expect_families(const family *families, size_t count)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++)
        expand(&families[i], families[i].pattern, &seed);
}
