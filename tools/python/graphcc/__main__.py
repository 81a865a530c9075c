"""`python -m graphcc` is the `graphcc` command."""

from ._launcher import main

main()
