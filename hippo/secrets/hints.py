"""The quick look that decides which rules a text needs. It uses no `re`, and most texts need no rule."""

from __future__ import annotations

# Words for a password in other languages.
FOREIGN = ("contraseña", "пароль", "密码", "密碼", "パスワード", "비밀번호", "hasło", "şifre", "密钥", "令牌")
STEMS = tuple("pass pw psk _pat secret token credential creds key auth kennwort senha wachtwoord".split())
_ENDINGS = {
    "pass": ("word", "wort", "wd", "phrase", "code", "e"),
    "pw": ("d",),
    "auth": ("orization",),
}
# So common that they count only as part of a name, or before a sign.
_EVERYDAY = ("pass", "passe", "pw", "pwd", "psk", "key", "auth")
_BEFORE_A_NAME = ("_", "-", "api ", "api", "access ", "secret ", "license ", "unseal ", "require", "store")
_SIGNS = ("=", ":", '"', "'", ">", "*", "|", "(", "\\", "：", "`")

# Programs that take a password after a one-letter flag: program -> flags.
PASSWORD_FLAGS = {
    "curl": ("-u", "--user", "-U", "--proxy-user"),
    "http ": ("-a",),
    "mysql": ("-p",),
    "mariadb": ("-p",),
    "sshpass": ("-p",),
    " login": ("-p",),
    "mongo": ("-p",),
    "twine ": ("-p",),
    "cqlsh": ("-p",),
    "7z ": ("-p",),
    "sqlcmd": ("-P",),
    "bcp ": ("-P",),
    "zip ": ("-P",),
    "mosquitto_": ("-P",),
    "ipmitool": ("-P",),
    "redis-cli": ("-a",),
    "ldap": ("-w",),
    "smbclient": ("-U",),
}
_FLAGS = (" -p", " -u", " -a", " -w", "-user", "\t-")
# Tokens that are known by how they start: the start -> the pattern of the rest.
SERVICE_TOKENS = {
    **dict.fromkeys(
        "gsk_ xai- r8_ pplx- lin_api_ ntn_ secret_ shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_ dor_v1_ sbp_ pul- "
        "rubygems_ pnu_ nfp_ dapi dp.pt. dp.st.dev. dp.st.prd. key- CLOJARS_ AKCp ATBB sntryu_".split(),
        "[A-Za-z0-9]{28,}",
    ),
    **dict.fromkeys(
        "sq0atp- sq0csp- GOCSPX- glrt- gldt- glptt- glsa_ glc_ PMAK- NRAK- ATATT3 pscale_tkn_ pscale_pw_ sntrys_ "
        "tskey- xkeysib- sha256~ AGE-SECRET-KEY- HRKU- figd_ sb_secret_ lsv2_ nvapi- tvly- ops_ey fo1_ atlasv1. "
        "discord.com/api/webhooks/ webhook.office.com/webhookb2/ hooks.zapier.com/hooks/catch/".split(),
        r"[\w/@+=-]{20,}",
    ),
}
# Marks in the middle of a token: Azure, Telegram, Mailchimp, and the signature of a link.
TOKEN_MARKS = ("Q~", ":AA", "-us", "sig=", "ignature=")
_FIRST_TOKENS = (
    "sk- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- AKIA ASIA AIza ya29. xox xapp- hooks.slack k_live_ k_test_ "
    "whsec_ npm_ pypi- hf_ dckr_pat_ hvs. hvb. SG. eyJ"
).split()
_TOKEN_HINTS = (*_FIRST_TOKENS, *SERVICE_TOKENS, *TOKEN_MARKS)
PHRASES = (
    "bearer", "cookie", "identified ", "securestring", "sudo -s", "@tcp(", "login(", "connection(", "jwt.", "ehmac(",
    "vault login", "sqlplus", "/user:", ":5432:", "oracle:", "mnemonic",
)  # fmt: skip
_TOLD = (
    " pass is", " pass was", " pass for", " pass o", "pw is", "pwd is", "pw was", "pwd was", "pw for", "pwd for",
    "login:", "login is", "login for", "log in:", "account:", "account is", "creds", "credential", "the pass",
    "my pass", "the pw", "password", "passphrase", " to log", " to sign",
)  # fmt: skip
_LOG_IN = (
    "log in", "login", "log on", "logged in", "logging in", "sign in", "signin", "signed in", "ssh ", "connect ",
    "authenticate ",
)  # fmt: skip
_WORD_BYTES = bytes(97 if byte < 128 and (chr(byte).isalnum() or chr(byte) in "_-") else 32 for byte in range(256))


def lower(text: str) -> str:
    """In lower case, with every character where it was: İ alone would become two."""
    return text.replace("İ", "I").lower()


def names(text: str, lowered: str) -> list[tuple[int, int]]:
    """The start and end of each word that may name a secret, such as `Key` in `apiKey`."""
    found = []
    for stem in STEMS if text.isascii() else STEMS + FOREIGN:
        start = lowered.find(stem)
        while start >= 0:
            end = start + len(stem)
            for ending in _ENDINGS.get(stem, ()):
                if lowered.startswith(ending, end):
                    end += len(ending)
                    break
            if stem in ("credential", "secret") and lowered.startswith("s", end):
                end += 1
            if _stands_as_name(text, lowered, start, end):
                found.append((start, end))
            start = lowered.find(stem, end)
    return sorted(found)


def _stands_as_name(text: str, lowered: str, start: int, end: int) -> bool:
    following = text[end : end + 1]
    if following.isascii() and following.isalpha() and (following.islower() or text[end - 1].isupper()):
        return lowered[start:end] in FOREIGN
    if lowered[start:end] not in _EVERYDAY or following == "_":
        return True
    if lowered.endswith(_BEFORE_A_NAME, 0, start):
        return True
    if lowered.startswith(("key for ", "key is "), start):
        return True
    return text[end : end + 60].lstrip(" \t").startswith(_SIGNS)


def has_long_word(text: str) -> bool:
    """Every token has at least 16 letters, digits, - or _ in a row."""
    return b"a" * 16 in text.encode("utf-8", "replace").translate(_WORD_BYTES)


def has_password_flag(lowered: str) -> bool:
    return any(map(lowered.__contains__, _FLAGS)) and any(map(lowered.__contains__, PASSWORD_FLAGS))


def has_sentence(lowered: str) -> bool:
    """Whether it may tell a password in one of the ways that `sentences` knows."""
    if any(map(lowered.__contains__, _TOLD)):
        return True
    return (" as " in lowered or " with" in lowered or " using" in lowered) and any(map(lowered.__contains__, _LOG_IN))


def has_hint(text: str) -> bool:
    lowered = lower(text)
    if "private" in lowered and ("<" in text or "PRIVATE KEY" in text):
        return True
    if "@" in text and "://" in text:
        return True
    if any(map(lowered.__contains__, PHRASES)) or has_password_flag(lowered) or (" -b" in text and "curl" in text):
        return True
    if has_sentence(lowered):
        return True
    return bool(names(text, lowered)) or (has_long_word(text) and any(map(text.__contains__, _TOKEN_HINTS)))
