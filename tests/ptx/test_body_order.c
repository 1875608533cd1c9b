/* The order of a body's blocks, its loops and its dominators. */
#include "base/buffer.h"
#include "tests/support/harness.h"
#include "tests/support/ptx_bodies.h"

enum { MOST_LABELS = 14, MOST_BLOCKS = 64, END = 99 };

/* Each labelled block of these tests starts with its number. */
#define MARK(n) "L" #n ": mov.u32 %r1, " #n "; "

static uint32_t mark_of(const wm_ptx_block *block)
{
    const bool has_mark = block->count && wm_ptx_is(block->instrs, "mov");
    return has_mark ? (uint32_t)block->instrs->operands[1].bits : WM_NONE;
}

static void test_order(void)
{
    static const struct {
        const char *name, *code, *order; /* '-' is a block without a mark */
    } cases[] = {
        {"source order stays", "@%p1 bra L2;" MARK(1) "bra L3;" MARK(2) MARK(3) "ret;", "-123"},
        {"a cold block goes before the join",
         "@%p1 bra L3;" MARK(1) MARK(2) "ret;" MARK(3) "bra L2;", "-132"},
        {"a latch goes after its header", "bra L2;" MARK(1) MARK(2) "@%p1 bra L1;" MARK(3) "ret;",
         "-213"},
        {"continue waits in a new block",
         MARK(1) "@%p1 bra L1;" MARK(2) "@%p2 bra L1;" MARK(3) "ret;", "-12-3"},
        {"a break's block leaves the loop",
         MARK(1) "@%p1 bra L3;" MARK(2) "bra L4;" MARK(3) "@%p2 bra L1;" MARK(4) "ret;", "-1324"},
        {"two loops do not share a last block",
         MARK(1) MARK(2) "@%p1 bra L4;" MARK(3) "@%p2 bra L1; bra L2;" MARK(4) "ret;", "-123--4"},
        {"dead code goes", "bra L2;" MARK(1) "bra L1;" MARK(2) "exit;" MARK(3), "-2"},
        {"an endless loop", MARK(1) "bra L1;", "-1"},
        {"no code", "", "-"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_ptx_body *body = make_ptx_kernel("", cases[i].code);
        char order[MOST_BLOCKS] = "";
        for (size_t j = 0; j < body->blocks.count; j++) {
            const uint32_t mark = mark_of(&body->blocks.items[j]);
            order[j] = (char)(mark == WM_NONE ? '-' : '0' + mark);
        }
        EXPECT_TEXT(cases[i].name, order, cases[i].order);
        free_ptx_body(body);
    }
}

static void test_ways_to_end(void)
{
    wm_ptx_body *body = make_ptx_kernel("", "@!%p1 ret; @%p2 exit; @%p3 trap; mov.u32 %r1, 1;");
    const wm_ptx_block *blocks = body->blocks.items;
    REQUIRE(body->blocks.count == 5, NULL);
    CU_ASSERT(blocks[0].condition.negated && blocks[0].taken == WM_PTX_END && blocks[0].next == 1);
    CU_ASSERT(!blocks[1].condition.negated && blocks[1].taken == WM_PTX_END && blocks[1].next == 2);
    CU_ASSERT(blocks[2].taken == 3 && blocks[2].next == 4);
    EXPECT_TEXT("trap", blocks[3].instrs->mnemonic, "trap");
    CU_ASSERT(blocks[3].instrs->guard.kind == WM_PTX_NOTHING && blocks[3].next == WM_PTX_END);
    CU_ASSERT(blocks[4].next == WM_PTX_END);
    for (uint32_t i = 0; i < 5; i++)
        EXPECT_EQUAL("cost", blocks[i].ends_in_branch, i < 3);
    free_ptx_body(body);
}

static void test_indexed_branch(void)
{
    wm_ptx_body *body =
        make_ptx_kernel("", "t: .branchtargets L2, L1, L2; brx.idx %r2, t;" MARK(1) MARK(2) "ret;");
    const wm_ptx_block *blocks = body->blocks.items;
    CU_ASSERT(blocks[0].ends_in_branch);
    uint32_t at = blocks[0].next;
    for (uint32_t i = 0; i < 3; i++, at = blocks[at].next) {
        EXPECT_EQUAL("index", blocks[at].instrs->operands[2].bits, i);
        EXPECT_EQUAL("target", mark_of(&blocks[blocks[at].taken]), i == 1 ? 1 : 2);
        CU_ASSERT(blocks[at].instrs->flags == WM_PTX_FREE && !blocks[at].ends_in_branch);
    }
    EXPECT_TEXT("out of range", blocks[at].instrs->mnemonic, "trap");
    free_ptx_body(body);
}

/* Each block has two edges. */
static uint32_t target_of(const wm_ptx_body *body, uint32_t edge)
{
    return edge % 2 ? body->blocks.items[edge / 2].taken : body->blocks.items[edge / 2].next;
}

/* The blocks, as bits, that one leads to by way of the `allowed` ones. */
static uint64_t reachable(const wm_ptx_body *body, uint32_t from, uint64_t allowed)
{
    uint64_t reached = UINT64_C(1) << from & allowed, before = 0;
    while (reached != before) {
        before = reached;
        for (uint32_t edge = 0; edge < 2 * body->blocks.count; edge++)
            if (reached >> edge / 2 & 1 && target_of(body, edge) != WM_PTX_END)
                reached |= UINT64_C(1) << target_of(body, edge) & allowed;
    }
    return reached;
}

static bool dominates(const wm_ptx_body *body, uint32_t one, uint32_t other)
{
    return !(reachable(body, 0, ~(UINT64_C(1) << one)) >> other & 1);
}

static void check_dominators(const wm_ptx_body *body)
{
    const uint32_t count = (uint32_t)body->blocks.count;
    EXPECT_EQUAL("all reachable", reachable(body, 0, UINT64_MAX), wm_low_bits(count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t nearest = WM_NONE;
        for (uint32_t other = 0; other < count; other++)
            if (other != i && dominates(body, other, i))
                nearest = other;
        EXPECT_EQUAL("dominator", body->blocks.items[i].dominator, nearest);
        CU_ASSERT(i == 0 || nearest < i);
    }
}

/* By first block: the one that jumps back to it. */
static void find_last_blocks(const wm_ptx_body *body, uint32_t *last)
{
    memset(last, 0xff, MOST_BLOCKS * sizeof *last);
    for (uint32_t edge = 0; edge < 2 * body->blocks.count; edge++) {
        const uint32_t from = edge / 2, to = target_of(body, edge);
        if (to > from)
            continue;
        CU_ASSERT(to > 0 && (last[to] == WM_NONE || last[to] == from));
        EXPECT_EQUAL("jumps back in its own loop", body->blocks.items[from].loop, to);
        last[to] = from;
    }
}

/* Returns whether some loop has several ways in. */
static bool check_loops(const wm_ptx_body *body)
{
    uint32_t last[MOST_BLOCKS];
    find_last_blocks(body, last);
    bool is_irreducible = false;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        uint32_t innermost = WM_NONE;
        for (uint32_t first = 0; first <= i; first++) {
            if (last[first] == WM_NONE || last[first] < i)
                continue;
            const uint64_t loop = wm_low_bits(last[first] + 1) & ~wm_low_bits(first);
            EXPECT_EQUAL("leads to all of its loop", reachable(body, i, loop), loop);
            CU_ASSERT(innermost == WM_NONE || last[first] < last[innermost]);
            innermost = first;
        }
        EXPECT_EQUAL("loop", body->blocks.items[i].loop, innermost);
        const bool has_side_entry = last[i] != WM_NONE && !dominates(body, i, last[i]);
        EXPECT_EQUAL("entered backward", body->blocks.items[i].is_entered_backward, has_side_entry);
        is_irreducible |= has_side_entry;
    }
    return is_irreducible;
}

static uint32_t next_mark(const wm_ptx_body *body, uint32_t at)
{
    while (at != WM_PTX_END && mark_of(&body->blocks.items[at]) == WM_NONE)
        at = body->blocks.items[at].next;
    return at == WM_PTX_END ? END : mark_of(&body->blocks.items[at]);
}

static void test_random_graphs(void)
{
    uint64_t seed = 1;
    uint32_t irreducible = 0;
    for (uint32_t round = 0; round < 1500; round++) {
        const uint32_t count = 1 + random_below(&seed, MOST_LABELS);
        uint32_t taken[MOST_LABELS] = {0}, next[MOST_LABELS] = {0};
        wm_buffer code = {0};
        for (uint32_t i = 0; i < count; i++) {
            taken[i] = random_below(&seed, 4) ? random_below(&seed, count) : END;
            next[i] = random_below(&seed, 2) ? i + 1 : random_below(&seed, count + 1);
            next[i] = next[i] == count ? END : next[i];
            wm_buffer_printf(&code, "L%u: mov.u32 %%r1, %u;\n", i, i);
            if (taken[i] != END)
                wm_buffer_printf(&code, "@%%p1 bra L%u;\n", taken[i]);
            if (next[i] != i + 1 || taken[i] == END)
                wm_buffer_printf(&code, "bra L%u;\n", next[i]);
        }
        wm_buffer_printf(&code, "L%d: ret;", END);
        wm_ptx_body *body = make_ptx_kernel("", wm_buffer_view(&code));
        EXPECT_EQUAL("start", next_mark(body, 0), 0);
        for (size_t i = 0; i < body->blocks.count; i++) {
            const wm_ptx_block *block = &body->blocks.items[i];
            const uint32_t mark = mark_of(block);
            if (mark == WM_NONE)
                continue;
            EXPECT_EQUAL("taken", next_mark(body, block->taken), taken[mark]);
            EXPECT_EQUAL("next", next_mark(body, block->next), next[mark]);
        }
        check_dominators(body);
        irreducible += check_loops(body);
        free_ptx_body(body);
        wm_buffer_free(&code);
    }
    CU_ASSERT(irreducible > 100);
}

static void test_deeply_nested_loops(void)
{
    enum { DEPTH = 50000 };
    wm_buffer code = {0};
    for (uint32_t i = 0; i < DEPTH; i++)
        wm_buffer_printf(&code, "L%u: add.u32 %%r1, %%r1, 1;\n", i);
    for (uint32_t i = DEPTH; i-- > 0;)
        wm_buffer_printf(&code, "@%%p1 bra L%u;\n", i);
    wm_ptx_body *body = make_ptx_kernel("", wm_buffer_view(&code));
    EXPECT_EQUAL("blocks", body->blocks.count, 2 * DEPTH);
    EXPECT_EQUAL("innermost", body->blocks.items[DEPTH].taken, DEPTH);
    EXPECT_EQUAL("outermost", body->blocks.items[2 * DEPTH - 1].loop, 1);
    free_ptx_body(body);
    wm_buffer_free(&code);
}

TEST_MAIN(TEST(test_order), TEST(test_ways_to_end), TEST(test_indexed_branch),
          TEST(test_random_graphs), TEST(test_deeply_nested_loops))
