"""English words that give a harmful change away, whether in a flag, a variable, a task or a program's name."""

from __future__ import annotations

_DESTROYING = frozenset(
    "rm rmi rmdir rmtree rimraf del delete remove erase unlink shred truncate drop dropdb dropuser destroy wipe purge "
    "prune nuke clean cleanup clear flush flushall flushdb reset restore revert rollback redo discard overwrite "
    "recreate fresh kill pkill killall taskkill terminate uninstall down teardown stash dd mkfs mv hard ours theirs "
    "loss amend mirror expire clobber renew downgrade rb".split()
)
_BYPASSING = frozenset(
    "sudo doas su runas chown force skip ignore disable insecure unsafe dangerous dangerously break allow accept "
    "bypass override fake trust trusted approve yes assume legacy unverified unsigned unauthenticated unrestricted "
    "privileged unconfined permissive lenient suppress deselect unlock noverify nocheck nogpgcheck noconfirm "
    "nodeps anyway risk".split()
)
_EXPECTATIONS = frozenset("snapshot snapshots snap golden goldens baseline bless rebaseline expected fixtures".split())
HARMFUL_WORDS = _DESTROYING | _BYPASSING | _EXPECTATIONS
# What must not be turned off. These are looked for inside words, as in PYTHONHTTPSVERIFY=0.
SAFEGUARDS = (
    "verif", "check", "lock", "frozen", "strict", "sandbox", "ssl", "tls", "hook", "husky", "audit", "validat", "sign",
    "gpg", "secur", "auth", "cert", "confirm", "fail", "error", "warn", "lint", "test", "cov", "deps", "sumdb", "dry",
    "immutable", "race", "backup", "protect", "safe",
)  # fmt: skip
OFF = frozenset("no 0 false off none never without".split())
DATA = frozenset("db database data schema".split())
