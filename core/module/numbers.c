#include "module/numbers.h"

static const uint32_t no_page[VKR_PAGE_SIZE] = {[0 ... VKR_PAGE_SIZE - 1] = VKR_TAG_RESERVED};

vkr_number_map vkr_make_number_map(vkr_arena *arena, uint32_t bound, uint32_t module_words)
{
    vkr_number_map map = {.bound = bound};
    if (bound <= module_words + 4 * VKR_PAGE_SIZE) {
        map.entries = VKR_NEW(arena, uint32_t, bound + 1);
        map.entries[0] = VKR_TAG_RESERVED;
        return map;
    }
    uint32_t page_count = (bound >> VKR_PAGE_BITS) + 1;
    map.pages = VKR_NEW_RAW(arena, uint32_t *, page_count);
    for (uint32_t i = 0; i < page_count; i++)
        map.pages[i] = (uint32_t *)no_page;
    return map;
}

uint32_t *vkr_claim_entry(vkr_arena *arena, const vkr_number_map *map, uint32_t number)
{
    if (map->pages && map->pages[number >> VKR_PAGE_BITS] == no_page) {
        uint32_t *page = map->pages[number >> VKR_PAGE_BITS] =
            VKR_NEW(arena, uint32_t, VKR_PAGE_SIZE);
        page[0] = number < VKR_PAGE_SIZE ? VKR_TAG_RESERVED : 0;
    }
    return vkr_entry_at(map, number, !map->entries);
}
