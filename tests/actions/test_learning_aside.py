"""A large capture learns in a second process, with the same result."""

import pytest

from hippo.upkeep import aside, capture
from tests.support import mended_mistake, user


@pytest.fixture(autouse=True)
def always_aside(box, monkeypatch):
    monkeypatch.setattr(aside, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(aside.os, "cpu_count", lambda: 2)
    box.append("s1", user("Cache the product page"), mended_mistake())


def test_the_second_process_learns(box, monkeypatch):
    monkeypatch.setattr(capture, "learn_from_captured", lambda ws, paths: None)
    box.run("capture", box.transcript("s1"))
    assert ["--parallel" in text for text in box.texts()] == [True]


def test_nothing_is_lost_if_it_dies(box, monkeypatch):
    monkeypatch.setattr(aside, "_PROGRAM", "raise SystemExit(1)")
    box.run("capture", box.transcript("s1"))
    assert ["--parallel" in text for text in box.texts()] == [True]
