"""Does what a page tells its reader to do, one code block at a time.

- An `sh` block runs in the checkout.
- A block whose first line is a comment with a file's name is saved in an empty folder.
- A `console` block runs in that folder. Where it shows a command's output, that must be what the
  command prints, with `...` for any text.

Any other block is an error, so that a page cannot have code that is not tried.
"""

from __future__ import annotations

import doctest
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.docs.markdown import Block, blocks

_FILE_NAME = re.compile(r"(?:#|//) (\w+\.\w+)\n")


class PageError(Exception):
    """The page says something that is not so."""


@dataclass(frozen=True)
class Reader:
    checkout: Path
    folder: Path
    environment: dict[str, str]
    skipped_commands: tuple[str, ...] = ()

    def follow(self, page: str) -> None:
        for block in blocks(page):
            self._follow_block(block)

    def run(self, command: str, folder: Path) -> str:
        """Returns what the command prints on standard output."""
        if command in self.skipped_commands:
            print(f"Skipped: {command}", flush=True)
            return ""
        print(f"$ {command}", flush=True)
        shell = ["bash", "-e", "-o", "pipefail", "-c", command]
        with subprocess.Popen(
            shell, cwd=folder, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            output = ""
            for line in process.stdout or ():
                print(line, end="", flush=True)
                output += line
        if process.returncode != 0:
            raise PageError(f"`{command}` exited with {process.returncode}")
        return output

    def _follow_block(self, block: Block) -> None:
        if block.language == "sh":
            for command in block.text.splitlines():
                self.run(command, self.checkout)
        elif block.language == "console" and block.text.startswith("$ "):
            for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                printed = self.run(command, self.folder)
                if shown and not _agree(shown, printed):
                    raise PageError(f"`{command}` printed\n{printed}but the page shows\n{shown}")
        elif name := _FILE_NAME.match(block.text):
            (self.folder / name[1]).write_text(block.text)
        else:
            raise PageError(f"this block is neither commands nor a named file:\n{block.text}")


def _agree(shown: str, printed: str) -> bool:
    flags = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
    return doctest.OutputChecker().check_output(shown, printed, flags)
