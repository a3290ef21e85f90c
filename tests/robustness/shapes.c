#include "shapes.h"

#include <spirv.h>
#include <stdlib.h>
#include <string.h>

typedef enum section {
    HEAD,
    NOTES,
    GLOBALS,
    BODY,
    SECTIONS
} section;

/* The IDs that every shape has. */
enum {
    MAIN = 1,
    VOID,
    ACTION,
    BOOL,
    UINT,
    REAL,
    ZERO,
    ONE,
    ALWAYS, /* a specialization constant */
    SHARED_REAL,
    LOCAL_REAL,
    SHARED,
    LOCAL,
    INPUT,     /* a run-time value */
    SOMETIMES, /* a run-time condition */
    FIRST_FREE
};

typedef struct draft {
    struct {
        uint32_t *words;
        size_t count, capacity;
    } sections[SECTIONS];
    uint32_t bound;
} draft;

static void put(draft *d, section to, const uint32_t *words, size_t count)
{
    if (d->sections[to].count + count > d->sections[to].capacity) {
        d->sections[to].capacity = 2 * (d->sections[to].count + count);
        d->sections[to].words = realloc(d->sections[to].words, d->sections[to].capacity * 4);
        assert_non_null(d->sections[to].words);
    }
    uint32_t *at = d->sections[to].words + d->sections[to].count;
    memcpy(at, words, count * 4);
    *at |= (uint32_t)count << SpvWordCountShift;
    d->sections[to].count += count;
}

/* PUT(draft, section, opcode, operands...) */
#define PUT(d, to, ...) \
    put(d, to, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static uint32_t new_ids(draft *d, uint32_t count)
{
    return (d->bound += count) - count;
}

static draft begin(uint32_t width)
{
    const uint32_t main_in_ascii = 0x6e69616d;
    draft d = {.bound = FIRST_FREE};
    PUT(&d, HEAD, SpvOpCapability, width == 64 ? SpvCapabilityFloat64 : SpvCapabilityMatrix);
    PUT(&d, HEAD, SpvOpCapability, SpvCapabilityShader);
    PUT(&d, HEAD, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    PUT(&d, HEAD, SpvOpEntryPoint, SpvExecutionModelGLCompute, MAIN, main_in_ascii, 0);
    PUT(&d, HEAD, SpvOpExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1);
    PUT(&d, NOTES, SpvOpDecorate, ALWAYS, SpvDecorationSpecId, 0);
    PUT(&d, GLOBALS, SpvOpTypeVoid, VOID);
    PUT(&d, GLOBALS, SpvOpTypeFunction, ACTION, VOID);
    PUT(&d, GLOBALS, SpvOpTypeBool, BOOL);
    PUT(&d, GLOBALS, SpvOpTypeInt, UINT, 32, 0);
    PUT(&d, GLOBALS, SpvOpTypeFloat, REAL, width);
    PUT(&d, GLOBALS, SpvOpConstantNull, REAL, ZERO);
    PUT(&d, GLOBALS, SpvOpConstant, UINT, ONE, 1);
    PUT(&d, GLOBALS, SpvOpSpecConstantTrue, BOOL, ALWAYS);
    PUT(&d, GLOBALS, SpvOpTypePointer, SHARED_REAL, SpvStorageClassWorkgroup, REAL);
    PUT(&d, GLOBALS, SpvOpTypePointer, LOCAL_REAL, SpvStorageClassFunction, REAL);
    PUT(&d, GLOBALS, SpvOpVariable, SHARED_REAL, SHARED, SpvStorageClassWorkgroup);
    PUT(&d, BODY, SpvOpFunction, VOID, MAIN, 0, ACTION);
    PUT(&d, BODY, SpvOpLabel, new_ids(&d, 1));
    PUT(&d, BODY, SpvOpVariable, LOCAL_REAL, LOCAL, SpvStorageClassFunction, ZERO);
    PUT(&d, BODY, SpvOpLoad, REAL, INPUT, SHARED);
    PUT(&d, BODY, SpvOpFOrdLessThan, BOOL, SOMETIMES, INPUT, ZERO);
    return d;
}

static test_code finish(draft *d)
{
    PUT(d, BODY, SpvOpReturn);
    PUT(d, BODY, SpvOpFunctionEnd);
    const uint32_t header[] = {SpvMagicNumber, 0x10300, 0, d->bound, 0};
    size_t size = sizeof header;
    for (section s = 0; s < SECTIONS; s++)
        size += d->sections[s].count * 4;
    test_code code = {memcpy(test_alloc(size + 1), header, sizeof header), sizeof header};
    for (section s = 0; s < SECTIONS; s++) {
        memcpy(code.words + code.size / 4, d->sections[s].words, d->sections[s].count * 4);
        code.size += d->sections[s].count * 4;
        free(d->sections[s].words);
    }
    return code;
}

static void accumulate(draft *d)
{
    uint32_t old = new_ids(d, 2), sum = old + 1;
    PUT(d, BODY, SpvOpLoad, REAL, old, LOCAL);
    PUT(d, BODY, SpvOpFAdd, REAL, sum, old, INPUT);
    PUT(d, BODY, SpvOpStore, LOCAL, sum);
    PUT(d, BODY, SpvOpStore, SHARED, sum);
}

static void open_selection(draft *d, uint32_t condition, uint32_t merge)
{
    uint32_t then = new_ids(d, 1);
    PUT(d, BODY, SpvOpSelectionMerge, merge, 0);
    PUT(d, BODY, SpvOpBranchConditional, condition, then, merge);
    PUT(d, BODY, SpvOpLabel, then);
}

static void go_to(draft *d, uint32_t label)
{
    PUT(d, BODY, SpvOpBranch, label);
    PUT(d, BODY, SpvOpLabel, label);
}

test_code shape_blocks(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t merge = new_ids(&d, 1);
        open_selection(&d, i % 2 ? ALWAYS : SOMETIMES, merge);
        accumulate(&d);
        go_to(&d, merge);
    }
    return finish(&d);
}

/* Loads a whole variable of `type` and stores it back. */
static void copy_whole(draft *d, uint32_t type, SpvStorageClass storage)
{
    uint32_t pointer = new_ids(d, 3), variable = pointer + 1, value = pointer + 2;
    PUT(d, GLOBALS, SpvOpTypePointer, pointer, storage, type);
    PUT(d, GLOBALS, SpvOpVariable, pointer, variable, storage);
    PUT(d, BODY, SpvOpLoad, type, value, variable);
    PUT(d, BODY, SpvOpStore, variable, value, SpvMemoryAccessVolatileMask);
    if (storage == SpvStorageClassStorageBuffer) {
        PUT(d, NOTES, SpvOpDecorate, type, SpvDecorationBlock);
        PUT(d, NOTES, SpvOpDecorate, variable, SpvDecorationDescriptorSet, 0);
        PUT(d, NOTES, SpvOpDecorate, variable, SpvDecorationBinding, 0);
    }
}

test_code shape_types(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = new_ids(&d, 3), array = length + 1, record = length + 2;
        PUT(&d, GLOBALS, SpvOpConstant, UINT, length, 2 + i / 2);
        PUT(&d, GLOBALS, SpvOpTypeArray, array, REAL, length);
        PUT(&d, GLOBALS, SpvOpTypeStruct, record, UINT, array);
        copy_whole(&d, record, SpvStorageClassWorkgroup);
    }
    return finish(&d);
}

test_code shape_functions(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t callee = new_ids(&d, 4), call = callee + 1, label = callee + 2, value = callee + 3;
        PUT(&d, BODY, SpvOpFunctionCall, VOID, call, callee);
        PUT(&d, BODY, SpvOpReturn);
        PUT(&d, BODY, SpvOpFunctionEnd);
        PUT(&d, BODY, SpvOpFunction, VOID, callee, 0, ACTION);
        PUT(&d, BODY, SpvOpLabel, label);
        PUT(&d, BODY, SpvOpLoad, REAL, value, SHARED);
        PUT(&d, BODY, SpvOpStore, SHARED, value, SpvMemoryAccessVolatileMask);
    }
    return finish(&d);
}

test_code shape_nested_control(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    uint32_t first = new_ids(&d, 4 * count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t merge = first + 4 * i, header = merge + 1, body = merge + 2, latch = merge + 3;
        if (i % 3 == 2) {
            go_to(&d, header);
            PUT(&d, BODY, SpvOpLoopMerge, merge, latch, 0);
            go_to(&d, body);
        } else {
            open_selection(&d, i % 3 ? ALWAYS : SOMETIMES, merge);
        }
        accumulate(&d);
    }
    for (uint32_t i = count; i--;) {
        uint32_t merge = first + 4 * i, header = merge + 1, latch = merge + 3;
        if (i % 3 == 2) {
            go_to(&d, latch);
            PUT(&d, BODY, SpvOpBranchConditional, SOMETIMES, header, merge);
            PUT(&d, BODY, SpvOpLabel, merge);
        } else {
            go_to(&d, merge);
        }
    }
    return finish(&d);
}

test_code shape_nested_types(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    uint32_t inner = REAL;
    for (uint32_t left = count; left; left--) {
        uint32_t outer = new_ids(&d, 1);
        if (left % 2) {
            PUT(&d, GLOBALS, SpvOpTypeStruct, outer, inner);
            PUT(&d, NOTES, SpvOpMemberDecorate, outer, 0, SpvDecorationOffset, 0);
        } else {
            PUT(&d, GLOBALS, SpvOpTypeArray, outer, inner, ONE);
            PUT(&d, NOTES, SpvOpDecorate, outer, SpvDecorationArrayStride, 8);
        }
        inner = outer;
    }
    copy_whole(&d, inner, SpvStorageClassStorageBuffer);
    return finish(&d);
}

test_code shape_constant_chain(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    uint32_t condition = ALWAYS;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = new_ids(&d, 1);
        PUT(&d, GLOBALS, SpvOpSpecConstantOp, BOOL, next, SpvOpLogicalNot, condition);
        condition = next;
    }
    uint32_t merge = new_ids(&d, 1);
    open_selection(&d, condition, merge);
    accumulate(&d);
    go_to(&d, merge);
    return finish(&d);
}

static void decorate_many_times(draft *d, uint32_t target, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        PUT(d, NOTES, SpvOpDecorateString, target, SpvDecorationUserSemantic,
            '0' + i % 64 + ('0' + i / 64 % 64) * 0x100 + ('0' + i / 4096 % 64) * 0x10000);
}

test_code shape_groups(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    uint32_t group = new_ids(&d, 1);
    decorate_many_times(&d, group, count);
    PUT(&d, NOTES, SpvOpDecorationGroup, group);
    for (uint32_t i = 0; i < count; i++) {
        accumulate(&d);
        PUT(&d, NOTES, SpvOpGroupDecorate, group, d.bound - 1);
    }
    return finish(&d);
}

test_code shape_twins(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    const uint32_t first = new_ids(&d, 1 + count);
    decorate_many_times(&d, first, count);
    for (uint32_t i = 0; i <= count; i++)
        PUT(&d, GLOBALS, SpvOpTypeStruct, first + i, UINT);
    return finish(&d);
}

test_code shape_doubling_types(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    uint32_t inner = REAL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t outer = new_ids(&d, 1);
        PUT(&d, GLOBALS, SpvOpTypeStruct, outer, inner, inner);
        PUT(&d, NOTES, SpvOpMemberDecorate, outer, 0, SpvDecorationOffset, 0);
        PUT(&d, NOTES, SpvOpMemberDecorate, outer, 1, SpvDecorationOffset, width / 8 << i);
        inner = outer;
    }
    copy_whole(&d, inner, SpvStorageClassStorageBuffer);
    return finish(&d);
}

test_code shape_tiny(uint32_t count, uint32_t width)
{
    draft d = begin(width);
    for (uint32_t i = 0; i < count; i++)
        PUT(&d, BODY, SpvOpNoLine);
    accumulate(&d);
    return finish(&d);
}
