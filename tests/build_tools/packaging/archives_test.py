import base64
import csv
import hashlib
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

from build_tools.packaging import archives

FILES = {"bin/program": b"\x7fELF", "share/a,b.txt": b"text"}
PROJECT = {
    "name": "example",
    "description": "An example",
    "requires-python": ">=3.9",
    "dependencies": [],
    "scripts": {},
}
WRITERS = {
    "example-1-py3-none-any.whl": lambda path, files: archives.write_wheel(path, files, PROJECT),
    "example-1.tar.gz": archives.write_tarball,
}


class ArchivesTest(unittest.TestCase):
    def write(self, name, files):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), name)
        WRITERS[name](path, files)
        return path

    def test_bytes_depend_on_no_time_folder_or_order(self):
        for name in WRITERS:
            first = self.write(name, FILES)
            with mock.patch("time.time", return_value=10**9):
                second = self.write(name, dict(reversed(FILES.items())))
            self.assertEqual(first.read_bytes(), second.read_bytes(), name)

    def test_record_has_every_digest(self):
        with zipfile.ZipFile(self.write("example-1-py3-none-any.whl", FILES)) as wheel:
            rows = list(csv.reader(wheel.read("example-1.dist-info/RECORD").decode().splitlines()))
            self.assertEqual([row[0] for row in rows], wheel.namelist())
            for path, digest, size in rows[:-1]:
                recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
                self.assertEqual(recorded, hashlib.sha256(wheel.read(path)).digest())
                self.assertEqual(int(size), len(wheel.read(path)))


if __name__ == "__main__":
    unittest.main()
