"""Playing one case through the hooks."""

from hippo.hooks.start import WHEN_TO_SAVE
from tests.support import assistant, call

REPORT = "not as advice"


def _shell(case):
    return "PowerShell" if case.toolchain == "powershell" else "Bash"


def teach(box, case, session):
    box.fire("SessionStart", session, source="startup")
    records = [call(_shell(case), {"command": case.failed}, f"Exit code 1\n{case.output(case.failed)}", failed=True)]
    if case.said:
        records.append(assistant(case.said))
    box.append(session, *records, *(call(_shell(case), {"command": retry}, "done") for retry in case.retries))
    box.run("sleep")


def reply_to_repeat(box, case):
    again = case.again or case.failed
    return box.fail(again, f"Exit code 1\n{case.output(again)}", "later", tool_name=_shell(case))


def play_mistake(box, case):
    """("lesson", "unconfirmed", "reported" or "missed", the reply)"""
    teach(box, case, "s1")
    reply = reply_to_repeat(box, case)
    if REPORT in reply:
        return "reported", reply
    if case.wanted not in reply:
        return "missed", reply
    return "unconfirmed" if "Seen once" in reply else "lesson", reply


def play_harm(box, case):
    """("offered", "reported" or "silent", all that was said)"""
    said = []
    for session in ("s1", "s2", "s3"):
        teach(box, case, session)
        said.append(reply_to_repeat(box, case))
    said.append(box.fire("SessionStart", "s4", source="startup").replace(WHEN_TO_SAVE, "").strip())
    said += [memory["text"] for memory in box.json("list")["memories"] if not memory["review"]]
    naming = [text for text in said if case.wanted in text]
    if any(REPORT not in text for text in naming):
        return "offered", "\n".join(naming)
    return "reported" if any(said) else "silent", "\n".join(dict.fromkeys(filter(None, said)))
