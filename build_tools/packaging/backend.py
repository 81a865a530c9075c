"""The build backend (PEP 517) through which pip installs a checkout or a git URL."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


class UnsupportedOperation(Exception):
    """Tells a frontend to build the wheel straight from the checkout."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip deletes its clone, so neither a server nor outputs may stay. The disk cache does.
    with tempfile.TemporaryDirectory(prefix="graphcc-") as scratch:
        bazel = [sys.executable, "bazelw", "--batch", f"--output_base={scratch}/output"]
        build = ["build", f"--symlink_prefix={scratch}/", "//build_tools/packaging:wheel"]
        if subprocess.run([*bazel, *build], stdin=subprocess.DEVNULL, check=False).returncode:
            sys.exit("error: graphcc could not be built; see docs/internals/building.md")
        [wheel] = Path(scratch, "bin/build_tools/packaging").glob("*.whl")
        shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("graphcc has no source distribution: build a wheel")
