"""A page that is wrong fails, whether in a command, in its output, or in code that is never run."""

import os
import tempfile
import unittest
from pathlib import Path

from tests.docs.follow import PageError, Reader


def page(**blocks):
    return "".join(f"Prose.\n\n```{language}\n{text}\n```\n" for language, text in blocks.items())


class FollowTest(unittest.TestCase):
    def setUp(self):
        self.checkout = Path(self.enterContext(tempfile.TemporaryDirectory()))
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.reader = Reader(self.checkout, folder, dict(os.environ), ("touch skipped",))

    def test_sh_blocks_run_in_the_checkout(self):
        self.reader.follow(page(sh="touch made\ntouch skipped"))
        self.assertEqual(os.listdir(self.checkout), ["made"])

    def test_shown_output_must_match(self):
        program = "# add.py\nprint('sum', 1 + 2)"
        self.reader.follow(page(python=program, console="$ echo unshown\n$ python add.py\n... 3"))
        with self.assertRaisesRegex(PageError, "printed\nsum 3\nbut the page shows\nsum 4"):
            self.reader.follow(page(console="$ python add.py\nsum 4"))

    def test_any_command_that_fails_is_an_error(self):
        for text in [page(sh="false && true\ntrue"), page(console="$ false | cat")]:
            with self.subTest(text), self.assertRaisesRegex(PageError, "exited with 1"):
                self.reader.follow(text)

    def test_a_block_that_cannot_be_followed_is_an_error(self):
        for text in [page(c="int x;"), page(console="output alone")]:
            with self.subTest(text), self.assertRaisesRegex(PageError, "neither commands nor"):
                self.reader.follow(text)


if __name__ == "__main__":
    unittest.main()
