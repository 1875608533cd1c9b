/* A body's registers and variables. */
#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

static void test_reads_and_writes(void)
{
    static const struct {
        const char *code;
        uint32_t reads, writes;
    } cases[] = {
        {"add.u32 %r1, %r2, %r2;", 2, 1},
        {"@%p1 add.u32 %r1, %r2, 1;", 3, 1},
        {"st.global.v2.u32 [%rd1+8], {%r1, %r2};", 3, 0},
        {"setp.eq.u32 %p1|%p2, %r1, %tid.x;", 1, 2},
        {"mov.b64 {_, %r1}, %rd1;", 1, 1},
        {"tex.2d.v4.f32.s32 {%f1, %f2, %f3, %f4}|%p1, [%rd1, {%r1, %r2}];", 3, 5},
        {"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f1, %f2, %f3, %f4}, %rd1, %rd2, %p1, "
         "1, 1, 0, 0;",
         7, 4},
        {"membar.gl;", 0, 0},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_ptx_body *body = make_ptx_kernel("", cases[i].code);
        const wm_ptx_instr *instr = find_ptx_instr(body, "", 0);
        uint32_t reads = 0, writes = 0;
        WM_PTX_FOR_EACH_READ (reg, instr)
            reads += reg->kind == WM_PTX_REGISTER;
        WM_PTX_FOR_EACH_WRITE (reg, instr)
            writes += reg->kind == WM_PTX_REGISTER;
        EXPECT_EQUAL(cases[i].code, reads, cases[i].reads);
        EXPECT_EQUAL(cases[i].code, writes, cases[i].writes);
        free_ptx_body(body);
    }
}

#define FIRST "mov.u32 %r1, 1;"
#define SECOND "not.b32 %r1, 2;"
#define USE "st.global.u32 [0], %r1;"

static void test_definitions(void)
{
    static const struct {
        const char *name, *code;
        const char *definition; /* of what the last store stores */
        uint32_t uses;
    } cases[] = {
        {"reused", FIRST USE SECOND USE USE, "not", 2},
        {"reused on another path", "@%p1 bra a;" FIRST USE "ret; a:" SECOND USE, "not", 1},
        {"two paths join", FIRST "@%p1 bra a;" SECOND "a:" USE, "", 1},
        {"guarded", FIRST "@%p1 " SECOND USE, "", 2},
        {"guarded alone", "@%p1 " SECOND USE, "", 2},
        {"not on every path", "@%p1 bra a;" FIRST "a:" USE, "", 1},
        {"from the last lap", "a:" USE FIRST "@%p1 bra a;", "", 1},
        {"carried round a loop", FIRST "a:" USE SECOND "@%p1 bra a;", "", 1},
        {"the loop's last value", FIRST USE "a:" SECOND "@%p1 bra a;" USE, "not", 1},
        {"made from itself", FIRST "add.u32 %r1, %r1, 1;" USE, "add", 1},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_ptx_body *body = make_ptx_kernel("", cases[i].code);
        const wm_ptx_instr *store = find_ptx_instr(body, "st", count_ptx_instrs(body, "st") - 1);
        const wm_ptx_register *reg = &body->registers.items[store->operands[1].index];
        EXPECT_TEXT(cases[i].name, reg->definition ? reg->definition->name : "",
                    cases[i].definition);
        EXPECT_EQUAL(cases[i].name, reg->use_count, cases[i].uses);
        free_ptx_body(body);
    }
}

/* On any path, a read has to find the last write that its PTX register had. Register %rN is given
 * N and stored to address N, which tells whose each web is. */
static void follow_random_path(const wm_ptx_body *body, uint64_t *seed)
{
    const wm_ptx_instr *last_write[3] = {0};
    for (uint32_t at = 0, steps = 0; at != WM_PTX_END && steps < 50; steps++) {
        const wm_ptx_block *block = &body->blocks.items[at];
        for (uint32_t i = 0; i < block->count; i++) {
            const wm_ptx_instr *instr = &block->instrs[i];
            const wm_ptx_operand *operands = instr->operands;
            if (instr->guard.kind != WM_PTX_NOTHING && random_below(seed, 2))
                continue;
            if (instr->has_result) {
                last_write[operands[1].bits] = instr;
                continue;
            }
            const wm_ptx_instr *write = last_write[operands[0].items->bits + operands[0].bits];
            const wm_ptx_instr *definition = body->registers.items[operands[1].index].definition;
            CU_ASSERT(!write || write->operands[0].index == operands[1].index);
            CU_ASSERT(!definition || definition == write);
        }
        at = block->taken != WM_PTX_END && random_below(seed, 2) ? block->taken : block->next;
    }
}

static void test_random_webs(void)
{
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 500; round++) {
        wm_buffer code = {0};
        for (uint32_t i = 0; i < 24; i++) {
            const uint32_t reg = random_below(&seed, 3), kind = random_below(&seed, 8);
            wm_buffer_printf(&code, "L%u: ", i);
            if (kind < 3)
                wm_buffer_printf(&code, "%smov.u32 %%r%u, %u;", kind ? "" : "@%p1 ", reg, reg);
            else if (kind < 6)
                wm_buffer_printf(&code, "st.global.u32 [%u], %%r%u;", reg, reg);
            else
                wm_buffer_printf(&code, "@%%p1 bra L%u;", random_below(&seed, 24));
        }
        wm_ptx_body *body = make_ptx_kernel("", wm_buffer_view(&code));
        for (uint32_t path = 0; path < 10; path++)
            follow_random_path(body, &seed);
        free_ptx_body(body);
        wm_buffer_free(&code);
    }
}

static void test_variables(void)
{
    wm_ptx_body *body = make_ptx_body(
        ".global .u32 unused; .global .u32 far[4]; .const .u32 near;\n"
        ".func f() { .reg .b64 a; .shared .u32 tile; .local .u32 stack; mov.u64 a, tile; mov.u64 "
        "a, stack; }\n"
        ".func g() { ret; }\n"
        ".global .u64 table[3] = {f, g, generic(far) + 8};\n"
        ".entry k(.param .u32 idle, .param .u32 n) { .reg .b64 a; mov.u64 a, g;\n"
        "ld.global.u64 a, [table]; ld.const.u32 a, [near]; ld.param.u32 a, [n]; call f; call f; }");
    wm_buffer names = {0};
    for (size_t i = 0; i < body->variables.count; i++)
        wm_buffer_printf(&names, "%s ", body->variables.items[i].declared.name);
    EXPECT_TEXT("order", wm_buffer_view(&names), "idle n far near tile stack stack table ");
    wm_buffer_free(&names);
    REQUIRE(body->variables.count == 8, NULL);
    static const uint32_t moved[] = {4, 5, 4, 6};
    for (uint32_t i = 0; i < WM_ARRAY_LEN(moved); i++)
        EXPECT_EQUAL("moved", find_ptx_instr(body, "mov", i + 1)->operands[1].index, moved[i]);

    const wm_ptx_relocation *table = body->variables.items[7].declared.relocations;
    for (uint32_t i = 0; i < 2; i++)
        CU_ASSERT(table[i].target.kind == WM_PTX_INTEGER && table[i].target.bits > 0 &&
                  table[i].target.bits < 1 << 24 && table[i].target.bits % 2 == 0);
    CU_ASSERT(table[0].target.bits != table[1].target.bits);
    EXPECT_EQUAL("g", find_ptx_instr(body, "mov", 0)->operands[1].bits, table[1].target.bits);
    CU_ASSERT(table[2].target.index == 2 && table[2].target.bits == 8 && table[2].is_generic);
    free_ptx_body(body);
}

TEST_MAIN(TEST(test_reads_and_writes), TEST(test_definitions), TEST(test_random_webs),
          TEST(test_variables))
