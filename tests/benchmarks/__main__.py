"""Run every benchmark, or the named ones, each in a process of its own.

    python -m tests.benchmarks DATA_FOLDER [NAME...]

The Python needs the extras test, dashboard and semantic; tests/run builds one in .venv.
"""

import os
import subprocess
import sys

# name: (module, environment)
RUNS = {
    name: (name, {})
    for name in (
        "latency scale faults compaction failures mistakes guard offers replay ablation marks masking "
        "retrieval history_speed bulk answers journal decisions dashboard models"
    ).split()
} | {"semantic": ("retrieval", {"HIPPO_SEMANTIC": "1"})}


def main(folder, *names):
    failed = False
    for name in names or RUNS:
        module, env = RUNS[name]
        print(f"\n## {name}\n", flush=True)
        command = [sys.executable, "-m", f"tests.benchmarks.{module}", folder]
        failed |= subprocess.run(command, env=os.environ | env).returncode != 0
    return failed


if __name__ == "__main__":
    if len(sys.argv) < 2 or not RUNS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nNames: {', '.join(RUNS)}")
    sys.exit(main(*sys.argv[1:]))
