"""The commands `pentad` and `pbrain-pentad`."""

import signal
import sys

from . import _native


def pentad() -> int:
    # Python would hold Ctrl-C back until the command ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_cli(["pentad", *sys.argv[1:]])


def pbrain_pentad() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_protocol(sys.argv)
