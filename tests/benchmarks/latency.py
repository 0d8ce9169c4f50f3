"""Each hook and daily command as a whole process, against starting the same Python and doing nothing.

    python -m tests.benchmarks.latency DATA_FOLDER [MEMORIES...]

The store holds pairs of real sentences, and the prompts are real. Each run follows a bare start of its own, because a
shared machine's speed drifts; the figure is the median of those ratios. The worker runs as it does in use. The
read-only plugin folder is a copy that holds no compiled files and can take none.
"""

import ctypes
import json
import os
import random
import shutil
import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.boxes import cli_command, hook_command, import_texts, measured, scratch_box, session_in
from tests.benchmarks.corpus import projects, real_sentences, table, turns_of
from tests.support import ROOT

ROUNDS = 61
BARE = [sys.executable, "-I", "-S", "-c", "pass"], b"", {}


def frozen_copy(box):
    copy = box.home / "plugin"
    for name in ("hippo", "hooks", ".claude-plugin"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run(["chmod", "-R", "a-w", copy], check=True)
    if os.geteuid() == 0 and sys.platform == "linux":
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)  # children lose CAP_DAC_OVERRIDE, with which root writes anywhere
    return str(copy)


def arms(box, server, rng, asked):
    """name: a function of the round's number that gives (command, standard input, environment)."""

    def hook(event, session="long", root=str(ROOT), **fields):
        return hook_command(event), box.payload(event, session, **fields), {"CLAUDE_PLUGIN_ROOT": root}

    def resident(n):
        given = {"hook_event_name": "UserPromptSubmit", "session_id": "resident", "prompt": rng.choice(asked)}
        request = {"id": n, "method": "tools/call", "params": {"name": "hook", "arguments": given}}
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        assert not json.loads(server.stdout.readline())["result"]["isError"]

    def read(n, name, project=box.project):
        given = {"tool_input": {"file_path": str(project / name)}, "tool_use_id": f"toolu_{name}{n}"}
        command, stdin, env = hook("PostToolUse", tool_name="Read", agent_id=f"reader{n}", **given)
        return command, stdin, env | {"CLAUDE_PROJECT_DIR": str(project)}

    def before(n, command, project=box.project):
        given = {"tool_input": {"command": command}, "tool_use_id": f"toolu_{n}"}
        hook_line, stdin, env = hook("PreToolUse", tool_name="Bash", **given)
        return hook_line, stdin, env | {"CLAUDE_PROJECT_DIR": str(project)}

    frozen = frozen_copy(box)
    return {
        "bare Python": lambda n: BARE,
        "UserPromptSubmit": lambda n: hook("UserPromptSubmit", prompt=rng.choice(asked)),
        "the same, read-only plugin": lambda n: hook("UserPromptSubmit", root=frozen, prompt=rng.choice(asked)),
        "the same, resident": resident,
        "PostToolUseFailure": lambda n: hook(
            "PostToolUseFailure",
            tool_name="Bash",
            tool_input={"command": f"make target{n}"},
            error=f"Exit code 2\nmake: *** No rule to make target 'target{n}'.  Stop.",
        ),
        "Read, no memory about any file": lambda n: read(n, "other.sql", box.home / "plugin"),
        "Read, none about this file": lambda n: read(n, "other.sql"),
        "Read, one about this file": lambda n: read(n, "schema.sql"),
        "A command, no checks": lambda n: before(n, "make build", box.home / "plugin"),
        "A command that no check concerns": lambda n: before(n, "make build"),
        "A command that keeps the rule": lambda n: before(n, "git push --force-with-lease"),
        "A command that is refused": lambda n: before(n, f"git push --force origin topic{n}"),
        "SubagentStart": lambda n: hook("SubagentStart", agent_id=f"agent{n}"),
        "`hippo recall`": lambda n: (cli_command("recall", "--", rng.choice(asked)), b"", {}),
        "`hippo remember`": lambda n: (cli_command("remember", f"Rota {n}: {rng.choice(asked)}"), b"", {}),
        "PreCompact": lambda n: hook("PreCompact", trigger="auto"),
        "SessionStart, compact": lambda n: hook("SessionStart", source="compact"),
        "PostCompact": lambda n: hook("PostCompact", compact_summary="A summary."),
        "SessionStart": lambda n: hook("SessionStart", f"new{n}", source="startup"),
        "SessionEnd": lambda n: hook("SessionEnd", f"new{n}", reason="other"),
    }


def seconds(box, arm, n):
    time.sleep(0.02)
    started = time.perf_counter()
    if process := arm(n):
        command, stdin, env = process[0], process[1], os.environ | process[2]
        started = time.perf_counter()
        subprocess.run(command, input=stdin, env=env, cwd=box.project, capture_output=True, check=True)
    return time.perf_counter() - started


def run(size, sentences, asked, longest):
    rng, times, peaks = random.Random(1), {}, {}
    with scratch_box(worker=True) as box:
        import_texts(box, (" ".join(rng.sample(sentences, 2)) for _ in range(size)))
        for n in range(5):
            box.remember(f"Release step {n}: {rng.choice(sentences)}", "--pin")
            box.remember(f"Convention {n}: {rng.choice(sentences)}", "--rule")
        (box.project / "schema.sql").touch()
        box.remember("It is a snapshot: add a migration instead", "--file", "schema.sql")
        box.remember("Never force-push", "--on-command", "git push", "--containing", "--force")
        box.append("long", longest[: -5 * ROUNDS])
        box.fire("SessionStart", "long", source="startup")
        box.run("sleep")
        with subprocess.Popen(
            cli_command("mcp"), cwd=box.project, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:
            timed = arms(box, server, rng, asked)
            for n in range(ROUNDS):
                box.append("long", longest[len(longest) - 5 * (ROUNDS - n) :][:5])
                for name, arm in timed.items():
                    bare, taken = seconds(box, lambda n: BARE, n), seconds(box, arm, n)
                    times.setdefault(name, []).append((taken, taken / bare))
                box.run("sleep")  # the next round starts with the worker done, as a person's next prompt would
            for name, arm in timed.items():
                if (process := arm(ROUNDS)) and "read-only" not in name:
                    peaks[name] = f"{measured(box, *process[:2])[1]:.0f}"
            if os.path.exists(status := f"/proc/{server.pid}/status"):
                with open(status) as file:
                    peaks["the same, resident"] = f"{int(file.read().partition('VmHWM:')[2].split()[0]) / 1024:.0f}"
        assert "Release step" in box.prompt("hello", "proof") and len(box.compact("long")) > 200
        assert not list((box.home / "plugin").rglob("*.pyc"))
        box.run("sleep")
    return {name: [*map(median, zip(*each))] for name, each in times.items()}, peaks


def main(folder, *sizes):
    paths = [path for project in projects(folder).values() for path in project]
    said = (turn.text for path in paths for turn in turns_of(path) if turn.kind == "prompt")
    asked, sentences = [text for text in said if 4 <= len(text.split()) <= 80], real_sentences(paths)
    longest = session_in(max(paths, key=os.path.getsize))[1]
    sizes = [int(size) for size in sizes or (10_000, 100_000)]
    results = [run(size, sentences, asked, longest) for size in sizes]
    rows = [
        [
            name,
            *(f"{t[name][0] * 1000:.0f} ms, {t[name][1]:.2f}×" for t, _ in results),
            results[-1][1].get(name, ""),
        ]
        for name in results[0][0]
    ]
    table(["Process", *(f"{size:,} memories" for size in sizes), "Peak MB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
