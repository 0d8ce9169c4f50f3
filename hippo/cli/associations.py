"""muse, dream, bridge, assist, fact and ask."""

from __future__ import annotations

import click

from hippo.cli.common import command
from hippo.cli.reports import Report, memory_entry, styled, text_argument, wrapped
from hippo.memories import facts
from hippo.memories.hypervectors import ROLES
from hippo.memories.memory_table import find_memory
from hippo.store.workspace import Workspace
from hippo.text import clean
from hippo.text.periods import moment_named


@command("muse", quick=True)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 200), default=10, show_default=True, help="At most this many.")
def muse_command(ws: Workspace, query: tuple[str, ...], limit: int) -> Report:
    """Wander from a query along links, waking faded memories on the way.

    \b
    hippo muse flaky checkout tests
    """
    from hippo.memories.muse import muse

    found = muse(ws, text_argument(query), limit)
    lines = [f"{memory_entry(one.memory)}\n{styled(wrapped(one.route()), dim=True)}" for one in found]
    return Report({"memories": [one.public() for one in found]}, lines or "Nothing matches that to start from.")


@command("dream")
@click.option("--limit", type=click.IntRange(1, 200), default=5, show_default=True, help="At most this many.")
def dream_command(ws: Workspace, limit: int) -> Report:
    """Propose bridges between memories that share a neighbour.

    \b
    hippo dream --limit 3
    """
    from hippo.memories.dream import dream

    found = dream(ws, limit)
    lines = [
        f"{memory_entry(b.one)}\n{memory_entry(b.other)}\n"
        + styled(f"Both are linked to {b.through.id}: hippo bridge accept|reject {b.one.id} {b.other.id}\n", dim=True)
        for b in found
    ]
    return Report({"bridges": [bridge.public() for bridge in found]}, lines or "There is no bridge to propose.")


@command("bridge", quick=True)
@click.argument("verdict", type=click.Choice(["accept", "reject"]))
@click.argument("ids", nargs=2, metavar="ID ID")
def bridge_command(ws: Workspace, verdict: str, ids: tuple[str, str]) -> Report:
    """Accept or reject a bridge between two memories.

    \b
    hippo bridge accept m3f9a1c2e m77b0d415
    """
    from hippo.memories.dream import decide

    said = decide(ws, *ids, verdict == "accept")
    return Report({"ids": [find_memory(ws, given).id for given in ids], "accepted": verdict == "accept"}, said)


@command("assist", quick=True)
@click.argument("message", nargs=-1, required=True)
def assist_command(ws: Workspace, message: tuple[str, ...]) -> Report:
    """Say what a message calls for. It reads, and only suggests writes.

    \b
    hippo assist "From now on we deploy on Tuesdays"
    """
    from hippo.recall.assist import assist

    advice = assist(ws, text_argument(message))
    return Report(advice.public(), advice.lines())


@command("fact", writes=True, quick=True)
@click.argument("subject")
@click.argument("predicate")
@click.argument("object")
@click.option("--time", metavar="DATE", help="When it began to hold; by default, now.")
@click.option("--source", default="", help="Where it comes from.")
@click.option("--many", is_flag=True, help="This predicate holds many values, so a new one closes none.")
@click.option("--global", "everywhere", is_flag=True, help="It holds in every project.")
def fact_command(ws: Workspace, time: str | None, many: bool, everywhere: bool, **roles: str) -> Report:
    """Record a fact. A new value closes the old one.

    \b
    hippo fact staging "runs on" "Postgres 16" --time 2026-03-01 --source "ADR 12"
    """
    recorded = facts.record(ws, roles, moment_named(time, ws.now), many, everywhere=everywhere)
    closed = [fact.memory.id for fact in recorded.closed]
    return Report(recorded.written.public() | {"closed": closed}, recorded.sentence())


@command("ask", quick=True)
@click.argument("words", nargs=-1, metavar="[ROLE | SUBJECT PREDICATE [OBJECT]]")
@click.option("--subject", default="", help="The known subject.")
@click.option("--predicate", default="", help="The known predicate.")
@click.option("--object", default="", help="The known object.")
@click.option("--time", default="", metavar="DATE", help="The known day on which it began.")
@click.option("--source", default="", help="The known source.")
@click.option("--as-of", metavar="DATE", help="Answer as at the end of that day.")
@click.option("--all", "past", is_flag=True, help="Include the values that no longer hold.")
def ask_command(ws: Workspace, words: tuple[str, ...], as_of: str | None, past: bool, **known: str) -> Report:
    """Ask for one role of a fact: subject, predicate, object, time or source.

    Name the role and give the others as options, or write the fact with ? for what you want to know.

    \b
    hippo ask object --subject staging --predicate "runs on" --as-of 2026-02-01
    hippo ask "?" "runs on" "Postgres 16"
    """
    role = words[0] if len(words) == 1 else facts.missing_role(known)
    if len(words) > 1:
        given = dict(zip(ROLES, ("?" if word.lower() in ("who", "what") else word for word in (*words, "?")[:3])))
        wanted = [name for name, value in given.items() if value == "?"]
        if len(words) > 3:
            raise click.UsageError("A fact has three parts. Put quotes around a part of several words.")
        role = wanted[0] if wanted else "time"
        known |= {name: value for name, value in given.items() if value != "?"}
    found = facts.ask(ws, role, known, moment_named(as_of, ws.now, end=True), past)
    data = {"role": role, "answer": found[0].answer(role) if found else None}
    lines = [clean(facts.answer_line(fact, role)) for fact in found]
    return Report(data | {"facts": [facts.public(fact, role) for fact in found]}, lines or facts.UNKNOWN)
