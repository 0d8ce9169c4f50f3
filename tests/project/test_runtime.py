"""Finding a Python and building the private packages, on machines that lack one thing or another."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hippo import __version__
from hippo.base import HippoError
from hippo.project import installer, packages
from tests.host.release import INDEX_ENV, copy_of_plugin
from tests.support import HOOKS, ROOT, Box

PYTHON = str(Path(sys.executable).resolve())
# Stands in for uv: it "installs" the module `sample`, and counts its runs.
INSTALLER = """echo run >>"$HOME/installs"; sleep 0.2
while [ "$1" != --target ]; do shift; done
mkdir -p "$2" && echo "${SAMPLE:-}" >"$2/sample.py"
"""


@pytest.fixture
def machine(home, monkeypatch):
    """A PATH with no Python on it, and a home with a space. Gives a function that adds a program."""
    (folder := home.parent / "bin").mkdir()
    for name in ("sh", "git", "mkdir", "mv", "dirname", "readlink", "sleep"):
        (folder / name).symlink_to(shutil.which(name))
    (home / "a user").mkdir()
    monkeypatch.setenv("HOME", str(home / "a user"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("HIPPO_PYTHON")

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return folder / name

    return add


@pytest.fixture
def runtime(machine):
    return Path.home() / ".hippo/runtime"


@pytest.fixture
def sample(machine, monkeypatch):
    monkeypatch.setitem(packages.GROUPS, "sample", {"sample": "sample>=1"})
    monkeypatch.setattr(sys, "path", list(sys.path))
    return "sample"


def start(box, source="startup", **env):
    done = box.hook("SessionStart", box.payload("SessionStart", source=source), **env)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def test_with_no_python_the_user_is_told_once_a_session(box, machine):
    machine("python3", "exit 1")
    assert "Python 3.9 or newer" in json.loads(start(box))["systemMessage"]
    assert start(box, "compact") == ""
    for event in set(HOOKS) - {"SessionStart"}:
        done = box.hook(event, box.payload(event))
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "Python 3.9 or newer" in box.spawn("list").stderr


def test_a_store_stub_is_passed_over_and_a_shim_is_run_only_once(box, machine, runtime):
    machine("python3", 'echo "Python was not found; install it from the Microsoft Store"; exit 49')
    machine("py", f'echo run >>"$HOME/probes"; shift; exec "{PYTHON}" "$@"')
    assert [start(box), start(box)] == ["", ""]
    assert (runtime / "python").read_text() == PYTHON + "\n"
    assert (Path.home() / "probes").read_text() == "run\n"
    assert (box.store / "hippo.db").exists()


def test_another_python_is_found_when_the_recorded_one_is_gone(box, machine, runtime):
    runtime.mkdir(parents=True)
    (runtime / "python").write_text("/gone/python3\n")
    machine("python", f'exec "{PYTHON}" "$@"')
    assert start(box) == ""
    assert (runtime / "python").read_text() == PYTHON + "\n"


def test_a_wrong_hippo_python_and_missing_files_are_named(box):
    assert "HIPPO_PYTHON" in start(box, HIPPO_PYTHON="/gone/python3")
    plugin = copy_of_plugin(box.home / "plugin")
    (plugin / "hooks/session_start.py").unlink()
    assert "files are missing" in start(box, CLAUDE_PLUGIN_ROOT=str(plugin))
    done = box.hook("SessionStart", box.payload("SessionStart", source="startup"), CLAUDE_PLUGIN_ROOT="/gone")
    assert (done.returncode, done.stdout) == (0, b"")


def test_the_command_works_through_a_relative_link(box):
    (box.project / "hippo").symlink_to(os.path.relpath(ROOT / "bin/hippo", box.project))
    assert subprocess.run(["./hippo", "--version"], capture_output=True, text=True).stdout == f"hippo {__version__}\n"


def test_builds_at_once_install_once_and_clear_away_a_killed_one(machine, runtime, sample):
    machine("uv", INSTALLER)
    (runtime / "building-killed").mkdir(parents=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: packages.require(sample), range(4)))
    assert packages.available(sample)
    assert (Path.home() / "installs").read_text() == "run\n"
    assert not list(runtime.glob("building-*"))


def test_an_update_builds_anew_and_the_old_folder_goes_when_long_unused(machine, runtime, sample, monkeypatch):
    machine("uv", INSTALLER)
    folders = []
    for requirement in ("sample>=1", "sample>=2", "sample>=3"):
        monkeypatch.setitem(packages.GROUPS, sample, {"sample": requirement})
        packages.require(sample)
        folders.append(sys.path.pop())
    for folder, days in zip(folders, (30, 2, 30)):
        os.utime(folder, (0, time.time() - days * 86_400))
    assert packages.available(sample)
    assert [os.path.isdir(folder) for folder in folders] == [False, True, True]


def without_venv(machine, monkeypatch, pip):
    """A Python as Debian ships it, whose `-m pip` does this."""
    script = f'case "$*" in *"-m venv"*) exit 1 ;; *"-m pip"*) {pip}\n;; *) exec "{PYTHON}" "$@" ;; esac'
    monkeypatch.setattr(installer.sys, "executable", str(machine("debian-python", script)))


def test_with_no_ensurepip_the_interpreters_own_pip_is_used(machine, sample, monkeypatch):
    machine("uv", "exit 2")
    without_venv(machine, monkeypatch, INSTALLER)
    packages.require(sample)
    assert packages.available(sample)


def test_packages_that_do_not_import_are_not_published(machine, sample, monkeypatch):
    without_venv(machine, monkeypatch, INSTALLER)
    monkeypatch.setenv("SAMPLE", "raise ImportError('built for another machine')")
    with pytest.raises(HippoError, match="built for another machine"):
        packages.require(sample)
    assert not packages.available(sample)


def test_with_no_way_to_install_the_remedy_is_given_and_only_a_person_retries(machine, sample, monkeypatch):
    without_venv(machine, monkeypatch, 'echo "No module named pip" >&2; exit 1')
    for _ in range(2):
        with pytest.raises(HippoError, match="Install uv or pip"):
            packages.require(sample)
        machine("uv", INSTALLER)
    packages.require(sample, progress=str)
    assert packages.available(sample)


@pytest.mark.slow
def test_the_first_command_builds_the_real_packages(home, machine, runtime):
    machine("python3", f'exec "{PYTHON}" "$@"')
    box = Box(home / "project", Path.home())
    first, second = (box.spawn("remember", "Use pnpm", **INDEX_ENV) for _ in range(2))
    assert "installing" in first.stderr and "Remembered" in first.stdout, first.stderr
    assert (second.stderr, len(list(runtime.glob("core-*")))) == ("", 1)


@pytest.mark.skipif(sys.version_info < (3, 11), reason="tomllib is new in Python 3.11")
def test_the_plugin_installs_what_the_package_requires():
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {packages.CORE: project["dependencies"], **project["optional-dependencies"]}
    for group, wanted in packages.GROUPS.items():
        required = [Requirement(each) for each in declared[group]]
        here = [(each.name, each.specifier) for each in required if not each.marker or each.marker.evaluate()]
        assert {(each.name, each.specifier) for each in map(Requirement, wanted.values())} == set(here)
