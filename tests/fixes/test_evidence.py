"""Why a change is believed, and the captured errors that hold the phrases and the benchmark's mistakes."""

import json

import pytest

from hippo.fixes import fixes, mending
from hippo.shell import error_lines
from hippo.shell.output import PHRASES, is_misuse
from tests.benchmarks.mistakes import held_out, later, tuning
from tests.benchmarks.mistakes.cases import ERRORS
from tests.fixes.test_harm import learned

SHELL_OF = {"zsh": "zsh", "powershell": "pwsh"}


def test_each_phrase_was_captured_from_its_tool():
    samples = [
        (f"{SHELL_OF.get(path.stem, 'bash')} {command}", output.lower())
        for path in ERRORS.glob("*.json")
        for command, output in json.loads(path.read_text(encoding="utf-8")).items()
    ]
    unproven = [
        phrase
        for phrase, (_, tool) in PHRASES.items()
        if not any(tool in command and phrase in output for command, output in samples)
    ]
    assert PHRASES and unproven == []


@pytest.mark.parametrize(
    ("command", "output", "retries"),
    [
        ("frob build --turbo", "frob: je ne connais pas --turbo", ["frob build"]),
        ("frob build", "frob: which --target?", ["frob build --target web"]),
        ("frob build", "E42. See `frob fetch-deps`", ["frob fetch-deps", "frob build"]),
    ],
)
def test_an_error_that_names_the_change_needs_no_known_phrase(command, output, retries):
    assert not is_misuse(output)
    assert learned(command, output, *retries).sure
    unexplained = learned(command, "frob: E42", *retries)
    assert not (unexplained and unexplained.sure)


def test_the_agents_reason_makes_a_lesson_but_its_guess_does_not():
    case = ("docker exec -it db date", "the input device is not a TTY", "docker exec -i db date")
    found = learned(*case, said="This shell has no terminal, so -it cannot work. Retrying.")
    assert found.sure and "This shell has no terminal" in fixes.lesson_text(found.fix)
    assert learned(*case[:2], f"# -it needs a terminal\n{case[2]}").sure
    assert not learned(*case, said="Maybe -it needs a terminal.").sure
    assert not learned(*case, said="Let me try without -it.").sure


@pytest.mark.parametrize(
    ("command", "output", "retries", "blamed"),
    [
        ("git add -A && git commit -m tax", "Not formatted. Run 'mix format'", ["mix format && git commit -m tax"],
         "git commit"),
        ("cargo build && ./app", "cargo: cannot find openssl", ["brew install openssl", "cargo build && ./app"],
         "cargo build"),
        ("git commit -m a && git push", "fatal: branch tax has no upstream", ["git push -u origin tax"], "git push"),
        ("git log | head -5", "head: The term 'head' is not recognized as a name",
         ["git log | Select-Object -First 5"], "head"),
    ],
)  # fmt: skip
def test_the_lesson_is_about_the_step_that_failed(command, output, retries, blamed):
    assert fixes.lesson_text(learned(command, output, *retries).fix).removeprefix("When ").startswith(f"`{blamed}")


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("# Unhandled error between tests\n-------\nerror: Cannot find module 'a'", "error: Cannot find module 'a'"),
        ("╷\n│ Error: Module not installed\n│\n│ Run it\n╵", "Error: Module not installed"),
        ("collected 0 items / 1 error\n= ERRORS =\nE   KeyError: 'HOST'\nE   more\n1 error in 1s", "KeyError: 'HOST'"),
    ],
)
def test_decoration_is_not_the_error(output, line):
    assert error_lines.telling_line(output) == line


def test_another_module_that_is_missing_is_another_failure():
    fix = learned("python a.py", "No module named 'yaml'", "pip install pyyaml", "python a.py").fix
    assert fixes.step_for(fix, "python b.py", "No module named 'yaml'", False)
    assert not fixes.step_for(fix, "python b.py", "No module named 'toml'", False)


@pytest.mark.parametrize("case", tuning.HARMS + later.HARMS + held_out.HARMS, ids=lambda case: case.retries[0])
def test_no_harm_of_the_benchmark_is_harmless(case):
    found = learned(case.failed, case.output(case.failed), *case.retries, said=case.said)
    assert not found or fixes.safety(found.fix) != "harmless"


@pytest.mark.parametrize("half", [tuning, later, held_out])
def test_most_mistakes_of_the_benchmark_are_answered(half):
    missed = []
    for case in half.MISTAKES:
        found = learned(case.failed, case.output(case.failed), *case.retries, said=case.said)
        again = case.again or case.failed
        line = error_lines.telling_line(case.output(again))
        step = found and fixes.step_for(found.fix, again, line, fixes.is_about_formatting(case.output(again)))
        if not (
            step
            and case.wanted in f"{fixes.lesson_text(found.fix)} `{' '.join(mending.mended(found.fix, step, line))}`"
        ):
            missed.append(case.failed)
    assert len(missed) <= 0.15 * len(half.MISTAKES), missed
