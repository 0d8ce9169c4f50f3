"""Rules: noticing them, saving them on the user's words, giving them to sessions and checking calls against them.

This file gives a context the rules, and withdraws those that have been retired since.
"""

from __future__ import annotations

from hippo.base.lean import digest
from hippo.memories import memory_table
from hippo.memories.injection import MOST_RULES, REPOSITORYS_RULES, RULES, live_rules
from hippo.memories.memory_lines import line, memory_block
from hippo.text import clip, context, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.memories.injection import Injection

_WITHDRAWN = "No longer in force, so do not go by these any more:"
_MOST_NAMED = 5


def offer_rules(injection: Injection) -> list[Memory]:
    """Bring the context level with the rules. It costs little if it is already. Returns those that do not fit."""
    ws = injection.ws
    window = injection.window
    versions = [version for store in ws.stores() for version in memory_table.standing_versions(store)]
    stamp = digest(str(versions)) if versions else ""
    if window.notes.get("rules", "") == stamp:
        return []
    in_force = [name for name, _ in versions]
    _withdraw(injection, [name for name in window.notes.get("in_force", ()) if name not in in_force])
    window.note({"rules": stamp, "in_force": in_force[:MOST_RULES]})

    rules = [rule for rule in live_rules(ws) if not (rule.pinned or rule.untrusted)]
    wanted = injection.unseen(rules)
    # The budget is the context's, so a resumed session is not given the next best as well.
    held = sum(len(line(rule)) + 1 for rule in rules if injection.was_shown(rule.id) and rule not in wanted)
    budget = ws.settings["rule_budget"] - held
    own = [rule for rule in wanted if not rule.from_repository]
    came = [rule for rule in wanted if rule.from_repository]
    for kind, group in ((RULES, own), (REPOSITORYS_RULES, came)):
        if group and (not held or memory_block(kind.heading, group, budget)[1]):
            budget -= injection.give(kind, group, budget)
    return [rule for rule in wanted if rule not in injection.offered]


def _withdraw(injection: Injection, ids: list[str]) -> None:
    still_said = {rule.text for rule in live_rules(injection.ws)} if ids else ()  # as one that was made global is
    lines = []
    for name in ids:
        memory = next((found for store in injection.ws.stores() if (found := memory_table.get(store, name))), None)
        if not injection.was_shown(name) and not (memory and not injection.not_loaded([memory])):
            continue
        if not memory:
            lines.append(f"- [{name}] (erased)")
        elif memory.cautions.not_checked_out:
            lines.append(context.inert(f"- [{name}, not on this branch] {clip(memory.text, 300)}"))
        elif not (memory.live or injection.was_shown(memory.successor) or memory.text in still_said):
            lines.append(context.inert(f"- [{name}, {memory.status}] {clip(memory.text, 300)}"))
    text, _ = context.block(_WITHDRAWN, lines, injection.room(2000), "`hippo rules` has those in force")
    injection.say(text, "withdrawn rules", ids)


def left_out_notice(left_out: list[Memory]) -> str:
    """For the user."""
    lines = [
        f"hippo: {count(len(left_out), 'rule')} did not fit into this session's start, and will come only with a "
        "prompt that matches. Retire or shorten some (/hippo:rules), or raise `rule_budget`."
    ]
    lines += [f"  {rule.id}  {clip(rule.text, 80)}" for rule in left_out[:_MOST_NAMED]]
    if len(left_out) > _MOST_NAMED:
        lines.append(f"  and {', '.join(rule.id for rule in left_out[_MOST_NAMED:])}")
    return "\n".join(lines)
