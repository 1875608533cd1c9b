/* A whole file: its header, and the statements outside of functions. */
#include <stdlib.h>

#include "gen/ptx/parse/lines.h"
#include "gen/ptx/parse/scope.h"

enum { BANNER_BYTES = 4096 };
#include "gen/ptx/parse/title.h"

/* cuobjdump puts "Fatbin ptx code:" and some facts above each part of a program, and "member" and
 * a name above each object of an archive. */
static bool starts_dump_banner(wm_ptx_token token)
{
    return wm_ptx_spells(token.text, "Fatbin") || wm_ptx_spells(token.text, "member");
}

bool wm_ptx_sniff(wm_span head)
{
    wm_ptx_lexer lexer = wm_ptx_lexer_start(head);
    const wm_span all = {lexer.at, (size_t)(lexer.end - lexer.at)};
    const wm_ptx_token first = wm_ptx_lexer_next(&lexer);
    if (starts_dump_banner(first))
        return wm_span_contains(all, "Fatbin ptx code") || wm_span_contains(all, "Fatbin elf code");
    /* No other input of ours starts with a dot and a word. PTX that lacks its .version is better
     * told so than taken for something else. */
    return first.kind == WM_PTX_TOKEN_DIRECTIVE || wm_ptx_title_length(head);
}

/* The text after `phrase` in `banner`; empty if it is not there. */
static wm_span after(wm_span banner, const char *phrase)
{
    const char *found = memmem(banner.start, banner.length, phrase, strlen(phrase));
    if (!found)
        return (wm_span){0};
    found += strlen(phrase);
    return (wm_span){found, banner.length - (size_t)(found - banner.start)};
}

/* Triton leaves LLVM's banner. It fixes the block's size, and names its shared memory one way. */
static bool looks_like_triton(const wm_ptx_parser *p)
{
    const wm_ptx_module *module = p->module;
    for (size_t i = 0; i < module->variables.count; i++)
        if (strcmp(module->variables.items[i].name, "global_smem") == 0)
            return true;
    for (size_t i = 0; i < module->functions.count; i++) {
        const wm_ptx_function *function = &module->functions.items[i];
        if (function->is_entry && function->param_count &&
            wm_dim3_given(function->required_block)) {
            const wm_ptx_operand *last = &function->params[function->param_count - 1];
            return module->variables.items[last->index].is_pointer;
        }
    }
    return false;
}

static void name_compiler(wm_ptx_parser *p, wm_span banner)
{
    wm_span release = after(banner, "Cuda compilation tools, release ");
    wm_span version;
    double number;
    if (release.length && wm_span_split(&release, ",\r\n", &version) &&
        wm_parse_real(version, &number)) {
        p->module->compiler =
            wm_arena_printf(&p->module->arena, "nvcc %.*s", WM_SPAN_ARGS(version));
        wm_ptx_allocated(p, p->module->compiler);
    } else if (after(banner, "LLVM NVPTX").length) {
        p->module->compiler =
            wm_ptx_lines_name_python(p->lines) || looks_like_triton(p) ? WM_PTX_TRITON : "LLVM";
    }
}

static void skip_dump_banner(wm_ptx_parser *p)
{
    if (!starts_dump_banner(p->token))
        return;
    wm_ptx_lexer_skip_to_version(&p->lexer);
    wm_ptx_advance(p);
}

/* After ".target": WORD ("," WORD)* */
static void read_target(wm_ptx_parser *p)
{
    do {
        const wm_span word = wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "a target").text;
        wm_span digits = word;
        uint64_t number = 0;
        p->module->is_debug |= wm_span_is(word, "debug");
        if (!wm_span_skip(&digits, "sm_") && !wm_span_skip(&digits, "compute_"))
            continue;
        digits.length -= digits.length && digits.start[digits.length - 1] > '9';
        if (!wm_parse_unsigned(digits, &number) || number > UINT16_MAX)
            continue;
        p->module->target = wm_ptx_keep_text(p, word);
        p->module->architecture = (uint32_t)number;
    } while (wm_ptx_accept(p, ","));
    if (!p->module->target)
        wm_ptx_reject(p, p->last_line, "expected an architecture, such as sm_90, after .target");
}

static void read_address_size(wm_ptx_parser *p)
{
    if (wm_ptx_at(p, "32"))
        wm_ptx_reject(p, p->token.line,
                      "32-bit addresses are not supported; compile for 64 bits (nvcc -m64)");
    wm_ptx_expect(p, "64");
}

/* NULL on failure. */
static wm_ptx_meaning *read_function_name(wm_ptx_parser *p)
{
    wm_ptx_meaning *meaning = wm_ptx_declared_here(p, p->token.text);
    if (!meaning || meaning->operand.kind != WM_PTX_FUNCTION)
        wm_ptx_expected(p, "a declared function in .alias");
    wm_ptx_advance(p);
    return p->failed ? NULL : meaning;
}

/* After ".alias": NAME "," NAME ";". Calls are settled at the end, so earlier ones follow it too.
 */
static void read_alias(wm_ptx_parser *p)
{
    wm_ptx_meaning *alias = read_function_name(p);
    wm_ptx_expect(p, ",");
    const wm_ptx_meaning *original = read_function_name(p);
    wm_ptx_expect(p, ";");
    if (alias && original)
        alias->operand = original->operand;
}

/* definition: (".extern" | ".visible" | ".weak" | ".common")* (function | declaration) */
static void read_definition(wm_ptx_parser *p)
{
    bool is_extern = false;
    while (wm_ptx_at(p, ".extern") || wm_ptx_at(p, ".visible") || wm_ptx_at(p, ".weak") ||
           wm_ptx_at(p, ".common"))
        is_extern |= wm_ptx_spells(wm_ptx_advance(p).text, ".extern");
    if (wm_ptx_at(p, ".entry") || wm_ptx_at(p, ".func"))
        wm_ptx_read_function(p);
    else if (wm_ptx_at_declaration(p))
        wm_ptx_read_declaration(p, is_extern);
    else
        wm_ptx_expected(p, "a kernel (.entry), a function (.func) or a variable");
}

static void read_statement(wm_ptx_parser *p)
{
    if (wm_ptx_at(p, ".version"))
        wm_ptx_reject(p, p->token.line,
                      "a second PTX module starts here; give each a file of its own, as "
                      "'cuobjdump -xptx all PROGRAM' does");
    else if (starts_dump_banner(p->token))
        skip_dump_banner(p);
    else if (wm_ptx_accept(p, ".target"))
        read_target(p);
    else if (wm_ptx_accept(p, ".address_size"))
        read_address_size(p);
    else if (wm_ptx_accept(p, ".alias"))
        read_alias(p);
    else if (!wm_ptx_read_common_directive(p))
        read_definition(p);
}

/* module: ".version" NUMBER ".target" target statement* */
static void read_module(wm_ptx_parser *p, wm_span text)
{
    wm_ptx_advance(p);
    const bool is_dump = starts_dump_banner(p->token);
    skip_dump_banner(p);
    if (is_dump && p->token.kind == WM_PTX_TOKEN_END)
        wm_ptx_reject(p, p->last_line,
                      "this output of cuobjdump holds no PTX; use its -ptx option "
                      "on a program that was built with PTX in it");
    const size_t banner_end = (size_t)(p->token.text.start - text.start);
    wm_ptx_expect(p, ".version");
    wm_ptx_expect_kind(p, WM_PTX_TOKEN_NUMBER, "a version, such as 8.0");
    wm_ptx_expect(p, ".target");
    read_target(p);
    while (p->token.kind != WM_PTX_TOKEN_END)
        read_statement(p);
    wm_ptx_scope_close(p);
    if (!p->failed)
        name_compiler(p, (wm_span){text.start, WM_MIN(banner_end, BANNER_BYTES)});
    if (!p->failed)
        wm_ptx_lines_locate(p, text);
}

static void release(wm_ptx_parser *p)
{
    wm_ptx_forget_mnemonics(p);
    wm_ptx_names_free(p->names);
    wm_ptx_lines_free(p->lines);
    free(p->operands.items);
    free(p->registers.items);
    free(p->instrs.items);
    wm_arena_free(&p->scratch);
}

wm_ptx_module *wm_ptx_parse(const char *file, wm_span text, wm_error *err)
{
    if (text.length > WM_PTX_MAX_BYTES) {
        wm_error_set(err, WM_ERR_INPUT, "%s: PTX can have at most %d MiB; compile fewer kernels",
                     file, WM_PTX_MAX_BYTES >> 20);
        return NULL;
    }
    wm_ptx_parser p = {.module = calloc(1, sizeof *p.module),
                       .err = err,
                       .lexer = wm_ptx_lexer_start(text),
                       .token.line = 1,
                       .names = wm_ptx_names_make(),
                       .lines = wm_ptx_lines_make(),
                       .function = WM_NONE};
    if (p.module && p.names && p.lines &&
        (p.module->file = wm_arena_string(&p.module->arena, file)))
        read_module(&p, (wm_span){p.lexer.at, (size_t)(p.lexer.end - p.lexer.at)});
    else
        wm_ptx_allocated(&p, false);
    release(&p);
    if (!p.failed)
        return p.module;
    wm_ptx_module_free(p.module);
    return NULL;
}

void wm_ptx_module_free(wm_ptx_module *module)
{
    if (!module)
        return;
    free(module->variables.items);
    free(module->functions.items);
    free(module->locations.items);
    free(module->declarations.items);
    wm_arena_free(&module->arena);
    free(module);
}
