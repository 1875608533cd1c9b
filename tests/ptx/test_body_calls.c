/* Inlined calls, checked by running the body for one thread. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

#define FUNCTION(head, code) ".func " head " {" PTX_REGISTERS code "}\n"
#define KERNEL(code) ".entry k() {" PTX_REGISTERS code "}\n"
#define UNARY(name, code)                               \
    FUNCTION("(.param .b32 r) " name "(.param .b32 x)", \
             "ld.param.u32 %r1, [x];" code "st.param.b32 [r], %r1; ret;")
/* %r1 = callee(%r1) */
#define CALL_WITH(callee, targets)                                                            \
    "{.param .b32 a; .param .b32 b; st.param.b32 [a], %r1; call (b), " callee ", (a)" targets \
    "; ld.param.b32 %r1, [b];}"
#define CALL(callee) CALL_WITH(callee, "")
#define CALL_POINTER "p: .callprototype (.param .b32 _) _ (.param .b32 _);" CALL_WITH("%rd1", ", p")
#define REPORT "st.global.u32 [0], %r1;"

typedef struct {
    uint64_t *registers;
    uint64_t stored; /* by the last st.global */
    uint32_t cost;
    char stopped_at[16]; /* a call that is left, or "" */
} thread;

static uint64_t value_of(const thread *t, const wm_ptx_operand *operand, wm_ptx_type type)
{
    const uint32_t bits = wm_ptx_type_bits(type);
    uint64_t value =
        operand->kind == WM_PTX_REGISTER ? t->registers[operand->index] : operand->bits;
    value &= wm_low_bits(bits);
    return wm_ptx_type_is_signed(type) && value >> (bits - 1) ? value | ~wm_low_bits(bits) : value;
}

static bool holds(const thread *t, const wm_ptx_operand *predicate)
{
    return value_of(t, predicate, WM_PTX_PRED) != predicate->negated;
}

static uint64_t compute(const wm_ptx_instr *instr, uint64_t a, uint64_t b)
{
    const struct {
        const char *name;
        uint64_t value;
    } results[] = {{"mov", a},
                   {"cvt", a},
                   {"add", a + b},
                   {"mul", a * b},
                   {"and", a & b},
                   {"or", a | b},
                   {"shl", a << b % 64},
                   {"shr", a >> b % 64},
                   {"setp", wm_ptx_has(instr, "eq") ? a == b : a < b}};
    size_t i = 0;
    while (i < WM_ARRAY_LEN(results) && !wm_ptx_is(instr, results[i].name))
        i++;
    REQUIRE(i < WM_ARRAY_LEN(results), NULL);
    /* Nothing may rely on the bits above a result's type. */
    return results[i].value ^ (WM_GOLDEN & ~wm_low_bits(wm_ptx_type_bits(instr->types[0])));
}

static void step(thread *t, const wm_ptx_instr *instr)
{
    const wm_ptx_operand *operands = instr->operands;
    t->cost += !(instr->flags & WM_PTX_FREE);
    if (instr->guard.kind != WM_PTX_NOTHING && !holds(t, &instr->guard))
        return;
    if (wm_ptx_is(instr, "call")) {
        snprintf(t->stopped_at, sizeof t->stopped_at, "%s", instr->mnemonic);
        return;
    }
    const wm_ptx_type type = instr->types[wm_ptx_is(instr, "cvt")];
    const uint64_t a = value_of(t, &operands[1], type);
    const uint64_t b = instr->operand_count > 2 ? value_of(t, &operands[2], type) : 0;
    if (wm_ptx_is(instr, "st") && instr->spaces[0] == WM_PTX_GLOBAL)
        t->stored = a;
    else
        t->registers[operands->index] = compute(instr, a, b);
}

static thread run(const char *text)
{
    wm_ptx_body *body = make_ptx_body(text);
    thread t = {.registers = calloc(body->registers.count + 1, sizeof *t.registers)};
    REQUIRE(t.registers, NULL);
    for (uint32_t at = 0; at != WM_PTX_END && !*t.stopped_at;) {
        const wm_ptx_block *block = &body->blocks.items[at];
        for (uint32_t i = 0; i < block->count; i++)
            step(&t, &block->instrs[i]);
        t.cost += block->ends_in_branch;
        const bool is_taken =
            block->condition.kind != WM_PTX_NOTHING && holds(&t, &block->condition);
        at = is_taken ? block->taken : block->next;
    }
    free(t.registers);
    t.registers = NULL;
    free_ptx_body(body);
    return t;
}

#define TWICE UNARY("twice", "add.u32 %r1, %r1, %r1;")
#define SQUARE UNARY("square", "mul.lo.u32 %r1, %r1, %r1;")
#define SUM                                                                                       \
    UNARY("sum",                                                                                  \
          "setp.eq.u32 %p1, %r1, 0; @%p1 bra done; mov.u32 %r2, %r1; add.u32 %r1, %r1, -1;" CALL( \
              "sum") "add.u32 %r1, %r1, %r2; done:")
#define FIBONACCI                                                                              \
    UNARY("fib", "setp.lt.u32 %p1, %r1, 2; @%p1 bra done; add.u32 %r2, %r1, -2; add.u32 %r1, " \
                 "%r1, -1;" CALL("fib") "mov.u32 %r3, %r1; mov.u32 %r1, %r2;" CALL(            \
                     "fib") "add.u32 %r1, %r1, %r3; done:")

static void test_results(void)
{
    static const struct {
        const char *name, *functions, *code; /* %r1 starts as 5, and ends as the result */
        uint32_t result;
        uint32_t cost; /* without those two instructions; 0 where it is left out */
    } cases[] = {
        {"only the call and the return cost more", TWICE, CALL("twice"), 10, 3},
        {"nested and repeated", TWICE UNARY("f", CALL("twice") CALL("twice")), CALL("f") CALL("f"),
         80, 16},
        {"a register and a literal for .param", TWICE, "call (%r1), twice, (21);", 42, 3},
        {".param for .reg", FUNCTION("(.reg .b32 r) f(.reg .b32 x)", "add.u32 r, x, 1;"), CALL("f"),
         6, 2},
        {"the callee has its own .reg", FUNCTION("f(.reg .b32 x)", "mov.u32 x, 1; ret;"),
         "call f, (%r1);", 5, 3},
        {"a call that is not made", TWICE,
         "setp.eq.u32 %p1, %r1, 0; @%p1 call (%r1), twice, (%r1);", 5, 2},
        {"a guarded call", TWICE, "setp.eq.u32 %p1, %r1, 0; @!%p1 call (%r1), twice, (%r1);", 10,
         4},
        {"an early return", UNARY("f", "st.param.b32 [r], 7; setp.eq.u32 %p1, %r1, 5; @%p1 ret;"),
         CALL("f"), 7, 3},
        {"a guarded store",
         UNARY("f", "st.param.b32 [r], 7; setp.eq.u32 %p1, %r1, 0; @%p1 st.param.b32 [r], 8; ret;"),
         CALL("f"), 7, 3},
        {"exit in a function", FUNCTION("f()", "exit;"), "call f;", 0, 0},
        {"a struct through its address",
         FUNCTION("(.reg .b32 r) f(.param .align 4 .b8 s[12])",
                  "mov.u64 %rd1, s; add.u64 %rd2, %rd1, 4; ld.param.u32 r, [%rd2+4];"),
         ".param .align 4 .b8 a[12]; st.param.v2.b32 [a], {1, 2}; st.param.b32 [a+8], 3; call "
         "(%r1), f, (a);",
         3, 1},
        {"through a pointer", TWICE SQUARE,
         "mov.u64 %rd1, twice; mov.u64 %rd1, square;" CALL_POINTER, 25, 5},
        {"through a list", TWICE SQUARE,
         "t: .calltargets square, twice; mov.u64 %rd1, twice;" CALL_WITH("%rd1", ", t"), 10, 4},
        {"64 calls of itself", SUM, "call (%r1), sum, (64);", 2080, 0},
        {"two calls of itself", FIBONACCI, "call (%r1), fib, (10);", 55, 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer text = {0};
        wm_buffer_printf(&text, "%s .entry k() {%s mov.u32 %%r1, 5; %s %s}", cases[i].functions,
                         PTX_REGISTERS, cases[i].code, REPORT);
        const thread t = run(wm_buffer_view(&text));
        wm_buffer_free(&text);
        EXPECT_TEXT(cases[i].name, t.stopped_at, "");
        EXPECT_EQUAL(cases[i].name, t.stored, cases[i].result);
        if (cases[i].cost)
            EXPECT_EQUAL(cases[i].name, t.cost - 2, cases[i].cost);
    }
}

static void test_calls_that_stay(void)
{
    thread t = run(SUM KERNEL("call (%r1), sum, (65);"));
    EXPECT_TEXT("too deep", t.stopped_at, "call.recursive");
    t = run(TWICE KERNEL("mov.u64 %rd1, twice; mov.u64 %rd1, 0;" CALL_POINTER));
    EXPECT_TEXT("null", t.stopped_at, "call.indirect");
    t = run(FUNCTION("(.param .b32 r) f(.param .b64 x)", "ret;")
                KERNEL("mov.u64 %rd1, f;" CALL_POINTER));
    EXPECT_TEXT("does not fit", t.stopped_at, "call.indirect");

    wm_ptx_body *body =
        make_ptx_body(".extern .func (.param .b32 r) g(.param .b8 s[12], .param .b32 x);" KERNEL(
            ".param .b8 a[12]; st.param.b64 [a], %rd1; call (%r1), g, (a, 7);"));
    const wm_ptx_instr *call = find_ptx_instr(body, "call.extern", 0);
    REQUIRE(call && call->has_result && call->operand_count == 5, NULL);
    EXPECT_EQUAL("results", call->operands[0].count, 1);
    EXPECT_TEXT("callee", call->operands[1].name, "g");
    EXPECT_EQUAL("first word", body->registers.items[call->operands[2].index].type, WM_PTX_B64);
    EXPECT_EQUAL("second word", body->registers.items[call->operands[3].index].type, WM_PTX_B32);
    EXPECT_EQUAL("literal", call->operands[4].bits, 7);
    free_ptx_body(body);
}

/* Inlining every order in which they could call each other would take 12! copies. */
static void test_virtual_functions_that_call_others(void)
{
    wm_buffer text = {0};
    for (uint32_t i = 0; i < 12; i++)
        wm_buffer_printf(
            &text,
            ".func f%u(.reg .b64 next) {%s p: .callprototype _ (.reg .b64 _); mov.u64 %%rd1, f%u;"
            "st.global.u32 [0], %u; setp.eq.u64 %%p1, next, 0; @!%%p1 call next, (0), p; ret;}\n",
            i, PTX_REGISTERS, i, i);
    wm_buffer_text(&text, KERNEL("p: .callprototype _ (.reg .b64 _); mov.u64 %rd1, f11; mov.u64 "
                                 "%rd2, f7; call %rd1, (%rd2), p;"));
    const thread t = run(wm_buffer_view(&text));
    EXPECT_TEXT("inlined", t.stopped_at, "");
    EXPECT_EQUAL("the second", t.stored, 7);
    wm_buffer_free(&text);
}

static void test_random_pieces(void)
{
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 1000; round++) {
        uint8_t bytes[16] = {0};
        const uint32_t size = 1U << random_below(&seed, 4);
        const uint32_t offset = size * random_below(&seed, 16 / size);
        const bool is_signed = random_below(&seed, 2);
        wm_buffer text = {0};
        wm_buffer_printf(&text,
                         ".func f(.param .align 8 .b8 s[16]) {.reg .b64 v; ld.param.%c%u v, "
                         "[s+%u]; st.global.u64 [0], v;}"
                         ".entry k() {.reg .b64 v; .param .align 8 .b8 a[16];",
                         is_signed ? 's' : 'u', 8 * size, offset);
        for (uint32_t stores = random_below(&seed, 7); stores > 0; stores--) {
            const uint32_t width = 1U << random_below(&seed, 4);
            const uint32_t at = width * random_below(&seed, 16 / width);
            const uint64_t value = random_next(&seed);
            memcpy(&bytes[at], &value, width);
            wm_buffer_printf(&text, "mov.b64 v, 0x%" PRIx64 "; st.param.b%u [a+%u], v;", value,
                             8 * width, at);
        }
        wm_buffer_text(&text, "call f, (a);}");
        uint64_t want = is_signed && bytes[offset + size - 1] >= 0x80 ? UINT64_MAX : 0;
        memcpy(&want, &bytes[offset], size);
        EXPECT_EQUAL(wm_buffer_view(&text), run(wm_buffer_view(&text)).stored, want);
        wm_buffer_free(&text);
    }
}

static void test_a_pointer_is_only_moved(void)
{
    wm_ptx_body *body = make_ptx_body(
        FUNCTION("f(.param .align 8 .b8 s[16])",
                 "ld.param.u32 %r1, [s+12]; ld.param.u64 %rd1, [s+8]; ld.u32 %r2, [%rd1];")
            KERNEL(".param .align 8 .b8 a[16]; cvta.global.u64 %rd1, %rd2; st.param.b32 [a], 1; "
                   "st.param.b64 [a+8], %rd1; call f, (a);"));
    const wm_ptx_operand *address = &find_ptx_instr(body, "ld.u32", 0)->operands[1];
    const wm_ptx_instr *source = body->registers.items[address->items->index].definition;
    while (source && wm_ptx_is(source, "mov") && source->flags == WM_PTX_FREE)
        source = body->registers.items[source->operands[1].index].definition;
    CU_ASSERT(source == find_ptx_instr(body, "cvta", 0));
    EXPECT_EQUAL("variables", body->variables.count, 0);
    free_ptx_body(body);
}

static void test_a_parameter_that_is_indexed_is_local(void)
{
    wm_ptx_body *body = make_ptx_body(
        FUNCTION("f(.param .align 8 .b8 s[16])",
                 "mov.u64 %rd1, s; add.u64 %rd3, %rd1, %rd2; ld.param.u32 %r1, [%rd3]; "
                 "ld.param.u16 %rs1, [s];") ".entry k(.param .u64 n) {" PTX_REGISTERS
                                            ".param .align 8 .b8 a[16]; ld.param.u64 %rd1, [n];"
                                            "st.param.v2.b64 [a], {%rd1, %rd1}; call f, (a);}");
    REQUIRE(body->variables.count == 2, NULL);
    EXPECT_EQUAL("the kernel's", body->variables.items[0].declared.space, WM_PTX_PARAM);
    EXPECT_EQUAL("the function's", body->variables.items[1].declared.space, WM_PTX_LOCAL);
    EXPECT_EQUAL("the kernel's load", find_ptx_instr(body, "ld.param.u64", 0)->flags, 0);
    EXPECT_EQUAL("filled", find_ptx_instr(body, "st.local.v2.b64", 0)->flags, WM_PTX_FREE);
    EXPECT_EQUAL("indexed", find_ptx_instr(body, "ld.local.u32", 0)->flags, 0);
    EXPECT_EQUAL("named", find_ptx_instr(body, "ld.local.u16", 0)->flags, WM_PTX_FREE);
    free_ptx_body(body);
}

static void test_locations(void)
{
    wm_ptx_body *body = make_ptx_body(
        ".func inner() {.reg .b32 v; neg.s32 v, v;}\n"
        ".func library() {.reg .b32 v; abs.s32 v, v; call inner;}\n"
        ".func own() {.reg .b32 v;\n.loc 1 70 1\n not.b32 v, v;}\n"
        ".entry k() {\n.loc 1 80 1\n call library;\n.loc 1 90 1\n call own; call library;}\n"
        ".file 1 \"k.cu\"\n");
    static const struct {
        const char *name;
        uint32_t nth, line;
    } cases[] = {{"abs", 0, 80}, {"neg", 0, 80}, {"not", 0, 70}, {"abs", 1, 90}, {"neg", 1, 90}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        const wm_ptx_instr *instr = find_ptx_instr(body, cases[i].name, cases[i].nth);
        EXPECT_EQUAL(cases[i].name, body->module->locations.items[instr->location].line,
                     cases[i].line);
    }
    free_ptx_body(body);
}

TEST_MAIN(TEST(test_results), TEST(test_calls_that_stay),
          TEST(test_virtual_functions_that_call_others), TEST(test_random_pieces),
          TEST(test_a_pointer_is_only_moved), TEST(test_a_parameter_that_is_indexed_is_local),
          TEST(test_locations))
