"""Sessions for the journal's tests."""

import time

from tests.support import assistant, bash, call, edit, timestamp, user


def todos(*items, **fields):
    listed = [{"content": text, "status": status, "activeForm": text} for text, status in items]
    return call("TodoWrite", {"todos": listed}, "Todos have been modified successfully.", **fields)


def days_ago(days):
    return timestamp(int(time.time() - days * 86_400))


def exporter(box, subject="invoice exporter", branch="parquet", commit="4be91c7", days=1):
    at = {"gitBranch": branch, "time": days_ago(days)}
    return [
        user(f"Move the {subject} from CSV to Parquet, and keep the column order", **at),
        *edit(f"{box.project}/src/export.py", **at),
        user("Finance reads the old endpoint every night, so leave the legacy route alone", **at),
        *bash("git commit -am 'Write Parquet'", f"[{branch} {commit}] Write Parquet\n 1 file changed", **at),
        *bash("gh pr create --fill", "https://github.com/example/shop/pull/96", **at),
        *todos(("Backfill the March invoices", "pending"), **at),
        assistant("The writer is done; I chose zstd because the files are 40% smaller.", **at),
    ]


def finish(box, session, *records):
    box.run("capture", box.append(session, *records))


def opening(box, request, session="new", source="startup"):
    """All that a new session is told up to its first request."""
    return box.fire("SessionStart", session, source=source) + box.prompt(request, session)


def put(box, path, text="x\n"):
    (box.project / path).parent.mkdir(parents=True, exist_ok=True)
    (box.project / path).write_text(text)
