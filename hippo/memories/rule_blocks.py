"""Keeping the project's rules in a marked block of an instruction file, for teammates who have no hippo."""

from __future__ import annotations

import os
from typing import NamedTuple

from hippo.base import HippoError
from hippo.memories import RULE_FILES, Memory
from hippo.memories.injection import live_rules
from hippo.project import foreign_files
from hippo.store.workspace import Workspace
from hippo.text import count, one_line

# Claude Code reads AGENTS.md only where it finds none of these.
_BEFORE_AGENTS_MD = ("CLAUDE.md", "CLAUDE.local.md", os.path.join(".claude", "CLAUDE.md"))
RULES_BLOCK = ("<!-- hippo:rules -->", "<!-- hippo:rules end -->")


class Block(NamedTuple):
    path: str
    changed: bool
    rules: list[Memory]
    waiting: list[Memory]  # not committable until they are kept or shared

    def sentences(self) -> list[str]:
        rules = count(len(self.rules), "rule")
        lines = [f"Wrote {rules} to {self.path}." if self.changed else f"{self.path} has the {rules} already."]
        if self.waiting:
            ids = " ".join(rule.id for rule in self.waiting)
            left_out = count(len(self.waiting), "rule")
            lines.append(f"Left out {left_out} that nobody has approved. `hippo review keep {ids}` adds them.")
        return lines


def _item(rule: Memory) -> str:
    text = rule.text.replace("<!--", "&lt;!--").replace("\n", "\n  ")
    files = " and ".join(f"`{anchor.path}`" for anchor in rule.anchors if not anchor.named)
    limits = [f"For {files}."] if files else []
    if rule.until:
        limits.append(f"This ends after {rule.until}.")
    return "\n  ".join([f"- {text}", *limits])


def _write(ws: Workspace, name: str, is_asked_for: bool) -> Block:
    """Unasked, it adds no rule that came with a commit: that would outlast the branch which brought it."""
    path = os.path.join(ws.project.checkout, name)
    own = [rule for rule in live_rules(ws) if rule.scope == "project" and not rule.untrusted]
    own.sort(key=lambda rule: (int(rule.created), rule.id))  # the same in every clone
    rules = [rule for rule in own if rule.shared]
    if not is_asked_for:
        present = one_line(foreign_files.text_with_block(path, RULES_BLOCK))
        rules = [rule for rule in rules if not rule.from_repository or one_line(_item(rule)) in present]
    body = ["", "## Rules", "", *map(_item, rules), ""] if rules else []
    changed = foreign_files.put_block(path, RULES_BLOCK, "\n".join(body))
    return Block(name, changed, rules, [rule for rule in own if not rule.shared])


def _name_in_project(ws: Workspace, path: str) -> str:
    """Empty if the path, or a link on the way, leads out of the checkout."""
    inside = os.path.join(os.path.realpath(ws.project.checkout), "")
    real = os.path.realpath(path)
    return real[len(inside) :] if real.startswith(inside) else ""


def _would_hide_agents_md(path: str) -> bool:
    for name in _BEFORE_AGENTS_MD:
        folder = path.removesuffix(name)
        if path.endswith(os.sep + name) and os.path.exists(os.path.join(folder, "AGENTS.md")):
            return not any(os.path.exists(os.path.join(folder, other)) for other in _BEFORE_AGENTS_MD)
    return False


def write_block(ws: Workspace, given: str) -> Block:
    """Add or renew the block. From then on it is renewed whenever somebody saves, retires, edits or shares a rule."""
    path = os.path.abspath(os.path.expanduser(given))
    name = _name_in_project(ws, path)
    if not name or os.path.isdir(path) or not path.lower().endswith((".md", ".mdc")):
        remedy = "Give one such as CLAUDE.md, AGENTS.md or .claude/rules/team.md."
        raise HippoError(f"{given[:200]!r} is not a Markdown file inside this project.", remedy)
    if _would_hide_agents_md(path):
        raise HippoError(
            f"Making {name} would stop Claude Code from reading the AGENTS.md beside it, so nothing was written.",
            "Write to AGENTS.md instead.",
        )
    block = _write(ws, name, is_asked_for=True)
    with ws.store.write():
        ws.store.refresh()
        ws.store.set(RULE_FILES, "\n".join(dict.fromkeys([*ws.store.meta.get(RULE_FILES, "").splitlines(), name])))
    return block


def renew_blocks(ws: Workspace) -> None:
    """A file that has lost its block, on this branch or for good, is left alone."""
    for name in ws.store.meta.get(RULE_FILES, "").splitlines():
        path = os.path.join(ws.project.checkout, name)
        if _name_in_project(ws, path) and os.access(path, os.W_OK) and foreign_files.has_block(path, RULES_BLOCK):
            _write(ws, name, is_asked_for=False)
