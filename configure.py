#!/usr/bin/env python3
"""Installs the pinned toolchain and writes configure.bazelrc. See docs/internals/building.md."""

from build_tools.configure import main

if __name__ == "__main__":
    main.run_script(main.configure)
