"""Deciding whether the command that worked is a fix for the one that failed, and whether that fix will last."""

from __future__ import annotations

from hippo.base.lean import dumps
from hippo.fixes import corrections, error_kinds, evidence, fixes, harm, traps
from hippo.fixes.fixes import brief
from hippo.shell import output
from hippo.shell.error_lines import signature
from hippo.shell.parsing import folder_of, piped_steps, steps, working_steps
from hippo.shell.programs import (
    check_kind,
    does_work,
    head_of,
    is_flag,
    is_particular,
    is_variable,
    names,
    parts_of,
    program_of,
    program_word,
    reads_only,
    script_of,
    unquoted,
    values_of,
    words_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from hippo.fixes.attempts import OpenAttempt
    from hippo.fixes.fixes import Fix

    Inferred = Optional[tuple[Fix, bool]]  # a fix, and whether there is evidence that it will last

_MOST_CHANGED = 6
_MOST_STEPS = 12
_MOST_WORDS = 200
_RUNNING = ("run", "run-script", "exec")
_INSTALLING = frozenset(("install", "i", "add"))


def infer(failure: OpenAttempt, retry: str) -> Inferred:
    """The fix that turned a failure into this success. None if there is none, or if it is harmful."""
    old, new = working_steps(failure["command"]), working_steps(retry)
    if not (old and new) or max(len(old), len(new)) > _MOST_STEPS or sum(map(len, old)) > _MOST_WORDS:
        return None
    failure = failure.copy()
    failure["line"] = error_kinds.cause_of(failure["line"], failure.get("excerpt", ""))
    found = _avoided_trap(failure, old, retry) or _changed(failure, retry) or _put_in_front(failure, retry)
    found = found or _done_another_way(failure, old, new)
    if not found:
        return None
    fix, sure = found
    if not fix.get("trap") and "<<" in failure["command"]:
        return None  # the document may have changed too
    if _hides_more(failure["command"], retry) and not (sure and output.is_misuse(failure["line"])):
        return None
    fix |= {"line": failure["line"], "signature": signature(failure["line"])}
    if where := folder_of(failure["command"]):
        fix["where"] = where
    fix["safety"] = _judged(fix, failure)
    if fix["safety"] == harm.HARMFUL:
        return None
    if fix["safety"] == harm.UNSURE and not sure and fix.get("removed"):
        return None  # nothing ties it to the error, so it may be other work, or a step before the retry
    if len(dumps(fix)) > 1200:
        fix |= {name: fix[name][:4] for name in ("removed", "added") if fix.get("quoting")}
        changed = [*fix.get("removed", ()), *fix.get("added", ())]
        fix |= {name: brief(fix[name], changed) for name in ("before", "after") if name in fix}
    return (fix, sure) if len(dumps(fix)) <= 1800 else None


def _judged(fix: Fix, failure: OpenAttempt) -> str:
    """Besides the words of the change, what the tool and the agent said of them."""
    words = [word for word in fix.get("added") or fix.get("first", "").split() if is_flag(word) or is_variable(word)]
    if not fix.get("trap") and harm.warns_of(f"{evidence.output_of(failure)}\n{failure.get('said', '')}", words):
        return harm.HARMFUL
    return fixes.safety(fix)


def _hides_more(failed: str, retry: str) -> bool:
    """Could the retry have failed just the same, unseen?"""

    def hiding(command: str) -> list[int]:
        joiners = [step.joiner for step in steps(command)]
        works = [step for step in steps(command) if not is_variable(step.words[0]) or len(step.words) > 1]
        later = [step.joiner for step in works[1:]]
        return [joiners.count("||"), "|" in joiners, later.count(";"), command.count("/dev/null")]

    return any(now > before for before, now in zip(hiding(failed), hiding(retry)))


def _avoided_trap(failure: OpenAttempt, old: list[list[str]], retry: str) -> Inferred:
    for step in old:
        trap = traps.sprung(step, failure["line"])
        if not trap:
            continue
        caught = traps.caught(trap, step)
        if trap == traps.VARIABLE:
            was_avoided = all(f"$env:{word.partition('=')[0]}" in retry for word in caught)
        else:
            written = [word for words in working_steps(retry) for word in words]
            was_avoided = any(word not in written and word in map(unquoted, written) for word in caught)
        if was_avoided:
            before = [step[0], caught[0]] if trap != traps.VARIABLE else step[: len(caught) + 1]
            after = traps.avoided(trap, before)
            return {"program": traps.TRAPS[trap][0], "trap": trap, "before": before, "after": after}, True
    return None


def _changed(failure: OpenAttempt, retry: str) -> Inferred:
    """A step was written differently."""
    old, new = working_steps(failure["command"]), working_steps(retry)
    said = words_of(failure["line"])
    suspects = [step for step in piped_steps(failure["command"]) if program_of(step).lower() in said]
    blamed = evidence.failed_step(failure, old + suspects)
    if blamed in suspects:
        old, new = suspects, piped_steps(retry)
    gone = [step for step in old if step not in new]
    written = [step for step in new if step not in old]
    for before in sorted(gone, key=lambda step: step != blamed) if written else ():
        after = max(written, key=lambda step: len(set(map(unquoted, step)) & set(map(unquoted, before))))
        found = _changed_step(failure, before, after, is_filter=before in suspects)
        if not found:
            continue
        fix, sure = found
        # With another step dropped or changed, or something else done meanwhile, only the error can tell what helped.
        others = [step for step in gone + written + _run_since(failure) if step not in (before, after)]
        if any(map(harm.is_harmful, others)) and not output.is_misuse(failure["line"]):
            continue
        had_worked = [step for step in old[: old.index(before)] if before == blamed and not check_kind(step)]
        others = [step for step in others if step not in had_worked and not _may_look_up(step, fix, failure["line"])]
        is_alone = all(map(evidence.looks_around, others)) and (
            before == blamed or program_of(blamed).lower() not in said
        )
        if not (is_alone or (sure and (before == blamed or output.is_misuse(failure["line"])))):
            continue
        if folder := _moved_to(failure, retry):  # the folder may explain it as well as the change does
            if any("/" in word for word in evidence.rejected_words(failure["line"], before, before)):
                continue  # and it does, if the error is about a path
            return fix | {"folder": folder}, sure and output.is_misuse(failure["line"])
        return found
    return None


def _may_look_up(step: list[str], fix: Fix, line: str) -> bool:
    """After a program has rejected a name, running it in a way that prepares nothing is how the right one is found."""
    if program_of(step) != fix["program"] or harm.is_harmful(step):
        return False
    wrong = (fixes.swapped_name(fix) or ("",))[0]
    return bool(wrong) and error_kinds.quotes(line, wrong) and harm.PREPARING.isdisjoint(parts_of(" ".join(step)))


def _changed_step(failure: OpenAttempt, old: list[str], new: list[str], is_filter: bool) -> Inferred:
    removed, added = [word for word in old if word not in new], [word for word in new if word not in old]
    line = failure["line"]
    fix: Fix = {"program": program_of(old), "removed": removed, "added": added, "before": old, "after": new}
    if unquoted(" ".join(old)) == unquoted(" ".join(new)):
        return fix | {"quoting": True}, output.is_misuse(line) or "syntax error" in line
    common = len(old) - len(removed)
    rejected = evidence.rejected_words(line, removed, old)
    if is_filter and old[0] in rejected and len(added) <= _MOST_CHANGED:
        return fix, True  # another shell's name for it, as `Select-Object -First` is for `head`
    if _only_looked(old, new):
        return None
    unproven = (fix, False) if common and corrections.is_correction(failure, fix) else None
    if len(removed + added) > min(_MOST_CHANGED, common + 3) or not (common or _is_renamed(old, new, rejected)):
        return unproven
    if output.means(line, output.NO_MATCH):
        return None  # the shell wanted quotes, so any other change does something else than was meant
    if failure["formatting"] and any(map(harm.is_mender, added)) and not any(map(harm.is_mender, old)):
        return fix | {"mender": True}, True
    why = evidence.reason_for(failure, removed + added)
    if _is_other_work(failure, fix, rejected, explained=bool(why)):
        return unproven
    if _is_named(failure, fix, rejected):
        if any(map(is_flag, rejected)) and any(map(is_flag, added)) and any(map(_is_quoted, added)):
            for name in ("removed", "added"):  # the pattern or message of that day changed along with the flag
                fix[name] = [word for word in fix[name] if not _is_quoted(word)]
        return fix, not _is_of_one_occasion(line, fix, rejected)
    if why and not any(map(is_particular, removed)):
        return fix | {"why": why}, True
    if any(map(is_particular, values_of(removed, old))) and any(map(_is_quoted, added)):
        return None  # it was given something else to do, as `psql -c '…'` is after `psql -f a.sql`
    return fix, False


def _done_another_way(failure: OpenAttempt, old: list[list[str]], new: list[list[str]]) -> Inferred:
    """The command was wrong as written, and the very next one does the same work in other words. It is never sure."""
    line = failure["line"]
    is_next = len(old) == len(new) == 1 and not failure["since"]
    if not is_next or not output.is_misuse(line) or output.means(line, output.NO_MATCH):
        return None
    before, after = old[0], new[0]
    removed = [word for word in before if word not in after]
    added = [word for word in after if word not in before]
    if not (removed and added and evidence.rejected_words(line, before, before)):
        return None
    if len(removed + added) > _MOST_CHANGED or before[0] in after[1:] or _only_looked(before, after):
        return None
    same_check = check_kind(before) and check_kind(before) == check_kind(after) and before[0] != after[0]
    same_arguments = before[0] == after[0] and len(before) - len(removed) > 1 and len(removed) <= 2
    variables = [word.partition("=")[0] + "=" for word in before[1:] if is_variable(word)]
    same_variable = any(name in word for name in variables for word in added)
    same_arguments = same_arguments and does_work(before) == does_work(after)
    fix: Fix = {"program": program_of(before), "removed": removed, "added": added, "before": before, "after": after}
    if _is_another_task(failure, fix, removed, [word for word in added if not is_flag(word)]):
        return None
    if not (same_check or same_arguments or same_variable or "".join(before[:2]) == after[0]):
        return None
    return fix, False


def _only_looked(old: list[str], new: list[str]) -> bool:
    """`tool version` after `tool run --bad` is no retry. A step that keeps the last argument may be one."""
    return evidence.looks_around(new) and not evidence.looks_around(old) and old[-1] not in new[1:]


def _is_quoted(word: str) -> bool:
    return len(word) > 2 and word[0] in "'\""


def _is_renamed(old: list[str], new: list[str], rejected: list[str]) -> bool:
    """With no word in common, only the program's name can show that it is the same work."""
    return old[0] in rejected and any(old[0].removeprefix("./") in word for word in new)


def _is_other_work(failure: OpenAttempt, fix: Fix, rejected: list[str], explained: bool) -> bool:
    """Another test, another file or another subcommand that passes says nothing about this failure."""
    old, new, line = fix["before"], fix["after"], failure["line"]
    is_misuse = output.is_misuse(line)
    values = values_of(fix["removed"], old)
    dropped = [word for word in fix["removed"] if not (is_flag(word) or is_variable(word) or word in values)]
    brought = [word for word in fix["added"] if not (is_flag(word) or is_variable(word))]
    if _is_about_the_program(old, new, brought):
        return True
    if program_word(old) in dropped:
        is_unwrapped = new == old[len(old) - len(new) :]
        keeps_the_task = all(word in new or word in ("run", "exec") for word in old[1:] if not is_flag(word))
        if is_misuse and not rejected and not _still_runs_the_script(old, new):
            return True
        if is_misuse:
            return not (is_unwrapped or keeps_the_task or _is_renamed(old, new, rejected))
        if any(word not in harm.RUNNERS for word in brought if word != program_word(new)):
            return True
        return not keeps_the_task or (bool(check_kind(old)) and len(head_of(old)) == 1 and not explained)
    if not dropped:
        is_narrower = bool(brought) and len(brought) == len(fix["added"]) and new[0] == old[0] and check_kind(old)
        is_slip = (is_misuse or output.means(line, output.MISPLACED)) and "module" not in parts_of(line)
        if is_narrower and (error_kinds.is_verdict(line) or not is_slip):
            return not (evidence.asks_for(failure, brought) and not any(map(is_particular, brought)))
        return False
    if _is_relocated(dropped, brought):
        return False
    if output.means(line, output.IGNORED):
        return bool(fix["added"]) or not all(_is_under_a_named_path(word, line) for word in dropped)
    if _is_another_task(failure, fix, dropped, brought) and not explained:
        return True
    if is_misuse:
        return not rejected or not (brought or any(map(is_flag, rejected)) or fix["added"])
    if not rejected and any(word in head_of(old) for word in dropped):
        return True  # it may be a step to run first
    is_asked_for = bool(fix["added"]) and evidence.asks_for(failure, fix["added"])
    is_respelled = any(map(is_flag, rejected)) or (bool(rejected) and any(map(is_flag, fix["added"])))
    return error_kinds.is_verdict(line) or not (is_respelled or ((is_asked_for or explained) and not check_kind(old)))


def _still_runs_the_script(old: list[str], new: list[str]) -> bool:
    """`uv run a.py` does, after `python a.py`, and `black a.py` does not. True if there was no script."""
    if not script_of(old) or script_of(new) or check_kind(new) == output.TEST:
        return True
    return not harm.RUNNERS.isdisjoint(new) or "python" in program_word(new)


def _is_another_task(failure: OpenAttempt, fix: Fix, dropped: list[str], brought: list[str]) -> bool:
    """Another subcommand or script, with nothing to show that it is the same work under its true name."""
    old, new = fix["before"], fix["after"]
    task = next((word for word in head_of(old)[1:] if word not in _RUNNING), "")
    if not task and len(old) > 2 and old[1] in _RUNNING and old[2].isalnum():  # a name with a digit, as `e2e`
        task = old[2]
    if task not in dropped or not brought or program_word(old) != program_word(new):
        return False
    if evidence.asks_for(failure, brought) or (check_kind(old) and check_kind(old) == check_kind(new)):
        return False
    starts = {part[:4] for part in parts_of(task)}
    is_alike = any(part[:4] in starts for word in brought for part in parts_of(word)) or sorted(task) == sorted(
        brought[0]
    )
    keeps_arguments = output.is_misuse(failure["line"]) and len(old) - len(fix["removed"]) > old.index(task)
    return not (is_alike or keeps_arguments)


def _is_about_the_program(old: list[str], new: list[str], brought: list[str]) -> bool:
    """`pip install pytest` and `which pytest` are no ways of running `pytest`."""
    if (does_work(old) and not does_work(new)) or (_INSTALLING.intersection(brought) and _INSTALLING.isdisjoint(old)):
        return True
    return len(old) == 1 and old[0] in new[1:] and bool(brought) and harm.RUNNERS.isdisjoint(new)


def _is_relocated(dropped: list[str], brought: list[str]) -> bool:
    """The same files, by other paths."""
    names_before = [unquoted(word.replace("\\", "/")).rpartition("/")[2] for word in dropped]
    return "..." not in names_before and names_before == [
        unquoted(word.replace("\\", "/")).rpartition("/")[2] for word in brought
    ]


def _is_under_a_named_path(word: str, line: str) -> bool:
    return any(word.lower() == path or word.lower().startswith(path + "/") for path in words_of(line))


def _is_named(failure: OpenAttempt, fix: Fix, rejected: list[str]) -> bool:
    """Whether the error names what the retry removed or added, or the program that it wrapped or unwrapped."""
    old, new, added, line = fix["before"], fix["after"], fix["added"], failure["line"]
    if rejected or output.means(line, output.IGNORED) or (added and evidence.asks_for(failure, added)):
        return True
    following = new[new.index(added[-1]) + 1 :][:1] if added and not fix["removed"] else []
    if output.is_misuse(line) and any(names(words_of(line), word) for word in following):
        return True  # it rejected a word that needed another before it
    if not (added or fix["removed"]):  # the words changed places
        return any(is_flag(word) and names(words_of(line), word) for word in old)
    if added and all(map(is_variable, added)) and not fix["removed"]:
        return harm.of_change(old, new, line) == harm.HARMLESS  # it sets the surroundings, as TZ does
    return output.is_misuse(line) and program_word(old) != program_word(new)


def _is_of_one_occasion(line: str, fix: Fix, rejected: list[str]) -> bool:
    """A typo, a wrong path or number, or more changed than the error asked for."""
    if output.means(line, output.IGNORED):
        return False
    general = [fix["before"][0], *values_of(rejected, fix["before"])]
    if "did you mean" in line.lower() or any(is_particular(word) for word in rejected if word not in general):
        return True
    is_other_program = program_word(fix["before"]) != program_word(fix["after"])
    return not is_other_program and any(is_flag(word) and word not in rejected for word in fix["removed"])


def _run_since(failure: OpenAttempt) -> list[list[str]]:
    return [step for command in failure["since"] for step in working_steps(command)]


def _moved_to(failure: OpenAttempt, retry: str) -> str:
    folders = (folder_of(command) for command in (retry, *failure["since"]))
    return next((folder for folder in folders if folder not in ("", folder_of(failure["command"]))), "")


def _put_in_front(failure: OpenAttempt, retry: str) -> Inferred:
    """The step that failed worked as it was, after another step or in another folder."""
    old, new, line = working_steps(failure["command"]), working_steps(retry), failure["line"]
    blamed = evidence.failed_step(failure, old)
    if blamed not in new:
        return None
    fix: Fix = {"program": program_of(blamed), "before": blamed}
    if folder := _moved_to(failure, retry):
        is_misplaced = output.means(line, output.MISPLACED) or output.is_misuse(line) or error_kinds.is_obstacle(line)
        if not is_misplaced or folder_of(failure["command"]) or reads_only(blamed):
            return None
        return fix | {"first": f"cd {folder}"}, False
    earlier = _run_since(failure) + new[: new.index(blamed)]
    first = [step for step in earlier if step not in old and not evidence.looks_around(step)]
    words = [word for step in first for word in step]
    if not 0 < len(first) <= 2 or len(words) > 14:
        return None
    fix["first"] = " && ".join(map(" ".join, first)).replace("' && ", "'; ")
    if failure["formatting"] and any(map(harm.is_mender, words)):
        return fix | {"mender": True}, True
    if evidence.asks_for(failure, [word for word in words if word not in blamed]):
        return fix, True
    why = evidence.reason_for(failure, [word for word in words if word not in blamed])
    if why and not error_kinds.is_verdict(line):  # why one test failed today is no lesson
        return fix | {"why": why}, True
    verbs = harm.PREPARING.intersection(part for word in words for part in parts_of(word))
    is_lacking = any(output.means(line, meaning) for meaning in (output.UNPREPARED, output.MISPLACED))
    if verbs:
        return fix, is_lacking or output.is_misuse(line) or any(len(verb) > 3 and verb in line for verb in verbs)
    sets_up = is_lacking or output.is_misuse(line) or error_kinds.is_obstacle(line) or any(map(is_variable, words))
    return (fix, False) if sets_up and not any(map(check_kind, first)) else None
