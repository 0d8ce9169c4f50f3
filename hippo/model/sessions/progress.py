"""Reading the state of the work from single turns: a plan's gist, a next step, commits, and test or build runs."""

from __future__ import annotations

from hippo.model.commands.failures import reads_only
from hippo.model.commands.shell import steps
from hippo.words.terms import STOP_WORDS
from hippo.words.text import bare_words, clip, one_line, sentences, shorten

_INTENTS = (
    "next", "now i'll", "now i will", "now i need", "now let me", "now let's", "let me", "i'll", "i will", "i need to",
    "i'm going to", "then i", "the next step", "remaining", "still to do", "still need", "todo", "what's left",
)  # fmt: skip
_LOOKING = frozenset(
    "check look see read verify examine find search understand start explore know try wait trace investigate".split()
)
_TESTERS = frozenset(("pytest", "vitest", "jest", "tox", "nox", "rspec", "phpunit", "ctest", "unittest", "nextest"))
_BUILDERS = frozenset(("tsc", "mypy", "ruff", "eslint", "golangci-lint", "make", "cmake", "xcodebuild"))
_BUILD_VERBS = ("build", "lint", "typecheck", "check", "vet", "compile", "clippy")
_HEX = frozenset("0123456789abcdef")


def plan_gist(plan: str) -> str:
    """Its title, and the start of its first paragraph."""
    lines = [line.strip() for line in plan.partition("```")[0].splitlines() if line.strip()]
    title = lines[0].lstrip("# ") if lines else ""
    prose = next((line for line in lines[1:] if not line.startswith(("#", "|", "---"))), "")
    return shorten(f"{title.rstrip('.')}. {prose}", 50)[:900]


def next_step(reply: str) -> str:
    """The last sentence in which the agent says what it will do, unless that is only to have a look."""
    found = sentences(reply.replace("**", ""))[-6:]
    for at in range(len(found) - 1, -1, -1):
        sentence = found[at].lstrip("#-* ")
        lowered = sentence.lower().replace("’", "'")
        if not lowered.startswith(_INTENTS) or lowered.startswith("let me know"):
            continue
        if len(sentence.split()) < 4:  # a heading: the steps are below it
            sentence = " ".join([sentence, *found[at + 1 : at + 4]])
        meant = [
            w for w in bare_words(sentence) if w not in STOP_WORDS and w not in ("now", "next", "i'll", "let's", "need")
        ]
        if len(meant) > 1 and (meant[0] not in _LOOKING or len(meant) > 5):
            return shorten(sentence, 40).rstrip(":")[:500]
    return ""


def closing_question(reply: str) -> str:
    if not reply.rstrip("* ").endswith("?"):
        return ""
    return shorten(sentences(reply.replace("**", ""))[-1], 40)[:500]


def is_aside(reply: str) -> bool:
    """ "Let me check that" leaves the step that was announced before it standing."""
    return len(reply) < 100 and reply.lower().replace("’", "'").startswith((*_INTENTS, "ok", "sure", "on it"))


def _message(command: str) -> str:
    """The first line of the message given to `git commit`."""
    after = command.partition("git commit")[2] or command.partition(" commit ")[2]
    if "<<" in after:
        return after.partition("\n")[2].strip().partition("\n")[0]
    words = next(iter(steps("git " + after))).words
    given = [word for flag, word in zip(words, words[1:]) if flag in ("-m", "-am", "-qm", "--message")]
    return given[0].strip("\"'").strip().partition("\n")[0] if given else ""


def commits(command: str, output: str, failed: bool) -> list[tuple[str, str]]:
    """(short hash, subject) of each commit that a command made. A quiet commit has its subject for a name."""
    if (
        not any("git" in s.words[:3] and "commit" in s.words[:7] for s in steps(command))
        and "git commit" not in command
    ):
        return []
    found = []
    for line in output.split("\n"):
        inside, closed, subject = line.partition("] ")
        name = inside.rpartition(" ")[2]
        if closed and line.startswith("[") and len(name) >= 7 and _HEX.issuperset(name):
            found.append((name[:7], subject))
    subject = "" if found or failed or "nothing to commit" in output else clip(_message(command), 100)
    if not subject:
        return found
    logged = (line.partition(" ")[0] for line in output.split("\n") if subject[:30] in line)
    return [(next((name[:7] for name in logged if len(name) >= 7 and _HEX.issuperset(name)), subject), subject)]


def pull_requests(output: str) -> list[str]:
    urls = (word for word in output[:4000].split() if word.startswith("https://"))
    return [url for url in urls if ("/pull/" in url or "/merge_requests/" in url) and url[-1].isdigit()]


def _is_test_script(program: str) -> bool:
    parts = "".join(c if c.isalpha() else " " for c in program).split()[-3:]
    return "/" in program and ("test" in parts or "tests" in parts) and "tmp" not in program


def _kind_of(words: list[str]) -> str:
    names = [word.rpartition("/")[2] for word in words if "=" not in word and not word.startswith("-")][:4]
    if (
        not names
        or reads_only(words)
        or not {"git", "gh", "mkdir", "rm", "for", "cp", "mv", "install"}.isdisjoint(names[:3])
    ):
        return ""
    verbs = [word.partition(":")[0] for word in words[1:5]]
    if _TESTERS.intersection(names) or "test" in verbs or "tests" in verbs[:1] or _is_test_script(words[0]):
        return "test"
    return "build" if _BUILDERS.intersection(names[:3]) or any(verb in _BUILD_VERBS for verb in verbs[:3]) else ""


def check_in(command: str) -> tuple[str, str]:
    """("test" or "build", the command) if it runs one; a long command is cut down to the steps that do."""
    if "<<" in command or not any(map(command.__contains__, ("test", *_BUILD_VERBS, *_TESTERS, *_BUILDERS))):
        return "", ""
    kinds = [(_kind_of(step.words), " ".join(step.words)) for step in steps(command) if step.joiner != "|"]
    kind = min((kind for kind, _ in kinds if kind), default="", key=("test", "build").index)
    whole = one_line(command)
    return kind, whole if len(whole) <= 200 else clip(" && ".join(step for its, step in kinds if its == kind), 400)
