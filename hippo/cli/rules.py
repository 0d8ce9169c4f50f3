"""rules."""

from __future__ import annotations

import click

from hippo.base import HippoError
from hippo.cli.common import check_options, command
from hippo.cli.reports import Report, memory_entry, styled, text_argument, wrapped
from hippo.rules import managing
from hippo.store.workspace import Workspace


@command("rules")
@click.argument("action", required=False, type=click.Choice(["edit", "retire", "global"]))
@click.argument("words", nargs=-1, metavar="[ID [TEXT] | WORDS]")
@click.option("--write", "path", metavar="FILE", help="Keep the rules in a marked block of this file.")
@click.option("--until", metavar="DATE", help='With edit: its last day, or "" for none.')
@click.option("--no-check", is_flag=True, help="With edit: take its check away.")
@check_options
def rules_command(
    ws: Workspace,
    action: str | None,
    words: tuple[str, ...],
    path: str | None,
    until: str | None,
    no_check: bool,
    **check: tuple[str, ...],
) -> Report:
    """Show the rules with your words and their checks, or change one.

    \b
    hippo rules
    hippo rules edit m3f9a1c2e "Use pnpm, never npm" --on-command npm
    hippo rules retire use pnpm
    hippo rules global m3f9a1c2e
    hippo rules --write AGENTS.md
    """
    has_check = any(check.values())
    if (action != "edit" and (has_check or no_check or until is not None)) or (action and path is not None):
        raise HippoError("Those options do not go together.", "`hippo rules --help` has an example of each use.")
    if has_check and no_check:
        raise HippoError("--no-check takes the check away.", "Give it or a new check, not both.")
    if path is not None:
        from hippo.memories.rule_blocks import write_block

        block = write_block(ws, path)
        return Report({"file": block.path, "rules": [rule.public() for rule in block.rules]}, block.sentences())
    if action == "edit":
        new_check = check if has_check or no_check else None
        rule, lines = managing.edit(ws, "".join(words[:1]), text_argument(words[1:]), new_check, until)
        return Report(rule.public(), lines)
    if action:
        rule, said = (managing.retire if action == "retire" else managing.make_global)(ws, " ".join(words))
        return Report(rule.public(), said)
    found = managing.rules(ws)
    lines = []
    for listed in found:
        lines += [memory_entry(listed.memory), *(styled(wrapped(line, "    "), dim=True) for line in listed.details())]
    nothing = 'No rules yet. Correct your agent as you work, or try: hippo remember "…" --rule'
    return Report({"rules": [listed.public() for listed in found]}, lines or nothing)
