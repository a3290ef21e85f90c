"""`vkrefit rewrite`: files, streams, batches and usage."""
import array
import os
import pty
import resource
import signal
import stat
import subprocess
import unittest

from testbed import assemble, disassemble, rewrite, validate
from tool_case import CONSTANTS, LAYOUTS, MATERIAL, ToolCase, with_unknown_instruction

CODE = MATERIAL.read_bytes()
REWRITTEN = rewrite(CODE)

THREE_ENTRY_POINTS = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %a "main"
    OpEntryPoint Vertex %b "main"
    OpEntryPoint Vertex %c "other"
    OpExecutionMode %a LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
""" + "".join(f"%{name} = OpFunction %void None %signature\n%{name}_start = OpLabel\n"
              "OpReturn\nOpFunctionEnd\n" for name in "abc")


class Options(ToolCase):
    def test_defaults_specialize_and_prune(self):
        validate(REWRITTEN)
        self.assertNotRegex(disassemble(REWRITTEN), "SpecId|refined|Float64")
        self.assertIn("OpName", disassemble(REWRITTEN))

    def test_each_option_reaches_the_library(self):
        for options, present, absent in [
            ("--keep-specs --spec 0=false", "SpecId 2", "SpecId 0"),
            ("--no-optimize", "voxels", None),
            ("--strip", "OpEntryPoint", "OpName"),
            ("--spec PRECISE=true --fp64 keep", "Float64", None),
            ("--spec PRECISE=true --fp64=EXACT", "OpEntryPoint", "Float64"),
        ]:
            with self.subTest(options):
                text = disassemble(rewrite(CODE, *options.split()))
                self.assertIn(present, text)
                self.assertFalse(absent and absent in text)
        self.assertNotIn("Int64", disassemble(rewrite(CONSTANTS.read_bytes(), "--int64", "exact")))
        distinct = ["keep", "exact", "fast", "f32", "keep --canonicalize"]
        self.assertEqual(len(distinct), len(
            {rewrite(CODE, "--spec=2=1", "--fp64", *mode.split()) for mode in distinct}))

    def test_entry_and_stage(self):
        code = assemble(THREE_ENTRY_POINTS)
        for options, kept in [("", 3), ("--entry main", 2), ("--stage vertex", 2),
                              ("--entry main --stage 0x20", 1),
                              ("--stage Compute --stage vertex", 3)]:
            self.assertEqual(disassemble(rewrite(code, *options.split())).count("OpEntryPoint"),
                             kept, options)
        self.assertIn("mian", self.refused("--entry", "mian", self.file("in.spv", code)))

    def test_stats(self):
        output, message = self.tool("rewrite", "--stats", MATERIAL, "-o", "-")
        self.assertEqual(output, REWRITTEN)
        self.assertIn(f"{len(CODE)} -> {len(REWRITTEN)} bytes", message)
        counts = [sum(not line.startswith(";") for line in disassemble(code).splitlines())
                  for code in (CODE, REWRITTEN)]
        self.assertIn("{} -> {} instructions".format(*counts), message)

    def test_bad_usage(self):
        for arguments, cause in [
            (["--fp64", "double", MATERIAL], "keep, exact, fast, f32"),
            (["--stage", "pixel", MATERIAL], "fragment"),
            (["--spec", "LIGHTS", MATERIAL], "NAME=VALUE"),
            (["--nonsense", MATERIAL], "nonsense"),
            ([], "no input"),
            ([MATERIAL, LAYOUTS], "--out-dir"),
            (["--out-dir", self.folder, MATERIAL], "either"),
        ]:
            self.assertIn(cause, self.refused(*arguments, status=2))
        self.assertIn("-o FILE", self.tool("rewrite", MATERIAL, status=2)[1])

    def test_a_module_that_is_too_new(self):
        new = self.file("new.spv", with_unknown_instruction(CODE))
        for option in "--strip", "--canonicalize", "--entry=main", "--stage=fragment", "--spec=0=1":
            self.assertIn("cannot apply " + option.partition("=")[0], self.refused(option, new))
        self.refused("--fp64=exact", new)
        self.assertIn("unchanged", self.tool("rewrite", new, "-o", self.out)[1])
        self.assertEqual(self.out.read_bytes(), new.read_bytes())


class Files(ToolCase):
    def test_standard_streams_and_either_byte_order(self):
        swapped = array.array("I", CODE)
        swapped.byteswap()
        for code in CODE, swapped.tobytes():
            self.assertEqual(self.tool("rewrite", "-", "-o", "-", stdin=code), (REWRITTEN, ""))

    def test_bad_input_names_file_and_cause(self):
        for name, data, cause in [("text", b"#version 450\nvoid main() {}\n\n\n\n\n", "SPIR-V"),
                                  ("empty", b"", "empty|short"),
                                  ("cut", CODE[:len(CODE) // 8 * 4], "trunc|end")]:
            self.assertRegex(self.refused(self.file(name, data)), f"{name}: .*({cause})")
        self.assertIn("No such file", self.refused(self.folder / "missing"))
        self.assertIn("directory", self.refused(self.folder))
        self.assertIn("limit", self.refused("/dev/zero"))
        self.assertIn("a\\x1b[31m\\xff", self.refused(b"a\x1b[31m\xff"))

    def test_a_failure_keeps_the_old_output(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.out.write_bytes(b"old")
        self.tool("rewrite", "-", "-o", self.out, stdin=CODE[:100], status=1)
        _, message = self.tool("rewrite", MATERIAL, "-o", self.out, status=1,
                               preexec_fn=fill_the_disk)
        self.assertIn("cannot write", message)
        self.assertEqual(self.out.read_bytes(), b"old")
        self.assertEqual(os.listdir(self.folder), ["out.spv"])

    def test_in_place_through_a_link_keeps_link_and_mode(self):
        target = self.file("real/in.spv", CODE)
        target.chmod(0o640)
        self.out.symlink_to(target)
        self.tool("rewrite", self.out, "-o", self.out)
        self.assertTrue(self.out.is_symlink())
        self.assertEqual((target.read_bytes(), stat.S_IMODE(target.stat().st_mode)),
                         (REWRITTEN, 0o640))

    def test_a_pipe_stays_a_pipe(self):
        os.mkfifo(self.out)
        with open(os.open(self.out, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.tool("rewrite", MATERIAL, "-o", self.out)
            self.assertEqual(pipe.read(), REWRITTEN)

    def test_a_full_standard_output_is_an_error(self):
        for arguments in ["rewrite", MATERIAL, "-o", "-"], ["reflect", MATERIAL]:
            with open("/dev/full", "wb") as full:
                done = subprocess.run(["vkrefit", *arguments], stdout=full, stderr=subprocess.PIPE)
            self.assertEqual((done.returncode, done.stderr.count(b"cannot write")), (1, 1))


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    status = subprocess.run(["vkrefit", *arguments], stdout=theirs, stderr=theirs).returncode
    os.write(theirs, b"END")
    text = b""
    while not text.endswith(b"END"):
        text += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return status, text.decode()


class Batches(ToolCase):
    def setUp(self):
        super().setUp()
        self.results = self.folder / "new" / "folder"

    def batch(self, *arguments, status=0):
        return self.tool("rewrite", "--out-dir", self.results, *arguments, status=status)[1]

    def test_goes_on_past_a_bad_file(self):
        message = self.batch("--stats", LAYOUTS, self.file("bad.spv", b"bad"), MATERIAL, status=1)
        self.assertRegex(message, r"bad\.spv: (?s:.*)total: (?s:.*)1 of 3 files failed")
        self.assertNotIn("\r", message)
        self.assertEqual(sorted(os.listdir(self.results)), [LAYOUTS.name, MATERIAL.name])
        self.assertEqual((self.results / MATERIAL.name).read_bytes(), REWRITTEN)

    def test_refuses_one_name_twice_before_it_starts(self):
        first, second = self.file("a/x.spv", CODE), self.file("b/x.spv", CODE)
        message = self.batch(first, LAYOUTS, second, status=2)
        self.assertTrue(str(first) in message and str(second) in message)
        self.assertIn("standard input", self.batch("-", status=2))
        self.assertFalse(self.results.exists())

    def test_a_constant_applies_to_the_modules_that_have_it(self):
        self.assertEqual(self.batch("--spec", "SHADOWS=false", LAYOUTS, MATERIAL), "")
        self.assertEqual((self.results / MATERIAL.name).read_bytes(), rewrite(CODE, "--spec=0=0"))
        self.assertEqual((self.results / LAYOUTS.name).read_bytes(), rewrite(LAYOUTS.read_bytes()))

    def test_a_constant_that_no_module_has_stops_it(self):
        message = self.batch("--spec=LIGHTS=1", "--spec=SHADOW=0", LAYOUTS, MATERIAL, status=1)
        self.assertRegex(message, "^vkrefit: no .* 'SHADOW' in any input\n(?s:.*)bool SHADOWS")
        self.assertFalse(self.results.exists())

    def test_a_terminal_gets_progress_but_no_binary(self):
        status, text = on_terminal("rewrite", "--out-dir", self.results, LAYOUTS, MATERIAL)
        self.assertEqual(status, 0)
        self.assertRegex(text, r"\r1/2 files\r +\rEND")
        status, text = on_terminal("rewrite", MATERIAL, "-o", "-")
        self.assertEqual((status, "redirect" in text), (2, True))


if __name__ == "__main__":
    unittest.main()
