#include "gen/ptx/launch/scalars.h"

#include <inttypes.h>
#include <math.h>

#include "gen/ir/rounding.h"

enum { MOST_SPELLINGS = 8 };

static const struct {
    wm_ptx_type type;
    const char *names[MOST_SPELLINGS];
} types[] = {
    {WM_PTX_S8, {"i8", "s8", "int8", "int8_t"}},
    {WM_PTX_S16, {"i16", "s16", "int16", "int16_t", "short"}},
    {WM_PTX_S32, {"i32", "s32", "int32", "int32_t", "int"}},
    {WM_PTX_S64, {"i64", "s64", "int64", "int64_t", "long", "long long"}},
    {WM_PTX_U8, {"u8", "uint8", "uint8_t", "unsigned char", "bool"}},
    {WM_PTX_U16, {"u16", "uint16", "uint16_t", "unsigned short"}},
    {WM_PTX_U32, {"u32", "uint32", "uint32_t", "unsigned", "unsigned int", "uint"}},
    {WM_PTX_U64, {"u64", "uint64", "uint64_t", "size_t", "unsigned long", "unsigned long long"}},
    {WM_PTX_F16, {"f16", "fp16", "float16", "half", "__half"}},
    {WM_PTX_BF16, {"bf16", "bfloat16", "__nv_bfloat16", "nv_bfloat16"}},
    {WM_PTX_F32, {"f32", "fp32", "float32", "float"}},
    {WM_PTX_F64, {"f64", "fp64", "float64", "double"}},
    {WM_PTX_B8, {"b8"}},
    {WM_PTX_B16, {"b16"}},
    {WM_PTX_B32, {"b32"}},
    {WM_PTX_B64, {"b64"}},
};

wm_ptx_type wm_scalar_type(wm_span word)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(types); i++)
        for (size_t j = 0; j < MOST_SPELLINGS && types[i].names[j]; j++)
            if (wm_span_is(word, types[i].names[j]))
                return types[i].type;
    return WM_PTX_NO_TYPE;
}

wm_ptx_type wm_scalar_declared(const char *declaration, uint32_t stars)
{
    wm_span rest = wm_span_of(declaration), base;
    wm_span_split(&rest, "*", &base);
    for (wm_span after; wm_span_split(&rest, "*", &after);)
        stars--;
    wm_span_skip(&base, "const ");
    base = wm_span_trim(base);
    const size_t suffix = strlen(" const");
    if (base.length > suffix &&
        wm_span_is((wm_span){base.start + base.length - suffix, suffix}, " const"))
        base.length -= suffix;
    return stars ? WM_PTX_NO_TYPE : wm_scalar_type(base);
}

const char *wm_scalar_name(wm_ptx_type type)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(types); i++)
        if (types[i].type == type)
            return types[i].names[0];
    return NULL;
}

wm_ptx_type wm_scalar_of_size(uint64_t bytes, bool is_real)
{
    static const wm_ptx_type integers[9] = {
        [1] = WM_PTX_B8, [2] = WM_PTX_B16, [4] = WM_PTX_B32, [8] = WM_PTX_B64};
    static const wm_ptx_type reals[9] = {[2] = WM_PTX_F16, [4] = WM_PTX_F32, [8] = WM_PTX_F64};
    return bytes < WM_ARRAY_LEN(integers) ? (is_real ? reals : integers)[bytes] : WM_PTX_NO_TYPE;
}

static wm_status encode_real(wm_ptx_type type, double value, uint64_t *bits, wm_error *err)
{
    const wm_type format = type == WM_PTX_F64   ? WM_F64
                           : type == WM_PTX_F32 ? WM_F32
                           : type == WM_PTX_F16 ? WM_F16
                                                : WM_BF16;
    *bits = wm_float_encode(format, WM_ROUND_TO_EVEN, value);
    if (isfinite(value) && !isfinite(wm_float_decode(format, WM_ROUND_TO_EVEN, *bits)))
        return wm_fail(err, WM_ERR_LAUNCH, "the number is too large for %s", wm_scalar_name(type));
    return WM_OK;
}

wm_status wm_scalar_encode(wm_ptx_type type, wm_number number, uint64_t *bits, wm_error *err)
{
    const uint32_t width = wm_ptx_type_bits(type);
    if (wm_ptx_type_is_float(type))
        return encode_real(type, wm_number_as_real(number), bits, err);
    if (number.is_real)
        return wm_fail(err, WM_ERR_USAGE,
                       "this is a %u-bit integer; write it without a point or an exponent", width);
    const bool is_unsigned = type >= WM_PTX_U8 && type <= WM_PTX_U64;
    const int64_t least = is_unsigned ? 0 : -(int64_t)wm_low_bits(width - 1) - 1;
    const int64_t most = (int64_t)wm_low_bits(WM_MIN(width - wm_ptx_type_is_signed(type), 63));
    if (number.whole < least || number.whole > most)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "%" PRId64 " does not fit this %u-bit integer, which holds %" PRId64
                       " to %" PRId64,
                       number.whole, width, least, most);
    *bits = (uint64_t)number.whole & wm_low_bits(width);
    return WM_OK;
}
