#include "module/ir.h"

static const uint32_t nop_words[VKR_READ_AHEAD] = {1u << SpvWordCountShift | SpvOpNop};
const vkr_inst vkr_nothing = {.words = nop_words};

const char *vkr_string(const vkr_ir *ir, vkr_id id, uint32_t index)
{
    return index < vkr_word_count(ir, id) ? (const char *)&vkr_words(ir, id)[index] : "";
}

const char *vkr_name_of(const vkr_ir *ir, vkr_id id)
{
    VKR_EACH_NOTE (note, ir, id)
        if (vkr_op(ir, note) == SpvOpName)
            return vkr_string(ir, note, 2);
    return "";
}

/* The word that holds a note's decoration, or 0 if it is a name. */
static uint32_t decoration_word(SpvOp op)
{
    if (op == SpvOpName || op == SpvOpMemberName)
        return 0;
    return op == SpvOpDecorate || op == SpvOpDecorateId || op == SpvOpDecorateString ? 2 : 3;
}

vkr_id vkr_find_decoration(const vkr_ir *ir, vkr_id target, uint32_t member,
                           SpvDecoration decoration)
{
    VKR_EACH_NOTE (note, ir, target) {
        const uint32_t *words = vkr_words(ir, note);
        uint32_t at = decoration_word(vkr_op(ir, note));
        if (at && words[at] == (uint32_t)decoration &&
            member == (at == 3 ? words[2] : VKR_NO_MEMBER))
            return note;
    }
    return 0;
}

uint32_t vkr_decoration_value(const vkr_ir *ir, vkr_id target, uint32_t member,
                              SpvDecoration decoration, uint32_t absent)
{
    vkr_id note = vkr_find_decoration(ir, target, member, decoration);
    return note ? vkr_word(ir, note, decoration_word(vkr_op(ir, note)) + 1) : absent;
}

vkr_id vkr_part_type(const vkr_ir *ir, vkr_id type, uint32_t index)
{
    const uint32_t *words = vkr_words(ir, type);
    switch (vkr_op(ir, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return index < words[3] ? words[2] : 0;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return words[2];
    case SpvOpTypeStruct:
        return index < vkr_word_count(ir, type) - 2 ? words[2 + index] : 0;
    default:
        return 0;
    }
}

uint32_t vkr_part_count(const vkr_ir *ir, vkr_id type)
{
    const uint32_t *words = vkr_words(ir, type);
    uint64_t length = 0;
    switch (vkr_op(ir, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return words[3];
    case SpvOpTypeArray:
        if (!vkr_scalar_bits(ir, vkr_alias_of(ir, words[3]), &length))
            return 0;
        return length <= UINT32_MAX ? (uint32_t)length : 0;
    case SpvOpTypeStruct:
        return vkr_word_count(ir, type) - 2;
    default:
        return 0;
    }
}

bool vkr_scalar_bits(const vkr_ir *ir, vkr_id id, uint64_t *bits)
{
    SpvOp op = vkr_op(ir, id);
    vkr_id type = vkr_type_of(ir, id);
    uint32_t width = vkr_scalar_width(ir, type);
    if (op == SpvOpConstant && width) {
        *bits = vkr_words(ir, id)[3] | (uint64_t)vkr_word(ir, id, 4) << 32;
        *bits &= vkr_low_mask(width);
        return true;
    }
    *bits = op == SpvOpConstantTrue;
    return op == SpvOpConstantTrue || op == SpvOpConstantFalse ||
           (op == SpvOpConstantNull && (width || vkr_op(ir, type) == SpvOpTypeBool));
}

bool vkr_has_capability(const vkr_ir *ir, SpvCapability capability)
{
    VKR_EACH_ID (id, ir->sections[VKR_CAPABILITIES])
        if (vkr_op(ir, id) == SpvOpCapability && vkr_words(ir, id)[1] == (uint32_t)capability)
            return true;
    return false;
}

uint32_t vkr_stage_of_model(uint32_t execution_model)
{
    enum {
        RAY_GENERATION = 0x100,
        TASK = 0x40,
        MESH = 0x80
    };
    if (execution_model <= SpvExecutionModelGLCompute)
        return 1u << execution_model;
    switch (execution_model) {
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelTaskEXT:
        return TASK;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return MESH;
    case SpvExecutionModelRayGenerationKHR:
        return RAY_GENERATION;
    case SpvExecutionModelAnyHitKHR:
        return RAY_GENERATION << 1;
    case SpvExecutionModelClosestHitKHR:
        return RAY_GENERATION << 2;
    case SpvExecutionModelMissKHR:
        return RAY_GENERATION << 3;
    case SpvExecutionModelIntersectionKHR:
        return RAY_GENERATION << 4;
    case SpvExecutionModelCallableKHR:
        return RAY_GENERATION << 5;
    default:
        return 0;
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

vkr_instruction_set vkr_set_of_import(const vkr_ir *ir, vkr_id import)
{
    if (vkr_op(ir, import) != SpvOpExtInstImport)
        return VKR_SET_UNKNOWN;
    const char *name = vkr_string(ir, import, 2);
    if (strcmp(name, "GLSL.std.450") == 0)
        return VKR_SET_GLSL;
    if (strcmp(name, "NonSemantic.DebugPrintf") == 0)
        return VKR_SET_DEBUG_PRINTF;
    if (starts_with(name, "NonSemantic."))
        return VKR_SET_NON_SEMANTIC;
    /* Other sets mix literals with IDs. */
    return starts_with(name, "SPV_AMD_") ? VKR_SET_VENDOR : VKR_SET_UNKNOWN;
}

vkr_debug_op vkr_debug_op_of(const vkr_ir *ir, vkr_id id)
{
    bool is_of_set =
        vkr_is(ir, id, VKR_DEBUG_INFO) &&
        starts_with(vkr_string(ir, vkr_words(ir, id)[3], 2), "NonSemantic.Shader.DebugInfo.");
    return is_of_set ? (vkr_debug_op)vkr_words(ir, id)[4] : VKR_DEBUG_OTHER;
}
