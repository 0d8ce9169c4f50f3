"""What a name such as `DB_PASSWORD`, `apiKey` or `token_file` says of the value beside it."""

from __future__ import annotations

import re

from hippo.secrets import values
from hippo.secrets.hints import FOREIGN

# From surest to least sure. SHORT is `pass`, `pwd` or `pw`, which have other meanings too.
PASSWORD, SHORT, SECRET, TOKEN, MAYBE, NOTHING = "password", "short", "secret", "token", "maybe", ""
_PASSWORDS = (*"password passwd passwort passphrase passcode kennwort senha wachtwoord".split(), *FOREIGN)
_SECRET_KEYS = tuple(
    "api access secret private signing encryption auth master license app account client subscription admin service "
    "role shared preshared hmac aes deploy application consumer write".split()
)
_OPEN_KEYS = tuple(
    "public pub publishable cache idempotency primary foreign sort partition object row dedup dedupe host site "
    "routing storage lock issue project query s3 gpg".split()
)
_NAMED_SECRETS = ("existing", "pull", "tls")  # Kubernetes refers to a secret by its name
_OPEN_TOKENS = tuple("page next continuation cursor sync cancellation pagination".split())
# After one of these, the name is about a secret and holds none: TOKEN_FILE, passwordMinLength.
_ABOUT = frozenset(
    "file path dir url uri name names id ids type count limit usage env length len min max size ttl expiry expires "
    "policy regex pattern field label prefix header endpoint arn ref version algorithm timeout address fingerprint "
    "error message at stdin".split()
)
_SAME = frozenset("value b 64 base plain text prod production dev staging old new confirmation".split())
_BEFORE = re.compile(
    r"[A-Za-z0-9_.-]*(?:(?:(?<=api)|(?<=API)|(?<=ccess)|(?<=ecret)|(?<=icense)|(?<=ache)|(?<=ublic)) )?$"
)


class Name:
    """The name around the word at `text[start:end]`. It ends at `stop`."""

    def __init__(self, text: str, start: int, end: int, stop: int) -> None:
        prefix = _BEFORE.search(text, max(0, start - 30), start)
        before = prefix[0] if prefix else ""
        self.whole = before + text[start:stop]
        self.word = text[start:end].lower()
        self.kind = _kind(before, text[start:end], text[end:stop])
        self.lead = text[max(0, start - 90) : start - len(before)]  # the text before the name
        self.is_flag = before.startswith("-")


def _kind(before: str, word: str, rest: str) -> str:
    """What the name says, from the word that was found and the parts before and after it."""
    later = values.words_of(rest)
    if not _ABOUT.isdisjoint(later):
        return NOTHING
    inside_word = before[-1:].isalpha() and word[0].islower()
    word = word.lower()
    earlier = before.lower().rstrip("_-. ")
    if word in _PASSWORDS or word == "passe":
        kind = PASSWORD
    elif word in ("pass", "pwd", "pw"):
        is_in_word = inside_word and word == "pw" and not earlier.endswith(("db", "user", "admin", "root"))
        if earlier.endswith(("by", "com", "sur")) or earlier + word == "oldpwd" or is_in_word:
            return NOTHING
        kind = SHORT
    elif word == "key":
        if earlier.endswith(_OPEN_KEYS):
            return NOTHING
        kind = SECRET if earlier.endswith(_SECRET_KEYS) else MAYBE
    elif word == "_pat" or (word == "secret" and earlier.endswith(_NAMED_SECRETS)):
        kind = MAYBE
    elif word == "token":
        kind = NOTHING if earlier.endswith(_OPEN_TOKENS) else TOKEN
    else:
        kind = SECRET if word in ("secret", "psk") else TOKEN
    if kind and not all(part in _SAME or part.isdigit() for part in later):
        return MAYBE if kind == MAYBE else TOKEN
    return kind
