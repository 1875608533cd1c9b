/* PTX that parses but makes no body. */
#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

static void expect_outcome(const char *label, wm_buffer *text, wm_status status,
                           const char *message)
{
    wm_error err = {0};
    wm_ptx_body *body = try_ptx_body(wm_buffer_view(text), &err);
    EXPECT_EQUAL(label, body ? WM_OK : err.status, status);
    EXPECT_CONTAINS(label, err.message, message);
    free_ptx_body(body);
    wm_buffer_free(text);
}

static void test_malformed(void)
{
    static const struct {
        const char *code, *message;
    } cases[] = {
        {"call (b), f, (a, a);", "test.ptx:3: f takes 1 argument, but the call gives 2"},
        {"call (b), f;", "test.ptx:3: f takes 1 argument, but the call gives 0"},
        {"call f, (a);", "test.ptx:3: f has 1 result, but the call takes 0"},
        {"call (a), f, (a);", "test.ptx:3: a is both an argument and a result"},
        {"call (1), f, (a);", "test.ptx:3: result 1 of the call has to be a register"},
        {"call (b), f, (n);", "test.ptx:3: argument 1 of the call has to be"},
        {"call k, (a);", "test.ptx:3: k is a kernel"},
        {"call %rd1;", "test.ptx:3: expected call (results), function, (arguments)"},
        {".param .b16 c; call (b), f, (c);",
         "test.ptx:1: ld.param.u32 at offset 0 is outside the 2 bytes"},
        {"st.param.b32 [a+-4], 1;", "test.ptx:3: st.param.b32 at offset -4 is outside"},
        {"ld.param.v2.u16 %rs1, [a];",
         "test.ptx:3: ld.param.v2.u16 needs a type, an [address] and 2 values"},
        {"ld.param.u32 %rs1, [a];",
         "test.ptx:3: ld.param.u32 has to load into registers that are wide"},
        {"bra %r1;", "test.ptx:3: bra needs one label"},
        {"bra.uni;", "test.ptx:3: bra.uni needs one label"},
        {"x: brx.idx %r1, x;", "test.ptx:3: brx.idx needs an index and a .branchtargets"},
        {"x: mov.u64 %rd1, x;", "test.ptx:3: a label or a list stands where a value is needed"},
        {"@%r1 ret;", "test.ptx:3:"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer text = {0};
        wm_buffer_printf(
            &text,
            ".func (.param .b32 r) f(.param .b32 x) { .reg .b32 v; ld.param.u32 v, [x]; }\n"
            ".entry k(.param .b32 n) { %s .param .b32 a; .param .b32 b;\n%s\n}",
            PTX_REGISTERS, cases[i].code);
        expect_outcome(cases[i].code, &text, WM_ERR_INPUT, cases[i].message);
    }
}

/* Each function calls the one before it `calls` times. */
static wm_buffer call_tree(uint32_t depth, uint32_t calls)
{
    wm_buffer text = {0};
    wm_buffer_text(&text, ".func f0() { ret; }\n");
    for (uint32_t i = 1; i <= depth; i++) {
        wm_buffer_printf(&text, ".%s f%u() {", i == depth ? "entry" : "func", i);
        for (uint32_t j = 0; j < calls; j++)
            wm_buffer_printf(&text, "call f%u;", i - 1);
        wm_buffer_text(&text, "}\n");
    }
    return text;
}

static void test_limits(void)
{
    wm_buffer text = call_tree(100, 2);
    expect_outcome("2^100 calls", &text, WM_ERR_LIMIT, "f100 has more than 524288 instructions");
    text = call_tree(513, 1);
    expect_outcome("too deep", &text, WM_ERR_LIMIT,
                   "test.ptx:2: calls are nested more than 512 deep");
    text = call_tree(512, 1);
    expect_outcome("just deep enough", &text, WM_OK, "");
}

TEST_MAIN(TEST(test_malformed), TEST(test_limits))
