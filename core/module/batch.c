/* Scans the common instructions. Their kinds come in no order, so a branch on the kind would often
 * be mispredicted. Instead one loop indexes each by its vkr_shape and lists where its operands are,
 * and a second loop renumbers those. Both branch only for what is rare. */
#include "module/operands.h"
#include "module/scan.h"

/* These are constants wherever speed matters. */
typedef struct context {
    bool in_code, is_sparse;
} context;

/* The user may be no landmark yet, and later ones are already listed. */
VKR_OUT_OF_LINE static void leave_pending(vkr_parser *p, vkr_cursor *at, vkr_place place)
{
    const vkr_id user = at->batch.first + place.id % (VKR_PLACE_LOOKS_AHEAD / VKR_PLACE_NEXT_ID);
    const uint32_t *word = at->batch.words + place.word;
    p->position[user] |= 1u << (word - vkr_words(p->ir, user));
    vkr_id *after = at->landmark;
    while (after > p->landmarks && after[-1] > user)
        after--;
    if (after > p->landmarks && after[-1] == user)
        return;
    memmove(after + 1, after, (size_t)(at->landmark++ - after) * sizeof *after);
    *after = user;
}

static VKR_INLINE void renumber_places(vkr_parser *p, vkr_cursor *at, bool is_sparse)
{
    const vkr_number_map map = p->map;
    const vkr_batch *batch = &at->batch;
    uint32_t *words = batch->words;
    const uint32_t lowest = at->lowest, first = batch->first;
    for (const vkr_place *place = batch->places, *end = place + batch->count; place < end;
         place++) {
        uint32_t *word = words + place->word;
        if (!VKR_UNLIKELY(*word >= map.bound)) {
            const uint32_t entry = *vkr_entry_at(&map, *word, is_sparse), id = entry & VKR_ID_BITS;
            if (!VKR_UNLIKELY(entry < lowest) && !VKR_UNLIKELY(id >= first + place->id)) {
                *word = id;
                continue;
            }
        }
        leave_pending(p, at, *place);
    }
}

void vkr_finish_batch(vkr_parser *p, vkr_cursor *at)
{
    if (p->map.entries)
        renumber_places(p, at, false);
    else
        renumber_places(p, at, true);
    at->batch.words = at->words;
    at->batch.first = at->id;
    at->batch.count = 0;
}

/* NULL if the instruction has none. */
static VKR_INLINE const vkr_shape *shape_of(const uint32_t *words)
{
    const size_t op = words[0] & SpvOpCodeMask, length = vkr_length_of(words);
    if (VKR_UNLIKELY(words[0] &
                     ~((VKR_SHAPED_LENGTHS - 1u) << SpvWordCountShift | (VKR_SHAPED_OPCODES - 1u))))
        return NULL;
    ptrdiff_t offset = vkr_shapes.offsets[length][op];
    if (VKR_UNLIKELY(offset <= 0)) {
        if (!offset || !vkr_is_plain(vkr_op_lookup(op), words, length))
            return NULL;
        offset = -offset;
    }
    return (const vkr_shape *)((const uint64_t *)&vkr_shapes + offset);
}

/* Enters the result in the map and renumbers the type, or does neither and returns false. Number 0
 * stands in for either where there is none, which spoils its entry. */
static VKR_INLINE bool define(const vkr_number_map *map, context in, const vkr_shape *shape,
                              uint32_t *words, vkr_id id)
{
    const uint32_t result = words[shape->result_word] & shape->result_mask;
    if (VKR_UNLIKELY(result >= map->bound))
        return false;
    uint32_t *entry = vkr_entry_at(map, result, in.is_sparse);
    if (VKR_UNLIKELY(*entry & shape->result_mask))
        return false;
    const uint32_t type = words[1] & shape->type_mask;
    if (VKR_UNLIKELY(type >= map->bound))
        return false;
    const uint32_t of_type = *vkr_entry_at(map, type, in.is_sparse);
    if (VKR_UNLIKELY(of_type < shape->type_tag))
        return false;
    words[1] ^= type ^ (of_type & shape->type_id_bits);
    *entry = id + (in.in_code ? VKR_TAG_LOCAL : shape->tag_outside);
    return true;
}

static inline void *advance(void *from, size_t bytes)
{
    return (char *)from + bytes;
}

static VKR_INLINE void fill_batch(vkr_parser *p, vkr_cursor *at, context in)
{
    const vkr_number_map map = p->map;
    vkr_batch *batch = &at->batch;
    const vkr_id end_of_batch = batch->first + VKR_BATCH_INSTRUCTIONS;
    const vkr_id end = at->end_of_room < end_of_batch ? at->end_of_room : end_of_batch;
    uint32_t *words = at->words;
    vkr_place *place = batch->places + batch->count;
    vkr_id id = at->id, *landmark = at->landmark;
    int32_t section = (int32_t)at->section;
    vkr_places here = {0};
    here += (uint32_t)(words - batch->words) + (id - batch->first) * VKR_PLACE_NEXT_ID;
    for (vkr_inst *inst = &p->ir->insts[id]; id < end; id++, inst++) {
        const size_t length = vkr_length_of(words);
        const vkr_shape *shape = shape_of(words);
        if (VKR_UNLIKELY(!shape) || (!in.in_code && VKR_UNLIKELY(shape->section < section)))
            break;
        inst->words = words;
        inst->op_and_flags = vkr_shapes.ops[words[0] & SpvOpCodeMask].op_and_flags;
        if (!define(&map, in, shape, words, id))
            break;
        inst->id_mask = shape->id_mask;
        if (!in.in_code)
            at->section_ends[section = shape->section] = id + 1;
        *landmark = id;
        landmark = advance(landmark, in.in_code ? shape->landmark_bytes_in_code
                                                : shape->landmark_bytes_outside);
        const vkr_places places = here + shape->places;
        here += shape->step;
        place = advance(memcpy(place, &places, sizeof places), shape->place_bytes);
        words += length;
    }
    *vkr_entry_at(&map, 0, in.is_sparse) = VKR_TAG_RESERVED;
    at->words = words;
    at->id = id;
    at->landmark = landmark;
    at->section = (vkr_section)section;
    batch->count = (uint32_t)(place - batch->places);
}

VKR_OUT_OF_LINE static void fill_with_code(vkr_parser *p, vkr_cursor *at)
{
    fill_batch(p, at, (context){.in_code = true});
}

VKR_OUT_OF_LINE static void fill_with_declarations(vkr_parser *p, vkr_cursor *at)
{
    fill_batch(p, at, (context){.in_code = false});
}

VKR_OUT_OF_LINE static void fill_sparsely(vkr_parser *p, vkr_cursor *at, bool in_code)
{
    fill_batch(p, at, (context){in_code, .is_sparse = true});
}

static VKR_INLINE void fill_batches(vkr_parser *p, vkr_cursor *at, bool in_code)
{
    /* What is scanned in other ways counts towards both limits of a place. */
    enum {
        MAX_WORDS_BEFORE = VKR_PLACE_NEXT_ID - VKR_BATCH_INSTRUCTIONS * VKR_SHAPED_LENGTHS
    };
    do {
        if (at->id - at->batch.first >= VKR_BATCH_INSTRUCTIONS ||
            at->words - at->batch.words > MAX_WORDS_BEFORE)
            vkr_finish_batch(p, at);
        if (!p->map.entries)
            fill_sparsely(p, at, in_code);
        else if (in_code)
            fill_with_code(p, at);
        else
            fill_with_declarations(p, at);
    } while (at->id - at->batch.first == VKR_BATCH_INSTRUCTIONS);
}

void vkr_batch_declarations(vkr_parser *p, vkr_cursor *at)
{
    fill_batches(p, at, false);
}

void vkr_batch_code(vkr_parser *p, vkr_cursor *at)
{
    fill_batches(p, at, true);
}
