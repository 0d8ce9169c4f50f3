"""Whether Codex has hippo's plugin, and runs its hooks. Codex passes over an untrusted hook without a word."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from hippo.agents.records import as_object
from hippo.base.files import read_object
from hippo.project import packages
from hippo.text import count
from hippo.text.finding import NOTE, OK, PROBLEM, Finding

if TYPE_CHECKING:
    from hippo.agents.records import Record

HOOKS_FILE = "hooks/codex.json"
_REMEDY = "In Codex, open /hooks and trust hippo's. Each update of the plugin needs that again."


def _configuration(folder: str) -> Record:
    """Empty if Codex has none that it could read itself."""
    if not os.path.isfile(os.path.join(folder, "config.toml")):
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    elif packages.available():
        import tomli as tomllib
    else:
        return {}
    try:
        with open(os.path.join(folder, "config.toml"), encoding="utf-8-sig") as file:
            return tomllib.loads(file.read())
    except (OSError, ValueError):
        return {}


def plugins_on(folder: str) -> list[str]:
    plugins = as_object(_configuration(folder).get("plugins"))
    return [name for name in plugins if name.startswith("hippo@") and as_object(plugins[name]).get("enabled", True)]


def _untrusted_events(folder: str, plugin: str) -> list[str]:
    states = as_object(as_object(_configuration(folder).get("hooks")).get("state"))
    versions = os.path.join(folder, "plugins", "cache", plugin.partition("@")[2], "hippo")
    installed = max(glob.glob(os.path.join(glob.escape(versions), "*", HOOKS_FILE)), key=os.path.getmtime, default="")
    untrusted = []
    for event in read_object(installed).get("hooks", ()) if installed else ("SessionStart",):
        key = re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
        state = as_object(states.get(f"{plugin}:{HOOKS_FILE}:{key}:0:0"))
        if not state.get("trusted_hash") or state.get("enabled") is False:
            untrusted.append(event)
    return untrusted


def findings(folder: str, last_start: Callable[[], float], last_hook: float) -> list[Finding]:
    """Only Codex can tell whether a trust has lapsed, so that is judged by the last session in this project."""
    found = []
    for plugin in plugins_on(folder):
        if events := _untrusted_events(folder, plugin):
            said = f"These hooks are not yet trusted, or are off, so Codex does not run them: {', '.join(events)}."
            found.append(Finding("codex", PROBLEM, said, _REMEDY))
        elif last_start() > max(last_hook, os.path.getmtime(os.path.join(folder, "config.toml"))):
            said = "No hook ran in the last Codex session here. Unless hippo was paused, they are no longer trusted."
            found.append(Finding("codex", NOTE, said, _REMEDY))
        else:
            found.append(Finding("codex", OK, "the plugin is on, and its hooks are trusted"))
    return found


def unreadable(rollouts: list[str]) -> list[Finding]:
    """Without its header, nothing tells whose project a rollout is."""
    if not rollouts:
        return []
    said = f"{count(len(rollouts), 'session')} of Codex's, of this project or another, cannot be read: {rollouts[0]}"
    remedy = "The file is damaged or of a newer format. A .zst also needs the package backports.zstd."
    return [Finding("transcripts", NOTE, ", ".join([said, *rollouts[1:5]]), remedy)]
