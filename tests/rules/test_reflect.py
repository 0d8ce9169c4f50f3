"""Reflecting on the user's words, and the invitation to do so."""

import time

import pytest

from tests.support import assistant, call, fake_token, user

LESSON = "why are you still running npm here? we moved to pnpm ages ago"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def said(box, session, *records):
    box.run("capture", box.append(session, *(user(r) if isinstance(r, str) else r for r in records)))


def texts(box, *flags):
    return [message["text"] for message in box.json("reflect", *flags)["messages"]]


def test_a_page_has_the_users_words_and_nobody_elses(box):
    answer = 'User has answered your questions: "Which queue?"="Redis streams". You can now continue.'
    said(
        box, "s1", "add an export button", assistant("I added it. Now running npm install."), LESSON, "thanks!",
        "/review",
        call("Bash", {"command": "git push -f"}, f"{REFUSED}a colleague has that branch", failed=True),
        call("AskUserQuestion", {}, answer), user("survey the exporter module", isSidechain=True),
        {"type": "attachment", "uuid": "q1", "attachment": {"type": "queued_command", "prompt": "make the icon blue"}},
    )  # fmt: skip
    messages = box.json("reflect")["messages"]
    assert messages[1]["text"] == LESSON
    assert {message["text"]: message["after"] for message in messages} == {
        LESSON: "Now running npm install.",
        "a colleague has that branch": "$ git push -f",
        "add an export button": "",
        '"Which queue?" → "Redis streams"': "",
        "make the icon blue": "",
    }
    assert box.json("remember", "Use pnpm", "--cite", messages[1]["ref"])["origin"]["session"] == "s1"


def test_the_latest_session_comes_first_and_an_exact_repeat_once(box):
    said(box, "s1", "Don't add comments that repeat the code", "rename the exporter")
    said(box, "s2", user("add comments that repeat the code", time="2026-03-03T10:00:00.000Z"), "Rename the exporter!")
    counts = [(m["text"][:12], m["sessions"], len(m["also"])) for m in box.json("reflect")["messages"]]
    assert counts == [("add comments", 1, 0), ("Rename the e", 2, 1), ("Don't add co", 1, 0)]
    assert "said in 2 sessions" in box.run("reflect").stdout


@pytest.mark.parametrize("line", ["2026-03-02T10:00:00 worker[{}] 200 /api/v1", "The job number {} went as planned."])
def test_a_paste_loses_its_middle_and_keeps_the_words_around_it(box, line):
    paste = "\n".join(line.format(n) for n in range(900))
    said(box, "s1", f"look at this log:\n{paste}\nand we never retry a payment")
    [text] = texts(box)
    assert text.startswith("look at this log:") and text.endswith("and we never retry a payment")
    assert "450" not in text and len(text) < 1600


def test_a_long_typed_message_keeps_its_lesson_whole_and_once(box):
    steps = [f"Then move the widget number {n} to the left." for n in range(30)]
    said(box, "s1", " ".join([*steps[:15], "We never edit an applied migration.", *steps[15:]]))
    [text] = texts(box)
    assert text.count("We never edit an applied migration.") == 1


def test_pages_cover_every_message_once_even_while_history_grows(box):
    wanted = [f"build report number {n:02}" + " and then the next one" * 50 for n in range(50)]
    said(box, "s1", *wanted)
    pages = [box.json("reflect")]
    assert box.json("reflect") == pages[0]
    while pages[-1]["remaining"]:
        pages.append(box.json("reflect", "--after", pages[-1]["page"]))
    assert len(pages) > 2 and sorted(m["text"] for page in pages for m in page["messages"]) == wanted
    said(box, "s0", user(LESSON, time="2026-01-01T10:00:00.000Z"))
    box.run("reflect", "--done", ",".join(page["page"] for page in pages))
    box.run("index")
    assert texts(box) == [LESSON]


@pytest.mark.parametrize("flag", ["--done", "--after"])
def test_an_unknown_page_is_named_and_nothing_is_marked(box, flag):
    said(box, "s1", LESSON)
    done = box.run("reflect", flag, f"{box.json('reflect')['page']},p'0", check=False)
    assert done.returncode and "There is no page" in done.stderr
    assert texts(box) == [LESSON]


def test_private_paused_and_forgotten_words_never_appear(box):
    said(
        box,
        "s1",
        f"deploy with {fake_token()} to <private>Zanzibar</private>",
        assistant("To Zanzibar."),
        "use the new image",
    )
    said(box, "s2", "the Kestrel project is our secret")
    said(box, "s3", "Check the build. The Osprey server is in the attic.", "The Heron database has no password set.")
    box.run("pause")
    box.append("s4", user("the Plover deal closes on Friday"))
    box.prompt("the Plover deal closes on Friday", "s4")
    box.run("resume")
    box.run("forget", "--session", "s2")
    box.run("forget", box.remember("The Osprey server is in the attic"), "--purge")
    box.run("forget", box.remember("The Heron database has no password set"))
    box.run("sleep")
    page = box.run("reflect").stdout
    assert "use the new image" in page and "Check the build." in page
    assert [word for word in (fake_token(), "Zanzibar", "Kestrel", "Osprey", "Heron", "Plover") if word in page] == []


def test_what_was_declined_is_listed_as_such_and_never_given(box):
    said(box, "s1", LESSON)
    box.remember("Squash before merging", "--rule")
    for _ in range(2):
        box.run("reflect", "--decline", "Use pnpm, never npm")
    known = box.json("reflect", "--known")
    assert [m["text"] for m in known["memories"]] == box.texts() == ["Squash before merging"]
    assert [(m["text"], m["shared"]) for m in known["declined"]] == [("Use pnpm, never npm", False)]
    box.remember("Use pnpm, never npm")
    assert box.json("reflect", "--known")["declined"] == []


def test_the_reading_gateway_pages_and_cannot_mark(box):
    said(box, "s1", LESSON)
    page = box.json("reflect")["page"]
    assert LESSON in box.tool("read", tool="reflect")
    assert "writes" in box.tool("read", fails=True, tool="reflect", arguments={"done": [page]})
    box.tool("more", tool="reflect", arguments={"done": [page]})
    assert "Nothing" in box.tool("read", tool="reflect")


def test_on_day_one_it_takes_in_the_earlier_sessions_by_itself(box):
    assert texts(box) == [] and not box.store.exists()
    box.append("s1", user(LESSON))
    assert texts(box) == [LESSON]


def test_the_user_alone_is_invited_after_the_backfill_and_seldom_again(box):
    def invited(sessions):
        box.run("capture", *(box.append(name, user(f"tidy module {name}")) for name in sessions))
        box.run("sleep")
        reply = box.reply("SessionStart", "new", source="startup")
        assert "reflect" not in reply.model
        return reply.user

    assert "2 sessions are searchable here. /hippo:reflect" in invited(["a", "b"])
    assert invited([f"c{n}" for n in range(20)]) == ""
    box.set_meta("invited_at", time.time() - 31 * 86400)
    assert "23 sessions" in invited(["d"])


def test_a_message_just_after_local_midnight_has_that_day(box):
    said(box, "s1", user(LESSON, time="2026-03-02T15:05:00.000Z"))
    assert "2026-03-03" in box.spawn("reflect", TZ="JST-9").stdout
