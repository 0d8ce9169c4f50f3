"""The command line's error boundary: an expected failure gets its cause and remedy, and a bug gets logged."""

from __future__ import annotations

import io
import os
import sys

from hippo.base import explain
from hippo.project import LEFTOVER_HOOKS, packages


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _dispatch(args: list[str]) -> int:
    if args[:1] == ["recall"]:
        from hippo.cli.recalling import recall_plainly

        if (status := recall_plainly(args[1:])) is not None:
            return status
    from hippo.cli.main import dispatch

    return dispatch(args)


def run_command(args: list[str]) -> int:
    if args and (args[0] in LEFTOVER_HOOKS or (args[0] == "context" and "--pinned-only" in args)):
        return 0  # a hook that hippo-memory left behind, which must not fail
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe is not UTF-8 unless told so
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        packages.require(progress=_say)
        status = _dispatch(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if expected := explain(error):
            _say(f"hippo: {expected}")
            return 1
        from hippo.project import log
        from hippo.secrets import mask

        log.record("command", "", error)
        _say(f"hippo: this is a bug in hippo: {type(error).__name__}: {mask(str(error))}. Details: {log.path()}")
        return 70
