"""Which messages name work, in many languages."""

import pytest

from hippo.text.requests import is_acknowledgement, is_request, is_small_talk

COURTESIES = [
    "ok", "Thanks a lot!", "good job, keep going", "👍", "Hola, buenos días", "Sí, perfecto, adelante",
    "Hallo, guten Morgen", "Ja, passt, mach weiter", "Bonjour, ça va ?", "Oui, c'est parfait, vas-y", "Olá, bom dia",
    "Sim, pode continuar", "Привет, доброе утро", "Да, отлично, продолжай", "Dzień dobry", "Tak, świetnie, kontynuuj",
    "Merhaba, günaydın", "Evet, tamam, devam et", "你好，早上好", "好的，没问题，继续吧",
    "こんにちは、おはようございます", "はい、お願いします",
    "안녕하세요, 좋은 아침입니다", "네, 좋아요. 진행해 주세요", "สวัสดีครับ", "नमस्ते", "مرحبا، صباح الخير",
]  # fmt: skip
UNLISTED = [
    "Kyllä, kiitos, jatka vain",
    "Szia, jó reggelt",
    "Bună, bună dimineața",
    "はい、お願いします",
    "Sí, estupendo",
]
AGREEMENTS = ["Oui, ça me va, tu peux y aller", "Ja, das sieht gut aus", "好，就按这个方案来", "Cześć, jak się masz?"]
ANSWERS = ["keep both", "the second one", "no", "2", "B", "no thanks", "Nein", "不要", "いいえ", "нет"]
REQUESTS = [
    "retry the job", "upgrade django", "修复登录错误", "运行测试", "arregla el login", "Napraw logowanie",
    "почини тесты",
    "ログインを直して", "로그인 오류 수정해줘", "testleri düzelt",
    "Hi, upgrade django", "你好，请修复登录错误",
    "Bonjour, corrige les tests", "Yes, and also update the changelog", "Moi, korjaa login",
]  # fmt: skip


@pytest.mark.parametrize("text", COURTESIES)
def test_a_courtesy_is_an_acknowledgement(text):
    assert is_acknowledgement(text) and is_small_talk(text)


@pytest.mark.parametrize("after_question", [False, True])
def test_only_a_message_that_names_work_is_a_request(after_question):
    messages = [*COURTESIES, *UNLISTED, *AGREEMENTS, *ANSWERS, "sounds good, ship it", "commit this", *REQUESTS]
    assert [text for text in messages if is_request(text, after_question)] == REQUESTS


@pytest.mark.parametrize("text", [*ANSWERS, *REQUESTS])
def test_a_short_answer_or_request_is_more_than_an_acknowledgement(text):
    assert not is_acknowledgement(text)


def test_a_bare_path_is_a_request_unless_it_answers_a_question():
    assert is_request("src/export.py") and not is_request("src/export.py", after_question=True)


def test_a_sentence_with_one_subject_word_is_a_request_unless_it_answers_a_question():
    assert is_request("revert the last one") and not is_request("take the last one", after_question=True)


def test_asking_for_help_names_no_work():
    assert not is_request("hi, I need some help") and is_request("hi, I need help with the login form")
