"""Virtual environments, for the scripts that need more than the toolchain's Python has."""

import hashlib
import subprocess
from pathlib import Path

from build_tools.configure.environments import COMPILER, cache_folder, install_once
from build_tools.configure.errors import ConfigureError
from build_tools.configure.main import ensure_configured


def python_with(requirements: Path, name: str) -> Path:
    """Returns the Python of a virtual environment that holds `requirements`."""
    ensure_configured()  # For a Python that is recent enough.
    digest = hashlib.sha256(requirements.read_bytes() + bytes(COMPILER.prefix)).hexdigest()
    folder = cache_folder() / "toolchains" / f"{name}-{digest[:12]}"
    python = folder / "bin" / "python"

    def create(_: int) -> None:
        subprocess.run([COMPILER.program("python"), "-m", "venv", folder], check=True)
        pip = [str(python), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
        if subprocess.run([*pip, "-r", requirements], check=False).returncode != 0:
            raise ConfigureError(
                f"could not install {requirements}", "check that pip can reach PyPI"
            )

    install_once(folder, str(requirements), create)
    return python
