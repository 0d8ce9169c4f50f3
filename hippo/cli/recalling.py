"""What `hippo recall` prints. Agents run it often, and importing click takes longer than the search itself."""

from __future__ import annotations

from hippo.cli.reports import Report, entry, memory_entry, run, styled, text_argument, wrapped
from hippo.recall.answer import MEMORIES, Query, answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hippo.store.workspace import Workspace


def recall_plainly(args: list[str]) -> int | None:
    """The exit status of a recall that has only words, `--json` and `--history`. Any other is left to click."""
    end = args.index("--") if "--" in args else len(args)
    flags = {word for word in args[:end] if word.startswith("-")}
    if not flags <= {"--json", "--history"}:
        return None
    query = [word for word in args[:end] if word not in flags] + args[end + 1 :]

    def work(ws: Workspace) -> Report:
        return recall_report(ws, Query(text_argument(query), history_only="--history" in flags))

    return run(work, "--json" in flags, writes=False, refreshes=True, quick=True)


def _reasons(why: Mapping[str, object]) -> str:
    def worded(value: object) -> str:
        return " ".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)

    return "why: " + "; ".join(
        f"{name.replace('_', ' ')} {worded(value)}" for name, value in why.items() if worded(value)
    )


def recall_report(ws: Workspace, query: Query, budget: int = 0, why: bool = False) -> Report:
    found = answer(ws, query, budget)
    lines = []
    for hit in found.memories:
        lines.append(memory_entry(hit.memory))
        if why:
            lines.append(styled(wrapped(_reasons(hit.why())), dim=True))
    for heading, items in found.sections.items():
        if heading != MEMORIES and items:
            if lines:
                lines.append("")
            lines += [styled(heading, bold=True), *map(entry, items)]
    lines += found.notes
    if found.turns or found.sessions:
        from hippo.history.gone import hint

        lines += hint(ws, [*(turn["session"] for turn in found.turns), *(entry["session"] for entry in found.sessions)])
    if found.omitted:
        lines.append(f"{found.omitted} more did not fit the budget.")
    data: dict[str, object] = {
        "memories": [hit.memory.public() | {"score": round(hit.score, 3), "why": hit.why()} for hit in found.memories],
        "history": found.turns,
        "withheld": [hit.memory.id for hit in found.withheld],
        "omitted": found.omitted,
        "commits": [commit.public() for commit in found.commits],
        "sessions": [],
        "notes": found.notes,
    }
    if found.sessions:
        from hippo.journal.notes import public

        data["sessions"] = list(map(public, found.sessions))
    if found.reasons:
        data["why"] = found.reasons.public()
    return Report(data, lines or "Nothing matches that.")
