/* The rest of <math.h>. The toolkit's library of these is not there, so they are short series that
 * cost about as many instructions. Their last digits differ from nvcc's. */
#pragma once

#define __WM_PI 3.14159265358979323846
#define __WM_LN_2 0.69314718055994530942
#define __WM_LN_10 2.30258509299404568402
#define __WM_BY_TYPE(for_float, for_double) (sizeof(_T) == 4 ? (for_float) : (for_double))

/* The sum of x^k / (first + k * step)! for k from 0: the series of exp, sin and cos. */
template <int _First, int _Step, int _Terms, class _T>
static __WM_DEVICE _T __wm_over_factorials(_T x)
{
    double factorial = 1;
#pragma unroll
    for (int k = 2; k <= _First; k++)
        factorial *= k;
    if constexpr (_Terms == 1)
        return 1 / factorial;
    else
        return fma(__wm_over_factorials<_First + _Step, _Step, _Terms - 1>(x), x,
                   (_T)(1 / factorial));
}

/* The sum of x^k / (2k + 1): the series of atanh and atan. */
template <int _Terms, class _T> static __WM_DEVICE _T __wm_over_odds(_T x)
{
    _T sum = 0;
#pragma unroll
    for (int k = _Terms - 1; k >= 0; k--)
        sum = fma(sum, x, (_T)(1.0 / (2 * k + 1)));
    return sum;
}

/* e^x - 1, for x up to half of ln 2. */
template <class _T> static __WM_DEVICE _T __wm_small_expm1(_T x)
{
    return x * __wm_over_factorials<1, 1, __WM_BY_TYPE(7, 13)>(x);
}

static __WM_DEVICE float __wm_exp2(float x)
{
    return __nvvm_ex2_approx_f(x);
}

static __WM_DEVICE double __wm_exp2(double x)
{
    const double bounded = x > 2000 ? 2000 : x < -2000 ? -2000 : x, whole = rint(bounded);
    return ldexp(1 + __wm_small_expm1((bounded - whole) * __WM_LN_2), __double2int_rz(whole));
}

/* x is a power of two times m, near 1, and ln m is 2 atanh((m - 1) / (m + 1)). */
template <class _T> static __WM_DEVICE _T __wm_log2(_T x)
{
    int power;
    _T m = frexp(x, &power);
    if (m < (_T)0.70710678)
        m *= 2, power--;
    const _T s = (m - 1) / (m + 1);
    const _T sum =
        fma(s * (_T)(2 / __WM_LN_2), __wm_over_odds<__WM_BY_TYPE(5, 11)>(s * s), (_T)power);
    return x > 0 ? (isinf(x) ? x : sum) : x == 0 ? (_T)-__builtin_inf() : (_T)__builtin_nan("");
}

/* Sizes and counts are often worked out with these, so a whole result has to come out whole. */
template <class _T> static __WM_DEVICE _T __wm_nearly_whole(_T x)
{
    return fabs(x - rint(x)) <= fabs(x) * (_T)__WM_BY_TYPE(0x1p-22, 0x1p-51) ? rint(x) : x;
}

template <class _T> static __WM_DEVICE _T __wm_power(_T x, _T y)
{
    const bool is_whole = y == trunc(y);
    if (is_whole && fabs(y) <= 64) {
        _T product = 1;
        for (int left = (int)fabs(y); left; left >>= 1, x *= x)
            product *= left & 1 ? x : 1;
        return y < 0 ? 1 / product : product;
    }
    const _T size = __wm_nearly_whole(__wm_exp2(y * __wm_log2(is_whole ? fabs(x) : x)));
    return x < 0 && y / 2 != trunc(y / 2) ? -size : size;
}

/* The sine of `rest`, which is at most pi / 4, plus so many quarter turns. */
template <class _T> static __WM_DEVICE _T __wm_turned_sine(_T rest, long long quarters)
{
    const _T sine = rest * __wm_over_factorials<1, 2, __WM_BY_TYPE(5, 9)>(-rest * rest);
    const _T cosine = __wm_over_factorials<0, 2, __WM_BY_TYPE(5, 9)>(-rest * rest);
    const _T size = quarters & 1 ? cosine : sine;
    return quarters & 2 ? -size : size;
}

template <class _T> static __WM_DEVICE _T __wm_sine(_T x, int ahead)
{
    const _T quarters = rint(x * (_T)(2 / __WM_PI)), quarter = (_T)(__WM_PI / 2);
    const _T rounded_off = (_T)__WM_BY_TYPE(-4.371139000186243e-8, 6.123233995736766e-17);
    return __wm_turned_sine(fma(-quarters, rounded_off, fma(-quarters, quarter, x)),
                            (long long)quarters + ahead);
}

template <class _T> static __WM_DEVICE _T __wm_sine_of_turns(_T halves, int ahead)
{
    const _T quarters = rint(2 * halves);
    return __wm_turned_sine((halves - quarters / 2) * (_T)__WM_PI, (long long)quarters + ahead);
}

/* The angle is folded below pi / 4 and then halved, so that the series is short. */
template <class _T> static __WM_DEVICE _T __wm_angle(_T y, _T x)
{
    const _T longer = fmax(fabs(x), fabs(y)),
             slope = longer == 0 ? 0 : fmin(fabs(x), fabs(y)) / longer;
    const _T half = slope / (1 + sqrt(1 + slope * slope));
    _T angle = 2 * half * __wm_over_odds<__WM_BY_TYPE(9, 20)>(-half * half);
    angle = fabs(y) > fabs(x) ? (_T)(__WM_PI / 2) - angle : angle;
    return isnan(x) || isnan(y) ? x + y : copysign(signbit(x) ? (_T)__WM_PI - angle : angle, y);
}

__WM_REAL_1(exp2, __wm_exp2(x))
__WM_REAL_1(exp, exp2(x *(_T)(1 / __WM_LN_2)))
__WM_REAL_1(expm1, fabs(x) < (_T)0.34 ? __wm_small_expm1(x) : exp(x) - 1)
__WM_REAL_1(log2, __wm_log2(x))
__WM_REAL_1(log, log2(x) * (_T)__WM_LN_2)
__WM_REAL_1(log10, __wm_nearly_whole(log2(x) * (_T)(__WM_LN_2 / __WM_LN_10)))
__WM_REAL_1(log1p, 1 + x == 1 ? x : log(1 + x) * (x / ((1 + x) - 1)))
__WM_REAL_2(pow, __wm_power(x, y))
__WM_REAL_1(exp10, pow((_T)10, x))
__WM_REAL_1(cbrt, copysign(pow(fabs(x), (_T)(1.0 / 3)), x))
__WM_REAL_1(rcbrt, 1 / cbrt(x))
__WM_REAL_2(hypot, sqrt(x *x + y * y))
__WM_REAL_2(rhypot, 1 / hypot(x, y))

__WM_REAL_1(sin, __wm_sine(x, 0))
__WM_REAL_1(cos, __wm_sine(x, 1))
__WM_REAL_1(tan, sin(x) / cos(x))
__WM_REAL_1(sinpi, __wm_sine_of_turns(x, 0))
__WM_REAL_1(cospi, __wm_sine_of_turns(x, 1))
__WM_REAL_2(atan2, __wm_angle(x, y))
__WM_REAL_1(atan, atan2(x, (_T)1))
__WM_REAL_1(asin, atan2(x, sqrt((1 - x) * (1 + x))))
__WM_REAL_1(acos, atan2(sqrt((1 - x) * (1 + x)), x))

__WM_REAL_1(sinh, (expm1(x) - expm1(-x)) / 2)
__WM_REAL_1(cosh, (exp(x) + exp(-x)) / 2)
__WM_REAL_1(tanh, copysign(expm1(-2 * fabs(x)) / (2 + expm1(-2 * fabs(x))), x))
__WM_REAL_1(asinh, copysign(log1p(fabs(x) + x * x / (1 + hypot(x, (_T)1))), x))
__WM_REAL_1(acosh, log(x + sqrt(x * x - 1)))
__WM_REAL_1(atanh, log1p(2 * x / (1 - x)) / 2)

/* Formula 7.1.26 of Abramowitz and Stegun, which is good to 1.5e-7 for x of 0 or more. */
template <class _T> static __WM_DEVICE _T __wm_tail(_T x)
{
    const _T t = 1 / (1 + (_T)0.3275911 * x);
    const _T high = (_T)1.421413741 + t * ((_T)-1.453152027 + t * (_T)1.061405429);
    return t * ((_T)0.254829592 + t * ((_T)-0.284496736 + t * high)) * exp(-x * x);
}

__WM_REAL_1(erfc, x < 0 ? 2 - __wm_tail(-x) : __wm_tail(x))
__WM_REAL_1(erf, copysign(1 - __wm_tail(fabs(x)), x))
__WM_REAL_1(normcdf, erfc(x *(_T)-0.70710678118654752440) / 2)

#define __WM_SINE_AND_COSINE(name, type, ending)                   \
    static __WM_DEVICE void name(type x, type *sine, type *cosine) \
    {                                                              \
        *sine = sin##ending(x), *cosine = cos##ending(x);          \
    }

__WM_SINE_AND_COSINE(sincos, double, )
__WM_SINE_AND_COSINE(sincos, float, )
__WM_SINE_AND_COSINE(sincosf, float, )
__WM_SINE_AND_COSINE(sincospi, double, pi)
__WM_SINE_AND_COSINE(sincospif, float, pi)

__WM_REAL_1(rsqrt, sizeof(_T) == 4 ? (_T)__nvvm_rsqrt_approx_f(x) : 1 / sqrt(x))
static __WM_DEVICE float norm3df(float x, float y, float z)
{
    return sqrt(x * x + y * y + z * z);
}
static __WM_DEVICE float rnorm3df(float x, float y, float z)
{
    return rsqrt(x * x + y * y + z * z);
}

/* nvcc gives the host these too. */
extern "C" {
float rsqrtf(float) noexcept;
double rsqrt(double) noexcept;
}
