"""ffmpeg's Vulkan filters give the same frames with and without the layer."""
import re
import unittest

from testbed import DEPS_DIR, call, layer_env

FILTERS = [
    "libplacebo=w=256:h=192:upscaler=ewa_lanczos:format=yuv420p",
    *(f"format=yuv420p,hwupload,{name},hwdownload,format=yuv420p" for name in (
        "gblur_vulkan=sigma=2", "avgblur_vulkan",
        "scale_vulkan=w=200:h=150", "transpose_vulkan", "bwdif_vulkan")),
]


def checksum(graph, env=None):
    output = call(DEPS_DIR / "clients/bin/ffmpeg", "-nostdin", "-loglevel", "error",
                  "-init_hw_device", "vulkan=vk:0", "-filter_hw_device", "vk", "-f", "lavfi",
                  "-i", "testsrc2=s=128x96:r=5:d=1", "-vf", graph, "-f", "md5", "-", env=env)
    return re.search("MD5=(.*)", output)[1], output


class Ffmpeg(unittest.TestCase):
    def test_same_checksums(self):
        for graph in FILTERS:
            with self.subTest(graph):
                ours, log = checksum(graph, layer_env(foreign=True, log="info"))
                rewritten = log.count("vkrefit: info: rewrote")
                print(f"{ours}, {rewritten} shaders rewritten: {graph}")
                self.assertEqual(ours, checksum(graph)[0])
                self.assertGreater(rewritten, 0, log)
                self.assertNotRegex(log, "vkrefit: (warn|error|info: passed on)")


if __name__ == "__main__":
    unittest.main()
