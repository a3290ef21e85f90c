/* What operations.comp and the host agree on: this is both GLSL and C. */
#ifndef ARITHMETIC_SHARED_H
#define ARITHMETIC_SHARED_H

/* Families of operands. Each gets a pipeline with all its operations. */
#define SUMS 0
#define PRODUCTS 1
#define QUOTIENTS 2
#define SQUARES 3
#define SUM_CHAINS 4
#define PRODUCT_CHAINS 5
#define SINGLES 6
#define SCALES 7
#define WORDS 8
#define MODES 9
#define INTEGERS 10
#define DIVISIONS 11

#define GROUP_SIZE 64
#define BATCH 16384 /* cases in one dispatch */

#define TWO_31 LITERAL(2147483648.0)
#define TWO_63 LITERAL(9223372036854775808.0)
#define TWO_1023 LITERAL(8.98846567431158e307)
#define NEARLY_1 LITERAL(0.9999999999999999)
#define SMALLEST LITERAL(2.2250738585072014e-308) /* of the normal numbers */
#define TINY LITERAL(3.3e-308)
#define TENTH LITERAL(0.1)
/* Near the ends of what the sums take for a moderate constant. */
#define LOW_TERM LITERAL(1.1830521861667747e-271)
#define HIGH_TERM LITERAL(8.4e270)

#define FLAGS(x, y, z) (((x) ? 1 : 0) | ((y) ? 2 : 0) | ((z) ? 4 : 0))

#endif
