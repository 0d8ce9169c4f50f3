"""Which commands, texts and paths a check is about."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.checks import globs
from hippo.checks.calls import occurrences, steps_of_command, steps_of_edit
from hippo.checks.check import hints
from hippo.shell.runs import runs_in, words_of


def runs(words, line):
    return any(run.begins_with(words_of(words)) for run in runs_in(line))


@pytest.mark.parametrize(
    "line",
    [
        "git push", "cd web && git push -u origin main", "A=1 B='x y' git push", "timeout -s KILL 5 git push",
        "sh -c 'git push'", 'bash -lc "cd a; git push"', "git -C ../a push", "git -c a=b --no-pager push",
        "/usr/bin/git push", "yes | git push", "echo $(git push)",
        'echo "done: `git push`"', "sudo -u ci env A=1 git push",
        "if true; then git push; fi", "for r in a b; do git push $r; done", "(git  push)", "eval 'git push'",
        "ls | xargs -n 1 git push", "2>/dev/null git push", "git \\\n  push", "\\git 'push'", "make &\ngit push",
        "cat <<EOF > a\nit's here\nEOF\ngit push", f"git commit -m '{'x' * 9000}' && git push",
    ],
)  # fmt: skip
def test_a_command_is_seen_however_it_is_wrapped(line):
    assert runs("git push", line)
    assert any(fnmatchcase(line, hint) for hint in hints({"on_command": ["git push"]}))


@pytest.mark.parametrize(
    "line",
    [
        "echo git push", "echo 'a; git push'", "echo '$(git push)'", "grep -r \"git push\" .", "git log push",
        "git stash push", "git pushy", "mygit push", "# git push", "cat <<'EOF'\ngit push\nEOF", "command -v git push",
        "git commit -m \"$(cat <<'EOF'\nDon't (ever) `git push`\nEOF\n)\"", 'echo "\\`git push\\`"',
    ],
)  # fmt: skip
def test_text_is_no_command(line):
    assert not runs("git push", line)


def test_an_option_may_come_later_and_a_launcher_only_excuses():
    assert runs("git push --force", "git push origin main --force")
    assert not runs("git push --force", "git push --force-with-lease")
    assert runs("python -m pip", "python -u -m pip install a") and runs("sudo", "sudo ls")
    assert runs("./deploy.sh", "bash scripts/deploy.sh now")
    assert not runs("pytest", "uv run pytest") and runs_in("uv run python -m pytest")[0].runs(["pytest"])


@given(st.text("ab \"'`$()<>|&;\\\n=-", max_size=40))
def test_no_line_breaks_the_reading(line):
    assert all(step.run.words for step in steps_of_command(line))


@pytest.mark.parametrize(
    ("wanted", "text", "times"),
    [
        ("--force", "push --force-with-lease", 0), ("--force", "push --FORCE", 1), ("any", "company anyone", 0),
        ("console.log", "console.log(1);console.log (2)", 2), ("as any", "x as\n  any", 1), ("-f", "rm -rf a-f", 0),
        ("Co-Authored-By", r"printf 'x\nCo-authored-by: a'", 1), ("待办", "这是待办事项", 1),
    ],
)  # fmt: skip
def test_a_text_counts_as_whole_words_in_any_case(wanted, text, times):
    assert occurrences(wanted, text) == times


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("*.ts", "a/b/c.ts", "c.tsx"), ("src/*.ts", "src/a.ts", "src/a/b.ts"),
        ("src/**/gen/*", "src/gen/a", "lib/gen/a"),
        ("/build", "build/a/b", "src/build/a"), ("dist/", "a/dist/b", "dist"), ("*.{ts,tsx}", "a.tsx", "a.js"),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", "app/x/page.tsx"), ("db/**", "db/a/b.sql", "a/db/b.sql"),
    ],
)  # fmt: skip
def test_globs_are_those_of_gitignore(glob, inside, outside):
    assert globs.matches(glob, inside) and not globs.matches(glob, outside)
    assert any(fnmatchcase(inside, hint) for hint in hints({"on_path": [glob]}))


def test_a_patch_is_an_edit_of_each_file():
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: b.py\n"
    patch += "*** Move to: c.py\n@@\n y\n-z\n+w\n*** End Patch"
    steps = steps_of_edit("apply_patch", {"command": patch})
    assert [(step.path, step.text, step.old_text) for step in steps] == [
        ("a.py", "x", ""), ("b.py", "w", "z"), ("c.py", "w", "z"),
    ]  # fmt: skip
