"""The one pool of processes for bulk work. It only saves time: whatever a process fails to do is done by the caller."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Task = TypeVar("Task")
Result = TypeVar("Result")

_WORTH_A_POOL = 8_000_000  # bytes of work
_MOST_PROCESSES = 6  # more would only wait for the caller, which alone writes
_BELOW_NORMAL_PRIORITY = 0x4000  # on Windows


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def processes_for(cores: int) -> int:
    """A large machine keeps one core for the caller and one for the user."""
    return 0 if cores < 2 else max(2, min(cores - 2, _MOST_PROCESSES))


class Pool:
    """`size` is the bytes of work ahead. For a little work no process is started."""

    def __init__(self, size: int) -> None:
        self._executor: ProcessPoolExecutor | None = None
        if size > _WORTH_A_POOL and (processes := processes_for(cores())):
            # They are slow to import, and most sleeps have little to do.
            from concurrent import futures
            from multiprocessing import get_context

            # A forked process would share the caller's locks, databases and pipes to git.
            with suppress(OSError, NotImplementedError), _starting_afresh():
                self._executor = futures.ProcessPoolExecutor(processes, get_context("spawn"), _prepare)

    def __bool__(self) -> bool:
        """Whether it has processes."""
        return self._executor is not None

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def start(self, work: Callable[[Task], Iterator[Result]], task: Task) -> Iterator[Result]:
        """What `work(task)` yields. A process begins on it now; if there is none, it is done when it is asked for."""
        if self._executor:
            with suppress(OSError, RuntimeError), _starting_afresh():
                return _results(self._executor.submit(_all_of, work, task), work, task)
        return work(task)


@contextmanager
def _starting_afresh() -> Iterator[None]:
    """Around whatever may start a process, so that it runs nothing but hippo's modules.

    A new Python looks for its first modules in the working folder, where a clone may have a `signal.py`. And it would
    run the caller's script again, which for a hook is the hook. It starts with Ctrl-C blocked, as it would
    print a traceback until `_prepare` has run.
    """
    folder = os.getcwd()
    script = sys.modules["__main__"]
    os.chdir(os.path.dirname(os.__file__))
    sys.modules["__main__"] = ModuleType("__main__")
    if sys.platform != "win32":
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        os.chdir(folder)
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _results(future: Future[list[Result]], work: Callable[[Task], Iterator[Result]], task: Task) -> Iterator[Result]:
    """An error of the work's own comes again here, with its traceback."""
    yield from work(task) if future.exception() else future.result()


def _all_of(work: Callable[[Task], Iterator[Result]], task: Task) -> list[Result]:
    results = list(work(task))
    gc.collect(0)  # what the task left in cycles, which may hold a whole transcript
    return results


def _prepare() -> None:
    """Runs first in each process of the pool."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to report
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    gc.set_threshold(100_000)  # parsed JSON has no cycles to look for
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), _BELOW_NORMAL_PRIORITY)
    else:
        os.nice(10)


def _end_with_the_caller() -> None:
    """Or a process whose caller was killed would wait for its next task for ever."""
    from multiprocessing import parent_process

    if caller := parent_process():
        caller.join()
        os._exit(1)
