"""The `leastway` command."""

import signal
import sys

from ._native import command


def main() -> int:
    # Python's own handler would only note a Ctrl-C, for after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
