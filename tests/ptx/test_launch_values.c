/* What each form of --arg puts into parameter space. */
#include "tests/support/bindings.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"

/* k(int, float, double, half, long, char) */
static const char scalars[] = HEADER
    ".entry k(.param .u32 a, .param .f32 b, .param .f64 c, .param .b16 d, .param .u64 e, "
    ".param .u8 f) {" PTX_REGISTERS
    "ld.param.u32 %r0, [a]; ld.param.f32 %f0, [b]; ld.param.f64 %fd0, [c]; ld.param.b16 %rs0, [d];"
    "ld.param.u64 %rd0, [e]; ld.param.u8 %rs1, [f]; mul.lo.s32 %r0, %r0, %r0; add.f32 %f0, %f0, "
    "%f0;"
    "add.f64 %fd0, %fd0, %fd0; cvt.f32.f16 %f1, %rs0; mul.lo.s64 %rd0, %rd0, %rd0;"
    "mul.lo.s16 %rs1, %rs1, %rs1; ret; }";

/* k(float *, float *, int) */
static const char pointers[] =
    HEADER ".entry k(.param .u64 a, .param .u64 b, .param .u32 c) {" PTX_REGISTERS
           "ld.param.u64 %rd0, [a]; ld.param.u64 %rd1, [b]; ld.param.u32 %r0, [c]; mul.lo.s32 %r0, "
           "%r0, %r0;"
           "st.global.u32 [%rd0], %r0; st.global.u32 [%rd1], %r0; ret; }";

/* struct { float *data; int n; int unread; long stride; float scale; } */
static const char view[] =
    HEADER ".entry k(.param .align 8 .b8 v[32]) {" PTX_REGISTERS
           "ld.param.u64 %rd0, [v]; ld.param.u32 %r0, [v+8]; ld.param.u64 %rd1, [v+16];"
           "ld.param.f32 %f0, [v+24]; mul.lo.s32 %r0, %r0, %r0; mul.lo.s64 %rd1, %rd1, %rd1;"
           "add.f32 %f0, %f0, %f0; st.global.f32 [%rd0], %f0; ret; }";

/* struct { long unread; int n; }, or { int unread[2]; int n; } in as many bytes */
static const char after_a_gap[] =
    HEADER ".entry k(.param .align 8 .b8 v[16]) {" PTX_REGISTERS
           "ld.param.u32 %r0, [v+8]; mul.lo.s32 %r0, %r0, %r0; ret; }";

static const char variables[] = HEADER
    ".const .align 4 .b8 table[16]; .global .align 4 .f32 scale; .global .align 8 .b8 wide[16];"
    ".entry k() {" PTX_REGISTERS "ld.const.u32 %r0, [table]; ld.global.f32 %f0, [scale];"
    "ld.global.u64 %rd0, [wide]; ret; }";

static void numbers_take_their_parameters_types(void)
{
    static const struct {
        const char *arguments;
        uint32_t index;
        uint64_t bits;
    } cases[] = {
        {"4096", 0, 4096},
        {" arg0 = -1 ", 0, 0xffffffff},
        {"0XfF", 0, 255},
        {"4294967295u", 0, 0xffffffff},
        {"f32:1", 0, 0x3f800000},
        {"arg1=2", 1, 0x40000000},
        {"arg1=0.1f", 1, 0x3dcccccd},
        {"arg1=-0.0", 1, 0x80000000},
        {"arg1=-INF", 1, 0xff800000},
        {"4;1.0/arg0", 1, 0x3e800000},
        {"arg2=1e-1", 2, 0x3fb999999999999a},
        {"arg3=1.5", 3, 0x3e00},
        {"arg3=65504", 3, 0x7bff},
        {"arg3=BF16:1.5", 3, 0x3fc0},
        {"arg4=1<<40", 4, UINT64_C(1) << 40},
        {"arg4=0xffffffffffffffff", 4, UINT64_MAX},
        {"arg5=True", 5, 1},
        {"arg5=-128", 5, 0x80},
        {"arg0=arg4*2;arg4=21", 0, 42},
        {"arg0=1;2", 1, 0x40000000},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        bound_kernel *bound = binding_of(scalars, cases[i].arguments);
        const uint32_t bytes = bound->kernel.signature.parameters[cases[i].index].bytes;
        EXPECT_EQUAL(cases[i].arguments, bound_bits(bound, cases[i].index, 0, bytes),
                     cases[i].bits);
        free_binding(bound);
    }
}

static void pointers_lead_into_their_buffers(void)
{
    static const uint64_t unsized = WM_PTX_BUFFER_LIMIT_BYTES;
    static const struct {
        const char *arguments;
        uint32_t buffer; /* of the second pointer */
        uint64_t offset, bytes;
    } cases[] = {
        {"", 1, 0, unsized},
        {"buf;BUF : 4*arg2 ;25", 1, 0, 100},
        {"buf;buf:4096@16", 1, 16, 4096},
        {"buf;ptr @ 4", 1, 4, unsized},
        {"buf:512@16;@arg0", 0, 16, 512},
        {"buf:512@16;@arg0 + 8*arg2;8", 0, 80, 512},
        {"buf:512@16;@arg0-16", 0, 0, 512},
        {"arg1=@arg0+4", 0, 4, unsized},
        {"@arg1+4;buf:8", 0, 0, 8},
        {"0;tex:64x32:4", 0, 0, 8192},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        bound_kernel *bound = binding_of(pointers, cases[i].arguments);
        EXPECT_EQUAL(cases[i].arguments, bound_bits(bound, 1, 0, 8),
                     wm_ptx_buffer_address(cases[i].buffer) + cases[i].offset);
        EXPECT_EQUAL(cases[i].arguments, bound->binder.buffers.items[cases[i].buffer].bytes,
                     cases[i].bytes);
        free_binding(bound);
    }
    bound_kernel *bound = binding_of(pointers, "0;NULL");
    EXPECT_EQUAL("no buffers", bound->binder.buffers.count, 0);
    EXPECT_EQUAL("null", bound->binder.pointers.items[1].buffer, WM_NONE);
    free_binding(bound);
}

static void structs_are_laid_out_as_in_c(void)
{
    static const char *const spellings[] = {
        "{buf, 7, i32:0, 9, 1.5}",
        "{buf,7,9,1.5,}",
        "{ptr, i32:7, i32:0, i64:9, f32:1.5}",
        "{8=7, 16=9, 1.5}",
        "{buf, {7, int:0}, 9, 3.0/2, 8}",
        "{24=1.5, 8=7, 16=3*3}",
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(spellings); i++) {
        bound_kernel *bound = binding_of(view, spellings[i]);
        EXPECT_EQUAL(spellings[i], bound_bits(bound, 0, 0, 8), wm_ptx_buffer_address(0));
        EXPECT_EQUAL(spellings[i], bound_bits(bound, 0, 8, 8), 7);
        EXPECT_EQUAL(spellings[i], bound_bits(bound, 0, 16, 8), 9);
        EXPECT_EQUAL(spellings[i], bound_bits(bound, 0, 24, 4), 0x3fc00000);
        EXPECT_TEXT(spellings[i], bound->binder.buffers.items[0].name, "v.0");
        free_binding(bound);
    }
    bound_kernel *bound = binding_of(after_a_gap, "{1, 2}");
    EXPECT_EQUAL("only a long fills the gap", bound_bits(bound, 0, 8, 4), 2);
    free_binding(bound);
}

static void variables_take_contents(void)
{
    static const struct {
        const char *arguments, *name;
        uint64_t first_eight;
    } cases[] = {
        {"table=[1,2]", "table", 0x200000001},
        {"table=5", "table", 5},
        {"table=[1,2.0]", "table", 0x400000003f800000},
        {"table=each:u16:8:i+1", "table", 0x4000300020001},
        {"scale=2", "scale", 0x40000000},
        {"wide=i64:[3]", "wide", 3},
        {"wide={buf@8}", "wide", (UINT64_C(1) << 46) + 8},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        bound_kernel *bound = binding_of(variables, cases[i].arguments);
        const uint32_t index = wm_ptx_kernel_find(&bound->kernel, cases[i].name);
        EXPECT_EQUAL(cases[i].arguments, contents_at(&bound->binder.variables[index], 0, 8),
                     cases[i].first_eight);
        free_binding(bound);
    }
    bound_kernel *bound = binding_of(variables, "");
    EXPECT_CONTAINS("not given", bound->binder.variables[0].missing, "--arg table=rand:COUNT:MOD");
    free_binding(bound);
}

static void mistakes_are_named(void)
{
    static const char *const cases[][3] = {
        {scalars, "1.5", "argument a of k: this is a 32-bit integer"},
        {scalars, "1<<32", "4294967296 does not fit"},
        {scalars, "u32:-1", "holds 0 to 4294967295"},
        {scalars, "arg3=65520", "too large for f16"},
        {scalars, "i64:1", "has 8 bytes, but the parameter has 4"},
        {scalars, "0xffffffffffffffff", "fits only an unsigned 64-bit"},
        {scalars, "buf", "the kernel takes a 32-bit integer here"},
        {scalars, "arg2=null", "the kernel takes a double here"},
        {scalars, "4,096", "write one number, without commas"},
        {scalars, "4 096", "where an operator or the end should be"},
        {scalars, "4k", "'4k' is not a number"},
        {scalars, "arg0=", "a value is missing"},
        {scalars, "arg0=1;arg0=2", "a is given twice"},
        {scalars, "1;2;3;4;5;6;7", "no parameter is left for '7'"},
        {scalars, "arg0=arg4;arg4=arg0", "depends on itself"},
        {scalars, "arg0=arg4", "e has no value"},
        {pointers, "1024", "--arg c=1024"},
        {pointers, "bfu:16", "'bfu:' starts no value"},
        {pointers, "buf:", "ends where a number or a name should be"},
        {pointers, "buf:-1", "is not a whole number from 0"},
        {pointers, "buf:1<<39", "is not a whole number from 0 to 274877906944"},
        {pointers, "buf:4:4", "is not buf or buf:BYTES"},
        {pointers, "rand:16", "is not rand:COUNT:MOD"},
        {pointers, "rand:16:0", "is not a whole number from 1"},
        {pointers, "rand:16:257:u8", "256 does not fit"},
        {pointers, "each:i32:4:8/(i-2)", "at i = 2: 8 is divided by zero"},
        {pointers, "buf:16@17", "byte 17 of a, which has 16"},
        {pointers, "buf;@arg0-1", "1 bytes before the start of a"},
        {pointers, "@arg1;@arg0", "leads back to itself"},
        {pointers, "null;@arg0", "arg0 does not point to a buffer"},
        {pointers, "@nobody", "no parameter 'nobody'"},
        {pointers, "null@4", "only a buffer can have an offset"},
        {pointers, "buf;buf;arg0", "a is not a number"},
        {pointers, "tex:64x64", "is not tex:WIDTHxHEIGHT:TEXEL_BYTES"},
        {pointers, "tex:4x4:3", "not 3"},
        {pointers, "tex:4x4:4:[1,2]", "64 bytes, but its contents only 8"},
        {pointers, "tex:4:4:tex:4:4", "a texture's contents are"},
        {pointers, "[[[[[1]]]]]", "nest more than 4 deep"},
        {view, "{buf", "put the whole value in quotes"},
        {view, "{buf,7}", "the member at byte 16 is missing"},
        {view, "{buf,7,0,9,1.5}",
         "could lie in more than one way"}, /* 0 before or after the long */
        {after_a_gap, "{1,2,3}", "could lie in more than one way"},
        {view, "{buf,7,0,9,1.5,0,0}", "lies past the end of the 32 bytes"},
        {view, "{7,7,0,9,1.5}", "a float at byte 24"},
        {view, "{buf,,7}", "a value is missing"},
        {variables, "table=[1,2,3,4,5]", "20 bytes, but the variable only 16"},
        {variables, "wide=[1,2]", "does not say the type"},
        {variables, "wide=buf@4", "write {buf@4}"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_binding_error(cases[i][0], cases[i][1], cases[i][2]);
}

static void any_text_is_bound_or_refused(void)
{
    static const char *const pieces[] = {"buf", "rand", "each", "tex",  "ptr", "i64", "f16", "null",
                                         ":",   ":",    ",",    "{",    "}",   "[",   "]",   "@",
                                         "=",   "8",    "0",    "1.5",  "-",   "?",   "(",   ")",
                                         "i",   " ",    "x",    "arg0", ";"};
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 4000; round++) {
        wm_buffer text = {0};
        for (uint32_t count = 1 + random_below(&seed, 7); count--;)
            wm_buffer_text(&text, pieces[random_below(&seed, WM_ARRAY_LEN(pieces))]);
        bound_kernel *bound = try_binding(round % 2 ? view : pointers, wm_buffer_view(&text));
        const wm_status status = bound->error.status;
        EXPECT_EQUAL(text.bytes,
                     status == WM_OK || status == WM_ERR_USAGE || status == WM_ERR_LAUNCH, true);
        free_binding(bound);
        wm_buffer_free(&text);
    }
}

TEST_MAIN(TEST(numbers_take_their_parameters_types), TEST(pointers_lead_into_their_buffers),
          TEST(structs_are_laid_out_as_in_c), TEST(variables_take_contents),
          TEST(mistakes_are_named), TEST(any_text_is_bound_or_refused))
