"""Bytes become the right text, or are refused by name."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.base import HippoError, files
from hippo.base.decoding import decode
from hippo.memories.sync import sync
from hippo.project import foreign_files

MARKS = ("<!-- a -->", "<!-- b -->")
JAPANESE = "- 本番データベースを削除しない\n".encode("shift_jis")


@given(st.text(st.sampled_from("ab -\né✅→€©日да"), max_size=12))
def test_valid_utf8_is_always_read_as_that(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_text_reads_the_same_in_each_encoding(encoding):
    assert decode("- Le café ferme à midi\r\n".encode(encoding)) == "- Le café ferme à midi\n"


@pytest.mark.parametrize("raw", [JAPANESE, "- Größe prüfen\n".encode() + b"- From Word \x96 a dash\n"])
def test_what_cannot_be_decoded_is_refused_by_name(raw):
    with pytest.raises(HippoError, match=r"notes\.md.*Save it as UTF-8"):
        decode(raw, "notes.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_config_file_reads_the_same_in_each_encoding(tmp_path, encoding):
    (path := tmp_path / "config.json").write_bytes('{"é": 1}\r\n'.encode(encoding))
    assert files.read_object(str(path)) == {"é": 1}


def test_settings_with_a_stray_byte_are_left_alone(tmp_path):
    (path := tmp_path / "settings.json").write_bytes(raw := '{"a": "é'.encode() + b'\x96"}')
    with pytest.raises(HippoError, match=r"settings\.json.*UTF-8"), foreign_files.editing_json(str(path)) as settings:
        settings["b"] = 1
    assert path.read_bytes() == raw


def test_a_guide_that_cannot_be_decoded_gets_no_block_but_can_lose_one(tmp_path):
    (path := tmp_path / "CLAUDE.md").write_bytes(JAPANESE)
    with pytest.raises(HippoError, match=r"CLAUDE\.md"):
        foreign_files.put_block(str(path), MARKS, "x")
    path.write_bytes(JAPANESE + b"\n<!-- a -->\nx\n<!-- b -->\n")
    assert foreign_files.cut_block(str(path), MARKS) and path.read_bytes() == JAPANESE


def test_a_mirror_that_needs_the_packages_waits_for_them(box, ws, monkeypatch):
    path = box.store / "memories" / f"{box.remember('The café opens at nine')}.md"
    path.write_bytes(path.read_text().replace("nine", "ten").encode("utf-16"))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "charset_normalizer", None)
        assert sync(ws, ws.store) == 0
    assert box.texts() == ["The café opens at ten"]
