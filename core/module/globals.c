#include "module/globals.h"

vkr_id vkr_add_string(vkr_ir *ir, vkr_section section, SpvOp op, const char *text)
{
    size_t length = strlen(text);
    uint32_t count = (uint32_t)(length / sizeof(uint32_t) + 1);
    uint32_t *words = VKR_NEW(ir->arena, uint32_t, count);
    memcpy(words, text, length + 1);
    return vkr_add(ir, section, op, 0, words, count);
}

bool vkr_has_extension(const vkr_ir *ir, const char *name)
{
    VKR_EACH_ID (id, ir->sections[VKR_EXTENSIONS])
        if (strcmp(vkr_string(ir, id, 1), name) == 0)
            return true;
    return false;
}

bool vkr_lists_in_interface(const vkr_ir *ir, vkr_id entry_point, vkr_id variable)
{
    VKR_EACH_ID_OPERAND (at, ir, entry_point)
        if (at.id == variable)
            return true;
    return false;
}

void vkr_add_to_interface(vkr_ir *ir, vkr_id entry_point, vkr_id variable)
{
    uint32_t count = vkr_word_count(ir, entry_point);
    uint32_t *words =
        vkr_duplicate(ir->arena, vkr_words(ir, entry_point) + 1, count - 1, count, sizeof *words);
    words[count - 1] = variable;
    vkr_define(ir, entry_point, SpvOpEntryPoint, 0, words, count);
}

vkr_id vkr_private_variable(vkr_ir *ir, vkr_id type, vkr_id initializer)
{
    const uint32_t operands[] = {SpvStorageClassPrivate, initializer};
    vkr_id variable =
        vkr_add(ir, VKR_GLOBALS, SpvOpVariable, vkr_type_pointer(ir, SpvStorageClassPrivate, type),
                operands, initializer ? 2 : 1);
    if (ir->version < VKR_SPIRV_1_4)
        return variable;
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        vkr_add_to_interface(ir, entry, variable);
    return variable;
}

static void allow_addresses(vkr_ir *ir)
{
    static const char extension[] = "SPV_KHR_physical_storage_buffer";
    vkr_require_capability(ir, SpvCapabilityPhysicalStorageBufferAddresses);
    if (ir->version < VKR_SPIRV_1_5 && !vkr_has_extension(ir, extension))
        vkr_add_string(ir, VKR_EXTENSIONS, SpvOpExtension, extension);
    vkr_id model = ir->sections[VKR_MEMORY_MODEL].items[0];
    vkr_define(ir, model, SpvOpMemoryModel, 0,
               VKR_WORDS(SpvAddressingModelPhysicalStorageBuffer64, vkr_word(ir, model, 2)));
}

vkr_addressed_words vkr_words_at_address(vkr_ir *ir, uint64_t address, bool is_writable)
{
    allow_addresses(ir);
    vkr_id word = vkr_type_int(ir, 32, false);
    vkr_id array = vkr_add(ir, VKR_GLOBALS, SpvOpTypeRuntimeArray, 0, VKR_WORDS(word));
    vkr_decorate(ir, array, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationArrayStride, sizeof(uint32_t)));
    vkr_id block = vkr_add(ir, VKR_GLOBALS, SpvOpTypeStruct, 0, VKR_WORDS(array));
    vkr_decorate(ir, block, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationBlock));
    vkr_decorate(ir, block, 0, VKR_WORDS(SpvDecorationOffset, 0));
    if (!is_writable)
        vkr_decorate(ir, block, 0, VKR_WORDS(SpvDecorationNonWritable));

    vkr_addressed_words words = {vkr_type_pointer(ir, SpvStorageClassPhysicalStorageBuffer, block),
                                 0};
    vkr_id halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = vkr_constant_u32(ir, (uint32_t)(address >> 32 * i));
    words.address = vkr_construct(ir, vkr_type_vector(ir, word, 2), halves, 2);
    return words;
}

vkr_id vkr_addressed_word(vkr_ir *ir, vkr_addressed_words words, vkr_id index)
{
    vkr_id type =
        vkr_type_pointer(ir, SpvStorageClassPhysicalStorageBuffer, vkr_type_int(ir, 32, false));
    vkr_id block = VKR_EMIT(ir, SpvOpBitcast, words.block_pointer_type, words.address);
    return VKR_EMIT(ir, SpvOpAccessChain, type, block, vkr_constant_u32(ir, 0), index);
}

SpvScope vkr_widest_scope(const vkr_ir *ir)
{
    uint32_t model = vkr_word(ir, ir->sections[VKR_MEMORY_MODEL].items[0], 2);
    return model == SpvMemoryModelVulkan ? SpvScopeQueueFamily : SpvScopeDevice;
}
