#include "values.h"

#include "cli.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define RAW_PREFIX "bits:"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_NAN = 0x7E00,
    HALF_FRACTION_BITS = 10,
    HALF_ONE = 1 << HALF_FRACTION_BITS, /* the implicit bit */
    HALF_MIN_EXPONENT = -14,
};

static uint64_t low_bits(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static bool is_hex(const char *text)
{
    return !strncasecmp(text, "0x", 2);
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool is_ieee(const vkrefit_type *type)
{
    return type->kind == VKREFIT_TYPE_FLOAT && type->encoding == VKREFIT_ABSENT &&
           (type->width == 16 || type->width == 32 || type->width == 64);
}

static bool is_integer(const vkrefit_type *type)
{
    return (type->kind == VKREFIT_TYPE_INT || type->kind == VKREFIT_TYPE_UINT) && type->width &&
           type->width <= 64;
}

static uint32_t half_of(double value)
{
    uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return sign | HALF_NAN;
    if (fabs(value) >= 0x1p16)
        return sign | HALF_INFINITY;
    int exponent = fabs(value) < ldexp(1, HALF_MIN_EXPONENT) ? HALF_MIN_EXPONENT : ilogb(value);
    /* The implicit bit, and any carry from rounding, add themselves to the exponent field. */
    uint32_t significand = (uint32_t)nearbyint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    return sign | (((uint32_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

static double value_of_half(uint32_t bits)
{
    uint32_t field = (bits & HALF_INFINITY) >> HALF_FRACTION_BITS, fraction = bits % HALF_ONE;
    double magnitude = fraction ? NAN : INFINITY;
    if ((bits & HALF_INFINITY) != HALF_INFINITY)
        magnitude = ldexp(field ? HALF_ONE + fraction : fraction,
                          (field ? (int)field - 1 : 0) + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

typedef union float_bits {
    float f32;
    double f64;
    uint32_t u32;
    uint64_t u64;
} float_bits;

static double value_of_float(uint32_t width, uint64_t bits)
{
    if (width == 16)
        return value_of_half((uint32_t)bits);
    return width == 32 ? (float_bits){.u32 = (uint32_t)bits}.f32 : (float_bits){.u64 = bits}.f64;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    bool hex = is_hex(text);
    const char *digits = hex ? text + 2 : text;
    if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    errno = 0;
    *value = strtoull(digits, NULL, hex ? 16 : 10);
    return errno == 0;
}

static const char *parse_bool(const char *text, uint64_t *bits)
{
    *bits = !strcasecmp(text, "true");
    if (*bits || !strcasecmp(text, "false") || (parse_unsigned(text, bits) && *bits <= 1))
        return NULL;
    return "true, false, 1 or 0";
}

static const char *parse_integer(const vkrefit_type *type, const char *text, uint64_t *bits)
{
    bool is_negative = *text == '-';
    uint64_t largest = low_bits(type->width), magnitude;
    if (type->kind == VKREFIT_TYPE_UINT && is_negative)
        largest = 0;
    else if (type->kind == VKREFIT_TYPE_INT && !is_hex(text)) /* as in GLSL, hex may set the sign */
        largest = largest / 2 + is_negative;
    if (!parse_unsigned(skip_sign(text), &magnitude) || magnitude > largest)
        return "a decimal or hexadecimal integer in that type's range";
    *bits = (is_negative ? 0 - magnitude : magnitude) & low_bits(type->width);
    return NULL;
}

static const char *parse_float(uint32_t width, const char *text, uint64_t *bits)
{
    if (is_hex(skip_sign(text)) && !strpbrk(text, ".pP"))
        return "a number; in hexadecimal, write 0x1.8p1 for a value or " RAW_PREFIX
               "0x... for its bits";
    char *end;
    errno = 0;
    double wide = strtod(text, &end);
    bool out_of_range = errno == ERANGE;
    if (end == text || *end)
        return "a number";
    if (width == 16)
        *bits = half_of(wide);
    else if (width == 32)
        *bits = (float_bits){.f32 = strtof(text, NULL)}.u32;
    else
        *bits = (float_bits){.f64 = wide}.u64;
    double stored = value_of_float(width, *bits);
    if ((isinf(stored) || stored == 0) && (out_of_range || stored != wide))
        return "a number in that type's range";
    return NULL;
}

const char *parse_value(const vkrefit_constant *constant, const char *text, uint64_t *bits)
{
    const vkrefit_type *type = constant->type;
    if (!strncasecmp(text, RAW_PREFIX, strlen(RAW_PREFIX))) {
        bool fits = parse_unsigned(text + strlen(RAW_PREFIX), bits) &&
                    *bits <= low_bits(8 * constant->size);
        return fits ? NULL : "no more bits than that type has";
    }
    if (type->kind == VKREFIT_TYPE_BOOL)
        return parse_bool(text, bits);
    if (is_integer(type))
        return parse_integer(type, text, bits);
    return is_ieee(type) ? parse_float(type->width, text, bits) : RAW_PREFIX "0x...";
}

/* With the fewest digits that do; false for a NaN with a payload. */
static bool print_float(label *to, uint32_t width, uint64_t bits)
{
    double value = value_of_float(width, bits);
    /* %g would write 100 as 1e+02. */
    int whole_digits = fabs(value) >= 1 && fabs(value) < 1e9 ? (int)log10(fabs(value)) + 1 : 1;
    for (int digits = whole_digits; digits <= DBL_DECIMAL_DIG; digits++) {
        uint64_t read_back;
        snprintf(to->text, sizeof to->text, "%.*g", digits, value);
        if (!parse_float(width, to->text, &read_back) && read_back == bits)
            return true;
    }
    return false;
}

label value_label(const vkrefit_type *type, uint64_t bits)
{
    label result;
    if (type->kind == VKREFIT_TYPE_BOOL) {
        snprintf(result.text, sizeof result.text, "%s", bits ? "true" : "false");
    } else if (is_integer(type)) {
        bool is_negative = type->kind == VKREFIT_TYPE_INT && bits > low_bits(type->width - 1);
        snprintf(result.text, sizeof result.text, "%s%" PRIu64, is_negative ? "-" : "",
                 is_negative ? (0 - bits) & low_bits(type->width) : bits);
    } else if (!is_ieee(type) || !print_float(&result, type->width, bits)) {
        snprintf(result.text, sizeof result.text, RAW_PREFIX "0x%" PRIx64, bits);
    }
    return result;
}
