"""The ``items`` command."""

import signal
import sys

from ._native import run


def main() -> int:
    # Python would see an interrupt only once the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(["items", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
