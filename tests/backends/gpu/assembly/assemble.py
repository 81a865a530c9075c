"""Has ptxas assemble a model's kernels for each configured architecture, without spills."""

import os
import subprocess
import sys

model, *architectures = sys.argv[1:]
ptx = os.path.join(os.environ["TEST_TMPDIR"], "kernels.ptx")
flags = ["--backend=cuda", "--allow-tf32", "--emit=ptx"]
subprocess.run(["graphcc", "compile", model, *flags, "-o", ptx], check=True)
assert architectures
for architecture in architectures:
    strict = ["--warn-on-spills", "--warning-as-error"]
    subprocess.run(["ptxas", *strict, "-arch", architecture, ptx, "-o", f"{ptx}.cubin"], check=True)
