// a * b + c with both of its roundings, for a `c` from 2^-900 to 2^900: a step of a polynomial.
// The product is rounded where it lies, and is neither normalized nor packed. Beside such a term it
// does not matter how a tiny product is rounded, and one that overflows makes the sum overflow too.

// Its bit 63 or 62 leads.
uvec2 roundedInPlace(Product p)
{
    uint isLarge = signMask(p.high.y);
    uint halfUnit = SHORT_CHAINS ? 512 + (isLarge & 512) : p.high.y < TOP_BIT ? 512 : 1024;
    uint unit = SHORT_CHAINS ? 1024 + (isLarge & 1024) : p.high.y < TOP_BIT ? 1024 : 2048;
    // A low word that carries is odd, so a tie does too.
    uint raised = p.high.x + halfUnit, carry = (p.high.x & ~raised) >> 31;
    uint low = raised - 1 + min((p.high.x & unit) | p.sticky, 1);
    uint high = p.high.y + (WIDE_PRODUCTS ? uint(raised < halfUnit) : carry);
    return uvec2(low & -unit, high);
}

struct Step {
    Total total;
    uint sign;
};

// Only the exponents order the terms, so the smaller one may be taken for the larger.
Step hornerStep(Parts a, Parts b, Open c, bool stopsAtSubnormal)
{
    Product exact = multiply(a, b, digitsOf(a.significand), digitsOf(b.significand));
    uvec2 product = roundedInPlace(exact), term = normalParts(c).significand;
    int ofProduct = a.exponent + b.exponent + (BIAS + 1 - 2 * PARTS_BIAS);
    int ofTerm = int(fieldOf(c.size)), scale = max(ofProduct, ofTerm);
    bool swapped = ofProduct < ofTerm;
    uint sign = a.sign ^ b.sign;

    uvec2 small = aligned(swapped ? product : term, uint(abs(ofProduct - ofTerm)));
    Total total = totalOf(shiftRight(swapped ? term : product, 1), small, scale, sign ^ c.sign);
    bool isNegative = (total.value.y & (sign ^ c.sign)) >= TOP_BIT;
    total.value = isNegative ? uvec2(0, -min(total.value.x, 1)) - total.value : total.value;
    total = normalized(total, stopsAtSubnormal);

    uint finiteSign = total.isZero ? 0 : swapped != isNegative ? c.sign : sign;
    return Step(total, !FINITE && hasSpecial(a, b) ? sign : finiteSign);
}

Open openHornerStep(Parts a, Parts b, Open c)
{
    Step step = hornerStep(a, b, c, true);
    return open(step.total, step.sign, specialProduct(a, b), hasSpecial(a, b));
}

Parts partsOfHornerStep(Parts a, Parts b, Open c)
{
    Step step = hornerStep(a, b, c, false);
    return partsOf(step.total, step.sign, specialProduct(a, b), hasSpecial(a, b));
}
