"""Sleep's check of which memories' branches are merged into the branches that the user works on."""

from __future__ import annotations

import time

from hippo.base.lean import digest
from hippo.memories import NO_BRANCH, Memory, branch_notes
from hippo.memories.branch_notes import Merge, Tip
from hippo.project import Project
from hippo.project.branches import Branches
from hippo.store.workspace import Workspace

_RECENT_BRANCHES = 5  # prepared besides those that are checked out, since the user may switch to one before a sleep
_SECONDS = 10  # what is left over waits for the next sleep, and its memories name their branch until then
_HEADS_TRIED = 3
_ALWAYS = float("inf")


def check_branches(ws: Workspace) -> None:
    """Raises NoAnswer, and keeps what it had found by then."""
    store = ws.store
    from_branch: dict[str, list[Memory]] = {}
    for memory in reversed(branch_notes.from_branches(store)):
        if memory.origin.branch not in NO_BRANCH:
            from_branch.setdefault(memory.origin.branch, []).append(memory)
    if not from_branch:
        return
    checkouts = [ws.project.root, *ws.project.worktrees]
    branches = Branches(ws.project.root, checkouts)
    checked_out = [Project(ws.project.root, checkout).branch for checkout in checkouts]
    wanted = [*checked_out, branches.trunk, *list(branches.local)[:_RECENT_BRANCHES]]
    targets = [name for name in dict.fromkeys(wanted) if name in branches.local]
    tips = _note_tips(ws, branches, from_branch)
    known = {(merge.here, merge.branch): merge for merge in branch_notes.merges(store)}
    with store.write():
        store.set("trunk", branches.trunk or None)
        for merge in known.values():
            if merge.here not in branches.local:
                branch_notes.drop_merge(store, merge)

    deadline = time.monotonic() + _SECONDS
    for here in targets:
        for tip in tips:
            if tip.branch == here or not tip.commit or time.monotonic() > deadline:
                continue
            taught = sorted(from_branch[tip.branch], key=_time)
            before = known.get((here, tip.branch), Merge(here, tip.branch, 0.0, ""))
            is_open = tip.branch in checked_out
            inputs = digest(f"{branches.local[here]} {tip.commit} {is_open} {len(taught)} {_time(taught[-1])}")
            if inputs == before.inputs:
                continue
            if tip.branch == branches.trunk:
                until = _trunk_merged_until(branches, here, tip, taught)
            elif _time(taught[-1]) <= before.until < _ALWAYS:
                continue  # merged once is merged for good, even after git has pruned the proof
            else:
                until = _merged_until(branches, here, tip, taught, is_open)
                if before.until < _ALWAYS:
                    until = max(until, before.until)
            with store.write():
                branch_notes.save_merge(store, Merge(here, tip.branch, until, inputs))


def _time(memory: Memory) -> float:
    return memory.origin.time or memory.created


def _note_tips(ws: Workspace, branches: Branches, from_branch: dict[str, list[Memory]]) -> list[Tip]:
    """Where each branch is or last was."""
    before = branch_notes.tips(ws.store)
    tips = []
    for branch, taught in from_branch.items():
        commit = branches.local.get(branch)
        if not commit:
            seen_at = [before[branch].commit] if branch in before else []
            commit = branches.last_tip(branch, [*seen_at, max(taught, key=_time).origin.head])
        tips.append(Tip(branch, commit, deleted=branch not in branches.local and branch not in branches.remote))
    if set(tips) != set(before.values()):
        with ws.store.write():
            branch_notes.replace_tips(ws.store, tips)
    return tips


def _trunk_merged_until(branches: Branches, here: str, tip: Tip, taught: list[Memory]) -> float:
    """The trunk is always ahead of other branches, so what counts is the commit at which a memory was saved."""
    lacking = branches.lacking(branches.local[here], tip.commit)
    until = 0.0
    for memory in taught:
        if memory.origin.head in lacking:
            return until
        until = _time(memory)
    return _ALWAYS


def _merged_until(branches: Branches, here: str, tip: Tip, taught: list[Memory], is_open: bool) -> float:
    target = branches.local[here]
    lacking = branches.lacking(target, tip.commit)
    if not lacking and is_open and not branches.moved_to(tip.branch):
        return 0.0  # it has only been started: its work is not committed yet
    if not lacking or branches.is_squashed(tip.commit, target):
        return _time(taught[-1])
    # A long-lived branch goes on after others have started from it or merged it.
    own = branches.moved_to(tip.branch) - lacking
    earlier = [memory for memory in reversed(taught) if memory.origin.head in own]
    for memory in earlier[:_HEADS_TRIED]:
        if not branches.lacking(target, memory.origin.head):
            return _time(memory)
    return 0.0
