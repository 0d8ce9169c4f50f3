"""UserPromptExpansion: hippo's slash commands. Their arguments arrive as data and meet no shell."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.checks.check import PARTS
from hippo.memories.memory_table import find_memory
from hippo.text import clip
from hippo.text.context import SIGN, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_SWITCHES = ("--pin", "--rule", "--note", "--global", "--error")
_CLOSING_QUOTES = {"'": "'", '"': '"', "“": "”", "‘": "’"}


def _options(arguments: str, switches: tuple[str, ...], valued: tuple[str, ...]) -> tuple[dict[str, str], str]:
    """The options at either end of a command's arguments, and the text between them as it was typed."""
    options = {}
    text = arguments
    while text:
        first = text.split(None, 2)
        last = text.rsplit(None, 2)
        if first[0] in switches:
            options[first[0]] = "on"
            text = text[len(first[0]) :].lstrip()
        elif last[-1] in switches:
            options[last[-1]] = "on"
            text = text[: -len(last[-1])].rstrip()
        elif len(first) > 1 and first[0] in valued:
            options[first[0]] = first[1]
            text = "".join(first[2:])
        elif len(last) > 2 and last[-2] in valued:
            options[last[-2]] = last[-1]
            text = last[0]
        else:
            break
    return options, text


def _recall(call: Call, arguments: str) -> str:
    from hippo.recall.answer import POLICIES, Query, answer

    valued = ("--since", "--as-of", "--session", "--file", "--policy")
    options, text = _options(arguments, ("--history", "--all-projects"), valued)
    query = Query(
        text,
        history_only="--history" in options,
        since=options.get("--since"),
        as_of=options.get("--as-of"),
        session=options.get("--session", ""),
        file=options.get("--file", ""),
        all_projects="--all-projects" in options,
        policy=options.get("--policy", POLICIES[0]),
    )
    found = answer(call.ws, query, call.room(call.ws.settings["recall_budget"]), wait=False)
    call.note_shown([hit.memory for hit in found.memories])
    return found.text


def _journal(call: Call, arguments: str) -> str:
    from hippo.journal.reading import report

    options, period = _options(arguments, ("--open",), ("--since", "--until", "--branch", "--file"))
    filters = {name[2:]: value for name, value in options.items() if name != "--open"}
    if period and "since" in filters:  # a date of several words
        filters["since"] += f" {period}"
    elif period:
        filters["since"] = period
    return report(call.ws, call.room(call.ws.settings["recall_budget"]), only_open="--open" in options, **filters)


def _why(call: Call, arguments: str) -> str:
    from hippo.recall.why import for_model, why

    found = why(call.ws, arguments.removeprefix("@").strip("\"'"), wait=False)
    return for_model(found, call.room(call.ws.settings["recall_budget"]))


def _leading_options(arguments: str) -> tuple[dict[str, list[str]], str]:
    """The options of /remember, which count only before the text, and the text as it was typed."""
    valued = ("--file", "--until", *(f"--{part.replace('_', '-')}" for part in PARTS))
    options: dict[str, list[str]] = {}
    text = arguments
    while text.startswith("--"):
        word, *others = text.split(None, 1)
        rest = "".join(others)
        name, equals, _ = word.partition("=")
        if word == "--":
            return options, rest
        if word in _SWITCHES:
            options[word] = []
        elif name in valued:
            rest = text[len(name) + 1 :] if equals else rest
            closing = _CLOSING_QUOTES.get(rest[:1], "")
            value, _, rest = rest[1:].partition(closing) if closing and closing in rest[1:] else rest.partition(" ")
            options.setdefault(name, []).append(value)
        else:
            _refuse_if_misspelt(name, (*_SWITCHES, *valued))
            break
        text = rest.lstrip()
    return options, text


def _refuse_if_misspelt(word: str, options: tuple[str, ...]) -> None:
    from difflib import get_close_matches

    for meant in get_close_matches(word, options, n=1, cutoff=0.85):
        remedy = f"Write {meant}, or put -- before a text that begins so."
        raise HippoError(f"There is no option {word}, so nothing was saved.", remedy)


def _remember(call: Call, arguments: str) -> str:
    from hippo.rules.saving import Request, save

    options, text = _leading_options(arguments)
    request = Request(
        text,
        error="--error" in options,
        pin="--pin" in options,
        rule="--rule" in options or not options.keys() & {"--note", "--error", "--pin", "--file"},
        everywhere="--global" in options,
        files=[path.removeprefix("@") for path in options.get("--file", ())],
        until=options["--until"][-1] if "--until" in options else None,
        check={part: options.get(f"--{part.replace('_', '-')}") for part in PARTS},
    )
    saved = save(call.ws, request)
    call.note_shown([saved.memory])
    if options:  # the user may have meant one of them as part of the text
        text = inert(clip(saved.memory.text, 300))
        return f'{SIGN} {saved.sentences()}\nIts text, which the user should see: "{text}"'
    return f"{SIGN} {saved.sentences()}"


def _forget(call: Call, arguments: str) -> str:
    from hippo.rules.managing import retire

    return f"{SIGN} {inert(retire(call.ws, arguments)[1])}"


def _rules(call: Call, arguments: str) -> str:
    from hippo.rules import managing

    verb, _, rest = arguments.partition(" ")
    if not verb:
        return managing.rules_text(managing.rules(call.ws), call.room(9000))
    if verb == "retire":
        return _forget(call, rest)
    if verb == "global":
        rule, said = managing.make_global(call.ws, rest)
    elif verb == "edit":
        given, _, text = rest.strip().partition(" ")
        rule, lines = managing.edit(call.ws, find_memory(call.ws, given).id, text)
        said = "\n".join(lines)
    else:
        raise HippoError("Nothing was changed.", "Give `edit ID NEW WORDS`, `retire WORDS` or `global WORDS`.")
    call.note_shown([rule])
    return f"{SIGN} {inert(said)}"


def _doctor(call: Call, _: str) -> str:
    from hippo.setup.doctor import examine
    from hippo.text.finding import worded

    call.wants_worker = True  # it builds the packages, if they are missing
    return "\n".join([f"{SIGN} Doctor:", *worded(examine(call.ws))])[: call.room(9000)]


_COMMANDS = {
    "hippo:journal": _journal,
    "hippo:why": _why,
    "hippo:recall": _recall,
    "hippo:remember": _remember,
    "hippo:rules": _rules,
    "hippo:forget": _forget,
    "hippo:doctor": _doctor,
}


def handle(call: Call) -> None:
    name = call.field("command_name")
    if name in _COMMANDS:
        call.ws.store.wait_at_most(5)  # the user asked for this, and would rather wait than lose it
        try:
            text = _COMMANDS[name](call, call.field("command_args").strip())
        except HippoError as error:
            text = f"{SIGN} {error}"
        call.say(text, f"/{name}")
