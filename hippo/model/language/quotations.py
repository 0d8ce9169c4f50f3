"""Which sentences of a message are the user's own, and which are quoted, pasted or reported."""

from __future__ import annotations

from hippo.words.text import bare_words, has_phrase, sentences

_QUOTATION_MARKS = {'"': '"', "“": "”", "„": "“", "«": "»", "「": "」"}
_SAYING = frozenset(
    "said says say saying wrote writes written told tells suggested suggests recommended recommends commented replied "
    "answered claims claimed argues argued insists thinks wants proposed proposes advises advised posted sent left "
    "reads states according gave".split()
)
_SOURCES = frozenset(
    "review reviewer reviewer's comment feedback advice opinion suggestion suggestions answer reply response email "
    "ticket message post article blog thread quote quoting pasted pasting copied forwarded forwarding his her "
    "their".split()
)
_SPEAKERS = frozenset(("i", "i've", "we", "we've"))
_POINTING_AHEAD = frozenset(("following", "follows", "below", "here", "here's", "this", "these"))
_POINTING_BACK = frozenset(("that", "that's", "above", "this", "those", "so"))
# A line that ends with a colon introduces the user's own words only if it says so.
_OWNING = frozenset(
    "i my we our me rule rules convention conventions remember note notes things decision decisions important also "
    "please future forward now preferences constraints requirements guidelines".split()
)
_DOUBTS = (
    "i disagree", "i don't agree", "i do not agree", "not convinced", "i doubt", "don't buy", "nonsense",
    "do you agree", "what do you think", "your take", "your opinion", "is that right", "is that true", "is this right",
    "is this true", "is that correct", "is this correct", "good advice", "bad advice", "is he right", "is she right",
    "are they right", "that's wrong", "that is wrong", "this is wrong", "he's wrong", "she's wrong", "they're wrong",
    "seems wrong", "sounds wrong",
)  # fmt: skip
_QUOTED = "\0"  # stands where a marked quotation was
_WRAPPED = 50  # a line this long that stops in mid-sentence has been wrapped


def _is_within_a_rule(before: str, quoted: str) -> bool:
    """Whether the quotation is a phrase that a rule is about, as in: Never write "this should never happen"."""
    sentence = before.rpartition("\n")[2].rpartition(". ")[2]
    return bare_words(sentence)[:1] in (["always"], ["never"]) and len(sentences(quoted)) == 1


def _without_quotations(text: str) -> str:
    """The text with a placeholder for what stands in quotation marks. A short quotation within a sentence stays."""
    for opening, closing in _QUOTATION_MARKS.items():
        kept = ""
        while opening in text:
            before, _, rest = text.partition(opening)
            quoted, closed, text = rest.partition(closing)
            if before[-1:].isdigit() and not closed:  # inches
                kept += before + opening + quoted
            elif len(quoted.split()) <= 3 or (closed and _is_within_a_rule(kept + before, quoted)):
                kept += before + opening + quoted + closed
            else:
                kept += before + _QUOTED + ("\n" if quoted.endswith((".", "!", "?")) else "")
        text = kept + text
    return text


def _without_tags(text: str) -> str:
    """The text with a placeholder for each element that opens and closes, such as <review>…</review>."""
    position = 0
    while (end := text.find("</", position)) >= 0:
        name, closed, _ = text[end + 2 : end + 60].partition(">")
        start = max(text.rfind(f"<{name}>", 0, end), text.rfind(f"<{name} ", 0, end))
        if closed and start >= 0:
            text = f"{text[:start]}\n{_QUOTED}\n{text[end + len(name) + 3 :]}"
            position = start
        else:
            position = end + 2
    return text


def _lines(message: str) -> list[str]:
    """The lines, unwrapped and without bullets. Code, block quotations and indented text become placeholders."""
    lines = [""]
    fenced = False
    in_block_quotation = False
    for raw in _without_tags(message).splitlines():
        line = raw.strip()
        marker, _, rest = line.partition(" ")
        bullet = marker in ("-", "*", "•") or (marker[:-1].isdigit() and marker[-1] in ".)")
        fence = line.startswith(("```", "~~~", '"""'))
        if fence and line.count(line[:3]) == 1:
            fenced = not fenced
        in_block_quotation = line.startswith((">", "│", "▎")) or (in_block_quotation and line[:1].islower())
        indented = bool(line) and raw.startswith(("    ", "\t")) and not bullet
        if fence or fenced or in_block_quotation or indented or (line[:1] in ("'", "‘") and line[-1] in "'’"):
            lines.append(_QUOTED)
        elif line[:1].islower() and len(lines[-1]) > _WRAPPED and not lines[-1].endswith((".", "!", "?", ":")):
            lines[-1] += f" {line}"
        else:
            lines.append(rest if bullet else line)
    return lines


def _names_a_source(words: list[str]) -> bool:
    """Whether the words give what is said to somebody other than the user."""
    for at, word in enumerate(words):
        if word in _SAYING and (at > 0 or word == "according") and _SPEAKERS.isdisjoint(words[max(0, at - 2) : at]):
            return True
    return False


def _introduces_report(sentence: str) -> bool:
    """Whether it announces somebody else's words, as "The reviewer wrote the following" or "Codex's review:" does."""
    lead, colon, _ = f"{sentence} ".partition(": ")
    words = bare_words(lead)
    if words[:1] in (["always"], ["never"]):
        return False
    if colon:
        from_somebody = words[:1] == ["from"] and words[1:2] != ["now"]
        return from_somebody or _names_a_source(words) or not _SOURCES.isdisjoint(words)
    if _POINTING_AHEAD.isdisjoint([*words[:1], *words[-2:]]) and "following" not in words:
        return False
    has_source = not _SOURCES.isdisjoint(words)
    return _names_a_source(words) or (has_source and ("from" in words or words[0].startswith("here")))


def _disowns(sentence: str) -> bool:
    """Whether it doubts what came before it, or gives that to somebody else."""
    words = bare_words(sentence)
    if has_phrase(words, _DOUBTS) or words in (["thoughts"], ["agree"]) or sentence.startswith(("—", "–", "-- ")):
        return True
    points_back = not _POINTING_BACK.isdisjoint(words[:2]) and not sentence.endswith(":")
    return points_back and (_names_a_source(words) or not _SOURCES.isdisjoint(words) or words[1:3] == ["is", "from"])


def own_sentences(message: str) -> list[str]:
    """The sentences that the user says in their own name. In doubt, a sentence is left out."""
    own: list[str] = []
    reporting = False  # somebody else's words were announced, and nothing has marked their end
    pasting = False  # a label such as "Output:" was read; it covers one paragraph
    covered = 0  # sentences left out since the announcement or the label
    quoted = False  # a quotation was found, so a doubt is about that and not about the user's own sentences
    for line in _without_quotations("\n".join(_lines(message))).split("\n"):
        if not line.strip() and covered:
            pasting = False
        for sentence in sentences(line):
            if _QUOTED in sentence:
                quoted = True
                if not covered:
                    reporting = pasting = False  # that was the text announced
            elif reporting or pasting:
                if covered and has_phrase(bare_words(sentence), _DOUBTS):
                    reporting = pasting = False
                covered += 1
            else:
                if _disowns(sentence) and not quoted:
                    own.clear()
                covered = 0
                reporting = _introduces_report(sentence)
                pasting = sentence.endswith(":") and _OWNING.isdisjoint(bare_words(sentence))
                quoted = quoted or reporting
                words = bare_words(sentence)
                if not reporting and (words[:1] in (["always"], ["never"]) or not _names_a_source(words[:4])):
                    own.append(sentence)
    return own
