"""The command line only shows and asks. Every rule and figure comes from the packages below it."""

import gc
import os
import sys

from hiptoss.cli import streams
from hiptoss.core.errors import HiptossError


def main() -> None:
    gc.set_threshold(100_000)  # start-up is mostly imports, which leave nothing to collect
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that nothing uses
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every installed package's metadata
    streams.prepare()
    try:
        from hiptoss.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(streams.INTERRUPTED)
    except HiptossError as error:
        streams.warn(str(error))
        sys.exit(streams.BAD_INPUT)
    except OSError as error:  # files have errors of their own, so this is the output: a full disk, say
        streams.abandon_output()
        streams.warn(f"cannot go on: {error.strerror or error}")
        sys.exit(1)
    finally:
        gc.freeze()  # spares a last collection on the way out
