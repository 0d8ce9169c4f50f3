import json
import subprocess
import sys

import pytest

from tests.archive.support import archive_of, manifest, paths, rebuilt, recalled, take, tamper
from tests.support import ROOT, user

MANIFEST = "sessions/s1/main/manifest.json"


@pytest.fixture
def archive(box):
    for word in ("heron", "egret", "osprey"):
        take(box, "s1", user(f"about the {word}"))
    return archive_of(box)


def middle(archive):
    return [path for path in paths(archive) if path.endswith(".jsonl")][1]


def edit_manifest(archive, change):
    content = manifest(archive)
    change(content["generations"][0])
    tamper(archive, {MANIFEST: json.dumps(content).encode()})


def spoil_packs(archive, at):
    pack = sorted(archive.glob("objects/pack/*.pack"), key=lambda path: path.stat().st_mtime_ns)[at]
    data = bytearray(pack.read_bytes())
    data[40:60] = bytes(20)
    pack.chmod(0o600)
    pack.write_bytes(data)


def flip_a_byte(archive):
    segment = manifest(archive)["generations"][0][1]
    tamper(archive, {middle(archive): rebuilt(archive)[segment["start"] : segment["end"]].replace(b"egret", b"egres")})


DAMAGE = {
    "does not match its digest": flip_a_byte,
    "holds 3 bytes": lambda archive: tamper(archive, {middle(archive): b"cut"}),
    "jsonl is missing": lambda archive: tamper(archive, {middle(archive): None}),
    "has a hole": lambda archive: edit_manifest(archive, lambda segments: segments.pop(1)),
    "has an overlap": lambda archive: edit_manifest(archive, lambda segments: segments.insert(1, segments[1])),
    "is in no manifest": lambda archive: edit_manifest(archive, lambda segments: segments.pop()),
    "not a sound manifest": lambda archive: tamper(archive, {MANIFEST: b"{"}),
    "jsonl cannot be read": lambda archive: spoil_packs(archive, 1),
    "manifest.json is missing": lambda archive: (archive / "refs/heads/main").unlink(),
    "failed in the archive": lambda archive: (archive / "refs/heads/main").write_text("f" * 40),
}


def test_a_sound_archive_verifies_and_so_does_none(box):
    assert box.run("verify").stdout == "Nothing is archived yet.\n"
    take(box, "s1", user("heron"))
    assert "sound: 1 session, 1 segment" in box.run("verify", "--repair").stdout


@pytest.mark.parametrize("sign", DAMAGE)
def test_damage_is_named_and_its_repair_works(box, archive, sign):
    DAMAGE[sign](archive)
    found = box.run("verify", check=False)
    assert found.returncode == 1
    assert sign in found.stdout
    assert "Repair: `hippo verify --repair`" in found.stdout
    assert box.json("verify", "--repair")["lost"] == 0
    assert rebuilt(archive) == box.transcript().read_bytes()
    assert len(recalled(box, "heron egret osprey")) == 3


def test_with_the_source_gone_the_rest_is_kept_and_a_pull_brings_back_what_was_lost(box, archive, tmp_path):
    box.git("init", "-q", "--bare", tmp_path / "remote.git")
    box.run("push", tmp_path / "remote.git")
    box.transcript().unlink()
    spoil_packs(archive, 1)
    assert "hippo verify" in box.run("index", check=False).stderr
    assert box.json("verify", "--repair")["lost"] > 0
    assert sorted(recalled(box, "heron egret osprey")) == ["about the heron", "about the osprey"]
    box.run("pull")
    assert len(recalled(box, "heron egret osprey")) == 3


def test_capture_does_not_start_over_on_an_archive_that_lost_its_branch(box, archive):
    (archive / "refs/heads/main").unlink()
    assert "hippo verify" in box.run("capture", box.append("s2", user("crane")), check=False).stderr


def test_the_documented_check_works_on_a_clone(box, archive, tmp_path):
    program = (ROOT / "docs/history.md").read_text(encoding="utf-8").partition("```python")[2].partition("```")[0]

    def check(folder):
        box.git("clone", "-q", archive, folder)
        return subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, text=True)

    assert check(tmp_path / "sound").stdout == "sound\n"
    flip_a_byte(archive)
    assert "AssertionError" in check(tmp_path / "damaged").stderr
