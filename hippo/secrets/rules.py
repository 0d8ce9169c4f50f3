"""The rules, and running those that a text has a hint of.

Every pattern starts at a literal and either bounds its repeats or consumes them, which keeps the time linear.
"""

from __future__ import annotations

import re

from hippo.secrets import blocks, hints, values

# name: (hints in lower case, pattern). Where a pattern has the group `secret`, only that is masked.
Rules = dict[str, tuple[tuple[str, ...], str]]
_TOKENS: Rules = {
    "Anthropic or OpenAI key": (("sk-",), r"sk-(?<![A-Za-z0-9]sk-)(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}"),
    "GitHub token": (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    ),
    "GitLab token": (("glpat-",), r"glpat-[\w-]{16,}"),
    "AWS access key": (("akia", "asia"), r"A[KS]IA[0-9A-Z]{16}\b"),
    "Google key": (("aiza", "ya29."), r"AIza[\w-]{30,}|ya29\.[\w-]{20,}"),
    "Slack token": (
        ("xox", "xapp-", "hooks.slack"),
        r"x(?:ox[abeprs]|app)-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
    ),
    "Stripe key": (("k_live_", "k_test_", "whsec_"), r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{20,}"),
    "package registry token": (
        ("npm_", "pypi-", "hf_", "dckr_pat_"),
        r"(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[A-Z][\w-]{40,}|dckr_pat_[\w-]{20,}",
    ),
    "Vault token": (("hvs.", "hvb."), r"hv[sb]\.[\w-]{20,}"),
    "SendGrid key": (("sg.",), r"SG\.[\w-]{16,40}\.[\w-]{16,}"),
    "JWT": (("eyj",), r"eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
}
_HEADERS: Rules = {
    "bearer token": (
        ("bearer",),
        r"(?i)bearer[ \t]{1,4}(?P<secret>(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=|-]{8,})",
    ),
    "authorization header": (
        ("authorization",),
        r"(?i)authorization\\?[\"']?\]? ?[:=,] ?\\?[\"']?(?:basic|token|bearer|bot|api-?key|ssws|key|negotiate) "
        r"(?P<secret>(?!(?-i:[a-z]{8,15})\b)[\w.~+/=-]{8,})",
    ),
    # A server that sets only a cookie for counting visitors gives nothing away.
    "cookie": (
        ("cookie",),
        r"(?i)cookie(?!(?<=set-cookie)\W{1,5}(?:_cfuvid|__cf_bm|_ga)=)"
        r"[\"']?: ?[\"']?[\w.-]{1,60}=(?P<secret>[^\n\"']{8,})",
    ),
    "cookie argument": (
        ("--cookie", "curl "),
        r"(?:--cookie[ =]|curl (?:[^\n;&|]|(?<=\\)\n){0,200}?(?<= )-b ?)(?P<quote>[\"'])?[\w.-]{1,60}="
        r"(?P<secret>(?(quote)[^\n\"']{8,}|[^\s\"']{8,}))",
    ),
    "URL password": (
        ("://",),
        r"://(?:[^\s:/\"']{0,100}:(?!\d{1,5}[/?])|(?=[A-Za-z0-9_]{24,200}@))(?P<secret>[^\s\"']{1,200})@(?=[\w\[$])",
    ),
}
# These need more than a pattern, and have a module each: blocks, commands and named.
_JUDGED: Rules = {
    blocks.PRIVATE: (("<private>",), blocks.TAG),
    blocks.PRIVATE_KEY: (("private key",), blocks.KEY_START),
    "command-line password": (tuple(hints.PASSWORD_FLAGS), ""),
    "environment variable": (("password=", "secret=", "token="), ""),
    "flag": (("--password", "--token"), ""),
    "password in a sentence": (("log in",), ""),
    "assignment": (hints.STEMS, ""),
}
RULES = _TOKENS | _HEADERS | _JUDGED
_SHORTEST_TOKEN = 15  # characters, none of them a space: so only long words are searched for the hints of tokens
# The patterns for hints.TOKEN_MARKS.
_MARKED = {
    "Q~": r"[\w~.-]{3}\dQ~[\w~.-]{30,}",
    ":AA": r"\d{8,10}:AA[\w-]{30,}",
    "-us": r"\b[0-9a-f]{32}-us\d{1,2}\b",
    "sig=": r"[?&]sig=(?P<secret>[\w%+/=-]{30,})",
    "ignature=": r"[?&](?:X-\w{1,8}-)?[Ss]ignature=(?P<secret>[\w%+/=-]{24,})",
}


def spans(text: str) -> list[tuple[int, int, str]]:
    """The start, end and rule of each secret. They may overlap."""
    lowered = hints.lower(text)
    found = []
    if "private" in lowered:
        found += blocks.private_spans(text) + blocks.key_spans(text)
    if hints.has_long_word(text):
        long_words = " ".join({word for word in text.split() if len(word) >= _SHORTEST_TOKEN})
        found += _matches(text, hints.lower(long_words), _TOKENS) + _service_tokens(text, long_words)
    found += _matches(text, lowered, _HEADERS)
    names = hints.names(text, lowered)
    if names:
        from hippo.secrets import named, tables

        found += named.spans(text, names) + tables.spans(text, names)
        if "insert into" in lowered:
            found += tables.insert_spans(text)
    if hints.has_sentence(lowered):
        from hippo.secrets import sentences

        found += sentences.spans(text)
    has_flag = hints.has_password_flag(lowered)
    if names or has_flag or any(phrase in lowered for phrase in hints.PHRASES):
        from hippo.secrets import commands

        found += commands.place_spans(text, lowered)
        if has_flag:
            found += commands.flag_spans(text)
    return found


def _span(match: re.Match[str], rule: str) -> tuple[int, int, str]:
    start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
    return start, end, rule


def _matches(text: str, lowered: str, rules: Rules) -> list[tuple[int, int, str]]:
    found = []
    for rule, (signs, pattern) in rules.items():
        if rule == "URL password" and "@" not in text:
            continue
        if any(map(lowered.__contains__, signs)):
            for match in re.finditer(pattern, text):
                start, end, _ = _span(match, rule)
                if not _is_example(text[start : min(end, start + 200)], rule):
                    found.append((start, end, rule))
    return found


def _is_example(value: str, rule: str) -> bool:
    if rule == "URL password" and value.lower() in ("pass", "password", "token"):
        return True
    if rule.startswith("cookie"):  # of several cookies, a later one may be the secret
        return value.startswith("[masked]") or (values.is_stand_in(value) and not values.is_random(value))
    if value.startswith("sk-") and re.fullmatch(r"sk-\d+(?:-[a-z]+)+", value):  # a ticket's branch
        return True
    return value.endswith("EXAMPLE") or values.is_stand_in(value)


def _service_tokens(text: str, long_words: str) -> list[tuple[int, int, str]]:
    patterns = [pattern for mark, pattern in _MARKED.items() if mark in long_words]
    if _MARKED["-us"] in patterns and not re.search(r"-us\d", long_words):  # as in `-user`; its pattern is slow
        patterns.remove(_MARKED["-us"])
    for start, rest in hints.SERVICE_TOKENS.items():
        if start in long_words:
            literal = re.escape(start)
            patterns.append(f"{literal}(?<![A-Za-z0-9]{literal}){rest}")
    matches = (match for pattern in patterns for match in re.finditer(pattern, text))
    return [_span(match, "service token") for match in matches if values.is_random(match[0][-200:])]
