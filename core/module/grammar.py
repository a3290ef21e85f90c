"""Generates the tables of grammar.h from SPIRV-Headers' grammar."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# As in grammar.h.
OPCODES, DIRECT_OPCODES, PLAIN_VALUES = 8192, 404, 64
SHAPED_OPCODES, SHAPED_LENGTHS, SHAPE_PLACES = 512, 16, 4

KIND_CODES = {
    "LiteralString": "STRING",
    "LiteralContextDependentNumber": "NUMBER",
    "LiteralSpecConstantOpInteger": "OPCODE",
    "PairLiteralIntegerIdRef": "CASE",
    "PairIdRefLiteralInteger": "ID_AND_WORD",
    "PairIdRefIdRef": "ID_AND_ID",
}
QUANTIFIERS = {"": "", "?": " | VKR_OPERAND_OPTIONAL", "*": " | VKR_OPERAND_REPEATED"}

# The grammar does not say what has side effects or ends a block. What is not named here is kept.
FOLDABLE_CLASSES = {"Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite"}
PURE_CLASSES = FOLDABLE_CLASSES | {"Derivative", "Image", "Non-Uniform"}
PURE = {"OpUndef", "OpPhi", "OpVariable", "OpAccessChain", "OpInBoundsAccessChain",
        "OpPtrAccessChain", "OpArrayLength", "OpImageTexelPointer", "OpPtrEqual", "OpPtrNotEqual",
        "OpPtrDiff", "OpCooperativeMatrixLengthKHR", "OpCooperativeMatrixLengthNV"}
# These may be volatile.
MEMORY_READS = {"OpImageRead", "OpImageSparseRead"}
TERMINATORS = {"OpBranch", "OpBranchConditional", "OpSwitch", "OpReturn", "OpReturnValue", "OpKill",
               "OpUnreachable", "OpTerminateInvocation", "OpIgnoreIntersectionKHR",
               "OpTerminateRayKHR", "OpEmitMeshTasksEXT", "OpAbortKHR"}
NOTES = {"OpName", "OpMemberName", "OpDecorate", "OpDecorateId", "OpDecorateString",
         "OpMemberDecorate", "OpMemberDecorateString", "OpMemberDecorateIdEXT"}
LANDMARK_CLASSES = {"Type-Declaration", "Constant-Creation", "Annotation", "Mode-Setting"}
DECLARATION_PREFIXES = ("OpType", "OpConstant", "OpSpecConstant")
LANDMARKS = TERMINATORS | NOTES | {
    "OpFunction", "OpFunctionParameter", "OpFunctionEnd", "OpFunctionCall", "OpLabel", "OpString",
    "OpLine", "OpExtension", "OpExtInstImport", "OpExtInst", "OpExtInstWithForwardRefsKHR"}
LOOKS_AHEAD = NOTES | {"OpEntryPoint", "OpExecutionMode", "OpExecutionModeId", "OpGroupDecorate",
                       "OpGroupMemberDecorate", "OpTypeForwardPointer", "OpPhi", "OpLoopMerge",
                       "OpSelectionMerge", "OpBranch", "OpBranchConditional", "OpSwitch"}
SECTIONS = {
    "CAPABILITIES": {"OpCapability"},
    "EXTENSIONS": {"OpExtension"},
    "IMPORTS": {"OpExtInstImport"},
    "MEMORY_MODEL": {"OpMemoryModel", "OpSamplerImageAddressingModeNV"},
    "ENTRY_POINTS": {"OpEntryPoint"},
    "EXECUTION_MODES": {"OpExecutionMode", "OpExecutionModeId"},
    "SOURCES": {"OpString", "OpSource", "OpSourceContinued", "OpSourceExtension"},
    "NAMES": {"OpName", "OpMemberName"},
    "PROCESSES": {"OpModuleProcessed"},
    "DECORATIONS": NOTES,
    "GLOBALS": {"OpVariable", "OpUntypedVariableKHR", "OpUndef", "OpPoisonKHR", "OpLine",
                "OpNoLine", "OpExtInst", "OpExtInstWithForwardRefsKHR"},
    "BODY": {"OpFunction"},
}
LANDMARKS_OUTSIDE = {"OpCapability", "OpExtInstImport", "OpTypeInt", "OpTypeFloat", "OpLine",
                     "OpExtInst", "OpExtInstWithForwardRefsKHR"}
# The scan has its own ways for these.
SHAPELESS = NOTES | {"OpFunctionEnd"}
# Instructions that break the layout of a shader module; such a module is passed through.
FOREIGN_CLASSES = {"Graph"}


def op_flags(instruction: Json) -> list[str]:
    name, group = instruction["opname"], instruction["class"]
    kinds = [operand["kind"] for operand in instruction.get("operands", [])]
    has_result = "IdResult" in kinds
    flags = {
        "HAS_TYPE": "IdResultType" in kinds,
        "HAS_RESULT": has_result,
        "TYPE": has_result and name.startswith("OpType"),
        "CONSTANT": has_result and name.startswith("OpConstant"),
        "SPEC_CONSTANT": has_result and name.startswith("OpSpecConstant"),
        "PURE": has_result and (group in PURE_CLASSES or name in PURE) and name not in MEMORY_READS,
        "TERMINATOR": name in TERMINATORS,
        "NOTE": name in NOTES,
        "FOLDABLE": has_result and group in FOLDABLE_CLASSES,
        "DERIVES_POINTER": name in {"OpAccessChain", "OpInBoundsAccessChain", "OpCopyObject"},
        "IGNORES_POINTERS": (has_result and group in FOLDABLE_CLASSES
                             and name not in {"OpSelect", "OpBitcast", "OpCopyObject"}),
        "LOOKS_AHEAD": name in LOOKS_AHEAD,
    }
    return [flag for flag, is_set in flags.items() if is_set]


def section_of(instruction: Json) -> str:
    if {"TYPE", "CONSTANT", "SPEC_CONSTANT"} & set(op_flags(instruction)):
        return "GLOBALS"
    return next((section for section, names in SECTIONS.items() if instruction["opname"] in names),
                "NO_SECTION")


def landmark_kinds(instruction: Json) -> list[str]:
    name = instruction["opname"]
    in_code = (instruction["class"] in LANDMARK_CLASSES or name in LANDMARKS
               or name.startswith(DECLARATION_PREFIXES))
    outside = name in LANDMARKS_OUTSIDE or section_of(instruction) == "NO_SECTION"
    return ["LANDMARK_IN_CODE"] * in_code + ["LANDMARK_OUTSIDE"] * outside


def min_words(instruction: Json) -> int:
    return 1 + sum("quantifier" not in operand for operand in instruction.get("operands", []))


def op_and_flags(instruction: Json) -> str:
    return f"{{{{{instruction['opcode']}, {bits(op_flags(instruction))}}}}}"


def bits(names: list[str]) -> str:
    return " | ".join(f"VKR_{name}" for name in names) or "0"


class Tables:
    def __init__(self, grammar: Json) -> None:
        self.kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
        self.enums_with_parameters = [
            name for name, kind in self.kinds.items()
            if any(value.get("parameters") for value in kind.get("enumerants", []))]
        self.shapes: dict[str, int] = {}
        self.codes: list[str] = []
        self.lists: dict[tuple[str, ...], int] = {}

    def code(self, kind: str) -> str:
        if kind in self.enums_with_parameters:
            return f"FIRST_ENUM + {self.enums_with_parameters.index(kind)}"
        if self.kinds[kind]["category"] == "Id":
            return "WORD" if kind == "IdResult" else "ID"
        return KIND_CODES.get(kind, "WORD")

    def operand_list(self, operands: list[Json]) -> int:
        codes = tuple(f"(VKR_OPERAND_{self.code(operand['kind'])})"
                      + QUANTIFIERS[operand.get("quantifier", "")] for operand in operands)
        if codes not in self.lists:
            self.lists[codes] = len(self.codes)
            self.codes += [*codes, "VKR_OPERAND_END"]
        return self.lists[codes]

    def plain_form(self, operands: list[Json]) -> tuple[int, int, str]:
        """The ID mask, the length up to which each operand is one word, and the kind of tail."""
        mask, length = 0, 1
        for operand in operands:
            code, is_last = self.code(operand["kind"]), operand is operands[-1]
            if code == "ID_AND_ID" and is_last:
                return mask | (1 << 32) - (1 << length), length, "ID_PAIRS"
            if code not in ("ID", "WORD", "NUMBER"):
                has_tail = is_last and code.startswith(("STRING", "FIRST_ENUM"))
                return mask, length, code if has_tail else "OTHER"
            end = 32 if operand.get("quantifier") == "*" or code == "NUMBER" else length + 1
            if code == "ID":
                mask |= (1 << end) - (1 << length)
            length = end
        return mask, length, "OTHER"

    def op_info(self, instruction: Json) -> str:
        operands = instruction.get("operands", [])
        mask, plain_words, tail = self.plain_form(operands)
        return (f"{{{mask:#x}u, {op_and_flags(instruction)}, {self.operand_list(operands)}, "
                f"{min_words(instruction)}, {plain_words}, VKR_TAIL_{tail}, "
                f"{bits(landmark_kinds(instruction))}, VKR_{section_of(instruction)}}}")

    def shape_offset(self, instruction: Json, length: int) -> str:
        mask, plain_words, tail = self.plain_form(instruction.get("operands", []))
        mask %= 1 << length
        flags, landmarks = op_flags(instruction), landmark_kinds(instruction)
        has_type, has_tail = "HAS_TYPE" in flags, length > plain_words
        words = id_words(mask)[has_type:]
        if (instruction["opname"] in SHAPELESS or length < min_words(instruction)
                or len(words) > SHAPE_PLACES or (has_tail and tail == "OTHER")):
            return "0"
        section = section_of(instruction)
        ahead = " + VKR_PLACE_LOOKS_AHEAD" * ("LOOKS_AHEAD" in flags)
        shape = braced([
            braced([f"{word}{ahead}" for word in words] or [0]),
            braced([f"{length} + VKR_PLACE_NEXT_ID"] * SHAPE_PLACES),
            4 * len(words), 4 * ("LANDMARK_IN_CODE" in landmarks),
            4 * ("LANDMARK_OUTSIDE" in landmarks), 1 + has_type, mask,
            "UINT32_MAX" if "HAS_RESULT" in flags else 0,
            "UINT32_MAX, VKR_ID_BITS, VKR_TAG_TYPE" if has_type else "0, 0, 0",
            "VKR_TAG_TYPE" if "TYPE" in flags else "VKR_TAG_GLOBAL",
            -1 if section == "BODY" else f"VKR_{section}"])
        index = self.shapes.setdefault(shape, len(self.shapes))
        return "-" * has_tail + f"VKR_SHAPE_OFFSET({index})"

    def shape_table(self, known: dict[int, Json]) -> str:
        shaped = [known.get(opcode) for opcode in range(SHAPED_OPCODES)]
        offsets = [braced([self.shape_offset(each, length) if each else 0 for each in shaped])
                   for length in range(SHAPED_LENGTHS)]
        ops = [op_and_flags(each) if each else "{{0}}" for each in shaped]
        return braced([braced(part, ",\n") for part in (offsets, ops, list(self.shapes))])

    def plain_words(self, values: dict[int, list[Json]], parts: list[int]) -> int:
        if any(part not in values for part in parts):
            return 0
        parameters = [parameter for part in parts for parameter in values[part]]
        is_plain = all(self.code(parameter["kind"]) == "WORD" and "quantifier" not in parameter
                       for parameter in parameters)
        return 1 + len(parameters) if is_plain else 0

    def enums(self) -> tuple[list[str], list[str]]:
        enums: list[str] = []
        enumerants: list[str] = []
        for name in self.enums_with_parameters:
            kind = self.kinds[name]
            values = {int(str(value["value"]), 0): value.get("parameters", [])
                      for value in kind["enumerants"]}
            is_mask = kind["category"] == "BitEnum"
            lengths = ", ".join(
                str(self.plain_words(values, set_bits(value) if is_mask else [value]))
                for value in range(PLAIN_VALUES))
            enums.append(f"{{{len(enumerants)}, {len(values)}, {int(is_mask)}, {{{lengths}}}}}")
            enumerants += [f"{{{value}u, {self.operand_list(values[value])}}}"
                           for value in sorted(values)]
        return enums, enumerants


def set_bits(value: int) -> list[int]:
    return [1 << bit for bit in range(value.bit_length()) if value >> bit & 1]


def id_words(mask: int) -> list[int]:
    return [bit.bit_length() - 1 for bit in set_bits(mask)]


def counted_id_words(mask: int) -> str:
    words = id_words(mask & ~1)
    return braced(words + [0] * (7 - len(words)) + [len(words)])


def first_ids(mask: int) -> str:
    words = id_words(mask) or [0]
    first, second, third, *_ = words + words[-1:] * 2
    return f"{{{{{first}, {second}, {third}}}, {sum(set_bits(mask)[3:])}}}"


def braced(items: Iterable[object], separator: str = ", ") -> str:
    return "{" + separator.join(map(str, items)) + "}"


def array(declaration: str, items: list[str]) -> str:
    return f"const {declaration}[] = {{\n" + "".join(f"    {item},\n" for item in items) + "};\n"


def generate(grammar: Json) -> str:
    tables = Tables(grammar)
    names = "an unknown instruction\0"
    known = {instruction["opcode"]: instruction for instruction in reversed(grammar["instructions"])
             if instruction["class"] not in FOREIGN_CLASSES and instruction["opcode"] < OPCODES}
    opcodes = sorted({*range(DIRECT_OPCODES), *known})
    unknown = "{.section = VKR_NO_SECTION}"
    infos, name_offsets = [unknown], ["0"]
    for opcode in opcodes:
        infos.append(tables.op_info(known[opcode]) if opcode in known else unknown)
        name_offsets.append(str(len(names) * (opcode in known)))
        names += known[opcode]["opname"] + "\0" if opcode in known else ""
    enums, enumerants = tables.enums()
    return "\n".join([
        '#include "module/numbers.h"\n',
        array("uint16_t vkr_op_index", [f"[{OPCODES}] = 0"]
              + [f"[{opcode}] = {at}" for at, opcode in enumerate(opcodes, 1)]),
        array("vkr_op_info vkr_op_infos", infos),
        array("vkr_first_ids vkr_first_ids_of", [first_ids(mask) for mask in range(256)]),
        array("vkr_id_words vkr_id_words_of", [counted_id_words(mask) for mask in range(256)]),
        f"const vkr_shape_table vkr_shapes = {tables.shape_table(known)};\n",
        array("char vkr_op_names", [str(byte) for byte in names.encode()]),
        array("uint16_t vkr_op_name_offsets", name_offsets),
        array("uint8_t vkr_operand_codes", tables.codes),
        array("vkr_enumerant vkr_enumerants", enumerants),
        array("vkr_enum vkr_enums", enums),
    ])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    arguments.output.write_text(generate(json.loads(arguments.grammar.read_bytes())))


if __name__ == "__main__":
    main()
