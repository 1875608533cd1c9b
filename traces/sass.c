#include "traces/sass.h"

#include <string.h>

#include "base/loose_text.h"

enum { MATRIX_ROWS = 8, REGISTER_BYTES = 4, BULK_FLAGS = WM_SITE_ASYNC | WM_SITE_BULK };

/* In these tables, names are separated by spaces and must match a whole part of the opcode: LDS,
 * LDSM, LDG, LDGSTS, RED and REDUX are all different. */
static const struct {
    const char *names;
    wm_sass_role role;
    wm_space space;
    wm_op op;
    uint8_t flags;
} memory_opcodes[] = {
    {"LDG", WM_SASS_ACCESS, WM_SPACE_GLOBAL, WM_OP_LOAD, 0},
    {"STG", WM_SASS_ACCESS, WM_SPACE_GLOBAL, WM_OP_STORE, 0},
    {"ATOMG", WM_SASS_ACCESS, WM_SPACE_GLOBAL, WM_OP_ATOMIC, 0},
    {"RED REDG", WM_SASS_ACCESS, WM_SPACE_GLOBAL, WM_OP_ATOMIC, WM_SITE_NO_RESULT},
    {"LDS LDSLK", WM_SASS_ACCESS, WM_SPACE_SHARED, WM_OP_LOAD, 0},
    {"STS STSCUL", WM_SASS_ACCESS, WM_SPACE_SHARED, WM_OP_STORE, 0},
    {"ATOMS", WM_SASS_ACCESS, WM_SPACE_SHARED, WM_OP_ATOMIC, 0},
    {"LDSM", WM_SASS_ACCESS, WM_SPACE_SHARED, WM_OP_LDMATRIX, 0},
    {"STSM", WM_SASS_ACCESS, WM_SPACE_SHARED, WM_OP_STMATRIX, 0},
    {"LDL", WM_SASS_ACCESS, WM_SPACE_LOCAL, WM_OP_LOAD, 0},
    {"STL", WM_SASS_ACCESS, WM_SPACE_LOCAL, WM_OP_STORE, 0},
    {"LD", WM_SASS_GENERIC, WM_SPACE_GLOBAL, WM_OP_LOAD, 0},
    {"ST", WM_SASS_GENERIC, WM_SPACE_GLOBAL, WM_OP_STORE, 0},
    {"ATOM", WM_SASS_GENERIC, WM_SPACE_GLOBAL, WM_OP_ATOMIC, 0},
    {"LDGSTS", WM_SASS_ASYNC_COPY, WM_SPACE_GLOBAL, WM_OP_LOAD, WM_SITE_ASYNC},
    {"UTMALDG UBLKCP", WM_SASS_BULK, WM_SPACE_GLOBAL, WM_OP_LOAD, BULK_FLAGS},
    {"UTMASTG", WM_SASS_BULK, WM_SPACE_GLOBAL, WM_OP_STORE, BULK_FLAGS},
    {"UTMAREDG UBLKRED", WM_SASS_BULK, WM_SPACE_GLOBAL, WM_OP_ATOMIC,
     BULK_FLAGS | WM_SITE_NO_RESULT},
};

static const struct {
    const char *names;
    wm_sass_role role;
    wm_class pipe;
} other_opcodes[] = {
    {"BAR", WM_SASS_BARRIER, WM_CLASS_CONTROL},
    {"LDGDEPBAR", WM_SASS_COMMIT, WM_CLASS_CONTROL},
    {"DEPBAR", WM_SASS_AWAIT, WM_CLASS_CONTROL},
    {"SYNCS ARRIVES CCTL CCTLL CCTLT QSPC MEMBAR", WM_SASS_NO_DATA, WM_CLASS_MEMORY},
    {"LDC", WM_SASS_CONSTANT, WM_CLASS_MEMORY},
    {"ULDC LDCU", WM_SASS_CONSTANT, WM_CLASS_INTEGER}, /* the uniform datapath runs these */
    {"TEX TEXS TLD TLDS TLD4 TLD4S TXD SULD SUST SUATOM SURED", WM_SASS_TEXTURE, WM_CLASS_MEMORY},
    {"UTMAPF UBLKPF", WM_SASS_BULK_PREFETCH, WM_CLASS_MEMORY},
    {"STAS REDAS", WM_SASS_REMOTE, WM_CLASS_MEMORY},
    {"FADD FADD32I FFMA FFMA32I FMUL FMUL32I FMNMX FSEL FSET FSETP FCHK FCMP FSWZADD HADD2 "
     "HADD2_32I HFMA2 HFMA2_32I HMUL2 HMUL2_32I HMNMX2 HSET2 HSETP2",
     WM_SASS_PLAIN, WM_CLASS_FLOAT},
    {"IMAD IMAD32I IMUL IMUL32I IDP", WM_SASS_PLAIN, WM_CLASS_MULTIPLY},
    {"DADD DFMA DMUL DMNMX DSET DSETP", WM_SASS_PLAIN, WM_CLASS_DOUBLE},
    {"MUFU RRO F2F F2FP F2I F2IP I2F I2FP I2I I2IP FRND POPC FLO BREV", WM_SASS_PLAIN,
     WM_CLASS_SPECIAL},
    {"HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA BGMMA QGMMA", WM_SASS_PLAIN, WM_CLASS_TENSOR},
    {"SHFL MATCH REDUX MOVM S2R", WM_SASS_PLAIN, WM_CLASS_SHUFFLE},
    {"BRA BRX BRXU JMP JMX JMXU CALL CAL JCAL RET EXIT KILL BSSY BSYNC BREAK BRK PBK PCNT CONT "
     "PRET SSY SYNC WARPSYNC YIELD NANOSLEEP BPT NOP UCGABAR_ARV UCGABAR_WAIT WARPGROUP",
     WM_SASS_PLAIN, WM_CLASS_CONTROL},
};

static const struct {
    const char *names;
    uint8_t bytes;
} sizes[] = {
    {"U8 S8", 1},
    {"U16 S16", 2},
    {"64 U64 S64 F64 F32x2 F16x4 BF16x4", 8},
    {"128 F32x4 F16x8 BF16x8", 16},
    {"256", 32},
};

static const char float_types[] = "F16x2 F16x4 F16x8 BF16x2 BF16x4 BF16x8 F32 F32x2 F32x4 F64";

/* A site has one hint, so the one that matters most comes first. */
static const struct {
    const char *names;
    wm_hint hint;
} hints[] = {
    {"BYPASS CG CV", WM_HINT_BYPASS_L1}, {"NA", WM_HINT_NO_ALLOCATE},
    {"EF LU", WM_HINT_EVICT_FIRST},      {"EL", WM_HINT_EVICT_LAST},
    {"CONSTANT CI", WM_HINT_READ_ONLY},
};

static bool is_among(wm_span word, const char *names)
{
    wm_span rest = wm_span_of(names);
    for (wm_span name; wm_span_split(&rest, " ", &name);)
        if (wm_span_is_alike(name, word))
            return true;
    return false;
}

static bool has_suffix(wm_span suffixes, const char *names)
{
    for (wm_span suffix; wm_span_split(&suffixes, ".", &suffix);)
        if (is_among(suffix, names))
            return true;
    return false;
}

static wm_hint hint_of(wm_span suffixes)
{
    /* SYS without STRONG is only how Volta and Turing spell a plain access. */
    if (has_suffix(suffixes, "STRONG") && has_suffix(suffixes, "GPU SYS"))
        return WM_HINT_BYPASS_L1;
    for (size_t i = 0; i < WM_ARRAY_LEN(hints); i++)
        if (has_suffix(suffixes, hints[i].names))
            return hints[i].hint;
    return WM_HINT_NONE;
}

/* A copy without a tensor map names its destination's space and then its source's: UBLKCP.S.G. */
static void describe_bulk(wm_sass_opcode *opcode, wm_span suffixes)
{
    opcode->site.width = WM_SASS_BULK_BYTES;
    opcode->site.hint = WM_HINT_BYPASS_L1;
    if (wm_span_skip(&suffixes, "S.S"))
        opcode->role = WM_SASS_REMOTE;
    else if (opcode->site.op == WM_OP_LOAD && wm_span_skip(&suffixes, "G.S"))
        opcode->site.op = WM_OP_STORE;
}

static void describe_access(wm_sass_opcode *opcode, wm_span suffixes)
{
    wm_site *site = &opcode->site;
    opcode->pipe = WM_CLASS_MEMORY;
    if (opcode->role == WM_SASS_BULK) {
        describe_bulk(opcode, suffixes);
        return;
    }
    if (wm_site_moves_matrices(site)) {
        const uint32_t matrices = has_suffix(suffixes, "4") ? 4 : has_suffix(suffixes, "2") ? 2 : 1;
        site->width = WM_MATRIX_ROW_BYTES;
        opcode->addressing_lanes = (uint32_t)wm_low_bits(matrices * MATRIX_ROWS);
        opcode->result_registers = matrices;
        return;
    }
    site->width = REGISTER_BYTES;
    for (size_t i = 0; i < WM_ARRAY_LEN(sizes); i++)
        if (has_suffix(suffixes, sizes[i].names))
            site->width = sizes[i].bytes;
    site->hint = (uint8_t)hint_of(suffixes);
    /* ATOMS.POPC.INC adds the number of lanes on each word in one step. */
    if (site->op == WM_OP_ATOMIC && has_suffix(suffixes, "POPC"))
        site->flags |= WM_SITE_MERGES_LANES;
    if (site->op == WM_OP_ATOMIC && has_suffix(suffixes, "CAS CAST"))
        site->flags |= WM_SITE_COMPARES;
    if (site->op == WM_OP_ATOMIC && has_suffix(suffixes, float_types))
        site->flags |= WM_SITE_ON_FLOATS;
    opcode->result_registers = (uint32_t)wm_divide_up(site->width, REGISTER_BYTES);
}

wm_sass_opcode wm_sass_decode(wm_span opcode)
{
    wm_sass_opcode decoded = {.site = {.array = WM_NONE, .location = WM_NONE},
                              .addressing_lanes = UINT32_MAX};
    wm_span name = opcode;
    wm_span suffixes = opcode;
    wm_span_split(&suffixes, ".", &name);
    for (size_t i = 0; i < WM_ARRAY_LEN(memory_opcodes); i++)
        if (is_among(name, memory_opcodes[i].names)) {
            decoded.role = memory_opcodes[i].role;
            decoded.site.space = (uint8_t)memory_opcodes[i].space;
            decoded.site.op = (uint8_t)memory_opcodes[i].op;
            decoded.site.flags = memory_opcodes[i].flags;
            describe_access(&decoded, suffixes);
            return decoded;
        }
    for (size_t i = 0; i < WM_ARRAY_LEN(other_opcodes); i++)
        if (is_among(name, other_opcodes[i].names)) {
            decoded.role = other_opcodes[i].role;
            decoded.pipe = other_opcodes[i].pipe;
            break;
        }
    decoded.crosses_lanes = is_among(name, "SHFL VOTE VOTEU MATCH REDUX MOVM");
    if (decoded.pipe == WM_CLASS_MULTIPLY && has_suffix(suffixes, "WIDE HI"))
        decoded.pipe = WM_CLASS_WIDE;
    if (decoded.role == WM_SASS_BARRIER) {
        decoded.site.space = WM_SPACE_SHARED;
        decoded.site.op = WM_OP_BARRIER;
        decoded.site.flags = has_suffix(suffixes, "ARV") ? WM_SITE_ARRIVE_ONLY : 0;
    }
    return decoded;
}

wm_space wm_sass_resolve(wm_sass_windows windows, uint64_t *address)
{
    if (windows.shared && *address - windows.shared < WM_SASS_WINDOW) {
        *address -= windows.shared;
        return WM_SPACE_SHARED;
    }
    if (windows.local && *address - windows.local < WM_SASS_WINDOW) {
        *address -= windows.local;
        return WM_SPACE_LOCAL;
    }
    return WM_SPACE_GLOBAL;
}

wm_site wm_sass_site(const wm_sass_opcode *opcode, wm_space space)
{
    wm_site site = opcode->site;
    site.space = (uint8_t)space;
    if (space == WM_SPACE_SHARED) {
        site.hint = WM_HINT_NONE;
        if (opcode->role == WM_SASS_ASYNC_COPY)
            site.op = WM_OP_STORE;
    }
    return site;
}
