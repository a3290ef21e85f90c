/* What operations.comp and the host agree on: this is both GLSL and C. */
#ifndef ARITHMETIC_SHARED_H
#define ARITHMETIC_SHARED_H

/* Families of operands. Each gets a pipeline with all its operations. */
#define SUMS 0
#define PRODUCTS 1
#define QUOTIENTS 2
#define SQUARES 3
#define SINGLES 4
#define SCALES 5
#define WORDS 6
#define MODES 7
#define INTEGERS 8
#define DIVISIONS 9

#define GROUP_SIZE 64
#define BATCH 16384 /* cases in one dispatch */

#define TWO_31 LITERAL(2147483648.0)
#define TWO_63 LITERAL(9223372036854775808.0)
#define TWO_1023 LITERAL(8.98846567431158e307)
#define NEARLY_1 LITERAL(0.9999999999999999)
#define SMALLEST LITERAL(2.2250738585072014e-308) /* of the normal numbers */
#define TINY LITERAL(3.3e-308)

#define FLAGS(x, y, z) (((x) ? 1 : 0) | ((y) ? 2 : 0) | ((z) ? 4 : 0))

#endif
