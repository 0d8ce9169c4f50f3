"""fact and ask."""

from __future__ import annotations

import click

from hippo.actions.memories import facts
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report
from hippo.model.language.periods import moment_named
from hippo.model.memories.facts import ROLES
from hippo.words.text import clean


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
