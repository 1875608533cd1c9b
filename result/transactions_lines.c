/* The transactions of global, local and texture memory. */
#include "result/transactions.h"

enum { LOW_HALF = 0x3, HIGH_HALF = 0xc, WHOLE_LINE = 0xf, LINE_SECTORS = 4 };
enum { HALF_WARP = WM_WARP_LANES / 2 };

static uint32_t words_of(const wm_lister *lister, uint32_t lane)
{
    const uint32_t start = lister->addresses[lane] % WM_CELL_BYTES;
    return (uint32_t)wm_divide_up(start + lister->request->width, WM_CELL_BYTES);
}

/* Local memory interleaves the threads' copies: word w of lane l is word l of line w. */
static uint64_t word_address(const wm_lister *lister, uint32_t lane, uint32_t word)
{
    const uint64_t number = lister->addresses[lane] / WM_CELL_BYTES + word;
    return (lister->request->space == WM_SPACE_LOCAL ? number * WM_CELLS + lane : number) *
           WM_CELL_BYTES;
}

/* Makes `line` the lowest that the lanes touch from address `from` on. False if there is none. */
static bool find_line(const wm_lister *lister, uint32_t lanes, uint64_t from, wm_transaction *line)
{
    bool found = false;
    WM_FOR_EACH_BIT (lane, lanes)
        for (uint32_t word = 0; word < words_of(lister, lane); word++) {
            const uint64_t address = word_address(lister, lane, word);
            const uint64_t start = address - address % WM_CELL_ROW_BYTES;
            if (start < from || (found && start > line->address))
                continue;
            if (!found || start < line->address)
                *line =
                    (wm_transaction){.group = line->group, .turn = line->turn, .address = start};
            found = true;
            line->cells[address % WM_CELL_ROW_BYTES / WM_CELL_BYTES] |= 1U << lane;
            line->sectors |= 1U << (address % WM_CELL_ROW_BYTES / WM_SECTOR_BYTES);
        }
    return found;
}

static void move(wm_lister *lister, wm_transaction line, uint32_t sectors)
{
    line.sectors = sectors;
    for (uint32_t cell = 0; cell < WM_CELLS; cell++) {
        line.cells[cell] = sectors >> (cell / WM_SECTOR_CELLS) & 1 ? line.cells[cell] : 0;
        line.lanes |= line.cells[cell];
    }
    wm_list_one(lister, &line);
}

static void move_segments(wm_lister *lister, const wm_transaction *line)
{
    const wm_request *request = lister->request;
    const uint32_t size =
        request->space == WM_SPACE_LOCAL ? LINE_SECTORS : WM_MIN(request->width, LINE_SECTORS);
    for (uint32_t first = 0; first < LINE_SECTORS; first += size) {
        const uint32_t needed = line->sectors & (uint32_t)wm_low_bits(size) << first;
        if (needed)
            move(lister, *line, needed & LOW_HALF && needed & HIGH_HALF ? WHOLE_LINE : needed);
    }
}

static void move_line(wm_lister *lister, wm_rule rule, const wm_transaction *line)
{
    const wm_request *request = lister->request;
    const bool by_words = request->space == WM_SPACE_LOCAL || request->width == WM_CELL_BYTES;
    if (rule == WM_RULE_SEGMENTS)
        move_segments(lister, line);
    else if (rule == WM_RULE_SEQUENCE && by_words)
        move(lister, *line, line->sectors & LOW_HALF ? LOW_HALF : HIGH_HALF);
    else if (rule == WM_RULE_SEQUENCE || rule == WM_RULE_LINES)
        move(lister, *line, WHOLE_LINE);
    else if (rule == WM_RULE_PART_LINES)
        move(lister, *line, line->sectors);
    else
        WM_FOR_EACH_BIT (sector, rule == WM_RULE_SECTORS ? line->sectors : WHOLE_LINE)
            move(lister, *line, 1U << sector);
}

/* Returns how many lines the lanes touch, and leaves the last in `line`. */
static uint32_t move_lines(wm_lister *lister, wm_rule rule, uint32_t lanes, wm_transaction *line)
{
    uint32_t count = 0;
    for (uint64_t from = 0; find_line(lister, lanes, from, line); from = line->address + 1) {
        move_line(lister, rule, line);
        count++;
    }
    return count;
}

/* Whether lane k of the half-warp takes element k of an aligned run of 16. */
static bool is_sequence(const wm_lister *lister, uint32_t lanes)
{
    const uint64_t width = lister->request->width;
    const uint32_t first = wm_lowest_bit(lanes);
    const uint64_t start = lister->addresses[first] - first % HALF_WARP * width;
    bool holds = (width == 4 || width == 8 || width == 16) &&
                 start % WM_MIN(HALF_WARP * width, WM_CELL_ROW_BYTES) == 0;
    WM_FOR_EACH_BIT (lane, lanes)
        holds &= lister->addresses[lane] - start == lane % HALF_WARP * width;
    return holds;
}

void wm_list_lines(wm_lister *lister, uint32_t group, uint32_t lanes, uint32_t round)
{
    const wm_request *request = lister->request;
    wm_transaction line = {.group = group, .turn = round};
    if (request->rule != WM_RULE_SEQUENCE || request->space == WM_SPACE_LOCAL) {
        move_lines(lister, request->rule, lanes, &line);
    } else if (!is_sequence(lister, lanes)) {
        WM_FOR_EACH_BIT (lane, lanes)
            move_lines(lister, WM_RULE_SECTORS, 1U << lane, &line);
    } else if (move_lines(lister, WM_RULE_SEQUENCE, lanes, &line) * WM_CELL_ROW_BYTES <
               HALF_WARP * (uint32_t)request->width) {
        /* The whole run moves, even a line of it that no lane wants. */
        const bool has_first = wm_lowest_bit(lanes) % HALF_WARP < HALF_WARP / 2;
        const uint64_t other =
            has_first ? line.address + WM_CELL_ROW_BYTES : line.address - WM_CELL_ROW_BYTES;
        move(lister, (wm_transaction){.group = group, .turn = round, .address = other}, WHOLE_LINE);
    }
}
