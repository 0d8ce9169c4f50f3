"""Finding the project, reading and writing files, and settings."""

import errno
import os
import sqlite3

import pytest

from hippo.base import files
from tests.support import Box


def test_outside_git_hooks_take_the_launch_folder_and_commands_the_nearest_store(home):
    plain = Box(home / "plain", home, git=False)
    plain.remember("The port is 5432")
    below = Box(home / "plain/src", home, git=False)
    assert below.texts() == ["The port is 5432"]
    assert below.prompt("is the port 5432?") == "" and below.store.exists()


def test_the_users_own_folder_is_never_a_projects_store(home):
    at_home = Box(home, home)  # a dotfiles repository
    at_home.remember("Answer briefly", "--global")
    at_home.remember("The router is in the attic")
    below = Box(home / "notes", home, git=False)
    assert below.texts() == ["Answer briefly"] and not below.store.exists()


def test_a_hippo_memory_store_is_left_untouched(box):
    box.store.mkdir()
    foreign = sqlite3.connect(box.store / "hippo.db")
    foreign.execute("CREATE TABLE memories(id, content, half_life_days, tags_json)")
    foreign.close()
    before = (box.store / "hippo.db").read_bytes()
    box.remember("Never push to main", "--pin")
    assert "--move-over" in box.reply("SessionStart", source="startup").user
    assert "Never push" in box.prompt("hello")
    assert sorted(os.listdir(box.store)) == ["hippo.db", "next"] and (box.store / "hippo.db").read_bytes() == before


def test_our_store_warns_hippo_memory_off(box):
    box.remember("The port is 5432")
    assert box.sql("SELECT value FROM meta WHERE key = 'min_compatible_binary'") == [("999.0.0",)]
    assert box.sql("PRAGMA user_version") == [(0,)]


def test_a_full_disk_leaves_the_old_file_whole(fs):
    fs.create_file("/data/config.json", contents="old")
    fs.set_disk_usage(fs.get_disk_usage().used + 10)
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        files.write_text("/data/config.json", "x" * 100)
    assert os.listdir("/data") == ["config.json"] and files.read_text("/data/config.json") == "old"


def test_settings_come_from_the_user_then_the_project_then_the_environment(box, monkeypatch):
    box.run("config", "budget", 900)
    assert box.json("config", "budget") == {"budget": 900}
    box.run("config", "budget", 800, "--project")
    assert box.json("config", "budget") == {"budget": 800}
    monkeypatch.setenv("HIPPO_BUDGET", "700")
    assert "environment" in box.run("config", "budget", "--unset", "--project").stdout
    assert box.json("config")["settings"]["budget"] == 700


def test_a_bad_setting_is_refused_and_a_broken_config_is_never_overwritten(box):
    assert "whole number" in box.run("config", "budget", "many", check=False).stderr
    assert "no setting" in box.run("config", "colour", check=False).stderr
    config = box.home / ".hippo/config.json"
    config.parent.mkdir(exist_ok=True)
    config.write_text("{ oops")
    assert "not valid JSON" in box.run("config", "budget", 5, check=False).stderr
    assert config.read_text() == "{ oops"
