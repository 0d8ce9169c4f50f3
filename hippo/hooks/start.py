"""SessionStart: what holds everywhere, what sleep did, and after a compaction the hand-over."""

from __future__ import annotations

from hippo import recall
from hippo.hooks.notices import pass_on_invitation, report_sleep, warn_of_missing_packages
from hippo.rules import left_out_notice, offer_rules
from hippo.text.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

WHEN_TO_SAVE = (
    f"{SIGN} When the user teaches you something that will hold beyond this task, save it at once with hippo's "
    "`remember`, with their exact words as `quote`. If they forbade or required a command or an edit, add a check."
)


def handle(call: Call) -> None:
    ws = call.ws
    source = call.field("source")
    if call.agent:
        call.window.clear()
        recall.brief_subagent(call)
        return
    if source == "compact":
        call.window.clear()
        recall.restore(call)
        return
    call.wants_worker = True
    if ws.settings["guard"]:  # it may have been turned on from another project, or by a variable
        from hippo.fixes.guard import set_switch

        set_switch(ws)
    if source == "fork":
        recall.inherit_context(call, call.payload.get("seconds_since_last_response"))
    elif source != "resume" or not call.window.begun:
        call.window.clear()
    if source in ("startup", "clear"):
        call.window.note({"opening": source if ws.settings["resume"] else ""})
    if left_out := offer_rules(call):
        call.notices.append(left_out_notice(left_out))
    if source in ("startup", "clear") and ws.settings["remind"] and call.host.is_attended(call.payload):
        call.window.note({"catch_up": True})
        call.say(WHEN_TO_SAVE, "when to save")
    recall.standing_knowledge(call, 2000)
    report_sleep(call)
    if ws.project.foreign_store and source == "startup":
        call.notices.append("hippo: there is a hippo-memory store here. `hippo import --move-over` brings it over.")
    pass_on_invitation(call)
    warn_of_missing_packages(call)
