"""Secrets that are known by a name beside them. The surer the name and the link, the plainer the value may be."""

from __future__ import annotations

import re

from hippo.secrets import values
from hippo.secrets.names import MAYBE, PASSWORD, SECRET, SHORT, TOKEN, Name

_QUOTE = re.compile(r"""(?:[bruN@]|SecretStr\()?(\"{3}|'{3}|\\{0,3}["'`]|[“‘])""")
_BARE = r"""(?:(?![&;,] ?[A-Za-z_][\w ]{0,30}=|\\[nrt"']|</|\]\]>)[^\s"'`，。；、])"""
_BARE_START = re.compile(_BARE + "{1,100}")
_BARE_REST = re.compile(_BARE + "{1,5000}")
IN_GROUPS = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}(?= ?$)", re.MULTILINE)  # a mail account's app password
JUDGED = 100  # characters of a value
_SENTENCE_WORDS = frozenset(
    "is are must the your a an to for not be enter please required of and or with flag option argument".split()
)
_MOST_NESTED = 3  # names inside one bare value that are judged too, as in `auth=basic:password=…`
_REST = re.compile(r"[A-Za-z0-9_-]{0,40}")
# A call that turns a literal into bytes or into a secret's type.
_WRAPPER = re.compile(r"""(?:\[\]byte|(?:new )?[A-Za-z][\w.:]{1,40})\((?=["'])""")
_CLOSE = r"""(?:\\{0,3}["'`]|\*\*?|</(?:b|strong|code)>){0,2}\]?"""
_SIGN = r"(?:=>|:=|\?\??=|\|\|=|=(?![=~])|\.{0,40}:(?!:)|：|＝|%3D)"
# What a diff, a numbered listing or grep puts before each line.
_LINE_PREFIX = r"(?:[+-](?=[ ]{2})|[ ]{0,8}(?:[\w./-]{1,120}[-:])?\d{1,6}[→\t:-])"
# The ways from a name to its value, tried in this order.
_LINK = re.compile(
    rf"""(?P<pair>{_CLOSE}[ ,{{]{{0,3}}(?:\n{_LINE_PREFIX})?\s{{1,40}}(?:type[ ]{{1,20}}=[ ]string\s{{1,40}})?
        ["']?(?:(?:Parameter)?[Vv]alue|default)["']?[ ]{{0,20}}[:=][ ]{{0,3}}
        |","[Vv]alue":|</(?:key|name)>\s{{0,40}}<(?:string|value)>)
    |(?P<sign>{_CLOSE}(?::[ ]?&?[A-Za-z]{{3,12}}(?=[ ]=)|[ ]string(?=[ ]=)|\[\]
        |[ ](?:\[None\]|\d)(?=:))?[ \t]{{0,80}}{_SIGN}
        (?:\*\*(?!\*)|\*(?=[ ])|</(?:b|strong)>)?
        [ \t]{{0,80}}(?:&\w{{1,20}}[ ])?(?P<below>(?:[|>]-?|\\|\(|<<[-~]?\w{{1,20}})?\n\n?(?:```\w*\n)?[ \t]{{0,40}})?)
    |(?P<element>["']?>(?=[^<>]{{1,2000}}</|<!\[CDATA\[)\s{{0,40}}(?:<!\[CDATA\[)?)
    |(?P<argument>(?:["']\)?[ ]?(?:,|\|\||\?\?|or)|(?:["']\]?)?\)\.(?:to[A-Za-z.]{{2,12}}|fill|type)\(|\(
        |[ ]?(?:[=!]==?|\|\||\?\?))[ ]?(?=["']))
    |(?P<words>{_CLOSE}(?:[ ]is[ ]generated)?
        (?:[ ](?:for|of|on|to|in)(?:[ ][\w.@'/-]{{1,40}}){{1,4}}?|[ ]\([\w ]{{1,30}}\))?
        (?:(?:[ ](?:is|was|ist|es|est|to)|(?<=')s)(?:[ ]now)?:?[ ]|[ ]?:[ ]|[ ](?:->|[-–—→])[ ]
        |[ ]{{1,40}}\|[ ]{{1,40}}|[ ]?[是为は][:：]?[ ]?))
    |(?P<next_line>(?:\*\*)?\n\n?(?:```\w*\n)?[ \t]{{0,40}})
    |(?P<space>[ \t]{{1,40}}(?:\\\n[ \t]{{0,40}})?)""",
    re.VERBOSE,
)


class Value:
    """A value in a text. `text` is its start, without quotes; the span includes them."""

    def __init__(self, text: str, start: int, end: int, quoted: bool) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.quoted = quoted


def value_at(text: str, start: int) -> Value | None:
    opening = _QUOTE.match(text, start)
    if opening:
        closing = {"“": "”", "‘": "’"}.get(opening[1], opening[1])
        inside = opening.end()
        end = text.find(closing, inside, inside + 5000)
        if end > 0 and text[end - 1] == "\\" and text.find(closing, end + 1, end + 100) > 0:
            end = text.find(closing, end + 1)
        if end >= 0 and (len(closing) == 3 or text.find("\n", inside, end) < 0):
            return Value(text[inside : min(end, inside + JUDGED)].strip(), start, end + len(closing), True)
        start = inside  # not closed: the text was cut, or the value is very long
    bare = IN_GROUPS.match(text, start) or _BARE_START.match(text, start)
    if not bare:
        return None
    found = bare[0].removesuffix("**").rstrip(",;.:)]}\\") if len(bare[0]) < JUDGED else bare[0]
    return Value(found, start, start + len(found), False)


def whole_span(text: str, value: Value) -> tuple[int, int]:
    """Only the start of a value is judged, so a long one is followed to its end here."""
    end = value.end
    if not value.quoted and len(value.text) == JUDGED:
        while more := _BARE_REST.match(text, end):
            end = more.end()
    return value.start, end


def ends_line(text: str, value: Value) -> bool:
    following = text[value.end : value.end + 4].lstrip(" ")
    return len(value.text) == JUDGED or following[:1] in ("", "\n", "#")


def spans(text: str, names: list[tuple[int, int]]) -> list[tuple[int, int, str]]:
    found: list[tuple[int, int, str]] = []
    judged_until = 0
    nested = 0
    for start, end in names:
        if found and start < found[-1][1]:
            continue
        nested = nested + 1 if start < judged_until else 0
        if nested > _MOST_NESTED:
            continue
        rest = _REST.match(text, end)
        link = _LINK.match(text, rest.end()) if rest else None
        if not link:
            continue
        wrapper = _WRAPPER.match(text, link.end()) if link["sign"] else None
        value = value_at(text, wrapper.end() if wrapper else link.end())
        if not value or (wrapper and not values.is_random(value.text)):  # the call may only look a name up
            continue
        if not nested and not value.quoted:
            judged_until = value.end
        name = Name(text, start, end, link.start())
        if name.kind and _is_secret(name, link, value):
            first, last = whole_span(text, value)
            found.append((first, last, "flag" if name.is_flag else "assignment"))
            if link[0] == "=" and name.whole.isupper():
                found.append((first, last, "environment variable"))
    return found


def _is_secret(name: Name, link: re.Match[str], value: Value) -> bool:
    text = value.text
    if link["sign"] and name.lead.endswith("${") and text.startswith("-"):  # ${PASSWORD:-default}
        text = text[1:]
    is_in_shell = link[0] == "=" and name.whole.isupper() and text[-1:].isdigit() and text[:1].isupper()
    is_code = values.is_code(text) and not (value.quoted or is_in_shell)
    if values.is_stand_in(text) or values.is_place(text) or is_code:
        return False
    random = " " not in text and values.is_random(text)
    if name.kind == MAYBE:
        if not (link["sign"] or link["pair"] or link["words"] or name.is_flag):
            return False
        if name.whole.lower() == "key" and values.is_uuid(text):
            return False
        return random and len(text) >= 20 and bool(re.fullmatch(r"(?:base64:)?[\w+/=.~-]+", text))
    if link["next_line"]:  # with no sign, as under a heading. A commit's hash may follow its subject so
        is_heading = bool(re.search(r"(?:^|\n)(?:#+ |\*\*)[\w ]*$", name.lead))
        fits = (random and len(text) >= 16) or (is_heading and name.kind == PASSWORD and values.is_mixed(text))
        is_one_word = re.fullmatch(r"[^:=]+=*", text) and not re.fullmatch(r"[0-9a-f]{40}", text)
        return bool(fits and is_one_word) and ends_line(link.string, value)
    if link["below"] and not value.quoted:  # the next line may be about anything
        is_pair = re.search(r"^[\w.-]+(?:=[^=]|:)", text)
        fits = random or (name.kind == PASSWORD and values.is_mixed(text))
        return fits and not is_pair and ends_line(link.string, value)
    if link["sign"] or link["pair"] or link["element"] or _is_stated(name, link, value):
        return random or _is_made_up(name, link, value)
    if name.lead.endswith("/"):  # /etc/passwd
        return False
    if name.kind == PASSWORD:
        return (random or values.is_mixed(text)) and not values.is_technical_word(text)
    shortest = 8 if link["argument"] and name.kind == SECRET else 16
    return random and len(text) >= shortest and not values.is_technical_word(text)


def _is_stated(name: Name, link: re.Match[str], value: Value) -> bool:
    """Where a space is all that stands between a name and its value: flags, SQL, .netrc, Dockerfiles."""
    if not link["space"]:
        return False
    if name.is_flag:
        return name.kind in (PASSWORD, SHORT) or values.is_mixed(value.text)
    if name.whole == "requirepass" or name.lead.endswith(("ENV ", "setenv ", "setx ", "configure set ")):
        return True
    if name.whole.lower() != "password":
        return False
    if value.quoted:
        return bool(re.search(r"(?i)\b(?:create|alter) (?:user|role) ", name.lead))
    return bool(re.search(r"\bmachine \S+\s+login \S+\s+$", name.lead))


def _is_made_up(name: Name, link: re.Match[str], value: Value) -> bool:
    """Whether a value that is not random is a secret all the same."""
    text = value.text
    if re.fullmatch(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+>?|\d+(?:\.\d+)?[a-z]{1,2}", text):  # a constant, or 30s
        return False
    if name.kind != PASSWORD and re.match(r"[\^~v]?\d+\.\d+\.\d+(?:$|-)", text):  # a package's version
        return False
    # In a shell, a link or a connection string, a bare word is no variable.
    literal = link[0] == "=" and (name.whole.isupper() or name.is_flag or name.lead.endswith((";", "?", "&")))
    repeats_name = name.word[:4] in text.lower()
    if " " in text:
        words = values.words_of(text)
        is_sentence = repeats_name or not text.isascii() or not _SENTENCE_WORDS.isdisjoint(words)
        is_password = name.kind == PASSWORD or (name.kind == SHORT and bool(IN_GROUPS.fullmatch(text)))
        return is_password and (not is_sentence or values.is_random(text))
    if repeats_name and not (value.quoted or literal) and re.fullmatch(r"[A-Za-z_]+\d?", text):
        return False  # password = new_password1
    if name.kind == PASSWORD:
        return values.is_mixed(text) or _is_plain_password(name, link, value, literal)
    if name.kind == SHORT:
        if values.is_mixed(text):
            return not re.search(r"[/|]", text) and name.whole != "PASS"
        return text.isalpha() and text.islower() and len(text) >= 6 and bool(literal or value.quoted or link["space"])
    if len(text) < 8 or text.isdigit() or values.is_technical_word(text):
        return False
    if name.kind == SECRET and name.word == "key" and repeats_name and "secret" not in name.whole.lower():
        return False  # services make their own keys, and `my-key-123` is none
    if values.is_mixed(text):
        return True
    if name.kind == TOKEN:
        return literal and name.whole.endswith("TOKEN")
    return literal or (value.quoted and not repeats_name and name.whole != "secrets")


def _is_plain_password(name: Name, link: re.Match[str], value: Value, literal: bool) -> bool:
    """A word is a password in a settings file, but a label, a variable or a type in code."""
    text = value.text
    if text.isdigit():
        return len(text) >= 4
    if literal:
        return True
    if name.word[:4] in text.lower() or text.lower() in _SENTENCE_WORDS or not text.isascii():
        return False
    if value.quoted or link["element"] or link["space"]:
        return True
    if name.whole.startswith(("self.", "this.")) or ":=" in link[0]:
        return False
    if link[0] == "=":
        return not link.string.startswith((",", ")"), value.end)
    is_variable = "_" in text or (text.isalpha() and len(values.words_of(text)) > 1)
    return not is_variable and ends_line(link.string, value)
