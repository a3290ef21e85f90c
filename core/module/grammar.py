"""Generates the tables of grammar.h from SPIRV-Headers' grammar."""

import argparse
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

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
NOT_IN_BLOCK_CLASSES = {"Type-Declaration", "Constant-Creation", "Annotation", "Mode-Setting"}
NOT_IN_BLOCK = NOTES | {"OpLabel", "OpFunction", "OpFunctionParameter", "OpExtInstImport",
                        "OpExtension", "OpString"}
# Instructions that break the layout of a shader module; such a module is passed through.
FOREIGN_CLASSES = {"Graph"}


def op_flags(instruction: Json) -> str:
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
        "NOT_IN_BLOCK": group in NOT_IN_BLOCK_CLASSES or name in NOT_IN_BLOCK
        or name.startswith(("OpType", "OpConstant", "OpSpecConstant")),
    }
    return " | ".join(f"VKR_{flag}" for flag, is_set in flags.items() if is_set) or "0"


class Tables:
    def __init__(self, grammar: Json) -> None:
        self.kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
        self.enums_with_parameters = [
            name for name, kind in self.kinds.items()
            if any(value.get("parameters") for value in kind.get("enumerants", []))]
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

    def plain_form(self, operands: list[Json]) -> tuple[int, int]:
        """The ID mask and the length up to which each operand is one word of a known kind."""
        mask, length = 0, 1
        for operand in operands:
            code = self.code(operand["kind"])
            if code not in ("ID", "WORD"):
                break
            end = 32 if operand.get("quantifier") == "*" else length + 1
            if code == "ID":
                mask |= (1 << end) - (1 << length)
            length = end
        return mask, length

    def op_info(self, instruction: Json, name: int) -> str:
        operands = instruction.get("operands", [])
        mask, plain_words = self.plain_form(operands)
        min_words = 1 + sum("quantifier" not in operand for operand in operands)
        return (f"{{{mask:#x}u, {op_flags(instruction)}, {self.operand_list(operands)}, {name}, "
                f"{min_words}, {plain_words}}}")

    def enums(self) -> tuple[list[str], list[str]]:
        enums: list[str] = []
        enumerants: list[str] = []
        for name in self.enums_with_parameters:
            kind = self.kinds[name]
            values = {int(str(value["value"]), 0): value.get("parameters", [])
                      for value in kind["enumerants"]}
            is_mask = int(kind["category"] == "BitEnum")
            enums.append(f"{{{len(enumerants)}, {len(values)}, {is_mask}}}")
            enumerants += [f"{{{value}u, {self.operand_list(values[value])}}}"
                           for value in sorted(values)]
        return enums, enumerants


def array(declaration: str, items: list[str]) -> str:
    return f"const {declaration}[] = {{\n" + "".join(f"    {item},\n" for item in items) + "};\n"


def generate(grammar: Json) -> str:
    tables = Tables(grammar)
    names = "an unknown instruction\0"
    index: dict[int, int] = {}
    infos = ["{0, 0, 0, 0, 0, 0}"]
    for instruction in grammar["instructions"]:
        if instruction["opcode"] not in index and instruction["class"] not in FOREIGN_CLASSES:
            index[instruction["opcode"]] = len(infos)
            infos.append(tables.op_info(instruction, len(names)))
            names += instruction["opname"] + "\0"
    enums, enumerants = tables.enums()
    return "\n".join([
        '#include "module/grammar.h"\n',
        f"const uint32_t vkr_op_limit = {max(index) + 1};\n",
        array("uint16_t vkr_op_index", [f"[{op}] = {at}" for op, at in index.items()]),
        array("vkr_op_info vkr_op_infos", infos),
        array("char vkr_op_names", [str(byte) for byte in names.encode()]),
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
