"""Virtual environments, for the scripts that need more than the toolchain's Python has."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from build_tools.configure.environments import COMPILER, cache_folder, exclusive
from build_tools.configure.errors import ConfigureError
from build_tools.configure.main import ensure_configured


def python_with(requirements: Path, name: str) -> Path:
    """Returns the Python of a virtual environment that holds `requirements`."""
    ensure_configured()  # For a Python that is recent enough.
    digest = hashlib.sha256(requirements.read_bytes() + bytes(COMPILER.prefix)).hexdigest()
    folder = cache_folder() / "toolchains" / f"{name}-{digest[:12]}"
    python = folder / "bin" / "python"
    with exclusive(folder.with_suffix(".lock")):
        if not (folder / ".installed").exists():
            print(f"Installing {requirements} in {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([COMPILER.program("python"), "-m", "venv", folder], check=True)
            pip = [str(python), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
            if subprocess.run([*pip, "-r", requirements], check=False).returncode != 0:
                raise ConfigureError(
                    f"could not install {requirements}", "check that pip can reach PyPI"
                )
            (folder / ".installed").touch()
    return python
