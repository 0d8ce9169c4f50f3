"""Seeing the rules, and editing, retiring or widening one in a step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from hippo.base import HippoError
from hippo.checks.check import described
from hippo.memories import LIVE, Memory, correct, is_id, memory_lines, memory_table, mirrors, quotes
from hippo.memories.injection import live_rules
from hippo.memories.memory_table import find_memory
from hippo.memories.prepare import prepare
from hippo.memories.quotes import Quote
from hippo.memories.remember import remember
from hippo.project.git import git
from hippo.rules.saving import project_check
from hippo.store.workspace import Workspace
from hippo.text import clip, context, count, day_of, iso, same_text, spelling

_MOST_CANDIDATES = 5


class Rule(NamedTuple):
    memory: Memory
    quotes: list[Quote]

    def public(self) -> dict[str, Any]:
        said = [{"text": q.text, "ref": q.ref, "session": q.session, "time": iso(q.time)} for q in self.quotes]
        return self.memory.public() | {"quotes": said}

    def details(self) -> list[str]:
        """A line each for the user's words, the check, and how it has fared."""
        memory = self.memory
        lines = [f'Said on {day_of(quote.time)}: "{clip(quote.text, 200)}"' for quote in self.quotes[-2:]]
        if memory.checks:
            lines.append(f"Refuses {described(memory.checks)}. It has refused {count(memory.refused, 'call')}.")
        if memory.taught > 1:
            lines.append(f"Had to be said again {count(memory.taught - 1, 'time')}.")
        return lines


def rules(ws: Workspace) -> list[Rule]:
    return [Rule(memory, quotes.behind(ws.store_of(memory.scope), memory)) for memory in live_rules(ws)]


def rules_text(found: list[Rule], budget: int) -> str:
    items = [
        "\n  ".join([memory_lines.line(rule.memory), *(context.inert(line) for line in rule.details())])
        for rule in found
    ]
    return context.block("The rules:", items, budget, "`hippo rules`")[0] or f"{context.SIGN} There are no rules."


def named(ws: Workspace, given: str) -> Memory:
    """The memory with this id, or the only live one that has these words. A rule goes before any other."""
    given = given.strip().strip("\"'“”")
    if not given:
        raise HippoError("Say which one.", "Give its id, or a few of its words.")
    if is_id(given.lower()) and any(memory_table.starting_with(store, given.lower()) for store in ws.stores()):
        return find_memory(ws, given)
    words = spelling(given.rstrip("…"))
    live = [memory for store in ws.stores() for memory in memory_table.listed(store, LIVE)]
    having = [memory for memory in live if words and set(words) <= set(spelling(memory.text))]
    in_order = [memory for memory in having if " ".join(words) in " ".join(spelling(memory.text))]
    whole = [memory for memory in in_order if same_text(memory.text, given)]
    found = whole or in_order or having
    found = [memory for memory in found if memory.rule] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise HippoError(f"No memory has the words {clip(given, 80)!r}, so nothing was changed.", "Give its id.")
    listed = "\n".join(clip(memory_lines.line(memory), 160) for memory in found[:_MOST_CANDIDATES])
    raise HippoError(f"{len(found)} memories have those words, so nothing was changed.", f"Give an id:\n{listed}")


def _rule(ws: Workspace, given: str) -> Memory:
    memory = named(ws, given)
    if not (memory.rule and memory.live):
        raise HippoError(f"{memory.id} is not a rule that is in force.", "`hippo rules` shows those that are.")
    return memory


def retire(ws: Workspace, given: str) -> tuple[Memory, str]:
    """Make any memory dormant. Returns it, and what to tell the user."""
    memory = correct.forget(ws, named(ws, given).id)
    said = f'{memory.id} is dormant, and no longer given: "{clip(memory.text, 200)}".'
    said += f" To undo: `hippo restore {memory.id}`."
    for earlier in correct.replaced_by(ws.store_of(memory.scope), memory)[:1]:
        said += f' It had replaced "{clip(earlier.text, 200)}", which `hippo restore {earlier.id}` brings back.'
    return memory, said


def edit(
    ws: Workspace, given: str, text: str = "", check: Mapping[str, object] | None = None, until: str | None = None
) -> tuple[Memory, list[str]]:
    """What is not given stays as it is. An empty check or date takes that away."""
    rule = _rule(ws, given)
    if not text.strip() and check is None and until is None:
        raise HippoError("There is nothing to change.", "Give the new words, a check or an end date.")
    draft = Memory(text.strip() or rule.text, until=rule.until if until is None else until)
    draft.checks = rule.checks if check is None else project_check(ws, check)
    prepare(draft)
    if draft.until and draft.until < day_of(ws.now):
        raise HippoError(f"{draft.until} has passed, so nothing was changed.", "To end the rule now, retire it.")
    if not same_text(draft.text, rule.text):
        _, rule = correct.supersede(ws, rule.id, draft.text, rewording=True)
    rule = correct.amend(ws, rule.id, draft.checks, draft.until)
    lines = [f'{rule.id} now says "{clip(rule.text, 200)}"' + (f", until {rule.until}." if rule.until else ".")]
    if rule.checks:
        lines.append(f"It refuses {described(rule.checks)}.")
    if check and rule.checks:
        from hippo.rules.trial import try_on_the_past

        lines += try_on_the_past(ws, rule.checks).sentences()
    return rule, lines


def make_global(ws: Workspace, given: str) -> tuple[Memory, str]:
    """The project's own copy is retired, unless it is committed, since teammates then go by it."""
    rule = _rule(ws, given)
    if rule.scope == "global":
        raise HippoError(f"{rule.id} holds in every project already.")
    draft = Memory(rule.text, rule=True, kind=rule.kind, tags=rule.tags, pinned=rule.pinned, until=rule.until)
    draft.checks = rule.checks
    draft.taught = rule.taught
    draft.refused = rule.refused
    new = remember(ws, draft, ws.global_store).memory
    with ws.global_store.write():
        for quote in quotes.of(ws.store, rule.id):
            quotes.add(ws.global_store, new.id, quote)
    said = f'"{clip(new.text, 200)}" now holds in every project, as {new.id}.'
    if git(ws.project.root, "ls-files", "--", mirrors.path_of(ws.store, mirrors.name_of(rule))):
        return new, f"{said} {rule.id} is committed, and stays for your teammates."
    correct.forget(ws, rule.id)
    return new, said
