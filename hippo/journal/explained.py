"""Telling whether the turns after a failure explain it and mend it by an edit."""

from __future__ import annotations

from hippo.agents.turn import COMMAND, EDIT, REPLY
from hippo.history.excerpts import gives_reason, statements
from hippo.sessions.story import is_routine
from hippo.shell.error_lines import signature
from hippo.shell.output import FAILED, PASSED
from hippo.shell.parsing import working_steps
from hippo.text import bare_words, clip, day_of, short_id, shorten
from hippo.text.context import SIGN, inert
from hippo.text.distrust import looks_injected
from hippo.text.markdown import announces
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.rows import Row

_ANY_FAILURE = frozenset(terms("error errors fail failed failure fatal exit status exception warning found command"))
_OF_AN_ASSERTION = ("assert", "expect")
_OF_A_TALLY = ("fail", "failed", "failing", "failures", "not ok", "(fail)", "✗", "✕", "×", "●")
_LEAST_SHARED = 2  # of the error's own words, in what explains it


class Explanation:
    def __init__(self, reply: Row, text: str, files: list[str]) -> None:
        self.reply = reply
        self.text = text
        self.files = files  # those edited before the command worked


def _is_ordinary(line: str) -> bool:
    """A failing test, or a compiler's or linter's complaint about one place: its cause is in today's code."""
    lowered = line.lower()
    if any(sign in lowered for sign in _OF_AN_ASSERTION) and "unexpected" not in lowered:
        return True
    if "no such file" in lowered:  # the shell was in another folder, more often than not
        return True
    words = bare_words(line.lstrip("-= "))
    if not words or words[0] in _OF_A_TALLY or "passed" in words:
        return True
    place = line.split()[0].rstrip(":")
    has_line_number = place.rpartition(":")[2].isdigit() or (place.endswith(")") and "(" in place)
    return has_line_number and "." in place


def _programs(command: str) -> set[str]:
    return {words[0].rpartition("/")[2] for words in working_steps(command) if words}


def command_of(row: Row) -> str:
    return row.text.removeprefix("$ ").partition("\n→ ")[0]


def _explaining_part(reply: str, wanted: set[str]) -> str:
    """The sentence that names the error and gives a cause, or that names it with the cause in the next."""
    parts = [part for part in statements(reply) if not announces(part)]
    for at, part in enumerate(parts):
        pair = " ".join(parts[at : at + 2])
        names_it = len(wanted.intersection(terms(part))) >= max(_LEAST_SHARED, min(3, len(wanted) // 3))
        says_more = len(set(terms(pair)) - wanted) >= 5
        if names_it and says_more and (gives_reason(pair) or len(wanted.intersection(terms(part))) > len(wanted) / 2):
            return shorten(pair.rstrip(":"), 60)
    return ""


def explanation_in(failure: Row, after: list[Row], command: str, line: str) -> Explanation | None:
    """`command` and `line` are today's failure, which has the signature of the earlier one."""
    programs = _programs(command_of(failure))
    general = " ".join(word for word in signature(line).split() if "<" not in word)
    wanted = {term for term in terms(general) if not is_routine(term)} - _ANY_FAILURE
    if _is_ordinary(line) or programs.isdisjoint(_programs(command)):
        return None
    files: list[str] = []
    replies = []
    mended = False
    for row in after:
        if row.kind == REPLY:
            replies.append(row)
        elif mended and row.kind in (COMMAND, EDIT):
            break  # what it said just after the success still counts
        elif row.kind == EDIT and row.path not in files:
            files.append(row.path)
        elif row.kind == COMMAND and programs.issubset(_programs(command_of(row))):
            is_same_run = working_steps(command_of(row))[-1][:2] == working_steps(command_of(failure))[-1][:2]
            mended = bool(files) and is_same_run and row.status == PASSED
            if is_same_run and row.status == FAILED and files and line[:40] in row.text:
                replies = []  # what it believed until now did not mend it
    for reply in reversed(replies if mended else []):
        text = _explaining_part(reply.text, wanted)
        if text and not looks_injected(text) and SIGN not in text:
            return Explanation(reply, text, files)
    return None


def worded(found: Explanation) -> str:
    files = ", ".join(clip(path, 100) for path in found.files[:3])
    return inert(
        f"{SIGN} Session {short_id(found.reply.session)} met this error on {day_of(found.reply.time)}, and it went "
        f'away after edits to {files}. The cause may differ now. The agent said then: "{found.text}"'
    )
