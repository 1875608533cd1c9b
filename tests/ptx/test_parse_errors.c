/* PTX that is wrong, cut off or too large. */
#include <stdlib.h>

#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_modules.h"

#define OUTSIDE(text) PTX_MODULE_HEADER "\n" text
#define INSIDE(code) PTX_MODULE_HEADER ".entry k { .reg .b32 %r<4>;\n" code "\n}"

static void expect_error(const char *text, const char *message)
{
    wm_error err = {0};
    wm_ptx_module *module = wm_ptx_parse("a.ptx", wm_span_of(text), &err);
    EXPECT_EQUAL(message, err.status, WM_ERR_INPUT);
    EXPECT_CONTAINS(message, err.message, message);
    wm_ptx_module_free(module);
}

static void test_messages(void)
{
    static const char *const cases[][2] = {
        {"", "a.ptx:1: expected '.version', found the end of the file"},
        {".target sm_90", "a.ptx:1: expected '.version', found '.target'"},
        {".version 8.0 .target debug", "expected an architecture"},
        {".version 8.0 .target sm_70\n.address_size 32", "a.ptx:2: 32-bit addresses are not"},
        {"Fatbin elf code:\narch = sm_90\n", "holds no PTX"},
        {OUTSIDE("Fatbin ptx code:\n.version 8.0"), "a.ptx:3: a second PTX module"},
        {OUTSIDE("#define N 4"), "a.ptx:2: expected a kernel (.entry), a function (.func) or a "
                                 "variable, found '#'; run the C preprocessor first"},
        {OUTSIDE("/* never\nends"), "a.ptx:2: this comment does not end"},
        {OUTSIDE(".file 1 \"a.cu\n"), "a.ptx:2: this string does not end"},
        {OUTSIDE(".global .float x;"), "a.ptx:2: expected a type, such as .b32, found '.float'"},
        {OUTSIDE(".global .align 3 .b8 x;"), "a power of two after .align, found 3"},
        {OUTSIDE(".global .b8 x[-1];"), "'x' has a size that is negative or above 1 TiB"},
        {OUTSIDE(".global .b8 x[1<<32][1<<32];"), "'x' has a size"},
        {OUTSIDE(".global .b8 x[2] = {1, 2, 3};"), "more initial values than elements"},
        {OUTSIDE(".global .b8 x[2][1<<30] = {{1}, {2}};"), "more than 256 MiB"},
        {OUTSIDE(".global .b8 x[8] = {0xFF(x), 0xFF00(x)};"), "'x' holds part of an address"},
        {OUTSIDE(".global .b8 x[8] = {0xFF00(x)};"), "'x' holds part of an address"},
        {OUTSIDE(".global .u32 x = x;"), "'x' holds part of an address"},
        {OUTSIDE(".global .u64 x = y;"), "a.ptx:2: 'y' is not declared"},
        {OUTSIDE(".global .u64 x = %clock;"), "expected a variable or a function, found '%clock'"},
        {OUTSIDE(".shared .u32 x = 1;"), "only .global and .const"},
        {OUTSIDE(".func f { }\n.func f { }"), "a.ptx:3: 'f' was already defined on line 2"},
        {OUTSIDE(".entry k(.reg .b32 a) { }"), "have to be in .param"},
        {OUTSIDE(".entry k .reqntid 0 { }"), "a size of at least 1"},
        {OUTSIDE(".global .u32 x; .func f; .alias f, x;"),
         "declared function in .alias, found 'x'"},
        {INSIDE("mov %r1, 1\nret;"), "a.ptx:3: expected ',' or ';', found 'ret'"},
        {INSIDE("mov %r1, ;"), "a.ptx:2: expected an operand, found ';'"},
        {INSIDE("mov %r4, 1;"), "a.ptx:2: '%r4' is written, but no .reg declares it"},
        {INSIDE("mov %r1.x, 1;"), "'%r1.x' names a part"},
        {INSIDE("mov %r1, 18446744073709551616;"), "a number of up to 64 bits"},
        {INSIDE("mov %r1, 0f123;"), "found '0f123'"},
        {INSIDE("mov %r1, 1/0;"), "divided by zero"},
        {INSIDE("mov %r1, x; .reg .b32 x;"), "'x' is used before it is declared"},
        {INSIDE("@%r1 ret;"), "a declared predicate register after '@', found '%r1'"},
        {INSIDE("{ L: ret; } bra L;"), "a.ptx:2: 'L' is not declared"},
        {INSIDE("L:\nL: ret;"), "a.ptx:3: 'L' was already declared on line 2"},
        {INSIDE("T: .branchtargets T;"), "'T' is a list"},
        {INSIDE("T: .branchtargets L; L: x {T};"), "'T' is a list"},
        {INSIDE(".loc 1 2 3\nret;"), "a.ptx:2: no .file directive names"},
        {INSIDE("mov %r1, \xe2\x88\x92"
                "1;"),
         "found '\xe2\x88\x92'"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_error(cases[i][0], cases[i][1]);
}

static void test_limits(void)
{
    static const struct {
        const char *before;
        char repeated;
        const char *message;
    } cases[] = {{".entry k ", '{', "scopes are nested more than 64 deep"},
                 {".global .u32 x = ", '(', "nested more than 64 deep"},
                 {".global .u32 x = ", '-', "nested more than 64 deep"},
                 {".global .u32 x[1] = ", '{', "expected a number, found '{'"},
                 {".global .u32 ", 'x', "more than 65536 characters"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer text = {0};
        wm_buffer_printf(&text, PTX_MODULE_HEADER "%s", cases[i].before);
        wm_buffer_repeat(&text, cases[i].repeated, 100000);
        expect_error(text.bytes, cases[i].message);
        wm_buffer_free(&text);
    }
}

static const char sample[] = PTX_MODULE_HEADER
    ".entry k(.param .align 8 .b8 s[16]) .maxntid 8, 2 {\n"
    ".reg .pred p; .reg .v2 .b32 v; .reg .b64 %rd<3>; .global .u64 t[][2] = {{generic(t)+8}, "
    "{k}};\n"
    ".loc 1 2 3 // a.py:2:3 @[ b.py:4:5 ]\n.loc 1 5 1, function_name $s+1, inlined_at 1 2 3\n"
    "L: ld.param.u64 %rd1, [s+-8*(1>0?-1:2)]; T: .branchtargets L; @!p tex v|p, [%rd1, {v.x, "
    "1.5}];\n"
    "{ .param .b32 a; call (a), k, (a, 0f00000000); } /* end */ .file 1 \"d\\303\" \"a.py\", 1, "
    "2\n}";

/* The copy has no byte to spare, so that a sanitizer sees any read past the end. */
static bool parses(const char *text, size_t length)
{
    wm_error err = {0};
    char *copy = malloc(length);
    REQUIRE(copy, NULL);
    wm_ptx_module *module =
        wm_ptx_parse("a.ptx", (wm_span){memcpy(copy, text, length), length}, &err);
    const bool parsed = module != NULL;
    if (!parsed)
        EXPECT_CONTAINS(text, err.message, "a.ptx:");
    wm_ptx_module_free(module);
    free(copy);
    return parsed;
}

static void test_every_cut_is_an_error(void)
{
    CU_ASSERT(parses(sample, strlen(sample)));
    for (size_t length = strlen(PTX_MODULE_HEADER) + 1; length < strlen(sample); length++)
        EXPECT_EQUAL(sample + length, parses(sample, length), false);
}

static void test_damage_is_parsed_or_refused(void)
{
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 4000; round++) {
        char damaged[sizeof sample];
        memcpy(damaged, sample, sizeof sample);
        for (uint32_t changes = 1 + round % 3; changes--;)
            damaged[random_below(&seed, sizeof sample - 1)] =
                sample[random_below(&seed, sizeof sample)];
        parses(damaged, sizeof sample - 1);
    }
}

TEST_MAIN(TEST(test_messages), TEST(test_limits), TEST(test_every_cut_is_an_error),
          TEST(test_damage_is_parsed_or_refused))
