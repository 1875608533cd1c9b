/* What the parser makes of each form that PTX has. */
#include <inttypes.h>

#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_modules.h"

static void show(wm_buffer *out, const wm_ptx_module *module, const wm_ptx_operand *operand)
{
    static const char *const brackets[] = {[WM_PTX_VECTOR] = "{}",
                                           [WM_PTX_PAIR] = "<>",
                                           [WM_PTX_LIST] = "()",
                                           [WM_PTX_ADDRESS] = "[]"};
    const wm_ptx_operand_kind kind = operand->kind;
    wm_buffer_text(out, operand->negated ? "!" : "");
    if (kind == WM_PTX_REGISTER || kind == WM_PTX_LABEL)
        wm_buffer_printf(out, "%c%u", kind == WM_PTX_LABEL ? '@' : 'r', operand->index);
    else if (kind == WM_PTX_INTEGER)
        wm_buffer_printf(out, "%" PRId64, (int64_t)operand->bits);
    else if (kind == WM_PTX_SINGLE || kind == WM_PTX_DOUBLE)
        wm_buffer_printf(out, "%c:%" PRIx64, kind == WM_PTX_SINGLE ? 'f' : 'd', operand->bits);
    else if (kind == WM_PTX_VARIABLE)
        wm_buffer_printf(out, "%s#%u", module->variables.items[operand->index].name,
                         operand->index);
    else if (kind == WM_PTX_FUNCTION)
        wm_buffer_text(out, module->functions.items[operand->index].name);
    else
        wm_buffer_add(out, kind >= WM_PTX_VECTOR ? brackets[kind] : "_", kind != WM_PTX_SPECIAL);
    wm_buffer_text(out, operand->name ? operand->name : "");
    for (uint32_t i = 0; i < operand->count; i++) {
        wm_buffer_text(out, i ? "," : "");
        show(out, module, &operand->items[i]);
    }
    if (kind >= WM_PTX_VECTOR)
        wm_buffer_text(out, brackets[kind] + 1);
    if ((kind == WM_PTX_VARIABLE || kind == WM_PTX_ADDRESS) && operand->bits)
        wm_buffer_printf(out, "%+" PRId64, (int64_t)operand->bits);
}

/* The kernel's instructions, with "=" after a result. Registers are numbered by their first use. */
static void expect_code(const char *outside, const char *code, const char *want)
{
    wm_buffer text = {0};
    wm_buffer_printf(&text,
                     PTX_MODULE_HEADER ".entry k { .reg .b32 %%r<9>; .reg .pred p, q; %s }\n%s",
                     code, outside);
    wm_ptx_module *module = parse_ptx_text("a.ptx", text.bytes);
    wm_buffer_clear(&text);
    for (uint32_t i = 0; i < module->functions.items->instr_count; i++) {
        const wm_ptx_instr *instr = &module->functions.items->instrs[i];
        wm_buffer_text(&text, i ? "; " : "");
        if (instr->guard.kind != WM_PTX_NOTHING) {
            show(&text, module, &instr->guard);
            wm_buffer_text(&text, "? ");
        }
        wm_buffer_text(&text, instr->mnemonic);
        for (uint32_t j = 0; j < instr->operand_count; j++) {
            wm_buffer_text(&text, " ");
            show(&text, module, &instr->operands[j]);
            wm_buffer_text(&text, !j && instr->has_result ? " =" : "");
        }
    }
    EXPECT_TEXT(code, wm_buffer_view(&text), want);
    wm_buffer_free(&text);
    wm_ptx_module_free(module);
}

static void test_operands(void)
{
    static const char *const cases[][2] = {
        {"@!p ld.global.L2::128B.b32 { %r7 }, [ %r2 + 0 ];",
         "!r0? ld.global.L2::128B.b32 {r1} = [r2]"},
        {"ld .u32 %r1, [%r1+-4]; st.u32 [%r1-8+2], 1; st.u32 [64+4], 1;",
         "ld.u32 r0 = [r0]-4; st.u32 [r0]-6 1; st.u32 [68] 1"},
        {"setp.lt.and.s32 p|q, %r1, %tid.x, !p;", "setp.lt.and.s32 <r0,r1> = r2 %tid.x !r0"},
        {"mov.b32 {_, %r1}, %clock;", "mov.b32 {_,r0} = %clock"},
        {"tex.2d {%r0,%r1}|p, [%r2, {%r3, %r4}];", "tex.2d <{r0,r1},r2> = [r3,{r4,r5}]"},
        {"vadd %r1.h0, %r2.b3, %r1;", "vadd r0h0 = r1b3 r0"},
        {".reg .v4 .f32 v; mov %r1, v.z; ld.v4 v, [0]; mov v.r, v.a;",
         "mov r0 = r3; ld.v4 {r1,r2,r3,r4} = [0]; mov r1 = r4"},
        {".shared .u32 a[4]; mov %r1, a+4; mov %r1, a[3]; ld %r1, a[2]; ld %r1, [a+8];",
         "mov r0 = a#0+4; mov r0 = a#0+12; ld r0 = [a#0]+8; ld r0 = [a#0]+8"},
        {"x 0x1F, 017, 0b101, 7U, -1, WARP_SZ, -WARP_SZ;", "x 31 15 5 7 -1 32 -32"},
        {"x 0f3F800000, -0F3f800000, 0d4000000000000000, 1.5, 25e-2, .5;",
         "x f:3f800000 f:bf800000 d:4000000000000000 d:3ff8000000000000 d:3fd0000000000000 "
         "d:3fe0000000000000"},
        {"x 1+2*3, (1+2)*3, 1<<4|1, -8>>1, -7/2, 7 % 4, ~0, !5, 1<2?5:6, -1<1, -1<1U, 3-1-1, "
         "1.0/4;",
         "x 7 9 17 -4 -3 3 -1 0 5 1 0 1 d:3fd0000000000000"},
        {"x (.u64)-1>>60, (.s64)0x8000000000000000/-1, 1<<64, 2&&0||1, 6&3^1;",
         "x 15 -9223372036854775808 0 1 3"},
        {"/* a */ ret // b\n ; .pragma \"nounroll\";;", "ret"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_code("", cases[i][0], cases[i][1]);
}

static void test_results(void)
{
    expect_code("",
                "bar.sync %r1; barrier.cta.arrive %r1, 64; bar.warp.sync %r1; nanosleep.u32 %r1;",
                "bar.sync r0; barrier.cta.arrive r0 64; bar.warp.sync r0; nanosleep.u32 r0");
    expect_code("", "stackrestore.u32 %r1; tcgen05.dealloc %r1, 32; bar.red.popc.u32 %r1, 0, p;",
                "stackrestore.u32 r0; tcgen05.dealloc r0 32; bar.red.popc.u32 r0 = 0 r1");
    expect_code("", "novel.op %r1, %r2; novel.op [%r1], %r2; mbarrier.arrive _, [%r1];",
                "novel.op r0 = r1; novel.op [r0] r1; mbarrier.arrive _ = [r0]");
}

static void test_scopes(void)
{
    expect_code("", "x %r1; { .reg .b32 %r<2>; x %r1, %r2; } { .reg .b32 %r1; x %r1; } x %r1, %r2;",
                "x r0 =; x r1 = r2; x r3 =; x r0 = r2");
    expect_code("",
                "{ L: bra L; bra E; } { bra L; L: bra E; } E:", "bra @0; bra @4; bra @3; bra @4");
    expect_code("", "L: ret; { bra L; L: ret; } bra L;", "ret; bra @2; ret; bra @0");
    expect_code("", "{ .param .b32 a; st [a], 0; } { .param .b32 a; st [a], 0; }",
                "st [a#0] 0; st [a#1] 0");
    expect_code("", ".reg .b32 t<9000000000000000000>, u1<20>; x t8999999999999999999, u119, t0;",
                "x r0 = r1 r2");
    expect_code("", ".local .b32 a<3>; x a2, a0, a2;", "x a2#0 a0#1 a2#0");
}

static void test_calls_and_tables(void)
{
    expect_code(".func f; .weak .func g() .noreturn { } .alias f, g; .func h { }",
                "call.uni (%r1), h, (%r2, 1); call f, (); "
                "P: .callprototype (.param .b32 _) _ (.param .b8 _[4]); call %r1, (%r2), P;"
                "T: .calltargets f, h; call %r1, T;",
                "call.uni (r0) = h (r1,1); call g (); call r0 (r1) (); call r0 (g,h)");
    expect_code("", "A: brx.idx %r1, T; T: .branchtargets A, B; B: ret;",
                "brx.idx r0 (@0,@1); ret");
}

static void test_functions(void)
{
    wm_ptx_module *module = parse_ptx_text(
        "a.ptx",
        ".version 6.0\n.target sm_90a, debug\n.address_size 64\n"
        ".extern .func (.param .b32 r) vprintf (.param .b64 a, .param .b64 b);\n"
        ".func (.reg .f32 r) f(.reg .b16 a);\n"
        ".visible .entry k(.param .u64 .ptr.global.align 4 a, .param .align 16 .b8 s[48])\n"
        ".maxntid 16, 8 .reqntid 128 .minnctapersm 2 .maxnreg 40 .maxclusterrank 4\n"
        ".explicitcluster .reqnctapercluster 2, 1, 3 .pragma \"nounroll\"; { }\n"
        ".func (.reg .f32 r) f(.reg .b16 a) { .reg .b64 unused<99>; cvt r, a; }\n"
        ".section .debug_str { $L: .b8 1, 2\n .b32 .debug_loc+4 }");
    EXPECT_TEXT("target", module->target, "sm_90a");
    EXPECT_EQUAL("architecture", module->architecture, 90);
    REQUIRE(module->functions.count == 3, NULL);
    const wm_ptx_function *external = module->functions.items;
    const wm_ptx_function *f = external + 1;
    const wm_ptx_function *k = external + 2;
    CU_ASSERT(!external->has_body && external->param_count == 2 && external->result_count == 1);
    CU_ASSERT(f->has_body && !f->is_entry && f->line == 9 && f->register_count == 2);
    EXPECT_EQUAL("result", f->registers[f->results->index], WM_PTX_F32);
    EXPECT_EQUAL("parameter", f->registers[f->params->index], WM_PTX_B16);
    EXPECT_TEXT("maxntid", wm_dim3_format(k->largest_block).text, "16x8");
    EXPECT_TEXT("reqntid", wm_dim3_format(k->required_block).text, "128");
    EXPECT_TEXT("cluster", wm_dim3_format(k->cluster).text, "2x1x3");
    CU_ASSERT(k->is_entry && k->least_blocks == 2 && k->most_registers == 40);
    const wm_ptx_variable *a = &module->variables.items[k->params[0].index];
    const wm_ptx_variable *s = &module->variables.items[k->params[1].index];
    CU_ASSERT(a->is_pointer && a->space == WM_PTX_PARAM && a->alignment == 8 && a->function == 2);
    CU_ASSERT(s->is_array && !s->is_pointer && s->bytes == 48 && s->alignment == 16);
    wm_ptx_module_free(module);
}

/* The last variable as "BYTES/ALIGNMENT", its contents in hex, and its addresses. */
static void test_variables(void)
{
    static const char *const cases[][2] = {
        {".extern .shared .align 16 .b8 a[];", "0/16 "},
        {".common .global .attribute(.managed) .v4 .f32 a[2][3];", "96/16 "},
        {".global .samplerref a = { filter_mode = nearest };", "0/1 "},
        {".const .s16 a[] = {1, -2, 1+2};", "6/2 0100feff0300"},
        {".global .u8 a[][3] = {{1}, {2, 3}};", "6/1 0100000203"},
        {".global .v2 .u8 a[3] = {1, 2, {3, 4}};", "6/2 01020304"},
        {".global .f32 a[3] = {1, 0.5, 0fC0000000};", "12/4 0000803f0000003f000000c0"},
        {".global .f64 a = 0f3F800000;", "8/8 000000000000f03f"},
        {".global .u8 a[2] = {0xFF00(0x1234), 0xFF(0x1234)};", "2/1 1234"},
        {".extern .global .u8 a[]; .global .u8 a[2] = {7}; .extern .global .u8 a[];", "2/1 07"},
        {".global .u32 x; .global .u64 a[3] = {generic(x)+8, f, a}; .func f { }",
         "24/8 000000000000000000000000000000000000000000000000 0=generic x#0+8 8=f 16=a#1"},
        {".global .u32 x; .global .u8 a[] = {9, 0xFF(x+4), 0xFF00(x+4), 0xFF0000(x+4),"
         "0xFF000000(x+4), 0xFF00000000(x+4), 0xFF0000000000(x+4), 0xFF000000000000(x+4),"
         "0xFF00000000000000(x+4)};",
         "9/1 090000000000000000 1=x#0+4"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer text = {0};
        wm_buffer_printf(&text, PTX_MODULE_HEADER "%s", cases[i][0]);
        wm_ptx_module *module = parse_ptx_text("a.ptx", text.bytes);
        const wm_ptx_variable *a = &module->variables.items[module->variables.count - 1];
        wm_buffer_clear(&text);
        wm_buffer_printf(&text, "%" PRIu64 "/%u ", a->bytes, a->alignment);
        for (size_t j = 0; j < a->initial_bytes; j++)
            wm_buffer_printf(&text, "%02x", a->initial[j]);
        for (size_t j = 0; j < a->relocation_count; j++) {
            wm_buffer_printf(&text, " %" PRIu64 "=%s", a->relocations[j].offset,
                             a->relocations[j].is_generic ? "generic " : "");
            show(&text, module, &a->relocations[j].target);
        }
        EXPECT_TEXT(cases[i][0], text.bytes, cases[i][1]);
        wm_buffer_free(&text);
        wm_ptx_module_free(module);
    }
}

#define SMALL ".version 8.0\r\n.target sm_80\r\n.entry k()\r\n{\r\n\tret;\r\n}\r\n"
#define DUMP_BANNER(kind) "\nFatbin " kind " code:\n================\narch = sm_80\ncompressed\n\n"
#define WITH_LENGTH(text)      \
    {                          \
        text, sizeof(text) - 1 \
    }

static void test_files_as_they_are_saved(void)
{
    static const wm_span cases[] = {
        WITH_LENGTH(SMALL),
        WITH_LENGTH("\xef\xbb\xbf// a banner\n/* and more */" SMALL),
        WITH_LENGTH(SMALL "\0"),
        WITH_LENGTH("# 1 \"k.ptx\"\n" SMALL),
        WITH_LENGTH(DUMP_BANNER("elf") DUMP_BANNER("ptx") SMALL DUMP_BANNER("elf")),
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        wm_ptx_module *module = wm_ptx_parse("a.ptx", cases[i], &err);
        REQUIRE(module && module->locations.count == 1, &err);
        CU_ASSERT(wm_ptx_sniff(cases[i]));
        EXPECT_TEXT(cases[i].start, module->locations.items->text, "ret;");
        wm_ptx_module_free(module);
    }
}

static void test_other_inputs_are_not_ptx(void)
{
    static const char *const cases[] = {"",
                                        "// .version 8.0\nparam n = 4;",
                                        "#include <cstdio>\n",
                                        "__global__ void k() {}",
                                        "space,op,width,lane0\n",
                                        "-kernel name = k\n",
                                        "member x;",
                                        "/* .version 8.0",
                                        "./kernel-1.traceg"};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_EQUAL(cases[i], wm_ptx_sniff(wm_span_of(cases[i])), false);
}

static void test_compilers(void)
{
    static const char *const cases[][2] = {{"matmul.ptx", "nvcc 13.0"},
                                           {"triton_softmax.ptx", "Triton"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_ptx_module *module = parse_measured_ptx(cases[i][0]);
        EXPECT_TEXT(cases[i][0], module->compiler, cases[i][1]);
        wm_ptx_module_free(module);
    }
}

TEST_MAIN(TEST(test_operands), TEST(test_results), TEST(test_scopes), TEST(test_calls_and_tables),
          TEST(test_functions), TEST(test_variables), TEST(test_files_as_they_are_saved),
          TEST(test_other_inputs_are_not_ptx), TEST(test_compilers))
