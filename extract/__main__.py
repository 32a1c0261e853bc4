"""`python -m extract`."""

from extract.cli.start import main

main()
