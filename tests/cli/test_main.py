"""The command line as a whole."""

import json
import subprocess
import sys

import click
import pytest

from hippo.cli.main import MODULES, hippo
from tests.support import ROOT, assistant, user


def every_command():
    for name in MODULES:
        command = hippo.get_command(None, name)
        yield name, command
        yield from ((f"{name} {sub}", c) for sub, c in getattr(command, "commands", {}).items())


def test_each_command_has_an_example_help_on_each_option_and_json():
    for name, command in every_command():
        assert f"hippo {name}" in command.help, name
        options = [param for param in command.params if isinstance(param, click.Option) and not param.hidden]
        assert all(option.help for option in options), name
        reports = not isinstance(command, click.Group) and name not in ("mcp", "completion", "help")
        assert not reports or any("--json" in option.opts for option in options), name


def test_help_is_grouped_and_a_typo_gets_a_suggestion(box):
    assert "Every day:" in box.run().stdout
    done = box.run("recal", check=False)
    assert done.returncode == 1 and "Did you mean 'recall'?" in done.stderr


@pytest.mark.parametrize(
    "leftover",
    [
        "context --pinned-only --include-recent 5 --format additional-context",
        "session-end --log-file x",
        "daily-runner",
    ],
)
def test_hippo_memorys_leftover_hooks_do_no_harm(box, leftover):
    done = box.spawn(*leftover.split())
    assert (done.returncode, done.stdout) == (0, "") and not box.store.exists()


def test_reading_makes_no_store(box):
    for args in (("list",), ("recall", "x"), ("failures",), ("status",), ("context",), ("sleep", "--dry-run")):
        assert box.json(*args)
    assert not box.store.exists()


def test_text_comes_from_a_pipe_and_goes_to_one_plain(box):
    box.spawn("remember", "-", stdin="Le café \x1b[31mferme\x07 à 18h\r\n")
    assert box.spawn("list", LC_ALL="C").stdout.endswith("\n  Le café ferme à 18h\n")


def test_recall_answers_from_memories_and_history_within_a_budget(box):
    box.remember("Thumbnails are rendered by the nightly imagemagick job")
    box.run("capture", box.append("s1", user("why imagemagick for thumbnails?"), assistant("libvips broke on CMYK.")))
    found = box.json("recall", "imagemagick thumbnails")
    assert len(found["memories"]) == 1 and found["history"][0]["session"] == "s1"
    assert box.json("recall", "imagemagick", "--history")["memories"] == []
    assert "why: " in box.run("recall", "imagemagick", "--why").stdout
    tight = box.json("recall", "imagemagick thumbnails", "--budget", 130)
    assert len(tight["memories"]) == 1 and tight["history"] == [] and tight["omitted"]
    assert "not a date" in box.run("recall", "x", "--since", "soon", check=False).stderr


def test_context_auto_uses_the_branch_and_the_changed_files(box):
    texts = ["Thumbnails are rendered nightly", "The invoice exporter must keep its column order", "Tea is at four"]
    (box.home / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    box.run("import", box.home / "in.jsonl")
    box.git("switch", "-qc", "fix/thumbnails")
    (box.project / "invoice_exporter.py").write_text("")
    assert sorted(memory["text"] for memory in box.json("context", "--auto")["memories"]) == sorted(texts[:2])


def test_bash_completes_commands(box):
    script = f'PATH="{ROOT}/bin:$PATH"; eval "$(hippo completion bash)"; COMP_WORDS=(hippo supe); COMP_CWORD=1'
    done = subprocess.run(["bash", "-c", f'{script}; _hippo_completion hippo; echo "$COMPREPLY"'], capture_output=True)
    assert done.stdout == b"supersede\n"


def test_the_demo_shows_each_kind_of_help_and_touches_nothing(box):
    told = "\n".join(step["told"] for step in box.json("demo")["steps"])
    for wanted in (
        "What the user typed",
        "breaks the rule",
        "Hand-over",
        "`pytest tests/orders`",
        "Earlier work",
        "40% smaller",
    ):
        assert wanted in told
    assert list(box.home.iterdir()) == [] and not box.store.exists()


@pytest.mark.parametrize("words", [("preview", "--json"), ("--history", "preview"), ("--", "--port", "preview"), ()])
def test_a_plain_recall_prints_what_click_would_without_loading_it(box, words):
    box.remember("The preview server takes --port 4173", "--pin")
    box.append("s1", user("Start the preview server"))
    box.run("sleep")
    plain, with_click = (box.run("recall", *first, *words, check=False) for first in ((), ("--limit", 8)))
    assert (plain.returncode, plain.stderr) == (with_click.returncode, with_click.stderr)
    assert plain.stdout[:150] == with_click.stdout[:150]
    command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / "hippo/__main__.py", "recall", *words]
    loaded = subprocess.run(command, capture_output=True, text=True).stderr
    assert "_sqlite3" in loaded and "click" not in loaded


def test_the_help_fits_a_screen_and_help_all_has_every_command(box):
    short = box.run("--help").stdout.splitlines()
    assert len(short) <= 24 and max(map(len, short)) <= 80 and box.run("help").stdout.splitlines() == short
    listed = {line.split()[0] for line in box.run("help", "all").stdout.splitlines() if line.startswith("  ")}
    assert {name.split()[0] for name, _ in every_command()} - listed == {"help"}
    assert "use `reject`" in box.run("help", "forget").stdout
    assert "There is no command 'forgte'" in box.run("help", "forgte", check=False).stderr


def test_context_shows_what_a_running_session_has_been_given(box):
    assert "No hook has run" in box.run("context", "--session", check=False).stderr
    box.remember("Use pnpm, not npm", "--rule")
    box.remember("The quokka exporter needs the wombat bundle")
    box.fire("SessionStart", "s1", source="startup")
    assert "pnpm" in (shown := box.run("context", "--session").stdout) and "wombat" not in shown
    box.prompt("why does the quokka exporter reject the bundle?", "s1")
    box.fire("SessionStart", "s2", source="startup")
    assert "wombat" in box.json("context", "--session", "s1")["given"][-1]["text"]
