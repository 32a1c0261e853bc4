"""The `extract` command's entry point. Plain file names need no option parser, so none loads."""

import gc
import os
import sys


def main() -> None:
    gc.disable()  # start-up makes no garbage; the run turns collection on again
    names = sys.argv[1:]
    try:
        if not names or "_EXTRACT_COMPLETE" in os.environ or any(n[:1] == "-" for n in names):
            from extract.cli.command import command

            command(prog_name="extract")
        from extract.cli.run import Form, run
        from extract.settings import Settings

        # Nothing is left to flush, and tearing the interpreter down would take a tenth of the time.
        os._exit(run(Settings(), Form(), names))
    except KeyboardInterrupt:
        sys.exit(130)
