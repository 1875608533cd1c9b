/* What the parts of the parser share. The first error is kept and ends the tokens, so a rule needs
 * no check after each step: its loops stop, and what it goes on to build is thrown away. */
#ifndef WM_GEN_PTX_PARSE_PARSER_H
#define WM_GEN_PTX_PARSE_PARSER_H

#include "gen/ptx/module.h"
#include "gen/ptx/parse/lexer.h"

/* Of scopes, and of the brackets in an operand, an expression or an initializer. */
enum { WM_PTX_MOST_NESTING = 64, WM_PTX_MOST_DIMENSIONS = 16, WM_PTX_LONGEST_NAME = 1 << 16 };

typedef struct wm_ptx_names wm_ptx_names; /* scope.h */
typedef struct wm_ptx_lines wm_ptx_lines; /* lines.h */

typedef struct {
    wm_ptx_module *module;
    wm_error *err;
    bool failed;
    wm_ptx_lexer lexer;
    wm_ptx_token token; /* the next to be used */
    uint32_t last_line; /* of the token before it */
    uint32_t nesting;
    wm_arena scratch; /* goes when parsing ends */
    wm_ptx_names *names;
    wm_ptx_lines *lines;
    struct wm_ptx_mnemonic *mnemonics;
    WM_VECTOR(wm_ptx_operand) operands; /* a stack of the lists being read */
    uint64_t initial_bytes;             /* of all variables */

    uint32_t function; /* the one being read, or WM_NONE */
    WM_VECTOR(wm_ptx_type) registers;
    WM_VECTOR(wm_ptx_instr) instrs;
    uint8_t next_flags; /* for the next instruction */
} wm_ptx_parser;

/* parser.c */

void wm_ptx_reject(wm_ptx_parser *p, uint32_t line, const char *format, ...) WM_PRINTF(3, 4);
/* "expected WHAT, found" the next token. */
void wm_ptx_expected(wm_ptx_parser *p, const char *what);
/* Passes `allocated` on, and fails for lack of memory unless it holds. */
bool wm_ptx_allocated(wm_ptx_parser *p, bool allocated);
/* A copy in the module; "" on failure. */
const char *wm_ptx_keep_text(wm_ptx_parser *p, wm_span text);
/* Goes one bracket deeper, unless that is too deep. The caller takes it off `nesting` again. */
bool wm_ptx_nest(wm_ptx_parser *p);

static inline bool wm_ptx_spells(wm_span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

static inline bool wm_ptx_at(const wm_ptx_parser *p, const char *text)
{
    return wm_ptx_spells(p->token.text, text);
}

/* Returns the next token, and moves past it. */
wm_ptx_token wm_ptx_advance(wm_ptx_parser *p);
bool wm_ptx_accept(wm_ptx_parser *p, const char *text);
void wm_ptx_expect(wm_ptx_parser *p, const char *text);
wm_ptx_token wm_ptx_expect_kind(wm_ptx_parser *p, wm_ptx_token_kind kind, const char *what);
bool wm_ptx_at_name(const wm_ptx_parser *p);
/* Whether the token after the next is `text`. */
bool wm_ptx_followed_by(const wm_ptx_parser *p, const char *text);
/* Skips from the bracket `open` to the `close` that matches it. */
void wm_ptx_skip_brackets(wm_ptx_parser *p, const char *open, const char *close);

/* constant.c */

/* A WM_PTX_INTEGER, WM_PTX_SINGLE or WM_PTX_DOUBLE. */
wm_ptx_operand wm_ptx_read_constant(wm_ptx_parser *p);
double wm_ptx_constant_real(wm_ptx_operand literal);
uint64_t wm_ptx_read_integer(wm_ptx_parser *p);
/* The `+ 4` or `- 4` after a name, or 0. */
uint64_t wm_ptx_read_offset(wm_ptx_parser *p);
/* One integer literal, which is `what` in messages. */
uint64_t wm_ptx_read_count(wm_ptx_parser *p, const char *what, uint64_t most);

/* declaration.c */

typedef struct {
    uint64_t sizes[WM_PTX_MOST_DIMENSIONS + 1]; /* a vector's parts come last; 0 for [] */
    uint32_t count;
} wm_ptx_dimensions;

bool wm_ptx_at_declaration(const wm_ptx_parser *p);
void wm_ptx_read_declaration(wm_ptx_parser *p, bool is_extern);
wm_ptx_operand wm_ptx_read_parameter(wm_ptx_parser *p);

/* initializer.c */

/* What follows `=`. Sets the first size if that was left open. */
void wm_ptx_read_initializer(wm_ptx_parser *p, wm_ptx_variable *variable,
                             wm_ptx_dimensions *dimensions);

/* operand.c */

/* Reads one or more items with commas between them into the module. For an instruction's operands,
 * `kind` is WM_PTX_NOTHING. */
wm_ptx_operand wm_ptx_read_list(wm_ptx_parser *p, wm_ptx_operand_kind kind,
                                wm_ptx_operand (*read_item)(wm_ptx_parser *));
wm_ptx_operand wm_ptx_read_operand(wm_ptx_parser *p);
wm_ptx_operand wm_ptx_read_call_operand(wm_ptx_parser *p);

/* instruction.c */

void wm_ptx_read_instruction(wm_ptx_parser *p);
void wm_ptx_forget_mnemonics(wm_ptx_parser *p);

/* function.c */

void wm_ptx_read_function(wm_ptx_parser *p);
/* Reads a directive that may stand inside or outside of a function; false if there is none. */
bool wm_ptx_read_common_directive(wm_ptx_parser *p);

#endif
