"""The test's driver, disguised as one of MoltenVK's kind."""
import json
import os
import tempfile
from pathlib import Path

from testbed import BUILD_DIR


def portability_env():
    original = Path(os.environ["VK_DRIVER_FILES"])
    driver = json.loads(original.read_text())["ICD"]
    manifest = Path(tempfile.mkdtemp(), "portability.json")
    manifest.write_text(json.dumps({"file_format_version": "1.0.1", "ICD": {
        "library_path": str(BUILD_DIR / "tests/samples/libportability_driver.so"),
        "api_version": driver["api_version"], "is_portability_driver": True}}))
    return {"VK_DRIVER_FILES": str(manifest),
            "WRAPPED_DRIVER": str(original.parent / driver["library_path"])}
