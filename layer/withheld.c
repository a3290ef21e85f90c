#include "withheld.h"

#include "chain.h"

/* Its place in the chain, if it is there and the plan withholds it. */
static VkBool32 *find(const struct plan *plan, const struct withheld_feature *feature,
                      const void *chain)
{
    char *structure = feature->when & plan->emulated ? chain_find(chain, feature->structure) : NULL;
    return structure ? (VkBool32 *)(structure + feature->offset) : NULL;
}

void withheld_clear(const struct plan *plan, void *chain)
{
    for (const struct withheld_feature *f = registry_withheld_features; f->name; f++) {
        VkBool32 *value = find(plan, f, chain);
        if (value)
            *value = VK_FALSE;
    }
}

const char *withheld_request(const struct plan *plan, const void *chain)
{
    for (const struct withheld_feature *f = registry_withheld_features; f->name; f++) {
        const VkBool32 *value = find(plan, f, chain);
        if (value && *value)
            return f->name;
    }
    return NULL;
}
