"""Saving a memory on purpose: the one request and the one result of `remember`, on every surface."""

from __future__ import annotations

import os

from hippo.base import HippoError, Refused, limits
from hippo.checks.check import checked, described
from hippo.memories import RULE_FILES, Memory, Origin, quotes
from hippo.memories.anchoring import anchor_to, glob_from_root
from hippo.memories.injection import RULES, live_rules
from hippo.memories.memory_lines import line
from hippo.memories.memory_table import find_memory
from hippo.memories.prepare import prepare
from hippo.memories.remember import remember
from hippo.store import events
from hippo.text import clip, context, day_of, same_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from hippo.memories.quotes import Quote
    from hippo.memories.remember import Written
    from hippo.rules.trial import Trial
    from hippo.store.workspace import Workspace

_MOST_NEAREST = 3
_NEAR = 0.3  # less alike than this, two memories share only a word or two


class Request:
    """What somebody wants saved. A check makes it a rule."""

    def __init__(
        self,
        text: str,
        source: str = "user",
        *,
        error: bool = False,
        pin: bool = False,
        rule: bool | None = None,
        everywhere: bool = False,
        tags: Sequence[str] = (),
        importance: float | None = None,
        files: Sequence[str] = (),
        refs: Sequence[str] = (),
        quote: str | None = None,
        replaces: str = "",
        until: str | None = None,
        check: Mapping[str, object] | None = None,
    ) -> None:
        self.draft = Memory(text, source, kind="lesson" if error else "note", pinned=pin, tags=tuple(tags))
        self.draft.rule = bool(rule)
        self.ends_a_rule = rule is False  # otherwise what replaces a rule is one too
        if importance is not None:
            self.draft.importance = importance
        self.everywhere = everywhere
        self.files = files
        self.refs = refs
        self.quote = quote
        self.replaces = replaces
        self.until = until
        self.check = dict(check or {})


class Saved:
    def __init__(self, written: Written) -> None:
        self.written = written
        self.memory = written.memory
        self.replaced: Memory | None = None
        self.nearest: list[Memory] = []
        self.trial: Trial | None = None
        self.rules_left_out = 0  # those that no longer fit into a session's start

    def public(self) -> dict[str, Any]:
        data = self.written.public()
        data["nearest"] = [memory.public() for memory in self.nearest]
        data["replaces"] = self.replaced.id if self.replaced else None
        if self.trial:
            data |= {"would_have_refused": self.trial.refused, "examples": self.trial.examples}
        return data

    def sentences(self) -> str:
        lines = [self.written.sentence()]
        if self.replaced:
            lost_check = self.replaced.checks and not self.memory.checks
            lines.append(f"It replaces {self.replaced.id}{', whose check goes with it' if lost_check else ''}.")
        if self.trial:
            lines += [f"It now refuses {context.inert(described(self.memory.checks))}.", *self.trial.sentences()]
        if self.rules_left_out:
            lines.append(
                f"The rules no longer fit into a session's start: {self.rules_left_out} will be left out. "
                "Tell the user, who can retire some with /hippo:rules."
            )
        if self.nearest:
            lines.append(
                "Also held. If the new one repeats or overrules one, save it again with that id as `replaces`:"
            )
            lines += [clip(line(memory), 300) for memory in self.nearest]
        return "\n".join(lines)


def examine(ws: Workspace, request: Request, wait: bool = True, transcript: str = "") -> Quote | None:
    """Complete the request's draft and return the user's words behind it, without writing. Raises if it is unsound.

    `wait` allows a lost index to be rebuilt first. `transcript` is this session's, if the caller knows it.
    """
    draft = request.draft
    if request.files and request.everywhere:
        raise HippoError("A global memory cannot be about one project's file.", "Save it in the project.")
    if len(request.files) > limits.FILES:
        raise HippoError(f"A memory can be about {limits.FILES} files.", "Name fewer, or save it as a rule.")
    anchors = [anchor_to(ws.project, given) for given in request.files]
    draft.anchors = tuple({anchor.path: anchor for anchor in anchors}.values())
    draft.checks = project_check(ws, request.check)
    draft.rule = draft.rule or bool(draft.checks)
    if request.until is not None:
        draft.until = request.until or " "  # an empty date is a slip, and `prepare` says so
    prepare(draft)
    if draft.until and draft.until < day_of(ws.now):
        raise HippoError(f"{draft.until} has passed, so nothing was saved.", "Give today or a later day.")
    if request.refs:
        from hippo.memories.citations import cite

        cite(ws, draft, request.refs, wait)
    if request.quote is None:
        return None
    from hippo.rules.quoting import find_quote

    quote = find_quote(ws, request.quote, transcript)
    draft.shared = False  # it may be saved with nobody asked
    draft.session = ws.session
    if not request.refs:
        draft.origin = Origin(session=quote.session, time=min(quote.time, ws.now))
    if quote.ref not in draft.origin.refs:
        draft.origin.refs += (quote.ref,)
        draft.taught = len(draft.origin.refs)
    return quote


def project_check(ws: Workspace, given: Mapping[str, object]) -> dict[str, list[str]]:
    """A check whose globs start at the checkout's root, however they were given."""
    paths = given.get("on_path")
    if not isinstance(paths, (list, tuple)):
        return checked(dict(given))
    check = checked({**given, "on_path": [glob_from_root(ws.project, glob) for glob in paths]})
    for glob in check.get("on_path", ()):
        if glob in paths and _is_the_machines(glob, ws.project.checkout):
            remedy = f'For a folder of the project, write "{glob[1:]}".'
            raise Refused(f"The glob {clip(glob, 60)!r} is outside the project, where no check looks.", remedy)
    return check


def _is_the_machines(glob: str, checkout: str) -> bool:
    """Whether it begins with a folder that the machine's root has and the checkout lacks, as `/etc/*` does."""
    top = glob.split("/")[1] if glob.startswith("/") else ""
    return bool(top) and os.path.isdir(f"/{top}") and not os.path.exists(os.path.join(checkout, top))


def save(ws: Workspace, request: Request, wait: bool = True) -> Saved:
    """Nothing is saved unless all of the request is sound."""
    ws.require_unpaused()
    store = ws.global_store if request.everywhere else ws.store
    try:
        quote = examine(ws, request, wait)
    except Refused as refusal:
        with store.write():
            events.add(store, ws.now, "refused", ws.session, why=refusal.message, source=request.draft.source)
        raise
    old = find_memory(ws, request.replaces) if request.replaces else None
    if old and old.scope != store.scope:
        remedy = "Give the global scope as well." if old.scope == "global" else "Leave out the global scope."
        raise HippoError(f"{old.id} is a {old.scope} memory, so nothing was saved.", remedy)
    if old and old.live and same_text(old.text, request.draft.text):
        old = None  # it is only said again
    if old:
        from hippo.memories.correct import replace

        saved = Saved(replace(ws, old.id, request.draft, approved=not quote, stays_a_rule=not request.ends_a_rule))
        saved.replaced = old
    else:
        saved = Saved(remember(ws, request.draft, store))
    if quote:
        with store.write():
            quotes.add(store, saved.memory.id, quote)
    if saved.memory.rule and saved.memory.shared and not quote and RULE_FILES in ws.store.meta:
        from hippo.memories.rule_blocks import renew_blocks

        renew_blocks(ws)
    saved.nearest = _nearest(ws, saved.memory)
    if saved.memory.rule:
        lines = [line(rule) for rule in live_rules(ws) if not (rule.pinned or rule.untrusted)]
        saved.rules_left_out = len(lines) - len(context.block(RULES.heading, lines, ws.settings[RULES.setting], "")[1])
    if request.draft.checks:
        from hippo.rules.trial import try_on_the_past

        saved.trial = try_on_the_past(ws, saved.memory.checks)
    return saved


def _nearest(ws: Workspace, memory: Memory) -> list[Memory]:
    """The live memories most like it, in the project and the global store. The agent's own notes are among them."""
    from hippo.memories.neighbours import Neighbours

    near = [pair for store in ws.stores() for pair in Neighbours(store).of(memory) if pair[0].live]
    near.sort(key=lambda pair: -pair[1])
    return [other for other, likeness in near if likeness >= _NEAR and not other.untrusted][:_MOST_NEAREST]
