#!/bin/sh
# Runs a Windows program from a cold start, without a display, and leaves no process behind.
export WINEPREFIX="$TEST_TMPDIR/wine" HOME="$TEST_TMPDIR" WINEDEBUG=-all DISPLAY=
export LC_ALL=C.UTF-8 # The encoding of file names.
# Or a new prefix would offer to download .NET and a browser.
export WINEDLLOVERRIDES="mscoree=d;mshtml=d"
wine "$@"
status=$?
wineserver --kill
wineserver --wait
exit "$status"
