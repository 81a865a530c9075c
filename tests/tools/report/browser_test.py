"""Clicks through a report in Chromium. It is skipped where there is none."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
import urllib.parse
from pathlib import Path

HERE = Path(__file__).parent
BROWSER = [
    *(
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--log-level=3",
        "--window-size=1200,400",
    ),
    *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"),
]


def use_report(folder):
    """The first entry's plan, and what interactions.js saw."""
    page, model = folder / "report.html", HERE / "layers.mlir"
    entries = [f"a={model}", f"b={model}", "--shape=a:0=128x64", "--shape=b:0=256x64"]
    subprocess.run(["graphcc", "inspect", *entries, "--cpu=x86-64", "--report", page], check=True)
    text = page.read_text()
    data = json.loads(re.search(r'application/json">(.*?)</script>', text)[1])
    script = (HERE / "interactions.js").read_text()
    page.write_text(text.replace("</body>", f"<script>{script}</script></body>"))
    # Chromium gets nothing of the user's: no profile, no D-Bus, and not Bazel's long TMPDIR.
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(folder)}
    environment |= {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
    command = [shutil.which(BROWSER[0]), *BROWSER[1:], page.as_uri()]
    dom = subprocess.check_output(command, env=environment, text=True)
    seen = re.search(r"<body[^>]*>(%7B\S*)", dom)
    assert seen, "a script stopped with an error"
    return data["entries"][0]["plan"], json.loads(urllib.parse.unquote(seen[1].split("<")[0]))


@unittest.skipUnless(shutil.which(BROWSER[0]), "needs Chromium")
class BrowserTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            plan, cls.seen = use_report(Path(folder))
        cls.steps, cls.buffers = plan["steps"], plan["buffers"]
        cls.by_flops = sorted(range(len(cls.steps)), key=lambda i: -cls.steps[i]["flops"])

    def test_graph(self):
        self.assertEqual(self.seen["errors"], [])
        self.assertEqual(self.seen["rows"], list(range(len(self.steps))))
        reads = [{read["step"] for read in step["reads"] if "step" in read} for step in self.steps]
        self.assertEqual(self.seen["edges"], sum(map(len, reads)))

    def test_clicks_and_keys(self):
        headings = [self.seen[action] for action in ("clicked", "moved", "escaped", "linked")]
        self.assertEqual(headings, ["#0", "#1", "Model", f"#{self.by_flops[0]}"])
        self.assertTrue(self.seen["linked_row_is_in_view"])

    def test_timeline(self):
        self.assertTrue(self.buffers)
        self.assertEqual(self.seen["boxes"], [f"#{buffer['step']}" for buffer in self.buffers])

    def test_sort(self):
        self.assertNotEqual(self.by_flops, self.seen["rows"])
        self.assertEqual(self.seen["sorted"], self.by_flops)

    def test_filter(self):
        heads = [i for i, step in enumerate(self.steps) if "head" in str(step["sources"])]
        self.assertTrue(0 < len(heads) < len(self.steps))
        self.assertEqual(self.seen["filtered"], heads)
        self.assertEqual(self.seen["filtered_sources"], ["<b>head</b> layers.mlir:4"] * len(heads))
        self.assertEqual(self.seen["count"], f"{len(heads)} of {len(self.steps)} steps")
        self.assertEqual(self.seen["bright_boxes"], sum(b["step"] in heads for b in self.buffers))

    def test_entries(self):
        # 256 rows, each of 2 * (64 * 32 + 32 * 256 + 256 * 48 + 48 * 48) operations.
        self.assertEqual(self.seen["second_entry"], "12.7 MFLOP")


if __name__ == "__main__":
    unittest.main()
