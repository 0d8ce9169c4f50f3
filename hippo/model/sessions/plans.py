"""The plan that the user approved, and whether it still stands after what they said next."""

from __future__ import annotations

from hippo.words.text import bare_words, is_negated, sentences, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.model.sessions.records import Ledger

_CANCELLING = frozenset("cancel scrap abandon abort drop ditch forget discard scratch shelve withdraw".split())
_TURNING_BACK = _CANCELLING.union("actually instead rather revert undo rollback mind stop wait".split())
_THE_WORK = frozenset("plan approach idea migration".split())
_POINTING = frozenset("that this it all of the whole thing everything please about".split())
_MOST_STEPS = 24
_STEP_WORDS = 30


def _prose_lines(plan: str) -> list[str]:
    """Its lines without code blocks, tables, rules and blank lines."""
    lines = []
    in_code = False
    for line in plan.replace("**", "").splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif line.strip() and not in_code and not line.lstrip().startswith(("|", "---")):
            lines.append(line.rstrip())
    return lines


def plan_gist(lines: list[str]) -> str:
    """Its title, and the start of its first paragraph."""
    title = lines[0].strip().lstrip("# ") if lines else ""
    prose = next((line.strip() for line in lines[1:] if not line.startswith("#")), "")
    return shorten(f"{title.rstrip('.')}. {prose}", 50)[:900]


def _is_numbered_item(line: str) -> bool:
    number = line.partition(" ")[0]
    return number.endswith((".", ")")) and number[:-1].isdigit()


def _is_numbered_heading(line: str) -> bool:
    """As "### 2. Loader" and "## Step 2: Loader" are."""
    return line.startswith("#") and any(word[0].isdigit() for word in line.split()[1:3])


def plan_steps(lines: list[str]) -> list[str]:
    """The parts of a plan, by the strongest structure that it has. A heading brings the line under it."""
    shapes: list[Callable[[str], bool]] = [
        _is_numbered_heading,
        lambda line: line.startswith("### "),
        _is_numbered_item,
        lambda line: line.startswith(("- ", "* ")),
        lambda line: not line.startswith("#"),
    ]
    for has_shape in shapes:
        places = [at for at in range(1, len(lines)) if has_shape(lines[at])]
        if len(places) > 1:
            return [shorten(_step_at(lines, at), _STEP_WORDS)[:500] for at in places[:_MOST_STEPS]]
    return []


def _step_at(lines: list[str], at: int) -> str:
    step = lines[at].lstrip("#-* ")
    below = lines[at + 1] if at + 1 < len(lines) else "#"
    if (lines[at].startswith("#") and not below.startswith("#")) or below.startswith(" "):
        return f"{step.rstrip(':')}: {below.lstrip('-* ')}"
    return step


def approve(ledger: Ledger, text: str, offset: int) -> None:
    lines = _prose_lines(text)
    gist = plan_gist(lines)
    ledger["plan"] = {
        "gist": gist,
        "steps": plan_steps(lines),
        "text": text.strip() if ledger["whole"] else "",
        "offset": offset,
        "begun": False,
        "in_doubt": False,
    }
    ledger["goal"] = ledger["goal"] or gist
    ledger["task"] = gist
    ledger["next"] = ""


def _cancels(message: str) -> bool:
    """Whether a clause calls the whole plan off. "Drop step 3 of the plan" and "don't cancel it" do not."""
    for sentence in sentences(message[:600]):
        clauses = sentence.replace(";", ",").split(",")
        ends_a_list = ":" in clauses[0]  # "Add two buttons: save, cancel"
        for clause in clauses:
            words = bare_words(clause.lower().replace("never mind", "forget"))
            at = next((at for at, word in enumerate(words) if word in _CANCELLING), None)
            if at is None or clause.rstrip().endswith("?"):
                continue
            before = [word for word in words[:at] if word not in ("no", "stop")]
            named = [word for word in words[at + 1 :] if word not in _POINTING]
            if named:
                whole = "plan" in named[:2] or (len(named) <= 2 and named[-1] in _THE_WORK)
            else:
                whole = words[at] != "drop" and not ends_a_list
            if whole and not is_negated(" ".join(before)):
                return True
    return False


def _may_turn_back(message: str) -> bool:
    """The signs are English, so any request in another language may."""
    from hippo.model.language.grammar import Wording

    return is_negated(message) or not _TURNING_BACK.isdisjoint(bare_words(message)) or not Wording(message).english


def after_message(ledger: Ledger, message: str, is_request: bool) -> None:
    """A plan that is called off goes, with its tasks. One that may have been changed is no longer called approved."""
    plan = ledger["plan"]
    if not plan:
        return
    if _cancels(message):
        ledger["tasks"] = {name: task for name, task in ledger["tasks"].items() if task["offset"] < plan["offset"]}
        if ledger["goal"] == plan["gist"]:
            ledger["goal"] = ""
        if ledger["task"] == plan["gist"]:
            ledger["task"] = ""
        ledger["plan"] = None
        ledger["next"] = ""
    elif is_request and (not plan["begun"] or _may_turn_back(message[:600])):
        plan["in_doubt"] = True
