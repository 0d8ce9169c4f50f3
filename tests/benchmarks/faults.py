"""The long runs of the fault tests.

python -m tests.benchmarks.faults
"""

import subprocess
import time

from tests import faults
from tests.benchmarks.boxes import scratch_box
from tests.benchmarks.corpus import table
from tests.support import user


def last_process(box):
    """Seconds from the end of the last of eight sessions until no worker of this project is left."""
    for n in range(8):
        box.fire("SessionStart", f"s{n}", source="startup")
        box.append(f"s{n}", user(f"work on item {n}"))
        box.fire("SessionEnd", f"s{n}", reason="other")
    ended = time.monotonic()
    while f"--worker {box.project}" in subprocess.run(["ps", "axww"], capture_output=True, text=True).stdout:
        assert time.monotonic() - ended < 60
        time.sleep(0.05)
    return time.monotonic() - ended


def main(*_):
    with scratch_box(worker=True) as box:
        made, lost = faults.crowd(box, 32, 10)
    rows = [["32 processes writing and firing hooks", f"{made} writes, {lost} lost"]]
    with scratch_box() as box:
        landed, acknowledged, lost = faults.kills(box, 500)
    where = ", ".join(f"{number} in {kind}" for kind, number in sorted(landed.items()))
    result = f"`doctor` and `verify` passed after each; {acknowledged} acknowledged writes, {lost} lost"
    rows.append([f"500 `kill -9`: {where}", result])
    with scratch_box(worker=True) as box:
        rows.append(["Eight sessions end", f"the last process is gone after {last_process(box):.1f} s"])
    table(["Fault", "Result"], rows)


if __name__ == "__main__":
    main()
