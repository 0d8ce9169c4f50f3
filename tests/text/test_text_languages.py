"""Sentences, shortening and comparing, beyond English prose."""

import pytest

from hippo.text import key_of, same_value, sentences, shorten


def test_sentences_end_without_a_space():
    assert sentences("先备份。他说「可以！」然后部署？好") == ["先备份。", "他说「可以！」", "然后部署？", "好"]


@pytest.mark.parametrize("words", [16, 110])
@pytest.mark.parametrize(
    ("filler", "ban"),
    [
        ("报表每周生成一次，发给不同的部门。", "请勿删除历史数据。"),
        ("报表每周生成一次然后发给各个部门", "千万别删除历史数据"),
        ("レポートは毎週作成され、各部署に送られます。", "過去のデータは、削除してはいけません。"),
        ("보고서는 매주 생성되어 각 부서로 전송됩니다. ", "과거 데이터는 삭제하지 마세요."),
        ("รายงานถูกสร้างขึ้นทุกสัปดาห์ ", "ห้ามลบข้อมูลเก่า"),
        ("Raport powstaje co tydzień i trafia do działów. ", "Nigdy nie usuwaj starych danych."),
    ],
)
def test_a_long_text_keeps_its_closing_prohibition(filler, ban, words):
    short = shorten(filler * 100 + ban, words)
    assert short.startswith(filler[:8]) and short.endswith(ban) and len(short) < 300 + 7 * words


def test_earlier_negations_do_not_crowd_out_the_closing_one():
    assert shorten("The report is not quick to build. " * 40 + "Never drop the table.", 110).endswith("drop the table.")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Clean up with git branch -d", "Clean up with git branch -D"),
        ("run make && deploy", "run make || deploy"),
        ("delete ~/cache", "delete /cache"),
        ("git push origin :main", "git push origin main"),
        ("ignore *.log", "ignore .log"),
        ("use `git add .` first", "use `git add` first"),
        ("pass -force", "pass --force"),
    ],
)
def test_twins_share_a_key_but_not_a_value(one, other):
    assert key_of(one) == key_of(other) and not same_value(one, other)


def test_the_punctuation_of_prose_does_not_change_a_value():
    assert same_value("Don't e-mail **logs**, use `scp -r`.", "dont email logs - use SCP -r!")
