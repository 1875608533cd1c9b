/* Expressions have C's values, whether they are folded, computed by threads or part of a size. */
#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/patterns.h"

#include <inttypes.h>

/* With i = 7, m = -7, u = 7u, f = 2.5f and big = 2^40. */
static const struct {
    const char *text;
    int64_t value;
} pure[] = {
    {"1 + i * 2 - 3", 12},
    {"i - 2 - 1", 4},
    {"m / 2", -3},
    {"m % 4", -3},
    {"100 / i % 5", 4},
    {"m >> 1", -4},
    {"(unsigned)m >> 28", 15},
    {"1 << i + 1", 256},
    {"i & 3 | 8 ^ 1", 11},
    {"i & 4 == 4", 1},
    {"~i", -8},
    {"~u", 4294967288},
    {"-u", 4294967289},
    {"!i + !!m + +i", 8},
    {"m < u", 0},
    {"m < (long)u", 1},
    {"(i > 7) + 2 * (i >= 7) + 4 * (i <= 6) + 8 * (i != 6)", 10},
    {"u - 8", 4294967295},
    {"u - 8ll", -1},
    {"m * 1ul > 0", 1},
    {"i * 0x40000000", -1073741824},
    {"big / i", 157073089682},
    {"(int)(big + 5)", 5},
    {"(char)(i * 20)", -116},
    {"(uint8_t)m + (short)m", 242},
    {"(unsigned char)m << 8", 63744},
    {"(bool)big + (bool)f + (bool)(i - 7)", 2},
    {"i && 8", 1},
    {"i < 0 || m < 0 && i == 8", 0},
    {"i < 0 && 1 / (i - 7)", 0},
    {"i > 0 || 1 / (i - 7)", 1},
    {"i == 7 ? 3 : 1 / (i - 7)", 3},
    {"i ? m : u", 4294967289},
    {"i < 0 ? 1 : i < 9 ? 2 : 3", 2},
    {"(int)(f * i)", 17},
    {"(int)-f", -2},
    {"i / 2.0 == 3.5", 1},
    {"0.1f * i == 0.1 * i", 0},
    {"int(1e2 / i) + static_cast<int>(.5f * 4)", 16},
    {"min(i, m) * max(i, 2) + abs(m)", -42},
    {"min(u, m)", 7},
    {"__popc(m) + __popcll(big)", 31},
    {"__clz(i) + __clzll(big)", 52},
    {"__ffs(i + 1) + __ffs(i - 7) + __ffsll(big)", 45},
    {"__umulhi(m, 16)", 15},
    {"__mulhi(m, 16)", -1},
    {"floorf(f) + ceil(f) + fabsf(-f) * 2 + sqrt(i + 2) + fminf(f, 1)", 14},
    {"__float_as_int(f)", 0x40200000},
    {"010 + 0x10 + 0b11 + 'a' + warpSize + true", 157},
    {"sizeof(2147483648) + sizeof(0x80000000) + sizeof(1.f) + sizeof(i + big)", 24},
    {"-1 < 0xffffffff", 0},
    {"-1 < 4294967295", 1},
    {"sizeof(double3) + sizeof(half2) + sizeof(unsigned long long int) + sizeof f", 40},
};

static void expect_value(const char *before, const char *expression, int64_t value)
{
    wm_buffer text = {0};
    wm_buffer want = {0};
    wm_buffer_printf(&text,
                     "block 1; global char low[1 << 32], high[1 << 32]; %s\n"
                     "unsigned long bits = (long)(%s); load low[(unsigned)bits], high[bits >> 32];",
                     before, expression);
    wm_buffer_printf(&want, "load low:1 1 %" PRIu32 "; load high:1 1 %" PRIu64, (uint32_t)value,
                     (uint64_t)value >> 32);
    expect_requests(wm_buffer_view(&text), NULL, wm_buffer_view(&want));
    wm_buffer_free(&text);
    wm_buffer_free(&want);
}

#define CONSTANTS                                                                                \
    "const int i = 7, m = -7; const unsigned u = 7; const float f = 2.5f; const long big = 1ll " \
    "<< 40;"
#define VARIABLES                                                                                 \
    "int i = threadIdx.x + 7, m = -i; unsigned u = i; float f = i - 4.5f; long big = 1ll << i + " \
    "33;"

static void test_values(void)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(pure); i++) {
        expect_value(CONSTANTS, pure[i].text, pure[i].value);
        expect_value(VARIABLES, pure[i].text, pure[i].value);
        wm_buffer before = {0};
        wm_buffer_printf(&before, CONSTANTS "const long value = %s; param through = value;",
                         pure[i].text);
        expect_value(wm_buffer_view(&before), "through", pure[i].value);
        wm_buffer_free(&before);
    }
}

static void test_assignments(void)
{
    static const struct {
        const char *before, *text;
        int64_t value;
    } cases[] = {
        {VARIABLES "int j = i++;", "j * 100 + i", 708},
        {VARIABLES "int j = --i;", "j * 100 + i", 606},
        {VARIABLES "int j = i; i = 1;", "j", 7},
        {VARIABLES "i += 3; i *= 4; i -= 1; i /= 2; i %= 10;", "i", 9},
        {VARIABLES "i <<= 4; i >>= 1; i |= 1; i ^= 8; i &= 0x3f;", "i", 49},
        {VARIABLES "i *= f;", "i", 17},
        {VARIABLES "uint8_t c = 250; c += i;", "c", 1},
        {VARIABLES "bool b = i; b += 2;", "b", 1},
        {VARIABLES "int j; j = m = i = 3;", "i + m + j", 9},
        {VARIABLES, "(i++, i++, i)", 9},
        {VARIABLES "bool b = m > 0 && i++; b = m < 0 || i++; b = m < 0 && i++;", "i * 10 + b", 81},
        {VARIABLES "int j = m < 0 ? i++ : m++;", "j * 100 + i * 10 + m", 773},
        {VARIABLES "int2 v = {i, 1}; v = make_int2(v.y, v.x);", "v.x * 10 + v.y", 17},
        {VARIABLES "int3 v = make_int3(1, 2, i); v = -v * 2 + v; v.x++;", "v.x + v.y + v.z", -9},
        {VARIABLES "auto w = u; { int w = 1; w++; }", "w - 8", 4294967295},
        {VARIABLES "int half = 2, block = 3; block *= half; block++;", "block", 7},
        {VARIABLES "typedef struct P { char c; int v[2]; } P; P p = {1, {i}}, q = p; q.v[1] = 2;",
         "q.c + q.v[0] + q.v[1] + p.v[1]", 10},
        {VARIABLES
         "int r[2][3] = {1, 2, 3, 4}; for (int k = 0; k < 3; k++) r[1][k] += r[0][k] * i;",
         "r[1][0] * 10000 + r[1][1] * 100 + r[1][2]", 111421},
        {VARIABLES "int2 r[] = {{1, 2}, {3, 4}}; int s = 0;"
                   "for (int k = 0; k < 2; k++) s = s * 10 + r[k].y;",
         "s", 24},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_value(cases[i].before, cases[i].text, cases[i].value);
}

TEST_MAIN(TEST(test_values), TEST(test_assignments))
