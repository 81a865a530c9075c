"""Prints what cms-tfaot learns from a header, which it reads a line at a time."""

import re
import sys
from pathlib import Path

lines = [line.strip() for line in Path(sys.argv[1]).read_text().splitlines() if line.strip()]


def matches(pattern):
    return [(i, match) for i, line in enumerate(lines) if (match := re.fullmatch(pattern, line))]


_, namespace = matches(r"namespace\s+(\S+)\s*\{")[-1]
((_, cls),) = matches(
    r"class\s+(\S+)_bs(\d+)\s+final\s*:\s*public tensorflow::XlaCompiledCpuFunction .+"
)
print(namespace[1], cls[1], "batch", cls[2])
for side in ("arg", "result"):
    types = {m[2]: m[1] for _, m in matches(rf"(\w+)\* {side}(\d+)_data\(\) \{{.*")}
    for i, match in matches(rf"int\s+{side}(\d+)_count\(\).+"):
        print(side, match[1], types[match[1]], re.fullmatch(r"return\s+(\d+);", lines[i + 1])[1])
