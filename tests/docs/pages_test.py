"""The manual's links lead somewhere, and it has every flag."""

import re
import subprocess
import unittest
from pathlib import Path

from tests.docs import markdown

README = Path("README.md")
MANUAL = sorted(Path("docs").rglob("*.md"))

# The commands that have flags of TensorFlow's are described on a page of their own.
PAGES_OF_COMMANDS = {"tfcompile": "docs/tfcompile.md", "aot_compile_cpu": "docs/tfcompile.md"}


def help_of(*command):
    words = ["graphcc", *command, "--help"]  # tfcompile prints this on standard error.
    return subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))


class PagesTest(unittest.TestCase):
    def test_relative_links_and_their_anchors_resolve(self):
        for page in [README, *MANUAL, *Path("examples").rglob("*.md")]:
            for link in markdown.links(page.read_text()):
                if "://" in link:
                    continue
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                with self.subTest(page=str(page), link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, markdown.anchors(target.read_text()))

    def test_the_readme_leads_to_every_page(self):
        linked = {Path(link.partition("#")[0]) for link in markdown.links(README.read_text())}
        self.assertIn(Path("docs/tutorials/jax.md"), MANUAL)
        self.assertEqual(set(MANUAL) - linked, set())

    def test_every_flag_is_described(self):
        commands = re.findall(r"^  ([a-z][\w-]*)  ", help_of(), re.MULTILINE)
        self.assertLessEqual({"compile", *PAGES_OF_COMMANDS}, set(commands))
        common = flags_in(help_of()) - {"-h"}
        self.assertEqual(common - flags_in(Path("docs/cli.md").read_text()), set())
        for command in commands:
            page = Path(PAGES_OF_COMMANDS.get(command, "docs/cli.md")).read_text()
            with self.subTest(command=command):
                self.assertIn(f"graphcc {command}", page)
                flags = flags_in(help_of(command)) - {"-h", "--help"}
                self.assertTrue(flags)
                self.assertEqual(flags - flags_in(page), set())


if __name__ == "__main__":
    unittest.main()
