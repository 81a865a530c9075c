"""lit's configuration. It appears at the root of each lit test's runfiles."""

import os
import platform
import shutil

import lit.formats

config.name = "graphcc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test", ".c", ".cc", ".py", ".ll"]
config.test_source_root = os.getcwd()
config.test_exec_root = os.environ["TEST_TMPDIR"]
for name in ("GRAPHCC_VERIFY", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTHONNOUSERSITE"):
    config.environment[name] = os.environ[name]

config.available_features.add(platform.machine())
if shutil.which("qemu-x86_64"):
    config.available_features.add("qemu-x86_64")
