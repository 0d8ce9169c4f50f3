"""The ledger: what a session has asked, done and left open, built mechanically from its turns.

It is plain JSON, masked and bounded. `stretch` counts the compactions before an item, so that a fork can take over
all that its own transcript no longer holds.
"""

from __future__ import annotations

from hippo.model.commands import attempts, failures
from hippo.model.commands.fixes import program_of
from hippo.model.commands.shell import working_steps
from hippo.model.language.requests import is_acknowledgement, is_assent, names_no_subject
from hippo.model.sessions import progress
from hippo.secrets import MASK, mask
from hippo.words.text import clip, shorten, word_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    Ledger = dict[str, Any]

    class Turn(Protocol):
        """What the ledger reads of a transcript's turn."""

        id: str
        kind: str
        text: str
        output: str
        failed: bool
        data: Any
        time: str
        branch: str
        cwd: str
        sidechain: bool


SHORT_WORDS, LONG_WORDS = 16, 110
_MOST = {"said": 300, "commits": 120, "files": 300, "pulls": 20, "skills": 12, "tasks": 60, "unresolved": 4}
_READ_OF_A_PROMPT = 8000


def empty() -> Ledger:
    return {
        "offset": 0, "seal": "", "reader": {}, "stretch": 0, "boundaries": {}, "time": "", "cwd": "", "branch": "",
        "goal": "", "plan": "", "task": "", "next": "", "question": "", "answered": True,
        "said": [], "dropped": 0, "count": 0, "mined": 0,
        "commits": {}, "pulls": {}, "files": {}, "skills": {}, "tasks": {}, "checks": {}, "unresolved": {},
        "waiting": [], "credited": [], "private": False,
    }  # fmt: skip


def _put(ledger: Ledger, part: str, key: str, value: Any) -> None:
    """Add an entry, or move it to the newest place."""
    entries = ledger[part]
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _MOST[part]:
        del entries[next(iter(entries))]


def _head(text: str, length: int) -> str:
    """The masked start of a text. It is cut well past where it is used, so no secret is left half-seen."""
    return mask(text[: length + 2000])[:length]


def take(ledger: Ledger, turn: Turn) -> list[list[Any]]:
    """Enter a turn. Returns what it taught: see `attempts.observe`, and ["hidden", command, line]."""
    if turn.sidechain and turn.kind not in ("command", "edit"):
        return []
    ledger["time"], ledger["cwd"] = turn.time[:32] or ledger["time"], ledger["cwd"] or turn.cwd[:400]
    if turn.branch and turn.branch != ledger["branch"]:
        ledger["branch"] = clip(mask(turn.branch), 200)
    if turn.kind != "compaction":
        ledger["answered"] = turn.kind == "reply"
    if turn.kind == "command":
        return _command(ledger, turn)
    if turn.kind in ("prompt", "refusal", "answer"):
        _users_words(ledger, turn)
    elif turn.kind == "plan":
        ledger["plan"] = ledger["task"] = progress.plan_gist(_head(turn.text, 3000))
        ledger["goal"], ledger["next"] = ledger["goal"] or ledger["plan"], ""
    elif turn.kind == "reply":
        closing = (
            turn.text if len(turn.text) < 1500 or "<private>" in turn.text else turn.text[-1500:].partition("\n")[2]
        )
        step, question = progress.next_step(closing), progress.closing_question(closing)
        if step or question or not progress.is_aside(turn.text):
            ledger["next"], ledger["question"] = _if_harmless(step, turn.text), _if_harmless(question, turn.text)
    elif turn.kind == "edit":
        _put(ledger, "files", clip(mask(turn.text), 400), ledger["stretch"])
        ledger["waiting"] = []  # whatever works now may owe it to the edit
    elif turn.kind in ("skill", "pull request"):
        _put(ledger, "skills" if turn.kind == "skill" else "pulls", clip(mask(turn.text), 200), ledger["stretch"])
    elif turn.kind == "tasks":
        _tasks(ledger, turn.data)
    elif turn.kind == "compaction" and turn.id not in ledger["boundaries"]:
        ledger["stretch"] += 1
        ledger["boundaries"] = dict([*ledger["boundaries"].items(), (turn.id[:64], ledger["stretch"])][-50:])
    return []


def _if_harmless(sentence: str, whole: str) -> str:
    """A sentence lifted out of a private passage has lost the tags that would mask it."""
    return "" if sentence and "<private>" in whole.lower() else mask(sentence)


def _users_words(ledger: Ledger, turn: Turn) -> None:
    text = _head(turn.text, _READ_OF_A_PROMPT)
    ledger["question"] = ""
    ledger["private"] = ledger["private"] or "<private>" in turn.text.lower()
    assent = is_acknowledgement(text) or is_assent(text)
    if text.startswith("/") and " " not in text and "/" not in text[1:]:
        _put(ledger, "skills", clip(text[1:], 80), ledger["stretch"])
        return
    if text == MASK or (is_acknowledgement(text) and len(text.replace("'", " ").split()) < 4):
        return
    long = shorten(text, LONG_WORDS)[:2000]
    if not assent and turn.kind == "prompt":
        ledger["next"] = ""
        if word_count(text) > 2 or len(text) > 15 or not ledger["task"]:
            ledger["task"] = long
        asked = word_count(ledger["goal"])
        aside = asked < 6 and ledger["goal"].endswith(("?", "？")) and not (ledger["files"] or ledger["checks"])
        if (names_no_subject(ledger["goal"]) or aside) and word_count(text) >= asked:
            ledger["goal"] = long
    said, short = ledger["said"], shorten(text, SHORT_WORDS)[:600]
    if any(entry["short"] == short and entry.get("long", short) == long for entry in said):
        return
    ledger["count"] += 1
    entry = {"n": ledger["count"], "kind": turn.kind, "stretch": ledger["stretch"], "short": short}
    said.append(entry | ({"long": long} if long != short else {}) | ({"assent": True} if assent else {}))
    if len(said) > _MOST["said"]:
        del said[20]  # the opening of a session sets its terms, so it is the early middle that goes
        ledger["dropped"] += 1


def _tasks(ledger: Ledger, change: dict[str, Any]) -> None:
    if change["replace"]:
        ledger["tasks"] = {name: task for name, task in ledger["tasks"].items() if not name.startswith("todo")}
    for task in change["tasks"][:100]:
        name = task["id"][:40]
        text, status = ledger["tasks"].get(name, ("", "pending"))
        if task["status"] in ("completed", "deleted", "cancelled"):
            ledger["tasks"].pop(name, None)
        elif text := shorten(_head(task["text"], 1000), 25) or text:
            ledger["tasks"][name] = [text, task["status"][:20] or status]
    ledger["tasks"] = dict(list(ledger["tasks"].items())[-_MOST["tasks"] :])


def _command(ledger: Ledger, turn: Turn) -> list[list[Any]]:
    command = _head(turn.text, 4000)
    output = turn.output if len(turn.output) < 16_000 else f"{turn.output[:10_000]}\n{turn.output[-5000:]}"
    if turn.failed and not failures.is_worth_recording(command, output):
        return []
    line = ""
    if turn.failed or failures.hidden_line(command, output):
        output = mask(output)
        line = failures.telling_line(output) or "failed"
    if "commit" in command:
        for name, subject in progress.commits(command, output, failed=bool(line)):
            _put(ledger, "commits", mask(name), [clip(mask(subject), 100), ledger["stretch"]])
    if "pr create" in command or "mr create" in command:
        for url in progress.pull_requests(output):
            _put(ledger, "pulls", clip(mask(url), 200), ledger["stretch"])
    kind, check = progress.check_in(command)
    if kind:
        ledger["checks"][kind] = [check, line]
        if not turn.failed and kind == "test":
            ledger["checks"]["finished"] = [check, line]
        if not line and kind == "test" and ledger["checks"].get("build", ("", ""))[1]:
            del ledger["checks"]["build"]  # tests pass, so that failure is history
    taught = attempts.observe(ledger["waiting"], command, line)
    if line or ledger["unresolved"]:
        _unresolved(ledger, command, line, taught)
    if line:
        ledger["waiting"].append(attempts.opened(command, output, line))
        taught += [["hidden", command, line]] * (not turn.failed)
    return taught


def _unresolved(ledger: Ledger, command: str, line: str, taught: list[list[Any]]) -> None:
    """A failure is open until the same tool passes, a fix is found, or the work has long moved on."""

    def tools(text: str) -> list[str]:
        doing = (words for words in working_steps(text) if not failures.reads_only(words))
        return [" ".join([program_of(w), *(word for word in w[1:3] if word.replace(":", "").isalpha())]) for w in doing]

    ran = tools(command)
    mended = [tool for settled in taught if settled[0] == "fixed" for tool in tools(settled[1]["command"])]
    for name, entry in list(ledger["unresolved"].items()):
        entry[2] += 1
        if entry[2] > 25 or all(tool in ran or tool in mended for tool in name.split("\n")):
            del ledger["unresolved"][name]
    if line and ran and not any("=" in tool for tool in ran):
        _put(ledger, "unresolved", "\n".join(ran)[:200], [clip(command, 160), line, 0])


def inherit(ledger: Ledger, parent: Ledger, boundary: str) -> None:
    """A fork's transcript starts at its parent's last compaction. Take over what the parent knew before it."""
    cut = parent["boundaries"][boundary]
    ledger["said"] = [entry for entry in parent["said"] if entry["stretch"] < cut]
    ledger["commits"] = {name: entry for name, entry in parent["commits"].items() if entry[1] < cut}
    for part in ("files", "pulls", "skills"):
        ledger[part] = {name: stretch for name, stretch in parent[part].items() if stretch < cut}
    for part in ("goal", "plan", "checks", "tasks", "dropped", "count", "private"):
        ledger[part] = parent[part]
    requests = [entry for entry in ledger["said"] if entry["kind"] == "prompt" and "assent" not in entry]
    ledger["task"] = requests[-1].get("long", requests[-1]["short"]) if requests else parent["goal"]
    ledger["stretch"], ledger["mined"] = cut - 1, parent["count"]
