/* The names, types and roles of kernels' parameters. */
#include "gen/ptx/assembler.h"
#include "gen/ptx/signature.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"
#include "tests/support/ptx_modules.h"

static void show_field(wm_buffer *text, const wm_ptx_field *field)
{
#define AS_SUFFIX(id, suffix, bits) suffix,
    static const char *const suffixes[] = {"", WM_PTX_TYPES(AS_SUFFIX)};
    wm_buffer_text(text, field->role == WM_PTX_ROLE_POINTER   ? "*"
                         : field->role == WM_PTX_ROLE_TEXTURE ? "tex"
                                                              : suffixes[field->type]);
    if (field->role <= WM_PTX_ROLE_REAL)
        CU_ASSERT_EQUAL(field->role == WM_PTX_ROLE_REAL, wm_ptx_type_is_float(field->type));
}

typedef enum { ROLES, NAMES, ALL } detail;

static void show(wm_buffer *text, const wm_ptx_parameter *parameter, detail shown)
{
    if (shown != ROLES)
        wm_buffer_text(text, parameter->is_hidden ? "-" : parameter->name);
    if (shown == NAMES)
        return;
    if (shown == ALL)
        wm_buffer_printf(text, "(%s)", parameter->type);
    const bool is_struct = parameter->role == WM_PTX_ROLE_STRUCT;
    for (uint32_t i = 0; i < parameter->field_count; i++) {
        if (is_struct)
            wm_buffer_printf(text, "%s%u=", i ? "," : "{", parameter->fields[i].offset);
        show_field(text, &parameter->fields[i]);
    }
    wm_buffer_text(text, !is_struct ? "" : parameter->field_count ? "}" : "{}");
}

/* Frees the body. */
static void expect_signature(wm_ptx_body *body, detail shown, const char *want)
{
    wm_error err;
    wm_arena arena = {0};
    wm_buffer text = {0};
    wm_ptx_signature signature;
    REQUIRE(wm_ptx_assemble(body, &err) == WM_OK, &err);
    REQUIRE(wm_ptx_signature_find(body, &arena, &signature, &err) == WM_OK, &err);
    for (uint32_t i = 0; i < signature.count; i++) {
        wm_buffer_text(&text, i ? " " : "");
        show(&text, &signature.parameters[i], shown);
    }
    EXPECT_TEXT(want, wm_buffer_view(&text), want);
    wm_buffer_free(&text);
    wm_arena_free(&arena);
    free_ptx_body(body);
}

static void test_roles_of_words(void)
{
    static const char *const cases[][2] = {
        {"cvta.to.global.u64 %rd3, %rd2; add.s64 %rd4, %rd1, %rd3; st.global.u8 [%rd4], 0;",
         "b64 *"},
        {"shl.b64 %rd3, %rd1, 2; add.s64 %rd4, %rd3, %rd2; ld.u8 %r1, [%rd4];", "b64 *"},
        {"add.s64 %rd3, %rd1, %rd2; ld.global.u8 %r1, [%rd3];", "* b64"},
        {"add.s64 %rd3, %rd1, %rd2; ld.global.u8 %r1, [%rd3]; st.global.u8 [%rd2], 0;", "b64 *"},
        {"add.s64 %rd3, %rd1, %rd2; ld.global.u8 %r1, [%rd3]; mul.lo.s64 %rd4, %rd1, 3;", "b64 *"},
        {"selp.b64 %rd3, %rd1, %rd2, %p1; atom.global.add.u32 %r1, [%rd3+4], 1;", "* *"},
        {"mov.b64 %rd3, %rd1; L: st.u8 [%rd3], 0; add.s64 %rd3, %rd3, %rd2; @%p1 bra L;", "* b64"},
        {"mad.wide.s32 %rd3, %r1, 4, %rd2; sub.s64 %rd4, %rd3, %rd1; st.u8 [%rd4], 0;", "b64 *"},
        {"mov.b64 %rd3, %rd1; tex.1d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd3, {%r1}];", "tex b64"},
        {"mov.b64 %fd1, %rd2; add.f64 %fd2, %fd1, %fd1; cvt.rn.f64.s64 %fd3, %rd1;", "b64 f64"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer code = {0};
        wm_buffer_printf(&code, "ld.param.b64 %%rd1, [a]; ld.param.b64 %%rd2, [b]; %s",
                         cases[i][0]);
        expect_signature(make_ptx_kernel(".param .b64 a, .param .b64 b", code.bytes), ROLES,
                         cases[i][1]);
        wm_buffer_free(&code);
    }
}

static void test_without_a_source(void)
{
    expect_signature(
        make_ptx_kernel(".param .u64 .ptr a, .param .b32 b, .param .u8 c, .param .b8 d[3]",
                        "ld.param.b32 %r1, [b]; setp.lt.f32 %p1, %r1, 0f00000000;"),
        ALL, "a(pointer)* b(32-bit float)f32 c(8-bit integer)u8 d(3-byte struct){}");
    expect_signature(
        make_ptx_body(".entry _Z1kPKfmPFviE(.param .u64 a, .param .u64 b, .param .u64 c) { }"), ALL,
        "a(const float *)* b(unsigned long)u64 c(void (*)(int))*");
}

static void test_fields_that_are_read(void)
{
    static const char *const cases[][2] = {
        {"ld.param.v2.u32 {%r1, %r2}, [s]; ld.param.u64 %rd1, [s+8]; ld.param.f32 %f1, [s+20];"
         "st.global.f32 [%rd1], %f1;",
         "{0=u32,4=u32,8=*,20=f32}"},
        {"mov.b64 %rd1, s; add.s64 %rd2, %rd1, 8; ld.param.b32 %r1, [%rd2+4]; neg.f32 %r2, %r1;",
         "{12=f32}"},
        {"ld.param.b64 %rd1, [s]; mov.b64 {%r1, %r2}, %rd1; neg.f32 %r3, %r2;", "{0=b32,4=f32}"},
        {"mov.b64 %rd1, s; add.s64 %rd2, %rd1, %rd9; ld.param.u64 %rd3, [%rd2]; st.u8 [%rd3], 0;"
         "ld.param.u32 %r1, [s+16];",
         "{0=*,8=*,16=u32}"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        expect_signature(make_ptx_kernel(".param .align 8 .b8 s[24]", cases[i][0]), ROLES,
                         cases[i][1]);
}

/* `sizes` has a letter for each parameter: a digit for a scalar's bytes, or 's' for 48 bytes. */
static void expect_cuda(const char *source, const char *symbol, uint32_t line, const char *sizes,
                        detail shown, const char *want)
{
    wm_buffer text = {0};
    write_text("k.cu", source);
    wm_buffer_printf(&text, ".file 1 \"k.cu\" .entry %s(", symbol);
    for (size_t i = 0; sizes[i]; i++)
        wm_buffer_printf(&text, "%s.param .b%d p%zu%s", i ? "," : "",
                         sizes[i] == 's' ? 8 : (sizes[i] - '0') * 8, i,
                         sizes[i] == 's' ? "[48]" : "");
    wm_buffer_printf(&text, ") { .loc 1 %u 0\n ret; }", line);
    expect_signature(make_ptx_body(text.bytes), shown, want);
    wm_buffer_free(&text);
}

static void test_cuda_declarations(void)
{
    expect_cuda(
        "__global__ void k(float *, int);\n"
        "extern \"C\" __global__ void __launch_bounds__(256, 2)\n"
        "k(float const *__restrict__ const in, // a comment, with (brackets\r\n"
        "  /* int gone, */ unsigned long long n, const unsigned, int rows[][4],\n"
        "  float (*op)(float, int), cudaTextureObject_t image, std::uint8_t flag = f(1, 2))\n"
        "{\n}",
        "k", 6, "8848881", ALL,
        "in(const float *)* n(unsigned long long)u64 p2(unsigned)u32 rows(int[][4])* "
        "op(float (*)(float, int))* image(cudaTextureObject_t)tex flag(std::uint8_t)u8");
    expect_cuda("template <class T> __global__ void k(T *RESTRICT out, T value) {}",
                "_Z1kIdEvPT_S0_", 1, "88", ALL, "out(double *)* value(double)f64");
    expect_cuda("typedef float *row; void k(row r) {}", "_Z1kPf", 1, "8", ALL, "r(row)*");
    expect_cuda("void k(int a) {}\nvoid k(float b) {}\nvoid k(unsigned c) {}", "_Z1kf", 2, "4",
                NAMES, "b");
    expect_cuda("template <> void k<A<1>>(B<1, 2> *a, int n = N < 2, int m = 1) {}", "k", 1, "844",
                NAMES, "a n m");
}

static void test_a_source_that_disagrees_is_ignored(void)
{
    expect_cuda("void k(int a,\n#if X\n int b,\n#endif\n int c) {}", "k", 1, "44", NAMES, "p0 p1");
    expect_cuda("void k(int n, float *p) {}", "k", 1, "84", NAMES, "p0 p1");
    expect_cuda("MAKE_KERNEL(k, float)", "k", 1, "8", NAMES, "p0");
    expect_cuda("void k(int a", "k", 1, "4", NAMES, "p0");
}

static void test_structs_from_the_source(void)
{
    write_text("types.h", "typedef struct { char tag; short size; } Head;");
    expect_cuda("#include \"types.h\"\n"
                "struct P { Head head; float *a, b[2]; static const int N = 3;\n"
                "  __device__ int f() const { return 1; }\n"
                "  private: uint2 at; double scale; bool on = true; };\n"
                "void k(const P p) {}",
                "k", 5, "s", ROLES, "{0=s8,2=s16,8=*,16=f32,20=f32,24=u32,28=u32,32=f64,40=u8}");
    static const char *const too_hard[] = {"float x[N];", "int bits : 3; double x[5];", "P inner;",
                                           "double x[5];",
                                           "union { int a; float b; }; double x[5];"};
    for (size_t i = 0; i < WM_ARRAY_LEN(too_hard); i++) {
        wm_buffer source = {0};
        wm_buffer_printf(&source, "struct P { %s }; void k(P p) {}", too_hard[i]);
        expect_cuda(source.bytes, "k", 1, "s", ROLES, "{}");
        wm_buffer_free(&source);
    }
}

/* Whatever the source has become, the fields stay in order and inside their parameter. */
static void test_damaged_sources(void)
{
    static const char source[] = "typedef struct { float *a, b[2][2]; int (*f)(int); } H; /* x */\n"
                                 "struct P { H h; float4 v; P() { s = \"}\"; } };\n"
                                 "template <> void k<1>(P p, [[a]] const A<'c'>::B *q = 0) {}";
    wm_error err;
    write_text("k.cu", source);
    wm_ptx_body *body = make_ptx_body(".file 1 \"k.cu\" .entry k(.param .b8 p[48], .param .b64 q) "
                                      "{ .loc 1 3 0\n ret; }");
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 1000; round++) {
        char damaged[sizeof source];
        memcpy(damaged, source, sizeof source);
        for (uint32_t changes = round % 4; changes--;)
            damaged[random_below(&seed, sizeof source - 1)] =
                source[random_below(&seed, sizeof source)];
        write_bytes("k.cu", damaged, sizeof source - 1);
        wm_arena arena = {0};
        wm_ptx_signature signature;
        REQUIRE(wm_ptx_signature_find(body, &arena, &signature, &err) == WM_OK, &err);
        const wm_ptx_parameter *p = signature.parameters;
        for (uint32_t i = 0; i < p->field_count; i++)
            CU_ASSERT(p->fields[i].offset + p->fields[i].bytes <=
                      (i + 1 < p->field_count ? p->fields[i + 1].offset : 48));
        if (round % 4 == 0)
            EXPECT_EQUAL("undamaged", p->field_count, 10);
        EXPECT_EQUAL(damaged, p[1].field_count, 1);
        wm_arena_free(&arena);
    }
    free_ptx_body(body);
}

#define TRITON_KERNEL(scratch, code)                                                        \
    "// Generated by LLVM NVPTX Back-End\n" PTX_MODULE_HEADER ".file 1 \"k.py\"\n"          \
    ".entry k(.param .u64 .ptr a, .param .u32 b, .param .u32 c" scratch ") {" PTX_REGISTERS \
    ".loc 1 1 0\n ld.param.b64 %rd1, [a]; ld.param.b32 %r1, [b]; ld.param.b32 %r2, [c];" code "}"
#define TWO_HIDDEN ", .param .u64 .ptr s, .param .u64 .ptr t"

static void test_triton(void)
{
    write_text("k.py",
               "def k(x,  # the data, (in\n n: tl.int32, B: tl.constexpr = (1, 2), *, m=3): pass");
    expect_signature(make_ptx_body(TRITON_KERNEL("", "")), NAMES, "x n m");
    expect_signature(make_ptx_body(TRITON_KERNEL(", .param .u64 .ptr s", "")), NAMES, "x n m -");
    expect_signature(make_ptx_body(TRITON_KERNEL(TWO_HIDDEN, "ld.param.b64 %rd2, [s];"
                                                             "tensormap.replace [%rd2], 1;")),
                     NAMES, "x n m - -");
}

static void test_triton_with_a_parameter_compiled_away(void)
{
    write_text("k.py",
               "def k(x, n, down, across):\n  p = x + i\n  q = i < n\n  r = i * down + j * across");
    expect_signature(make_ptx_body(TRITON_KERNEL(TWO_HIDDEN, "")), NAMES, "a b c - -");
    static const char used[] = TRITON_KERNEL(TWO_HIDDEN, ".loc 1 2 1\n add.s64 %rd2, %rd1, 4;"
                                                         ".loc 1 3 1\n setp.lt.s32 %p1, %r9, %r1;"
                                                         ".loc 1 4 1\n mul.lo.s32 %r3, %r9, %r2;");
    expect_signature(make_ptx_body(used), NAMES, "x n c - -");
    write_text("test.ttir",
               "module {\n  tt.func public @k(%x: !tt.ptr<f32> {tt.divisibility = 16 : "
               "i32} loc(\"x\"(#loc)), %n: i32, %down: i32) {\n    %0 = tt.splat");
    expect_signature(make_ptx_body(used), NAMES, "x n down - -");
}

static void test_measured_kernels(void)
{
    static const char *const cases[][3] = {
        {"matmul.ptx", "matmul_tiled<16>",
         "a(const float *)* b(const float *)* c(float *)* n(int)s32 depth(int)s32"},
        {"triton_softmax.ptx", NULL,
         "src(pointer)* dst(pointer)* cols(32-bit integer)u32 -(pointer)* -(pointer)*"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        const wm_ptx_module *module = parse_measured_ptx(cases[i][0]);
        const wm_ptx_function *entry = NULL;
        REQUIRE(wm_ptx_choose_kernel(module, cases[i][1], &entry, &err) == WM_OK, &err);
        wm_ptx_body *body = wm_ptx_body_make(module, entry, &err);
        REQUIRE(body, &err);
        expect_signature(body, ALL, cases[i][2]);
    }
}

TEST_MAIN(TEST(test_roles_of_words), TEST(test_without_a_source), TEST(test_fields_that_are_read),
          TEST(test_cuda_declarations), TEST(test_a_source_that_disagrees_is_ignored),
          TEST(test_structs_from_the_source), TEST(test_damaged_sources), TEST(test_triton),
          TEST(test_triton_with_a_parameter_compiled_away), TEST(test_measured_kernels))
