/* Drops the capabilities whose every use can be seen in the types, instructions and modes. */
#include "passes/state.h"

enum {
    FLOAT64 = 1 << 0,
    INT64 = 1 << 1,
    FLOAT16 = 1 << 2,
    INT16 = 1 << 3,
    ANY8 = 1 << 4,
    DENORM_PRESERVE = 1 << 5, /* and the next four, as the modes are numbered */
    ATOMIC = 1 << 10,
    IMAGE_QUERY = 1 << 11,
    DERIVATIVE_CONTROL = 1 << 12,
    VOTE = 1 << 13,
    SHUFFLE = 1 << 14,
    SHUFFLE_RELATIVE = 1 << 15,
    GROUP_ARITHMETIC = 1 << 16,
    QUAD = 1 << 17,
    SEEN_IN_CODE = ~(ATOMIC - 1),
    NONE = -1,
};

typedef struct rule {
    int capability;
    int needs_any;
    int implies; /* what takes its place, as other parts of the module may rely on that */
} rule;

static const rule rules[] = {
    {SpvCapabilityInt64Atomics, ATOMIC, SpvCapabilityInt64},
    {SpvCapabilityInt64Atomics, INT64, NONE},
    {SpvCapabilityInt64ImageEXT, INT64, SpvCapabilityShader},
    {SpvCapabilityInt64, INT64, NONE},
    {SpvCapabilityFloat64, FLOAT64, NONE},
    {SpvCapabilityAtomicFloat64AddEXT, FLOAT64, NONE},
    {SpvCapabilityAtomicFloat64MinMaxEXT, FLOAT64, NONE},
    {SpvCapabilityFloat16, FLOAT16, NONE},
    {SpvCapabilityInt16, INT16, NONE},
    {SpvCapabilityInt8, ANY8, NONE},
    {SpvCapabilityStorageBuffer16BitAccess, FLOAT16 | INT16, NONE},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, FLOAT16 | INT16, NONE},
    {SpvCapabilityStoragePushConstant16, FLOAT16 | INT16, NONE},
    {SpvCapabilityStorageInputOutput16, FLOAT16 | INT16, NONE},
    {SpvCapabilityStorageBuffer8BitAccess, ANY8, NONE},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, ANY8, NONE},
    {SpvCapabilityStoragePushConstant8, ANY8, NONE},
    {SpvCapabilityDenormPreserve, DENORM_PRESERVE, NONE},
    {SpvCapabilityDenormFlushToZero, DENORM_PRESERVE << 1, NONE},
    {SpvCapabilitySignedZeroInfNanPreserve, DENORM_PRESERVE << 2, NONE},
    {SpvCapabilityRoundingModeRTE, DENORM_PRESERVE << 3, NONE},
    {SpvCapabilityRoundingModeRTZ, DENORM_PRESERVE << 4, NONE},
    {SpvCapabilityImageQuery, IMAGE_QUERY, SpvCapabilityShader},
    {SpvCapabilityDerivativeControl, DERIVATIVE_CONTROL, SpvCapabilityShader},
    {SpvCapabilityGroupNonUniformVote, VOTE, SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformShuffle, SHUFFLE, SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformShuffleRelative, SHUFFLE_RELATIVE, SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformArithmetic, GROUP_ARITHMETIC, SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformClustered, GROUP_ARITHMETIC, SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformQuad, QUAD, SpvCapabilityGroupNonUniform},
};

static const struct {
    uint16_t first, last;
    int use;
} opcode_ranges[] = {
    {SpvOpAtomicLoad, SpvOpAtomicXor, ATOMIC},
    {SpvOpImageQueryFormat, SpvOpImageQuerySamples, IMAGE_QUERY},
    {SpvOpDPdxFine, SpvOpFwidthCoarse, DERIVATIVE_CONTROL},
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAllEqual, VOTE},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffleXor, SHUFFLE},
    {SpvOpGroupNonUniformShuffleUp, SpvOpGroupNonUniformShuffleDown, SHUFFLE_RELATIVE},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, GROUP_ARITHMETIC},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap, QUAD},
};

static int uses_in_code(const vkr_ir *ir)
{
    enum {
        OPCODES = SpvOpGroupNonUniformQuadSwap + 1
    };
    bool seen[OPCODES] = {false};
    VKR_EACH_ID (id, ir->sections[VKR_BODY])
        seen[ir->insts[id].op < OPCODES ? ir->insts[id].op : 0] = true;
    int uses = 0;
    for (size_t i = 0; i < VKR_COUNT_OF(opcode_ranges); i++)
        for (uint32_t op = opcode_ranges[i].first; op <= opcode_ranges[i].last; op++)
            uses |= seen[op] ? opcode_ranges[i].use : 0;
    return uses;
}

static int uses_in_declarations(const vkr_ir *ir)
{
    int uses = 0;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        uint32_t width = vkr_scalar_width(ir, id);
        bool is_float = vkr_op(ir, id) == SpvOpTypeFloat;
        if (width == 64 || width == 16)
            uses |= (is_float ? FLOAT64 : INT64) << (width == 16 ? 2 : 0);
        uses |= width == 8 ? ANY8 : 0;
    }
    VKR_EACH_ID (id, ir->sections[VKR_EXECUTION_MODES]) {
        uint32_t mode = vkr_words(ir, id)[2];
        if (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ)
            uses |= DENORM_PRESERVE << (mode - SpvExecutionModeDenormPreserve);
    }
    return uses;
}

typedef struct usage {
    int uses, known;
} usage;

/* The capability that must stand in the place of `capability`, or NONE. */
static int needed_instead_of(const vkr_ir *ir, usage *found, int capability)
{
    for (const rule *r = rules;
         capability != SpvCapabilityShader && r < rules + VKR_COUNT_OF(rules); r++) {
        if (r->capability != capability)
            continue;
        int part = r->needs_any & SEEN_IN_CODE ? SEEN_IN_CODE : ~SEEN_IN_CODE;
        if (!(found->known & part))
            found->uses |= part == SEEN_IN_CODE ? uses_in_code(ir) : uses_in_declarations(ir);
        found->known |= part;
        if (!(found->uses & r->needs_any))
            capability = r->implies;
    }
    return capability;
}

void vkr_trim_capabilities(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    vkr_list *list = &ir->sections[VKR_CAPABILITIES];
    /* More than any real module has; it bounds the search for repeats. */
    enum {
        MAX_COMPARED = 128
    };
    usage found = {0};
    uint32_t kept = 0;
    VKR_EACH_ID (id, *list) {
        int capability = (int)(vkr_words(ir, id)[1] & INT32_MAX);
        /* A float control for doubles goes with them, and the device may lack it for the rest. */
        bool may_go = opt->options.prune ||
                      (opt->options.lowered && capability >= SpvCapabilityDenormPreserve &&
                       capability <= SpvCapabilityRoundingModeRTZ);
        int needed = may_go ? needed_instead_of(ir, &found, capability) : capability;
        for (uint32_t i = 0; i < kept && i < MAX_COMPARED; i++)
            needed = vkr_words(ir, list->items[i])[1] == (uint32_t)needed ? NONE : needed;
        if (needed == NONE)
            continue;
        if (needed != capability)
            vkr_define(ir, id, SpvOpCapability, 0, VKR_WORDS((uint32_t)needed));
        list->items[kept++] = id;
    }
    list->count = kept;
}
