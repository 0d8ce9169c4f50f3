"""Finding and masking secrets. Every text passes through `mask` on its way to a database, mirror, log or model.

A rule's pattern is compiled only when one of its hints is in the text, so most hooks never import `re`.
Every pattern starts at a literal and either bounds its repeats or consumes them, which keeps the time linear.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match, Pattern

MASK = "[masked]"
PRIVATE = "private"
_NAMES = (
    "passw",
    "passphrase",
    "pwd",
    "_pass",
    "secret",
    "token",
    "credential",
    "apikey",
    "_key",
    "-key",
    "accountkey",
)
_NAME = r"(?:passw(?:or)?d|passphrase|pwd|_pass|secret|token|credentials?|apikey|accountkey|[_-]key)"
_VALUE = r"""(?P<secret>"[^"\n]{3,500}"|'[^'\n]{3,500}'|[^\s"'`,;&\\)\]}][^\s"'`,;&\\]{2,})"""

# name: (hints in lower case, pattern). Where a pattern has the group `secret`, only that is masked.
RULES: dict[str, tuple[tuple[str, ...], str]] = {
    PRIVATE: (("<private>",), r"(?is)<private>.*?(?:</private>|\Z)"),
    "private key": (
        ("private key",),
        r"(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z0-9 ]{0,50}-----|\Z)",
    ),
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
    "bearer token": (("bearer",), r"(?i)bearer[ \t]{1,4}(?P<secret>(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{8,})"),
    "authorization header": (
        ("authorization",),
        r"(?i)authorization[\"']?[:=] ?[\"']?(?:basic|token|bearer) (?P<secret>[\w.~+/=-]{8,})",
    ),
    "cookie": (("cookie:",), r"(?i)cookie: ?[\w.-]{1,60}=(?P<secret>[^\n\"']{8,})"),
    "cookie argument": (
        ("--cookie", "curl "),
        r"(?:--cookie[ =]|curl [^\n;&|]{0,200}?(?<= )-b ?)(?P<quote>[\"'])?[\w.-]{1,60}="
        r"(?P<secret>(?(quote)[^\n\"']{8,}|[^\s\"']{8,}))",
    ),
    "URL password": (
        ("://",),
        r"://(?:[^\s:/@]{0,100}:(?!\d{1,5}/)|(?=[A-Za-z0-9_]{24,200}@))(?P<secret>[^\s\"']{1,200})@(?=[\w\[])",
    ),
    "command-line password": (
        ("curl ", "mysql", "sshpass", " login ", "mongo", "redis-cli", "pass:", "configure set", "_authtoken "),
        r"(?:curl [^\n]{0,200}?(?:-u|--user)[ =][\"']?[^\s:]{1,60}:|mysql\w{0,6} [^\n]{0,200}?(?<= )-p|sshpass -p ?"
        r"|(?: login|mongo(?:sh|dump|restore|export|import)) [^\n;&|]{0,200}?(?<= )-p ?|:_authToken "
        r"|redis-cli [^\n;&|]{0,200}?(?<= )-a |-pass(?:in|out)? pass:|configure set \w{0,20}(?:secret|token)\w{0,20} )"
        + _VALUE,
    ),
    "environment variable": (
        ("password=", "passwd=", "secret=", "token=", "secret_key=", "api_key=", "access_key="),
        r"(?:PASSW(?:OR)?D|SECRET|TOKEN|(?:SECRET|API|ACCESS)_KEY)=(?P<secret>[^\s\"'`$<{\\][^\s\"'`\\]{2,}(?<![;,)]))",
    ),
    "flag": (("--",), r"--(?P<name>(?:[a-z]{1,12}-)?(?:password|token|secret|api-key))(?P<sign> )" + _VALUE),
    "assignment": (
        _NAMES,
        r"(?i)(?P<name>"
        + _NAME
        + r"(?:_[a-z0-9]{1,12}){0,3})\\?[\"']?(?P<sign>[ \t]{0,3}(?:=>|:=|=(?!=)|:)[ \t]{0,3})\\?"
        + _VALUE,
    ),
}
_SECRET_KEYS = ("api", "access", "secret", "private", "signing", "encryption", "auth", "master", "license", "app")
_NOT_SECRET_NAMES = ("_file", "_path", "_dir", "_url", "_name", "_id", "_type", "_count", "_limit", "_usage", "_env")
_NOT_VALUES = frozenset(
    "true false null none nil undefined string str int bool required optional missing expired invalid empty the not "
    "use see ask never always must read write redacted".split()
)
_compiled: dict[str, Pattern[str]] = {}


def _is_secret(match: Match[str]) -> bool:
    """Tell `token=9f8e…` from `token: expired`, `password=$PASSWORD` and `token = read()`."""
    groups = match.groupdict()
    if "secret" not in groups:
        return True
    raw = groups["secret"]
    value = raw.strip("\"'").rstrip(".)\\")
    placeholder = value.startswith((MASK[:-1], "<", "{", "%s", "%(", "***", "...", "$(", "${")) or value.endswith("%")
    if placeholder or value.lower() in _NOT_VALUES:
        return False
    if value.startswith("$") and value[1:].replace("_", "").replace("env:", "").isalpha():
        return False
    if "name" not in groups:
        return True
    name, quoted = groups["name"].lower(), raw[0] in "\"'"
    before = match.string[max(0, match.start() - 12) : match.start()].lower()
    if name.endswith(_NOT_SECRET_NAMES) or value.startswith(("/", "~/", "./", "--")):
        return False
    if not quoted and ("(" in value or "[" in value or value.startswith(("process.env", "os.", "self."))):
        return False
    random = len(value) >= 8 and any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and " " not in value
    if name[1:4] == "key" and not before.endswith(_SECRET_KEYS):
        return random and len(value) >= 20
    if "pass" in name or name == "pwd":
        after = match.string[match.end() : match.end() + 2]
        if groups["sign"].strip() == ":" and not (quoted or random) and after[:1] == " " and after[1:].isalpha():
            return False  # prose: "DB_PASSWORD: unbound variable"
        return quoted or random or (groups["sign"].strip() != ":=" and not (name == "_pass" and value.isdigit()))
    return random or len(value) >= 24 or ((quoted or groups["sign"] == "=") and len(value) > 5 and not value.isdigit())


def spans(text: str) -> Iterator[tuple[int, int, str]]:
    lowered = text.lower()
    if "private" in lowered:
        from hippo.secrets.blocks import private_spans

        yield from private_spans(text)
    for name, (hints, pattern) in RULES.items():
        if name != PRIVATE and any(hint in lowered for hint in hints) and _may_match(name, lowered):
            if name not in _compiled:
                import re

                _compiled[name] = re.compile(pattern)
            for match in _compiled[name].finditer(text):
                if _is_secret(match):
                    yield (*match.span("secret" if "secret" in match.re.groupindex else 0), name)


def _may_match(name: str, lowered: str) -> bool:
    """A second look, for the rules whose hints are in most commands."""
    if name == "URL password":
        return "@" in lowered
    if name == "command-line password":
        return any(sign in lowered for sign in (" -p", " -u", "--user", " -a ", "configure set", "_authtoken "))
    if name == "cookie argument":
        return "--cookie" in lowered or " -b" in lowered
    if name == "flag":
        return any(word in lowered for word in ("password ", "token ", "secret ", "api-key "))
    return name != "assignment" or "=" in lowered or ":" in lowered


def has_hint(text: str) -> bool:
    lowered = text.lower()
    return "private" in lowered or any(hint in lowered for hints, _ in RULES.values() for hint in hints)
