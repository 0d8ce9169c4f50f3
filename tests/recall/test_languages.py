"""Prompts and recalls in languages other than English, and the bar that a prompt must reach."""

import pytest

from tests.archive.support import take
from tests.support import user

# A memory, a prompt that shares only its grammar, and a prompt about it.
GRAMMAR = [
    (
        "画像はアップロードの前に圧縮する必要があります",
        "見出しを変更する必要がありますか？",
        "画像の圧縮はどこでやっていますか",
    ),
    ("注文の履歴は別のサーバーに保存されています", "ボタンはどこに表示されていますか", "注文履歴を見たい"),
    ("上传之前需要把图片压缩为WebP", "我们需要把按钮改为蓝色吗", "图片压缩在哪里做"),
    ("이미지는 업로드 전에 압축해야 합니다", "버튼 색상을 변경해야 합니다", "이미지 압축이 실패합니다"),
    ("ต้องบีบอัดรูปภาพก่อนอัปโหลด", "ต้องเปลี่ยนสีของปุ่มไหม", "บีบอัดรูปภาพอย่างไร"),
    (
        "Chaque image doit être compressée avant envoi",
        "Chaque bouton doit être bleu",
        "Pourquoi cette image est compressée ?",
    ),
    ("Todas as imagens devem ser comprimidas", "Todas as páginas devem ser azuis", "As imagens não foram comprimidas"),
    (
        "Zawsze trzeba kompresować obrazy przed wysyłką",
        "Czy zawsze trzeba pisać komentarze?",
        "Jak kompresować obrazy?",
    ),
    (
        "Her zaman resimleri sıkıştırmak gerekiyor",
        "Her zaman yorum yazmak gerekiyor mu?",
        "Resimleri sıkıştırmak neden yavaş?",
    ),
    ("Картинки должны быть сжаты перед отправкой", "Кнопки должны быть синими", "Почему картинки не сжаты?"),
    ("Нужно добавить индекс для поиска заказов", "Нужно добавить комментарий", "Где индекс для поиска?"),
]
INFLECTED = {
    "Die Lieferungen werden nachts geplant": ["Lieferung", "wann kommt die Lieferung"],
    "Ошибки платежей пишутся в журнал": ["ошибка", "платёж", "журнале", "ошибок"],
    "Faktury wysyłamy w piątki": ["faktura", "fakturze"],
    "Siparişlerin listesi önbellekte tutulur": ["sipariş", "önbellek", "siparişler"],
    "As migrações rodam de madrugada": ["migração"],
    "Les journaux sont purgés le lundi": ["journal est purgé"],
    "배송비는 주문마다 계산됩니다": ["배송비를", "계산"],
}


def store(box, texts):
    for text in texts:
        box.remember(text)


def recalled(box, query):
    return [memory["text"] for memory in box.json("recall", query)["memories"]]


@pytest.mark.parametrize(("text", "unrelated", "related"), GRAMMAR)
def test_grammar_alone_matches_nothing(box, text, unrelated, related):
    memory = box.remember(text)
    assert box.offered(unrelated) == []
    assert recalled(box, unrelated) == [] or "добавить" in unrelated
    assert box.offered(related) == [memory]


def test_a_recall_finds_other_forms_of_a_word(box):
    store(box, INFLECTED)
    for text, queries in INFLECTED.items():
        for query in queries:
            assert recalled(box, query) == [text], query


def test_a_search_of_history_finds_other_forms_of_a_word(box):
    take(box, "s1", *map(user, INFLECTED))
    for text, queries in INFLECTED.items():
        for query in queries:
            assert [hit["text"] for hit in box.json("recall", "--history", query)["history"]][:1] == [text], query


def test_the_exact_form_does_not_hide_the_others(box):
    store(box, ["Die Lieferungen werden nachts geplant", "Jede Lieferung hat eine Nummer"])
    assert len(recalled(box, "Lieferung")) == 2


def test_words_that_only_start_alike_stay_apart(box):
    store(box, ["Receipts go out through Postmark", "The dashboard is written in React", "Закон требует архива"])
    store(box, ["Plugins come from the marketplace"])
    assert [recalled(box, query) for query in ("postgres", "reactor", "заказ", "market")] == [[]] * 4


def test_two_everyday_words_in_common_are_a_near_miss_and_no_offer(box):
    store(box, ["The release notes are generated from the titles of merged branches"])
    assert box.offered("put the author and titles in bold on the landing page of each branch") == []
    assert "under the bar" in box.events("withheld")[0]["why"]
    assert box.offered("regenerate the release notes")


def test_one_plain_word_of_an_unlisted_language_is_no_subject(box):
    store(box, ["Päivitä hakemisto aina ennen julkaisua"])
    assert box.offered("Päivitä myös ohje") == []


@pytest.mark.parametrize("greeting", ["Hola, buenos días", "Dzień dobry", "good morning Claude"])
def test_a_greeting_gets_no_memory_even_one_that_quotes_it(box, greeting):
    store(box, [f"{greeting} is the banner's text"])
    assert box.offered(greeting) == box.events("withheld") == []
