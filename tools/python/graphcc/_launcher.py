"""The `graphcc` command, which becomes the program. It imports little, so that it starts fast."""

import os
import signal
import sys

# In a wheel, the package's folder is also the root of the installed tree.
PREFIX = os.path.dirname(os.path.abspath(__file__))
PROGRAM = os.path.join(PREFIX, "bin", "graphcc")


def main() -> None:
    if sys.argv[1:] == ["--prefix"]:
        print(PREFIX)
        return
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        # The first argument stays, since a link named tfcompile behaves as that.
        os.execv(PROGRAM, sys.argv)
    except OSError as error:
        sys.exit(f"graphcc: error: cannot run {PROGRAM}: {error.strerror}")
