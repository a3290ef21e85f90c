// The functions are written once, in an arithmetic that fixed_reals.glsl and native_reals.glsl each
// provide. A Real is a magnitude of 60 bits or more, a Long one of 66 or more, and a Fixed is from
// 0 to 1.
//
//   real(Unpacked)        of 53 bits; realOfAllBits() takes 64, and result() is the way back
//   real(Fixed)           of at least 1/4
//   squareOf(Real)        of one below 1, as a Fixed
//   leadOf(Real)          its leading 16 bits, the first of which has exponentOf()
//   scaled, times, over, root, plus, plusOrMinus, onePlusProduct
//   lengthened, shortened, exponentFrom, preciseLog2

struct Signed {
    Real size;
    bool isNegative;
};

// whole + fraction. Its magnitude stops at HUGE_EXPONENT.
struct Exponent {
    int whole;
    Fixed fraction;
};

const uint HUGE_EXPONENT = 4096;

// 2^whole * (1 + s) / (1 - s), where s is gap / sum, or its negative if `isBelow`. |s| < 0.1718.
struct Ratio {
    int whole;
    Real gap, sum;
    bool isBelow;
};
