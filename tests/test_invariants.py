"""The rules that hold everywhere, under random sequences of all that a user can do."""

import json
import os
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from hippo.hooks import runner
from tests.support import Box, fake_token, user

# Each differs from another only in a negation, a number or a name.
TEXTS = st.sampled_from(
    [
        f"{verb} run the {name} migration on port {port}."
        for verb in ("Always", "Never")
        for name in ("Orders", "Users")
        for port in (5432, 5433)
    ]
)
PICK = st.integers(0, 7)


class Project(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp(dir=os.environ["HOME"]))
        self.box = Box(self.root / "app", os.environ["HOME"])
        self.box.run("init", "--no-hooks", "--no-schedule")
        self.live, self.retired, self.rejected, self.made = {}, set(), set(), 0

    def picked(self, n):
        return sorted(self.live)[n % len(self.live)]

    def hook(self, box, event, session, **fields):
        payload = json.loads(box.payload(event, session, **fields))
        ws = runner.workspace_for(payload)
        try:
            return runner.respond(ws, event, payload, "plugin", "")[0]
        finally:
            ws.close()

    def fresh(self, prefix):
        self.made += 1
        return f"{prefix}{self.made}{self.root.name}"  # a session's name is its own on the whole machine

    @rule(text=TEXTS, pin=st.booleans())
    def remember(self, text, pin):
        done = self.box.run("remember", text, "--json", *["--pin"] * pin, check=False)
        assert (done.returncode != 0) == (text in self.rejected)
        if not done.returncode:
            self.live[text] = json.loads(done.stdout)["id"]
            self.retired.discard(text)

    @precondition(lambda self: self.live)
    @rule(n=PICK, verdict=st.sampled_from(["forget", "reject"]))
    def retire(self, n, verdict):
        text = self.picked(n)
        self.box.run(verdict, self.live.pop(text))
        self.retired.add(text)
        self.rejected |= {text} if verdict == "reject" else set()

    @precondition(lambda self: self.live)
    @rule(n=PICK, text=TEXTS)
    def supersede(self, n, text):
        old = self.picked(n)
        if text != old and text not in self.rejected:
            self.live[text] = self.box.json("supersede", self.live.pop(old), text)["id"]
            self.retired = self.retired - {text} | {old}

    @precondition(lambda self: self.retired)
    @rule(n=PICK)
    def the_dead_try_to_return(self, n):
        text = sorted(self.retired)[n % len(self.retired)]
        (self.root / "in.md").write_text(f"- {text}\n")
        self.box.run("import", self.root / "in.md", check=False)
        self.box.append(session := self.fresh("s"), user(text))
        self.hook(self.box, "SessionEnd", session)
        self.box.run("sleep")

    @rule()
    def a_secret_is_typed(self):
        session = self.fresh("s")
        self.box.append(session, user(f"look at {fake_token()} for {session}-only"))
        self.hook(self.box, "PostToolUseFailure", session, tool_name="Bash", error=fake_token())
        told = self.hook(self.box, "SessionStart", session, source="compact")
        assert told.count("-only") == 1 and fake_token() not in told
        self.box.run("sleep")
        assert fake_token().encode() not in self.box.stored()

    @rule()
    def reading_keeps_git_clean(self):
        self.box.commit()
        self.box.run("recall", "migration port")
        told = self.hook(self.box, "UserPromptSubmit", self.fresh("s"), prompt="run the Orders migration on port 5432")
        self.box.run("sleep")
        assert self.box.git("status", "--porcelain") == "" and not any(text in told for text in self.retired)

    @rule()
    def clone(self):
        self.box.commit()
        self.box.git("clone", "-q", ".", folder := self.root / self.fresh("clone"))
        assert sorted(Box(folder, self.box.home, git=False).texts()) == sorted(self.live)
        assert Box(self.root / self.fresh("other") / "app", self.box.home, git=False).texts() == []

    @rule()
    def git_clean(self):
        self.box.commit()
        self.box.git("clean", "-fdxq")

    def is_new(self, text):
        return text not in self.live and text not in self.retired

    @rule(text=TEXTS, n=PICK)
    def a_branch_is_made_and_merged(self, text, n):
        self.box.commit()
        self.box.git("checkout", "-q", "-b", branch := self.fresh("branch"))
        if self.live:
            self.retire(n, "reject")
        if self.is_new(text):
            self.remember(text, False)
        self.box.commit()
        self.box.git("checkout", "-q", "main")
        self.exactly_the_live_texts_are_live()
        self.box.commit()
        self.box.git("merge", "-q", "--no-edit", branch)

    @precondition(lambda self: self.live)
    @rule(n=PICK, text=TEXTS)
    def a_correction_is_reverted(self, n, text):
        if self.is_new(text):
            self.box.commit()
            self.box.run("supersede", self.live[self.picked(n)], text)
            self.box.commit()
            self.box.git("revert", "--no-edit", "HEAD")
            self.retired.add(text)

    @rule()
    def move(self):
        self.box = Box(self.box.project.rename(self.root / self.fresh("moved")), self.box.home, git=False)

    @rule(text=TEXTS, moves=st.booleans())
    def something_is_said_during_a_pause(self, text, moves):
        session = self.fresh("s")
        self.box.append(session, user("hello"))
        self.hook(self.box, "SessionStart", session, source="startup")
        transcript = self.box.transcripts
        self.box.run("pause")
        if moves:
            self.move()
            self.box.transcripts = transcript
        self.box.append(session, user(text))
        assert self.hook(self.box, "UserPromptSubmit", session, prompt=text) == ""
        self.box.run("resume")
        self.box.run("sleep")

    @invariant()
    def exactly_the_live_texts_are_live(self):
        assert sorted(self.box.texts()) == sorted(self.live) and self.box.errors() == ""


def test_the_rules_hold(monkeypatch):
    monkeypatch.setenv("HIPPO_ARCHIVE", "0")
    run_state_machine_as_test(Project, settings=settings(max_examples=10, stateful_step_count=20))
