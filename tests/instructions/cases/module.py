"""The assembly text of a compute shader with two storage buffers."""
import math

from .operands import LANES
from .oracle import to_bytes
from .shapes import BOOL, U32, pointer, vector

_WIDTH_CAPABILITIES = {"f16": "Float16", "f64": "Float64", "i8": "Int8", "i16": "Int16",
                       "i64": "Int64"}


def _literal(x, scalar):
    if scalar.kind != "f":
        return str(x)
    if math.isfinite(x.value):
        return x.value.hex()
    # The assembler takes infinities and NaNs as hexadecimal floats with an exponent of 1024.
    bits = int.from_bytes(to_bytes(x, scalar), "little")
    return f"{'-' if bits >> 63 else ''}0x1.{bits % (1 << 52):013x}p+1024"


class Module:
    def __init__(self, version):
        self.version = version
        self.buffer_class = "StorageBuffer" if version >= "1.3" else "Uniform"
        self.addressing = "Logical"
        self.capabilities = {"Shader"}
        self.extensions = set()
        self.needs = set()  # of the device, besides the capabilities and extensions
        self.imports = ['%glsl = OpExtInstImport "GLSL.std.450"']
        self.modes = [f"OpExecutionMode %main LocalSize {LANES} 1 1"]
        self.debug = []
        self.decorations = []
        self.globals = []
        self.declare_later = []  # globals that refer to the buffers' types
        self.interface = ["%input", "%output"]
        self.locals = []
        self.body = []
        self.functions = []
        self.block = "%entry"
        self._declared = set()
        self._count = 0

    def fresh(self):
        self._count += 1
        return f"%id{self._count}"

    def emit(self, line):
        self.body.append(line)

    def label(self, block):
        self.emit(f"{block} = OpLabel")
        self.block = block

    def require(self, capability, extension=None):
        self.capabilities.add(capability)
        self.extensions |= {extension} - {None}

    def use_in_buffer(self, scalar):
        if scalar.width < 32:
            self.require(f"StorageBuffer{scalar.width}BitAccess",
                         f"SPV_KHR_{scalar.width}bit_storage")

    def declare(self, name, definition):
        """Adds a global, once."""
        if name not in self._declared:
            self._declared.add(name)
            self.globals.append(f"{name} = {definition}")
        return name

    def type(self, type_):
        name = f"%{type_.name}"
        return name if name in self._declared else self.declare(name, self._define(type_))

    def _define(self, type_):
        parts = [self.type(part) for part in type_.parts]
        if type_.kind in ("vector", "matrix"):
            return f"OpType{type_.kind.title()} {parts[0]} {len(parts)}"
        if type_.kind == "array":
            return f"OpTypeArray {parts[0]} {self.declare_constant(U32, len(parts))}"
        if type_.kind in ("struct", "pointer", "bool"):
            return f"OpType{type_.kind.title()} {type_.storage} {' '.join(parts)}"
        key = f"{'f' if type_.kind == 'f' else 'i'}{type_.width}"
        self.require(_WIDTH_CAPABILITIES.get(key, "Shader"))
        if type_.kind == "f":
            return f"OpTypeFloat {type_.width}"
        return f"OpTypeInt {type_.width} {int(type_.kind == 's')}"

    def declare_constant(self, type_, value, opcode="OpConstant"):
        type_id = self.type(type_)
        name = f"%n{value}" if type_ == U32 and opcode == "OpConstant" else self.fresh()
        if type_ == BOOL:
            return self.declare(name, f"{opcode}{bool(value)} {type_id}")
        if not type_.parts:
            return self.declare(name, f"{opcode} {type_id} {_literal(value, type_)}")
        parts = " ".join(self.declare_constant(*part) for part in zip(type_.parts, value))
        return self.declare(name, f"{opcode}Composite {type_id} {parts}")

    def declare_variable(self, storage, type_, initializer):
        name = self.fresh()
        definition = f"OpVariable {self.type(pointer(storage, type_))} {storage} {initializer}"
        if storage == "Function":
            self.locals.append(f"{name} = {definition}")
        else:
            self.interface.append(self.declare(name, definition))
        return name

    def declare_buffer(self, name, binding, row):
        for i, (type_, offset) in enumerate(row.members):
            self.decorations.append(f"OpMemberDecorate %{name}_row {i} Offset {offset}")
            if type_.kind == "matrix":
                self.decorations += [f"OpMemberDecorate %{name}_row {i} {decoration}"
                                     for decoration in ("ColMajor", f"MatrixStride {type_.stride}")]
        block = "Block" if self.buffer_class == "StorageBuffer" else "BufferBlock"
        self.decorations += [f"OpDecorate %{name}_rows ArrayStride {row.stride}",
                             f"OpMemberDecorate %{name}_block 0 Offset 0",
                             f"OpDecorate %{name}_block {block}",
                             f"OpDecorate %{name} DescriptorSet 0",
                             f"OpDecorate %{name} Binding {binding}"]
        members = " ".join(self.type(type_) for type_, _ in row.members)
        self.declare(f"%{name}_row", f"OpTypeStruct {members}")
        self.declare(f"%{name}_rows", f"OpTypeRuntimeArray %{name}_row")
        self.declare(f"%{name}_block", f"OpTypeStruct %{name}_rows")
        self.declare(f"%{name}_pointer", f"OpTypePointer {self.buffer_class} %{name}_block")
        self.declare(f"%{name}", f"OpVariable %{name}_pointer {self.buffer_class}")

    def assembly(self, rows):
        for binding, (name, row) in enumerate(rows.items()):
            self.declare_buffer(name, binding, row)
        built_in = self.type(pointer("Input", vector(U32, 3)))
        self.declare("%invocation", f"OpVariable {built_in} Input")
        self.declare("%void", "OpTypeVoid")
        self.declare("%main_type", "OpTypeFunction %void")
        interface = " ".join(self.interface if self.version >= "1.4" else [])
        return "\n".join([
            *(f"OpCapability {name}" for name in sorted(self.capabilities)),
            *(f'OpExtension "{name}"' for name in sorted(self.extensions)),
            *self.imports,
            f"OpMemoryModel {self.addressing} GLSL450",
            f'OpEntryPoint GLCompute %main "main" %invocation {interface}',
            *self.modes, *self.debug,
            "OpDecorate %invocation BuiltIn LocalInvocationId",
            *self.decorations, *self.globals, *self.declare_later,
            "%main = OpFunction %void None %main_type", "%entry = OpLabel", *self.locals,
            "%coordinates = OpLoad %v3u32 %invocation",
            "%lane = OpCompositeExtract %u32 %coordinates 0",
            *self.body, "OpReturn", "OpFunctionEnd", *self.functions, ""])
