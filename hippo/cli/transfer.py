"""import and export."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from hippo.base import HippoError
from hippo.base.files import write_text
from hippo.cli.common import command
from hippo.cli.reports import Report, wrapped
from hippo.importers import detect
from hippo.importers.hippocampus import default_path as hippocampus_path
from hippo.importers.import_export import Imported, export, take_in, target
from hippo.memories import Memory
from hippo.memories.memory_lines import marks
from hippo.memories.prepare import prepare
from hippo.project import hippo_home
from hippo.setup import move_over
from hippo.store import Store
from hippo.store.workspace import Workspace
from hippo.text import clean, clip, count
from hippo.upkeep.refresh import refresh

_SHOWN = 10


@command("import", refreshes=False)
@click.argument("paths", nargs=-1)
@click.option("--claude", "guides", multiple=True, metavar="FILE", help="A CLAUDE.md; the same as naming it.")
@click.option("--hippocampus", is_flag=True, help="hippocampus-mcp's store, from where that tool keeps it.")
@click.option("--move-over", "moving", is_flag=True, help="Take over from hippo-memory, keeping its store.")
@click.option("--keep-hooks", is_flag=True, help="With --move-over: leave its hooks and its CLAUDE.md block.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and change nothing.")
@click.option("--global", "everywhere", is_flag=True, help="Into the global store.")
@click.option("--tag", "tags", multiple=True, help="Tag all that is added; may be repeated.")
def import_command(
    ws: Workspace,
    paths: tuple[str, ...],
    guides: tuple[str, ...],
    hippocampus: bool,
    moving: bool,
    keep_hooks: bool,
    dry_run: bool,
    everywhere: bool,
    tags: tuple[str, ...],
) -> Report:
    """Import JSON Lines, Markdown, text, or a store of hippo-memory or hippocampus-mcp.

    \b
    hippo import MISTAKES.md --tag mistakes --dry-run
    """
    paths += guides
    if hippocampus:
        paths += (hippocampus_path(),)
    if moving and paths:
        raise HippoError("--move-over takes no file.", "Run it in the project that has hippo-memory's .hippo folder.")
    if moving:
        return _move_over(ws, everywhere, dry_run, keep_hooks, tags)
    if not paths:
        raise HippoError("Nothing was named to import.", "Give a file or a folder, --hippocampus or --move-over.")
    return _report(_import(ws, paths, everywhere, dry_run, tags), dry_run)


def _import(
    ws: Workspace, paths: Sequence[str], everywhere: bool, dry_run: bool, tags: Sequence[str]
) -> list[Imported]:
    ws.require_unpaused()
    prepare(Memory("The tags are checked once, not for each draft.", tags=tuple(tags)))
    sources = [found for path in paths for found in detect.read(path, "" if everywhere else ws.project.root)]
    ws.create = not (dry_run or everywhere)  # only now, so that a mistyped path leaves no store behind
    refresh(ws)
    with target(_store(ws, everywhere, create=not dry_run), dry_run) as store:
        return [take_in(ws, store, found, tags) for found in sources]


def _move_over(ws: Workspace, everywhere: bool, dry_run: bool, keep_hooks: bool, tags: Sequence[str]) -> Report:
    folder = hippo_home() if everywhere else os.path.join(ws.project.root, ".hippo")
    if not dry_run:
        move_over.finish_swap(folder, everywhere)
    results = []
    said = [f"There is no store of hippo-memory in {folder}."]
    if move_over.has_foreign_store(folder) if everywhere else ws.project.foreign_store:
        results = _import(ws, [folder], everywhere, dry_run, tags)
        said = [f"Would keep the original in {os.path.join(folder, move_over.KEPT)}."]
    if results and not dry_run:
        ws.close()
        said = [f"hippo's store is now {folder}. The original is in {move_over.swap(folder, everywhere)}."]
    steps = [] if keep_hooks else move_over.remove_leftovers(ws.project, everywhere, dry_run)
    said += [step.text for step in steps]
    if not everywhere and move_over.has_foreign_store(hippo_home()):
        said.append("It has a global store too: `hippo import --move-over --global`.")
    report = _report(results, dry_run, said)
    report.failed |= any(step.outcome == "failed" for step in steps)
    return report


def _store(ws: Workspace, everywhere: bool, create: bool) -> Store:
    if not everywhere:
        return ws.store
    return ws.global_store if create or ws.stores()[1:] else Store("", "global")


def _report(results: list[Imported], dry_run: bool, closing: list[str] | None = None) -> Report:
    def places(name: str) -> list[dict[str, str]]:
        return [{"path": r.found.path, "place": at, "why": why} for r in results for at, why in getattr(r, name)]

    data = {
        "imported": sum(len(result.stored) for result in results),
        "known": sum(result.known for result in results),
        "refused": places("barred"),
        "problems": places("problems"),
        "remarks": [remark for result in results for remark in result.found.remarks] + (closing or []),
        "dry_run": dry_run,
        "memories": [{"id": m.id, "text": m.text, "status": m.status} for result in results for m in result.stored],
    }
    lines = [line for result in results for line in _lines(result, dry_run)] + (closing or [])
    report = Report(data, map(clean, lines), failed=bool(data["problems"]))
    for result in (result for result in results if result.problems):
        report.errors += map(clean, [f"hippo: could not read, in {result.found.path}:", *_listed(result.problems)])
    if report.failed:
        report.errors.append("Mend those and import again: what is already in is not added twice.")
    return report


def _listed(named: list[tuple[str, str]]) -> Iterator[str]:
    yield from (f"  {place}: {clip(why, 300)}" for place, why in named[:_SHOWN])
    if len(named) > _SHOWN:
        yield f"  … and {len(named) - _SHOWN:,} more; --json lists them all."


def _lines(result: Imported, dry_run: bool) -> Iterator[str]:
    for memory in result.stored if dry_run else ():
        yield "+" + wrapped(memory.text + "".join(f" [{mark}]" for mark in marks(memory)))[1:]
    statuses = Counter(memory.status for memory in result.stored if not memory.live)
    parts = [
        f"{'Would import' if dry_run else 'Imported'} {count(len(result.stored), 'memory', 'memories')} "
        f"from {result.found.path} ({result.found.format})"
        + "".join(f", {number:,} of them {status}" for status, number in sorted(statuses.items())),
    ]
    if result.known:
        parts.append(f"{result.known:,} already known")
    if result.barred:
        parts.append(f"{len(result.barred):,} retired here and left so")
    if result.problems:
        parts.append(f"{len(result.problems):,} could not be read")
    yield "; ".join(parts) + "."
    yield from _listed(result.barred)
    yield from result.found.remarks


@command("export")
@click.argument("path", required=False)
@click.option("--global", "everywhere", is_flag=True, help="The global store.")
def export_command(ws: Workspace, path: str | None, everywhere: bool) -> Report:
    """Write every memory, with its verdict and links, as JSON Lines: to a file, or to standard output.

    \b
    hippo export memories.jsonl
    """
    records = list(export(_store(ws, everywhere, create=False)))
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    if not path or path == "-":
        return Report({"memories": records}, lines)
    real = os.path.realpath(path)
    if not os.path.isdir(os.path.dirname(real)):
        raise HippoError(f"There is no folder {os.path.dirname(path)}.", "Make it first, or give another path.")
    if os.path.exists(real) and not (os.path.isfile(real) and _is_export(real)):
        raise HippoError(f"{path} exists and is not an export.", "Give another name, or delete it first.")
    if os.path.exists(real) and _is_anothers(real, [record["id"] for record in records]):
        remedy = "Run it in that project's folder, give another name, or delete the file first."
        raise HippoError(f"{path} is an export of another store, so it was left as it is.", remedy)
    write_text(real, "".join(line + "\n" for line in lines))
    said = f"Exported {count(len(records), 'memory', 'memories')} to {path}."
    return Report({"exported": len(records), "path": path}, said)


def _is_export(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(7) in (b"", b'{"id": ')


def _is_anothers(export: str, ids: list[str]) -> bool:
    """Whether it has memories, and none of these."""
    with open(export, encoding="utf-8", errors="replace") as file:
        held = {line.split('"')[3] for line in file if line.startswith('{"id": "')}
    return bool(held) and held.isdisjoint(ids)
