"""Emulated atomics on a driver that executes. lavapipe runs them under locks, with int64=force, and
on its own 64-bit compare-and-swap."""
import itertools
import math
import struct
import tempfile
import unittest
from pathlib import Path

from shaders import (COUNTERS, DOUBLE_OPERATIONS, EXTENSIONS, GROUP, INTEGER_OPERATIONS, MEMORIES,
                     adding_floats, contending, operating, shader)
from testbed import DRIVER, Device, assemble, call, disassemble, rewrite

GROUPS = 400
MASK = 2**64 - 1
LETTERS = {"uint64_t": "Q", "int64_t": "q", "double": "d"}
# Most additions carry into the high word, and every sum of the doubles is exact.
STEPS = {"uint64_t": (0x3_9e37_79b9, 0xffff_fff0), "int64_t": (-0x9e37_79b9, 2**40),
         "double": (1 + 2**-30, -1000.0)}


def pack(kind, values):
    return struct.pack(f"{len(values)}{LETTERS[kind]}", *values)


def unpack(kind, data):
    return list(struct.unpack(f"{len(data) // 8}{LETTERS[kind]}", data))


def open_device(settings, **more):
    return Device(settings, extensions=EXTENSIONS + " VK_KHR_workgroup_memory_explicit_layout",
                  timeout=60, **more)


def setUpModule():
    global LOCKING, SWAPPING
    LOCKING = open_device("int64=force")
    SWAPPING = open_device("") if DRIVER == "lavapipe" else None
    for device in filter(None, (LOCKING, SWAPPING)):
        unittest.addModuleCleanup(device.close)


def devices_for(kind):
    return [LOCKING, SWAPPING] if SWAPPING and kind == "double" else [LOCKING]


class Contention(unittest.TestCase):
    def check(self, device, kind, is_shared, code=None, adds_only=False, groups=GROUPS):
        step, start = STEPS[kind]
        size = GROUP if is_shared else groups * GROUP  # of those that share counters
        sets = groups * GROUP // size
        totals, seen = (unpack(kind, data) for data in device.run(
            code or contending(kind, is_shared, adds_only),
            [pack(kind, [step] + [start] * (1 + sets * COUNTERS)), bytes(16 * groups * GROUP)],
            groups=[groups]))
        for index, counter in itertools.product(range(sets), range(COUNTERS)):
            ids = range(index * size, (index + 1) * size)
            adders = ids[(counter - ids[0]) % COUNTERS::COUNTERS]
            values = [start + step * k for k in range(len(adders) + 1)]
            self.assertEqual(totals[2 + index * COUNTERS + counter], values[-1])
            if not adds_only:
                self.assertTrue(sorted(seen[2 * i] for i in adders) == sorted(values[:-1]))
                readers = ids[(counter - 1 - ids[0]) % COUNTERS::COUNTERS]
                self.assertLessEqual({seen[2 * i + 1] for i in readers}, set(values))

    def test_totals_are_exact_old_values_distinct_and_no_read_is_torn(self):
        for kind, is_shared in itertools.product(("uint64_t", "double"), (False, True)):
            for device in devices_for(kind):
                with self.subTest(kind=kind, is_shared=is_shared, swaps=device is SWAPPING):
                    device.check_dumps()
                    self.check(device, kind, is_shared)
                    self.assertEqual("OpAtomicCompareExchange" in device.check_dumps(),
                                     device is SWAPPING)

    def test_additions_without_a_lock_or_the_layer(self):
        with Device(native=True) as device:
            for is_shared in False, True:
                code = rewrite(contending("int64_t", is_shared, True), "--int64", "exact")
                self.assertNotIn("OpLoopMerge", disassemble(code))
                self.check(device, "int64_t", is_shared, code, adds_only=True)

    def test_floats_are_added_where_the_extension_is_listed(self):
        for beside, wide in ("", 0), ("atomicAdd(wide, 1.0lf);", 6400):
            data, olds = LOCKING.run(adding_floats(beside), [bytes(24), bytes(4 * 6400)], [100])
            self.assertEqual(struct.unpack("4fd", data), (0, 3200, 0, 3200, wide))
            self.assertEqual(sorted(struct.unpack("6400f", olds)), [i // 2 for i in range(6400)])

    def test_other_settings(self):
        more = ["fp64=auto atomics64=on"] if SWAPPING else ["optimize=false"]
        for settings in ["int64=force compact=always", *more]:
            with self.subTest(settings), open_device(settings) as device:
                self.check(device, "double", False, groups=8)
                self.check(device, "double", True, groups=2)


def as_double(bits):
    return struct.unpack("d", struct.pack("Q", bits))[0]


def extreme_double(choose, a, b):
    numbers = [bits for bits in (a, b) if not math.isnan(as_double(bits))] or [a]
    return choose(numbers, key=lambda bits: (as_double(bits), -(bits >> 63)))


def left_by(name, kind, a, b, c):
    """All are bits."""
    if name in ("min", "max"):
        choose = min if name == "min" else max
        if kind == "double":
            return extreme_double(choose, a, b)
        return choose(a, b, key=lambda bits: bits ^ (kind == "int64_t") << 63)
    if kind == "double" and name == "add":
        return unpack("uint64_t", pack("double", [as_double(a) + as_double(b)]))[0]
    return {"add": a + b, "sub": a - b, "increment": a + 1, "decrement": a - 1, "and": a & b,
            "or": a | b, "xor": a ^ b, "swap": b if a == c else a, "load": a}.get(name, b) & MASK


class Operations(unittest.TestCase):
    VALUES = [0, 1, 2**31, 2**32 - 1, 2**32, 2**63 - 1, 2**63, MASK, 2**64 - 2**32,
              0x3ff0_0000_8000_0001, 0x3ff0_0000_0000_0001, 0xbff0_0000_8000_0001,
              0xbff0_0000_0000_0001, 0x7ff0 << 48, 0xfff0 << 48, (0x7ff0 << 48) + 1]

    def check(self, device, kind, code, names):
        pairs = itertools.product(self.VALUES, repeat=2)
        rows = [(a, b, a ^ (0, 1, 2**32)[i % 3]) for i, (a, b) in enumerate(pairs)]
        results = iter(unpack("uint64_t", device.run(code, [
            pack("uint64_t", sum(rows, ())), bytes(16 * GROUP * len(names)), bytes(8 * GROUP)])[1]))
        for (a, b, c), name in itertools.product(rows, names):
            old, left, expected = next(results), next(results), left_by(name, kind, a, b, c)
            if kind == "double" and name == "add" and math.isnan(as_double(expected)):
                self.assertTrue(math.isnan(as_double(left)))
                expected = left
            self.assertEqual((old, left), (a, expected), f"{name} of {a:#x}, {b:#x}, {c:#x}")

    def test_each_operation_in_each_memory(self):
        signed = {name: INTEGER_OPERATIONS[name] for name in ("min", "max")}
        cases = [("int64_t", "buffer", signed), ("uint64_t", "buffer", INTEGER_OPERATIONS),
                 ("uint64_t", "struct", INTEGER_OPERATIONS),
                 *(("double", memory, DOUBLE_OPERATIONS) for memory in MEMORIES)]
        for kind, memory, operations in cases:
            for device in devices_for(kind):
                with self.subTest(kind=kind, memory=memory, swaps=device is SWAPPING):
                    self.check(device, kind, operating(kind, memory, operations), operations)

    def test_operations_that_glsl_lacks(self):
        names = {"sub": "OpAtomicISub", "increment": "OpAtomicIIncrement",
                 "decrement": "OpAtomicIDecrement"}
        lines = disassemble(operating("uint64_t", "shared", dict.fromkeys(
            names, INTEGER_OPERATIONS["add"]))).splitlines()
        for at, opcode in zip([i for i, line in enumerate(lines) if "OpAtomicIAdd" in line],
                              names.values()):
            line = lines[at] if opcode == "OpAtomicISub" else lines[at].rpartition(" ")[0]
            lines[at] = line.replace("OpAtomicIAdd", opcode)
        self.check(LOCKING, "uint64_t", assemble("\n".join(lines)), names)

    def test_moved_doubles_keep_their_bits_in_any_precision(self):
        moves = {name: text for name, text in DOUBLE_OPERATIONS.items() if name != "add"}
        with open_device("precision=f32") as device:
            self.check(device, "double", operating("double", "buffer", moves), moves)


class Places(unittest.TestCase):
    def test_all_ways_to_the_same_bytes_take_one_lock(self):
        code = shader("""
            layout(local_size_x = 64) in;
            layout(binding = 0) buffer First { double a[]; };
            layout(binding = 1) buffer Second { uint unused; dvec2 b; } second[2];
            layout(buffer_reference) buffer Pointer { double c; };
            layout(push_constant) uniform Push { Pointer p; };
            void main() {
                uint way = gl_WorkGroupID.x % 3;
                if (way == 0) atomicAdd(a[3], 1.0lf);
                if (way == 1) atomicAdd(second[gl_WorkGroupID.x & 1].b.y, 1.0lf);
                if (way == 2) atomicAdd(p.c, 1.0lf);
            }""")
        for device in devices_for("double"):
            buffer = device.buffer(bytes(32))
            pointer = struct.pack("Q", buffer.address + 24)
            device.run(code, [buffer, [buffer, buffer]], [900], pointer)
            self.assertEqual(unpack("double", buffer.read()), [0, 0, 0, 900 * 64])

    def test_offsets_are_those_of_a_store(self):
        """In SPIR-V 1.0, whose buffers are BufferBlocks, and in the Vulkan memory model."""
        places = ["items[i].v.z", "items[1].columns[i][j]", "rows[i][j][i]",
                  "rows[i][0][2]", "grid[j][i]"]
        text = """
            struct Item { float f; dvec3 v; dmat2x3 columns; };
            layout(binding = 0, std140) buffer Data {
                uint i, j; double grid[3][2];
                layout(row_major) dmat3 rows[2]; Item items[];
            };
            void main() { %s }"""
        data = struct.pack("II", 1, 2) + bytes(1016)
        stores = "".join(f"{place} = {n + 1};" for n, place in enumerate(places))
        swaps = "".join(f"atomicExchange({place}, {n + 1}.0lf);" for n, place in enumerate(places))
        expected = LOCKING.run(shader(text % stores), [data])
        self.assertEqual(sorted(unpack("double", expected[0][8:]))[-6:], [0, 1, 2, 3, 4, 5])
        for device in devices_for("double"):
            self.assertEqual(device.run(shader(text % swaps, "vulkan1.0"), [data]), expected)
        self.assertEqual(LOCKING.run(shader("#pragma use_vulkan_memory_model\n" + text % swaps,
                                            "vulkan1.3"), [data]), expected)

    def test_in_a_loop_that_lanes_leave_at_different_times(self):
        """The application's own retry loop, around our lock."""
        code = shader("""
            layout(local_size_x = 64) in;
            layout(binding = 0) buffer Data { uint64_t total, olds[]; };
            void main() {
                uint64_t expected, seen = 0;
                do seen = atomicCompSwap(total, expected = seen, seen + 0xc0000000ul);
                while (seen != expected);
                olds[ID] = seen;
            }""")
        total, *olds = unpack("uint64_t", LOCKING.run(code, [bytes(8 * 1025)], [16])[0])
        self.assertEqual(sorted(olds) + [total], [0xc000_0000 * k for k in range(1025)])

    def test_shared_memory_without_room_takes_the_lock_of_the_device(self):
        full = "shared uint64_t own[4096];"
        block = "shared Block { uint64_t own[4096]; };"
        for declaration in [full, block] if SWAPPING else [full]:
            code = shader(declaration + """
                layout(local_size_x = 64) in;
                layout(binding = 0) buffer Data { uint64_t olds[]; };
                void main() {
                    own[4095] = 0;
                    barrier();
                    olds[ID] = atomicAdd(own[4095], 0xc0000000ul);
                }""", "vulkan1.2")
            self.assertEqual(sorted(unpack("uint64_t", LOCKING.run(code, [bytes(8 * 64)])[0])),
                             [0xc000_0000 * k for k in range(64)])


class Robustness(unittest.TestCase):
    """SwiftShader does not check the bounds of its own atomics."""

    def test_an_access_out_of_bounds_ends_and_changes_nothing(self):
        code = shader("""
            layout(local_size_x = 16) in;
            layout(binding = 0) buffer Data { double sums[]; };
            void main() { atomicAdd(sums[ID * 100], 1.0lf); }""")
        for settings in "", "int64=force":
            with open_device(settings, robust=True) as device:
                self.assertEqual(device.run(code, [bytes(16)]), [pack("double", [1, 0])])


class Setting(unittest.TestCase):
    def test_off_offers_nothing_and_refuses_by_name(self):
        device = open_device("int64=force atomics64=off")
        self.assertFalse(device.has_extension("VK_KHR_shader_atomic_int64"))
        with self.assertRaisesRegex(AssertionError, "OpAtomicIAdd.*atomics64 is off"):
            device.create(contending("uint64_t", False))

    def test_dumped_command_lines_repeat_the_rewrite(self):
        for settings in "int64=force", "atomics64=on":
            folder = Path(tempfile.mkdtemp())
            with open_device(f"{settings} dump_dir={folder}") as device:
                device.create(contending("double", False))
            (script,) = folder.glob("*.sh")
            call("sh", script)
            self.assertEqual(script.with_suffix(".again.spv").read_bytes(),
                             script.with_suffix(".out.spv").read_bytes())

    def test_a_declaration_without_atomics_does_not_reach_the_driver(self):
        code = shader("""
            layout(constant_id = 0) const bool COUNTS = false;
            layout(binding = 0) buffer Data { double x; uint64_t n; uint small; };
            void main() {
                if (COUNTS) { atomicAdd(x, 1.0lf); atomicMin(x, 1.0lf); atomicAdd(n, 1); }
                atomicAdd(small, 1);
            }""")
        LOCKING.check_dumps()
        self.assertEqual(LOCKING.run(code, [bytes(20)])[0][16], 1)
        self.assertNotRegex(LOCKING.check_dumps(), "Op(Capability|Extension) .*[aA]tomic")


if __name__ == "__main__":
    unittest.main()
