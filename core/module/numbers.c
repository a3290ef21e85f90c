#include "module/numbers.h"

static const uint32_t no_page[VKR_PAGE_SIZE] = {[0 ... VKR_PAGE_SIZE - 1] = VKR_TAG_RESERVED};

void vkr_start_number_map(vkr_arena *arena, vkr_number_map *map, uint32_t bound,
                          uint32_t module_words)
{
    map->bound = bound;
    if (bound <= module_words + 4 * VKR_PAGE_SIZE) {
        map->entries = VKR_NEW(arena, uint32_t, bound + 1);
        map->entries[0] = VKR_TAG_RESERVED;
        return;
    }
    uint32_t page_count = (bound >> VKR_PAGE_BITS) + 1;
    map->pages = VKR_NEW_RAW(arena, uint32_t *, page_count);
    for (uint32_t i = 0; i < page_count; i++)
        map->pages[i] = (uint32_t *)no_page;
    map->pages[0] = VKR_NEW(arena, uint32_t, VKR_PAGE_SIZE);
    map->pages[0][0] = VKR_TAG_RESERVED;
}

uint32_t *vkr_claim_entry(vkr_arena *arena, const vkr_number_map *map, uint32_t number)
{
    if (map->pages && map->pages[number >> VKR_PAGE_BITS] == no_page)
        map->pages[number >> VKR_PAGE_BITS] = VKR_NEW(arena, uint32_t, VKR_PAGE_SIZE);
    return vkr_entry_at(map, number, !map->entries);
}
