"""A client of `pentad api`. It analyses a position, and stops the search once that is deep enough.

python3 examples/client.py [PATH_TO_PENTAD]
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

command = [sys.argv[1] if len(sys.argv) > 1 else "pentad", "api"]
pentad = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def send(**request: object) -> None:
    print(json.dumps(request), file=pentad.stdin, flush=True)


def events(wanted: str) -> Iterator[dict[str, Any]]:
    """The events of one request, up to its final one."""
    for line in pentad.stdout or []:
        event = json.loads(line)
        if event["id"] == wanted:
            if "error" in event:
                raise RuntimeError(event["error"])
            yield event
            if event["final"]:
                return
    raise RuntimeError("Pentad has ended")


send(id="a", action="analyse", moves="h8i9", rule="renju", lines=2, time=600)
for event in events("a"):
    best = event["lines"][0]
    print(f"depth {event['depth']}: {best['score']['win_chance']:.0%} after {' '.join(best['moves'])}")
    if event["depth"] >= 8 and not event["final"]:
        send(id="b", action="stop", target="a")

send(id="c", action="solve", game="connect4", moves="3344")
print("Connect Four after 3344 is a", next(events("c"))["result"])
pentad.communicate()
