"""Passwords that are known by their place in a command, a statement or a call."""

from __future__ import annotations

import re

from hippo.secrets import values
from hippo.secrets.hints import PASSWORD_FLAGS
from hippo.secrets.named import value_at, whole_span

RULE = "command-line password"
FLAG = r"(?<=\s)(?P<flag>--user|--proxy-user|-[uUpPaw])(?P<gap>[ =]?)"
_ALSO_WORDS = (" login", "mysql", "mariadb", "mongo", "ldap")
_REACH = 1_500  # how far before a flag its program may be named
_ARGUMENT = r"""(?P<secret>"[^"\n]{3,2000}"|'[^'\n]{3,2000}'|[^\s"'`;|]{3,2000})"""
_QUOTED = r"""(?P<secret>"[^"\n]{3,200}"|'[^'\n]{3,200}')"""
_LONG_QUOTED = r"""(?P<secret>"[^"\n]{8,2000}"|'[^'\n]{8,2000}')"""
_USER_AND_PASSWORD = r"""\((?:[^(),\n]{1,200}, ?){1,2}(?=.[^\s"']{0,40}\d|.[A-Za-z]{10})""" + _QUOTED + r"\)"
# (a hint in lower case, pattern)
PLACES = (
    ("identified ", r"(?i)identified (?:with \w{1,40} )?by " + _QUOTED),
    ("identified by", r"IDENTIFIED BY (?!PASSWORD|RANDOM)(?P<secret>\w[^\s;]{3,200})"),
    ("pass:", r"-pass(?:in|out|word)? pass:" + _ARGUMENT),
    ("-stdin", rf"(?:echo(?: -n)?|printf(?: '?%s'?)?) {_ARGUMENT} ?\|[^\n|]{{0,200}}--password-stdin"),
    ("-token", rf"echo(?: -n)? {_ARGUMENT} ?\|[^\n|]{{0,200}}--with-token"),
    ("sudo -s", rf"echo {_ARGUMENT} ?\| ?sudo -S"),
    ("chpasswd", r"""echo ["']?\w{1,40}:(?P<secret>[^\s"']{3,200})["']? ?\| ?(?:sudo )?chpasswd"""),
    ("htpasswd", r"htpasswd -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:\S{1,200} ){1,2}" + _ARGUMENT),
    ("securestring", r"(?i)ConvertTo-SecureString (?:-String )?" + _QUOTED),
    ("secret set", r"secret set [^\n]{1,100}? (?:-b|--body|--value)[ =]" + _ARGUMENT),
    ("secrets set", r"user-secrets set \S{0,100}(?i:password|secret|token|key)\S{0,20} " + _ARGUMENT),
    ("put-parameter", r"--name \S{0,200}(?i:password|secret|token|key)\S{0,20} --value " + _ARGUMENT),
    ("secret", rf"(?:echo(?: -n)?|printf) {_ARGUMENT} ?\| ?[\w ]{{1,30}} secrets? (?:put|create|set|versions add) "),
    ("credentials", r"[Cc]redentials: [\w.@-]{1,60} / (?P<secret>(?=\S{0,40}\d)\S{6,200})"),
    ("mnemonic", r"""(?i:mnemonic)["']? ?[:=] ?["']?(?P<secret>[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b"""),
    ("auth", r"""[Aa]uth(?: ?= ?)?\(["'][^"'\n]{1,80}["'], ?""" + _QUOTED),
    ("credential", r"Credentials?" + _USER_AND_PASSWORD),
    ("login(", r"[Ll]ogin" + _USER_AND_PASSWORD),
    ("connection(", r"getConnection" + _USER_AND_PASSWORD),
    ("password for", r"(?i)SET PASSWORD FOR \S{1,100} ?= ?(?:PASSWORD\()?" + _QUOTED),
    ("jwt.", r"jwt\.(?:sign|verify|encode|decode)\((?:\w{1,40}|\{[^{}\n]{0,200}\}), ?" + _LONG_QUOTED),
    ("hmac", r"""createHmac\(["']\w{3,10}["'], ?""" + _LONG_QUOTED),
    ("vault login", r"vault login (?P<secret>(?=[\w.+/-]{0,40}\d)[\w.+/=-]{20,})"),
    ("sqlplus", r"sqlplus (?:-\w+ )?\w{1,40}/(?P<secret>[^\s@]{3,100})"),
    ("/user:", r"(?i)net use [^\n]{1,200}?/user:\S{1,100} (?P<secret>[^\s/]\S{2,100})"),
    (":5432:", r"(?m)^[\w.*-]{1,200}:5432:[\w*-]{1,80}:[\w-]{1,80}:(?P<secret>\S{3,200})$"),
    ("oracle:", r"jdbc:oracle:\w{1,10}:\w{1,40}/(?P<secret>[^\s@]{3,100})@"),
    ("value:", rf"- value: {_ARGUMENT}\n {{1,40}}name: \w{{0,40}}(?:PASSWORD|SECRET|TOKEN|API_KEY)\b"),
    ("@tcp(", r":(?P<secret>[^\s:]{3,100})@tcp\("),
)


def place_spans(text: str, lowered: str) -> list[tuple[int, int, str]]:
    found = []
    for hint, pattern in PLACES:
        if hint in lowered:
            for match in re.finditer(pattern, text):
                if not values.is_stand_in(match["secret"].strip("\"'")):
                    found.append((match.start("secret"), match.end("secret"), RULE))
    return found


def flag_spans(text: str) -> list[tuple[int, int, str]]:
    found: list[tuple[int, int, str]] = []
    for match in re.finditer(FLAG, text):
        if found and match.start() < found[-1][1]:
            continue
        program = _program(text, match)
        value = value_at(text, match.end()) if program else None
        if not value:
            continue
        start, end = whole_span(text, value)
        password = value.text
        if program in ("curl", "http ", "smbclient"):
            user, _, password = password.partition("%" if program == "smbclient" else ":")
            start = text.find(user, start) + len(user) + 1
            if value.quoted:
                end -= 1
        elif program in ("mysql", "mariadb") and match["gap"]:
            continue  # `-p shop` asks for the password, and names a database
        if re.fullmatch(r"[\d.]+(?::\d+)+(?:/\w+)?|pass(?:word)?", password):  # a port, or an example
            continue
        if not (values.is_stand_in(password) or values.is_place(password)):
            found.append((start, end, RULE))
    return found


def _program(text: str, flag: re.Match[str]) -> str:
    """The program of this command, if the flag gives it a password. The command may be continued over lines."""
    command = text[max(0, flag.start() - _REACH) : flag.start()].replace("\\\n", " ")
    for separator in ("\n", " && ", " | "):
        command = command.rpartition(separator)[2]
    for program, flags in PASSWORD_FLAGS.items():
        if flag["flag"] in flags and program in command:
            before, _, arguments = command.rpartition(program)
            if program == "sshpass" and arguments.strip():
                continue  # the flag is one of ssh's
            if program != "curl" and (re.search(r"[;`]|\. ", arguments) or re.search(r"--name[ =]\S*$", before)):
                continue
            if program in _ALSO_WORDS and re.match(r"\w* [a-z]+ [a-z]+ ", arguments):
                continue  # prose, as in "the login tests need pytest -p"
            if re.match(r"[\w.]* |$", arguments) or program.endswith(" "):
                return program
    return ""
