"""Folders and lists as the inputs of `rewrite --out-dir` and `reflect`."""
import json
import os
import unittest

from testbed import rewrite
from tool_case import LAYOUTS, MATERIAL, ToolCase

CODE, OTHER = MATERIAL.read_bytes(), LAYOUTS.read_bytes()
REWRITTEN = {CODE: rewrite(CODE), OTHER: rewrite(OTHER)}


class InputCase(ToolCase):
    def setUp(self):
        super().setUp()
        self.shaders = {"a.spv": CODE, "deep/er/a.spv": OTHER, "deep/ü 水.SPV": CODE}
        for name, code in self.shaders.items():
            self.file(f"in/{name}", code)
        self.file("in/notes.txt", b"not a module")
        self.file("in/._a.spv", b"nor this")

    def run_here(self, *arguments, **options):
        return self.tool(*arguments, cwd=self.folder, **options)

    def check_results(self, folder, shaders):
        folder = self.folder / folder
        self.assertEqual({str(path.relative_to(folder)): path.read_bytes()
                          for path in folder.rglob("*") if path.is_file()},
                         {name: REWRITTEN[code] for name, code in shaders.items()})


class Folders(InputCase):
    def test_a_folder_keeps_its_shape(self):
        for number, spelling in enumerate(["in", "in/", "./in/."]):
            self.run_here("rewrite", "--out-dir", f"out{number}", spelling)
            self.check_results(f"out{number}", self.shaders)

    def test_results_inside_the_folder_are_no_inputs(self):
        for _ in range(2):
            self.run_here("rewrite", "--out-dir", "in/out", "in")
        self.check_results("in/out", self.shaders)

    def test_in_place(self):
        self.run_here("rewrite", "--out-dir", "in/deep", "in/deep")
        self.check_results("in/deep", {"er/a.spv": OTHER, "ü 水.SPV": CODE})

    def test_mistakes_stop_it_before_it_writes(self):
        (self.folder / "empty").mkdir()
        for inputs, status, words in [(["in", "empty"], 1, "empty has no .spv"),
                                      (["in", "in/deep/er"], 2, "both be written to out/a.spv")]:
            self.assertIn(words, self.run_here("rewrite", "--out-dir=out", *inputs,
                                               status=status)[1])
            self.assertFalse((self.folder / "out").exists())

    def test_no_result_replaces_another_input(self):
        modules = {"a/a/x.spv": OTHER, "a/x.spv": CODE}
        for name, code in modules.items():
            self.file(name, code)
        for out_dir in [".", "a/..", "new/..", self.folder]:
            self.assertIn("would overwrite the input a/x.spv",
                          self.run_here("rewrite", "--out-dir", out_dir, "a", status=1)[1])
            self.assertEqual({name: (self.folder / name).read_bytes() for name in modules}, modules)
            self.assertFalse((self.folder / "x.spv").exists())

    def test_traces_keep_the_shape_too(self):
        self.run_here("rewrite", "--trace=all", "--out-dir=out", "in")
        for number, name in enumerate(self.shaders):
            self.run_here("rewrite", f"--trace=one{number}", "-o", self.out, f"in/{name}")
            alone = list((self.folder / f"one{number}").iterdir())
            self.assertTrue(alone)
            for stage in alone:
                self.assertEqual((self.folder / "all" / name).with_name(stage.name).read_bytes(),
                                 stage.read_bytes())


class Links(InputCase):
    def test_links_are_followed_but_not_in_circles(self):
        os.symlink("..", self.folder / "in/deep/back")
        os.symlink("deep/er", self.folder / "in/linked")
        self.run_here("rewrite", "--out-dir", "out", "in")
        self.check_results("out", {**self.shaders, "linked/a.spv": OTHER})

    def test_no_result_goes_through_a_link_to_another_input(self):
        self.file("list", b"in")
        (self.folder / "out").mkdir()
        for target in ["in/deep/er/a.spv", "list"]:
            before = (self.folder / target).read_bytes()
            os.symlink(f"../{target}", self.folder / "out/a.spv")
            self.assertIn(f"would overwrite the input {target}",
                          self.run_here("rewrite", "--out-dir=out", "@list", status=1)[1])
            self.assertEqual((self.folder / target).read_bytes(), before)
            os.remove(self.folder / "out/a.spv")


class Lists(InputCase):
    def test_a_list_as_people_save_it(self):
        for number, text in enumerate([
                "in/a.spv\nin/deep", "\ufeffin/a.spv\r\n\r\nin/deep/\r\n", "in/a.spv\rin/deep\r",
                "# all\n  \"in/a.spv\" \t\n\n'in/deep'\n"]):
            self.file("list", text.encode())
            self.run_here("rewrite", "--out-dir", f"out{number}", "@list")
            self.check_results(f"out{number}", {"a.spv": CODE, "er/a.spv": OTHER, "ü 水.SPV": CODE})

    def test_standard_input_and_a_module_named_like_a_list(self):
        self.file("@b.spv", OTHER)
        self.run_here("rewrite", "--out-dir=out", "@-", "@b.spv", stdin="in/deep/ü 水.SPV".encode())
        self.check_results("out", {"ü 水.SPV": CODE, "@b.spv": OTHER})

    def test_mistakes_are_named(self):
        for text, words in [(b"in/a.spv\n\nin/b.spv", "list:3: in/b.spv: No such file"),
                            (b"# none\n", "names no file"),
                            ("in/a.spv".encode("utf-16"), "UTF-16")]:
            self.file("list", text)
            self.assertIn(words, self.run_here("rewrite", "--out-dir=out", "@list", status=1)[1])
            self.assertFalse((self.folder / "out").exists())
        self.assertIn("the list lost: No such", self.run_here("reflect", "@lost", status=1)[1])


class Reflect(InputCase):
    def json(self, *arguments, **options):
        return json.loads(self.run_here("reflect", "--json", *arguments, **options)[0])

    def test_many_files_give_an_array_of_what_each_gives(self):
        alone = [self.json(f"in/{name}") for name in self.shaders]
        self.assertEqual([each["file"] for each in alone], [f"in/{name}" for name in self.shaders])
        self.assertEqual(self.json("in"), alone)
        self.assertEqual(self.json("in/deep/er"), [alone[1]])
        self.assertEqual(self.json("in/a.spv", "in/notes.txt", "in/deep", status=1), alone)
        self.assertTrue(alone[0]["hash"] == alone[2]["hash"] != alone[1]["hash"])

    def test_tables_have_headings_and_go_to_a_file(self):
        self.assertEqual(self.run_here("reflect", "-o", "text", "in"), (b"", ""))
        self.assertEqual((self.folder / "text").read_text(), "\n".join(
            f"==> in/{name} <==\n" + self.run_here("reflect", f"in/{name}")[0].decode()
            for name in self.shaders))

    def test_a_failure_loses_nothing(self):
        self.out.write_bytes(b"old")
        self.run_here("reflect", "--json", "-o", self.out, "in/notes.txt", status=1)
        self.assertEqual(self.out.read_bytes(), b"old")
        self.assertIn("overwrite an input",
                      self.run_here("reflect", "-o", "in/a.spv", "in", status=1)[1])
        self.assertEqual((self.folder / "in/a.spv").read_bytes(), CODE)

    def test_text_replaces_no_module_and_no_list(self):
        swapped = b"".join(CODE[at:at + 4][::-1] for at in range(0, len(CODE), 4))
        for data, source, words in [(CODE, "in", "a SPIR-V module"),
                                    (swapped, "in", "a SPIR-V module"),
                                    (b"in/a.spv", "@./old", "an input")]:
            old = self.file("old", data)
            self.assertIn(f"would overwrite {words}",
                          self.run_here("reflect", "-o", "old", source, status=1)[1])
            self.assertEqual(old.read_bytes(), data)

    def test_text_replaces_other_files_and_goes_down_a_pipe(self):
        text = self.run_here("reflect", "-o", "/dev/stdout", "in")[0]
        for data in [b"", CODE[:3], b"an earlier description"]:
            old = self.file("old", data)
            self.run_here("reflect", "-o", "old", "in")
            self.assertEqual(old.read_bytes(), text)

    def test_a_constant_applies_to_the_modules_that_have_it(self):
        _, second = self.json("--spec=SHADOWS=false", "in/deep/er", "in/a.spv")
        self.assertIn(("SHADOWS", False), [(each["name"], each["value"])
                                           for each in second["specialization_constants"]])
        self.assertIn("any input", self.run_here("reflect", "--spec=NONE=1", "in", status=1)[1])


if __name__ == "__main__":
    unittest.main()
