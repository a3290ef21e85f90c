/* One hash table of types and constants serves deduplication, folding, lowering and linking. */
#include "module/intern.h"

#include "module/builder.h"
#include "module/intern_table.h"

#include <stdlib.h>
#include <string.h>

typedef vkr_intern_slot slot;

typedef struct sorted_note {
    const uint32_t *words;
} sorted_note;

/* How many slots may be taken before a table of that size grows. */
static uint32_t room_in(uint32_t size)
{
    return size / 4 * 3;
}

void vkr_expect_interned(vkr_ir *ir, uint32_t count)
{
    uint32_t size = 32;
    /* Fewer collisions pay for as long as the table is quick to clear. */
    while (size < (count < 128 ? 8 : 2) * count)
        size *= 2;
    ir->interned = VKR_NEW(ir->arena, vkr_intern_table, 1);
    ir->interned->slots = VKR_NEW(ir->arena, slot, size);
    ir->interned->mask = size - 1;
    ir->interned->room = room_in(size);
}

vkr_intern_table *vkr_copy_interned(vkr_arena *arena, const vkr_intern_table *table)
{
    if (!table)
        return NULL;
    vkr_intern_table *copy = VKR_NEW_RAW(arena, vkr_intern_table, 1);
    uint32_t size = table->mask + 1;
    *copy =
        (vkr_intern_table){.slots = vkr_duplicate(arena, table->slots, size, size, sizeof(slot)),
                           .mask = table->mask,
                           .room = table->room};
    return copy;
}

static inline vkr_intern_table *table_of(vkr_ir *ir)
{
    if (!ir->interned)
        vkr_expect_interned(ir, ir->sections[VKR_GLOBALS].count);
    return ir->interned;
}

static bool is_part_of_identity(const vkr_ir *ir, vkr_id note, vkr_id target)
{
    SpvOp op = vkr_op(ir, note);
    return (op != SpvOpName && op != SpvOpMemberName) ||
           (vkr_op(ir, target) == SpvOpTypeStruct && !ir->drops_names);
}

/* Appends the instruction with each operand's alias, and with word `blank` set to 0. */
static inline void append_words(const vkr_ir *ir, vkr_list *key, vkr_inst inst, uint32_t blank)
{
    uint32_t count = inst.words[0] >> SpvWordCountShift;
    if (key->capacity - key->count < count + VKR_READ_AHEAD)
        vkr_list_reserve(ir->arena, key, count + 8 * VKR_READ_AHEAD);
    uint32_t *words = key->items + key->count;
    vkr_copy_words(words, inst.words, count);
    for (vkr_operand_cursor at = vkr_operands(&inst); vkr_next_operand(&at);)
        words[at.index] = ir->alias[at.id];
    words[blank] = 0;
    key->count += count;
}

static int compare_notes(const void *left, const void *right)
{
    const uint32_t *a = ((const sorted_note *)left)->words,
                   *b = ((const sorted_note *)right)->words;
    if (a[0] != b[0])
        return a[0] < b[0] ? -1 : 1;
    return memcmp(a, b, (a[0] >> SpvWordCountShift) * sizeof *a);
}

/* Appends the notes that make `id` what it is, in an order that does not depend on the module's. */
static void append_notes(vkr_ir *ir, vkr_list *key, vkr_id id)
{
    vkr_intern_table *table = table_of(ir);
    uint32_t count = 0;
    table->notes.count = 0;
    VKR_EACH_NOTE (note, ir, id) {
        vkr_spend_words(ir, 1); /* each twin of `id` comes here again */
        if (is_part_of_identity(ir, note, id)) {
            append_words(ir, &table->notes, ir->insts[note], 1);
            count++;
        }
    }
    if (count > table->sorted_capacity) {
        table->sorted_capacity = 2 * count;
        table->sorted = VKR_NEW_RAW(ir->arena, sorted_note, table->sorted_capacity);
    }
    for (uint32_t i = 0, at = 0; i < count; at += table->notes.items[at] >> SpvWordCountShift)
        table->sorted[i++].words = &table->notes.items[at];
    if (count > 1)
        qsort(table->sorted, count, sizeof *table->sorted, compare_notes);
    vkr_list_reserve(ir->arena, key, table->notes.count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = table->sorted[i].words[0] >> SpvWordCountShift;
        memcpy(key->items + key->count, table->sorted[i].words, length * sizeof(uint32_t));
        key->count += length;
    }
}

static inline void start_key(const vkr_ir *ir, vkr_list *key, vkr_inst inst)
{
    key->count = 0;
    append_words(ir, key, inst, 1 + (inst.flags & VKR_HAS_TYPE));
}

static bool same_keys(const vkr_list *a, const vkr_list *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

/* A sum does not depend on the order of the notes, so they need sorting only on a match. */
VKR_OUT_OF_LINE static uint32_t hash_notes(const vkr_ir *ir, vkr_id id)
{
    uint32_t sum = 0;
    VKR_EACH_NOTE (note, ir, id) {
        const vkr_inst *inst = &ir->insts[note];
        size_t size = ((inst->words[0] >> SpvWordCountShift) - 2) * sizeof(uint32_t);
        if (inst->id_mask == 2 && is_part_of_identity(ir, note, id))
            sum += (uint32_t)XXH3_64bits(inst->words + 2, size);
    }
    return sum;
}

static inline vkr_short_key short_key_of(const vkr_ir *ir, const vkr_inst *inst)
{
    vkr_short_key key = vkr_raw_short_key(inst);
    uint32_t first = (uint32_t)key.rest, second = (uint32_t)(key.rest >> 32);
    first = inst->id_mask & 6 ? ir->alias[first] : first;
    second = inst->id_mask & 8 ? ir->alias[second] : second;
    return (vkr_short_key){key.first_word, first | (uint64_t)second << 32};
}

VKR_OUT_OF_LINE static uint32_t hash_long_key(vkr_ir *ir, const vkr_inst *inst)
{
    vkr_list *key = &ir->interned->key;
    start_key(ir, key, *inst);
    return vkr_hash_long_key(key->items, inst->flags);
}

static uint32_t *stride_slot(vkr_ir *ir, vkr_id id)
{
    vkr_list *strides = &ir->interned->strides;
    while (strides->count <= id)
        vkr_list_push(ir->arena, strides, 0);
    return &strides->items[id];
}

/* Metal pads a struct to the stride of its arrays, so one struct cannot serve for two strides. */
static uint32_t *stride_of(vkr_ir *ir, vkr_id id)
{
    if (ir->interned->strides.count)
        return stride_slot(ir, id);
    VKR_EACH_ID (array, ir->sections[VKR_GLOBALS]) {
        if (vkr_op(ir, array) != SpvOpTypeArray && vkr_op(ir, array) != SpvOpTypeRuntimeArray)
            continue;
        *stride_slot(ir, vkr_operand(ir, array, 2)) |=
            vkr_decoration_value(ir, array, VKR_NO_MEMBER, SpvDecorationArrayStride, 0);
    }
    return stride_slot(ir, id);
}

VKR_OUT_OF_LINE static bool equals_in_full(vkr_ir *ir, const vkr_inst *inst, vkr_id id,
                                           vkr_id other)
{
    vkr_intern_table *table = ir->interned;
    if (inst->op == SpvOpTypeStruct && ir->notes[id]) {
        uint32_t stride = *stride_of(ir, id);
        if (stride != *stride_of(ir, other))
            return false;
    }
    start_key(ir, &table->key, *inst);
    start_key(ir, &table->other_key, ir->insts[other]);
    append_notes(ir, &table->key, id);
    append_notes(ir, &table->other_key, other);
    return same_keys(&table->key, &table->other_key);
}

static inline bool equals(vkr_ir *ir, const vkr_inst *inst, vkr_id id, vkr_id other)
{
    const vkr_inst *theirs = &ir->insts[other];
    if (inst->words[0] != theirs->words[0])
        return false;
    if (!vkr_has_short_key(inst) || ir->notes[id] || ir->notes[other])
        return equals_in_full(ir, inst, id, other);
    return short_key_of(ir, inst).rest == short_key_of(ir, theirs).rest;
}

VKR_RARE static void grow(vkr_ir *ir, vkr_intern_table *table)
{
    const slot *old = table->slots;
    uint32_t old_size = table->mask + 1;
    table->mask = 2 * old_size - 1;
    table->room = room_in(2 * old_size) - room_in(old_size);
    table->slots = VKR_NEW(ir->arena, slot, table->mask + 1);
    for (uint32_t i = 0; i < old_size; i++) {
        uint32_t at = old[i].hash;
        while (old[i].id && table->slots[at & table->mask].id)
            at++;
        if (old[i].id)
            table->slots[at & table->mask] = old[i];
    }
}

static inline void occupy(vkr_ir *ir, slot *empty, vkr_id id)
{
    empty->id = id;
    if (--ir->interned->room == 0)
        grow(ir, ir->interned);
}

/* Most instructions differ from all others in their words, so a hash leaves out the notes at first.
 * Once two instructions meet at one hash, its slot holds SPLIT, and each of them goes by a second
 * hash, which covers its notes and has the bit WITH_NOTES. */
#define SPLIT UINT32_MAX
#define WITH_NOTES 0x80000000u

/* The slot with `hash`, or the empty one where that belongs. Second hashes need not be unique. */
static slot *probe(vkr_ir *ir, const vkr_inst *inst, vkr_id id, uint32_t hash)
{
    vkr_intern_table *table = ir->interned;
    for (uint32_t at = hash;; at++) {
        slot *candidate = &table->slots[at & table->mask];
        if (!candidate->id) {
            candidate->hash = hash;
            return candidate;
        }
        if (candidate->hash == hash &&
            (!(hash & WITH_NOTES) || equals(ir, inst, id, candidate->id)))
            return candidate;
        if (candidate->hash == hash || at - hash >= VKR_FREE_PROBES)
            vkr_spend_words(ir, 1);
    }
}

static slot *probe_with_notes(vkr_ir *ir, const vkr_inst *inst, vkr_id id, uint32_t hash)
{
    return probe(ir, inst, id, (hash + hash_notes(ir, id)) | WITH_NOTES);
}

/* The slot of what equals `inst` with the notes of `id`, or the empty one where that belongs. */
static slot *find(vkr_ir *ir, const vkr_inst *inst, vkr_id id)
{
    table_of(ir);
    const uint32_t hash = vkr_has_short_key(inst) ? vkr_hash_short_key(short_key_of(ir, inst))
                                                  : hash_long_key(ir, inst);
    slot *first = probe(ir, inst, id, hash);
    const vkr_id other = first->id;
    if (!other)
        return first;
    if (other != SPLIT) {
        if (!ir->notes[id] && !ir->notes[other] && equals(ir, inst, id, other))
            return first;
        first->id = SPLIT;
        slot *moved = probe_with_notes(ir, &ir->insts[other], other, hash);
        if (!moved->id)
            occupy(ir, moved, other);
    }
    return probe_with_notes(ir, inst, id, hash);
}

vkr_id vkr_find_twin(vkr_ir *ir, vkr_id id)
{
    slot *found = find(ir, &ir->insts[id], id);
    if (found->id)
        return found->id;
    occupy(ir, found, id);
    return id;
}

void vkr_forget_interned(vkr_ir *ir)
{
    vkr_intern_table *table = table_of(ir);
    memset(table->slots, 0, (table->mask + 1) * sizeof *table->slots);
    table->room = room_in(table->mask + 1);
}

vkr_id vkr_intern(vkr_ir *ir, vkr_id id)
{
    vkr_id twin = vkr_find_twin(ir, id);
    ir->alias[id] = twin;
    return twin;
}

vkr_id vkr_intern_element(vkr_ir *ir, vkr_id id, uint32_t stride)
{
    table_of(ir);
    *stride_of(ir, id) = stride;
    return vkr_intern(ir, id);
}

void vkr_intern_globals(vkr_ir *ir)
{
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_can_intern(ir, id) && ir->alias[id] == id)
            vkr_intern(ir, id);
}

vkr_id vkr_global(vkr_ir *ir, uint32_t op, vkr_id type, const uint32_t *operands, uint32_t count)
{
    vkr_list *encoded = &table_of(ir)->encoded;
    vkr_list_reserve(ir->arena, encoded, vkr_encoded_room(count));
    vkr_inst inst = vkr_encode(ir, encoded->items, op, type, operands, count);
    slot *found = find(ir, &inst, 0);
    if (found->id)
        return found->id;
    vkr_id id = vkr_add(ir, VKR_GLOBALS, op, type, operands, count);
    occupy(ir, found, id);
    return id;
}

vkr_id vkr_type_bool(vkr_ir *ir)
{
    return vkr_global(ir, SpvOpTypeBool, 0, NULL, 0);
}

vkr_id vkr_type_int(vkr_ir *ir, uint32_t width, bool is_signed)
{
    return vkr_global(ir, SpvOpTypeInt, 0, VKR_WORDS(width, is_signed));
}

vkr_id vkr_type_float(vkr_ir *ir, uint32_t width)
{
    return vkr_global(ir, SpvOpTypeFloat, 0, VKR_WORDS(width));
}

vkr_id vkr_type_vector(vkr_ir *ir, vkr_id component, uint32_t count)
{
    return vkr_global(ir, SpvOpTypeVector, 0, VKR_WORDS(component, count));
}

vkr_id vkr_type_pointer(vkr_ir *ir, SpvStorageClass storage, vkr_id pointee)
{
    return vkr_global(ir, SpvOpTypePointer, 0, VKR_WORDS(storage, pointee));
}

vkr_id vkr_constant(vkr_ir *ir, vkr_id type, uint64_t bits)
{
    uint32_t width = vkr_scalar_width(ir, type);
    if (vkr_op(ir, type) == SpvOpTypeBool)
        return vkr_global(ir, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0);
    /* A narrow literal is extended with its sign only if its type is a signed integer. */
    bool is_signed = vkr_op(ir, type) == SpvOpTypeInt && vkr_words(ir, type)[3];
    bits = is_signed ? (uint64_t)vkr_sign_extend(bits, width) : bits & vkr_low_mask(width);
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return vkr_global(ir, SpvOpConstant, type, words, width > 32 ? 2 : 1);
}

vkr_id vkr_constant_u32(vkr_ir *ir, uint32_t value)
{
    return vkr_constant(ir, vkr_type_int(ir, 32, false), value);
}
