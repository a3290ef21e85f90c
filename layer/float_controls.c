#include "float_controls.h"

#include "chain.h"

#include <spirv.h>
#include <string.h>

#define MODE_BIT(mode) (1U << ((mode)-SpvExecutionModeDenormPreserve))

/* Two of Vulkan's structures have these members, in this order. */
struct float_controls {
    VkShaderFloatControlsIndependence denorms, rounding;
    struct widths {
        VkBool32 halves, floats, doubles;
    } keep_specials, keep_denorms, flush_denorms, round_to_even, round_to_zero;
};

#define CONTROLS_IN(properties) ((struct float_controls *)&(properties)->denormBehaviorIndependence)

/* Where all widths must have one mode, doubles can have only those of the others. */
static bool is_usable(struct widths mode, VkShaderFloatControlsIndependence independence)
{
    return independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE ||
           (mode.halves && mode.floats);
}

/* A tie between halves and doubles binds nothing, as the driver sees no doubles. */
static void untie_halves(VkShaderFloatControlsIndependence *independence)
{
    if (*independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY)
        *independence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
}

/* Only exact arithmetic keeps every subnormal and signed zero, and rounds correctly. */
static void amend(struct float_controls *controls, bool exact)
{
    controls->keep_specials.doubles = exact;
    controls->keep_denorms.doubles = exact && is_usable(controls->keep_denorms, controls->denorms);
    controls->round_to_even.doubles =
        exact && is_usable(controls->round_to_even, controls->rounding);
    controls->flush_denorms.doubles = controls->round_to_zero.doubles = VK_FALSE;
    untie_halves(&controls->denorms);
    untie_halves(&controls->rounding);
}

void float_controls_amend(void *chain, const struct settings *settings)
{
    bool exact = settings->precision == PRECISION_EXACT;
    VkPhysicalDeviceFloatControlsProperties *own =
        chain_find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
    if (own)
        amend(CONTROLS_IN(own), exact);
    VkPhysicalDeviceVulkan12Properties *core =
        chain_find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    if (core)
        amend(CONTROLS_IN(core), exact);
}

uint32_t float_controls_lacking(const VkPhysicalDeviceFloatControlsProperties *native)
{
    const struct float_controls *has = CONTROLS_IN(native);
    return (has->keep_specials.doubles ? 0 : MODE_BIT(SpvExecutionModeSignedZeroInfNanPreserve)) |
           (has->keep_denorms.doubles ? 0 : MODE_BIT(SpvExecutionModeDenormPreserve)) |
           (has->round_to_even.doubles ? 0 : MODE_BIT(SpvExecutionModeRoundingModeRTE));
}

bool float_controls_declared(uint32_t modes, const void *code, size_t size)
{
    enum {
        HEADER_SIZE = 5 * sizeof(uint32_t)
    };
    struct {
        uint32_t first_word, entry_point, mode, width;
    } at;
    if (!modes || size < HEADER_SIZE || memcmp(code, &SpvMagicNumber, sizeof SpvMagicNumber) != 0)
        return false;
    for (size_t offset = HEADER_SIZE; offset + sizeof at <= size;) {
        memcpy(&at, (const char *)code + offset, sizeof at);
        uint32_t op = at.first_word & SpvOpCodeMask, words = at.first_word >> SpvWordCountShift;
        if (op == SpvOpExecutionMode && at.mode >= SpvExecutionModeDenormPreserve &&
            at.mode <= SpvExecutionModeRoundingModeRTZ && at.width == 64 &&
            (modes & MODE_BIT(at.mode)))
            return true;
        if (!words || op == SpvOpTypeVoid) /* which comes after the modes */
            break;
        offset += words * sizeof(uint32_t);
    }
    return false;
}
