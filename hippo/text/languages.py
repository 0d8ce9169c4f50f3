"""Searching in languages other than English: their words of grammar, and the other forms of a word.

The index keeps every term. It is the query that is read more closely, since only a whole text shows its language.
"""

from __future__ import annotations

from hippo.text import bare_words, is_hangul, is_hiragana, is_unspaced, script_runs, without_accents
from hippo.text.terms import STOP_WORDS, UNSEEN, rarity, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# By language and without accents. Each is searched as it stands, because making sets would cost every prompt.
SPACED = (
    # German
    " der die das den dem des ein eine einen einem einer und oder aber nicht kein keine ist sind war wird werden wurde "
    "wir ich du sie es mit von vom zu zum zur im auf fur bei nach vor aus uber unter wie wenn dass weil auch noch nur "
    "bitte kann kannst konnen muss mussen soll sollen sollte immer nie diese dieser dieses hat haben sich man warum "
    "damit durch alle jeder jede jeden sein mir uns mal ",
    # French
    " le la les un une de du des et ou mais ne pas est sont etre ete je tu il elle nous vous ce cette ces que qui dans "
    "pour par sur sous avec sans au aux en se si comment pourquoi peux peut pouvez faut doit doivent devons toujours "
    "jamais tous toutes tout chaque avant apres quand est-ce qu'il c'est plus leur notre votre ont fait faire ",
    # Spanish
    " el la los las un una de del al y pero es son esta estan este esto estos ser yo lo le se su sus con sin por para "
    "como que en hay mas siempre nunca favor debe deben debemos tiene tienen tenemos puede puedes cuando donde porque "
    "cada todos todas antes despues necesito necesario hacer ",
    # Portuguese
    " o os um uma de da do dos das em na nas nos ao e ou mas nao com sem por para pelo pela voce isso este esta esse "
    "essa mais sempre nunca que como quando onde porque sao ser foi tem temos deve devem pode precisa precisamos "
    "preciso cada todos todas antes depois se eu fazer ",
    # Italian
    " il lo la gli le un una di da del della dei delle nel nella al alla che non per con sono questo questa come "
    "quando perche sempre mai deve devono dobbiamo puoi bisogna essere ogni tutti prima dopo si e ",
    # Dutch
    " de het een van niet dat dit deze die voor met zijn op te en naar bij uit ook wordt worden moet moeten kun kan je "
    "ik wij hoe waarom altijd nooit elke alle ",
    # Polish
    " w z na do od po za ze o nie sie jest sa byc był czy jak ale oraz lub albo dla przez przy przed ten ta te tego "
    "tym ktory ktora ktore trzeba nalezy musi musimy mozna mozesz prosze zawsze nigdy tylko dlaczego kiedy gdy jesli "
    "zeby aby kazdy wszystkie juz ",
    # Turkish
    " bir bu su o ve veya ile icin gibi ama da de mi mı mu ne neden nasıl her hic daha cok en once sonra olarak olan "
    "olmalı var yok degil gerek gerekir gerekiyor gerekli lazım lutfen zaman misin mısın ise ki tum ",
    # Russian and Ukrainian
    " и в во не на с со что как это этот эта эти по но а к у из за для от до о об же бы ли то все мы вы я ты он она "
    "они так если или нужно надо можно должен должна должны быть был было будет есть почему когда где чтобы перед "
    "после через пожалуиста всегда никогда только при уже еще каждыи можешь необходимо і та що як це треба потрібно ",
    # Indonesian
    " yang dan di ke dari untuk dengan ini itu tidak ada akan harus bisa perlu pada atau saya kita tolong selalu ",
)
# For scripts without spaces. Japanese needs few, because its grammar is in hiragana.
UNSPACED = (
    "为什么 為什麼 怎么样 是不是 能不能 有没有 需要 应该 應該 必须 必須 可以 可能 能够 不要 不能 没有 沒有 是否 "
    "什么 什麼 怎么 怎麼 如何 一个 一個 一下 一些 所有 已经 已經 现在 因为 所以 但是 如果 然后 时候 "
    "之前 之后 以后 帮我 进行 使用 问题 必要 場合 方法 下さい "
    "ต้อง การ ความ ที่ และ หรือ ของ ใน เป็น ได้ ให้ ไม่ ไหม ครับ ค่ะ ช่วย ควร จะ"
).split()
CHINESE_PARTICLES = "的了是把被在和与與或就都也还還吗嗎呢吧为為从從给給这這那个個我你他她它们們很"
KOREAN_WORDS = frozenset(
    "수 것 때 왜 좀 이 그 저 및 또는 그리고 하지만 어떻게 항상 반드시 모든 필요 위해 대해 경우".split()
)
# A Korean word is cut at the first of these syllables, with which "do", "become" and "be" start.
KOREAN_VERBS = "하합해했할한되됩돼됐될된있없입"
# Longer endings come first.
KOREAN_ENDINGS = tuple(
    "습니다 주세요 에서는 으로 에서 에는 에게 부터 까지 나요 니다 은 는 이 가 을 를 에 의 로 와 과 도".split()
)
_SAMPLE = 60  # words from which the language is told
_SHORT = 3  # letters; in any language, most words this short are grammar
_JAPANESE_PARTICLES = "はがをにでとのもへやか"
_VOWELS = "aeiouyıаеиоуыэюяьієαεηιουω"
_CONSONANTS_OF_ENDINGS = "dklmnrstzвгмнстхшщ"
_LONGEST_ENDINGS = 7  # Turkish and Finnish add several in a row
_MOST_FORMS = 12


class Wording:
    """A query's text, read for its language.

    `content` is the text without its grammar. `english` and `foreign` are both false where too few words tell.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        words = bare_words(without_accents(text[:1000]))[:_SAMPLE]
        english = sum(word in STOP_WORDS for word in words)
        accented = not text.isascii() and any(c.isalpha() and not c.isascii() for c in text[:1000])
        self._listed = _function_words_of(words, english, accented)
        self.foreign = bool(self._listed) or _is_unlisted_language(words, english, accented)
        self.english = english > 0 and not self.foreign
        self.content = text
        if self.foreign:
            self.content = " ".join(word for word in text.split() if not self._is_function_word(word))
        if not text.isascii():
            self.content = " ".join(map(_without_unspaced_grammar, script_runs(self.content)))

    def _is_function_word(self, written: str) -> bool:
        word = "".join(bare_words(without_accents(written)))
        if self._listed:
            return f" {word} " in self._listed
        return len(word) <= _SHORT and written.islower() and word.isalpha() and rarity(word) == UNSEEN

    def ordinary_terms(self) -> set[str]:
        """The terms of a foreign text's plain words. They only seem rare, because the table of rarities is English."""
        if not self.foreign:
            return set()
        words = [word.strip(".,;:!?¿¡") for word in self._text.split()]
        # Among Cyrillic or Greek words, one in Latin letters is a name.
        in_latin = sum(word < "\u0370" for word in words) > len(words) / 2
        plain = [word for word in words if word.isalpha() and word[1:].islower() and (in_latin or not word.isascii())]
        return set(terms(" ".join(plain)))


def content_words(words: list[str]) -> list[str]:
    """The words that are grammar in no listed language. They are given in lower case and without accents."""
    kept = []
    for word in words:
        if is_unspaced(word):
            kept += _without_unspaced_grammar(word).split()
        elif terms(word) and not any(f" {word} " in listed for listed in SPACED):
            kept.append(word)
    return kept


def _function_words_of(words: list[str], english: int, accented: bool) -> str:
    """The function words of the language that has most of these words, if it has more of them than English has."""
    if 4 * english > len(words):
        english += 1  # an English sentence may well hold "die", "man" or "pod"
    best, most = "", english
    padded = [f" {word} " for word in words]
    for listed in SPACED:
        found = [word for word in padded if word in listed]
        if len(found) > most and (len(set(found)) > 1 or accented):
            best, most = listed, len(found)
    return best


def _is_unlisted_language(words: list[str], english: int, accented: bool) -> bool:
    """Whether the words are mostly unknown to English. A few words must also have letters that English lacks."""
    plain = [word for word in words if word.isalpha() and not is_unspaced(word)]
    if len(plain) < 3 or 5 * english > len(plain):
        return False
    unknown = sum(rarity(term) == UNSEEN for term in terms(" ".join(plain)))
    return unknown > 0.7 * len(plain) and (len(plain) > 6 or accented)


def _without_unspaced_grammar(run: str) -> str:
    if not is_unspaced(run):
        return run
    if is_hangul(run):
        return _korean_stem(run)
    for phrase in UNSPACED:
        run = run.replace(phrase, " ")
    if any(map(is_hiragana, run)):
        kept = [letter if _is_japanese_content(run, at) else " " for at, letter in enumerate(run)]
    else:
        kept = [letter if letter not in CHINESE_PARTICLES else " " for letter in run]
    pieces = "".join(letter if letter.isalpha() or letter < "\u2e80" else " " for letter in kept).split()
    return " ".join(piece for piece in pieces if len(piece) > 1)


def _is_japanese_content(run: str, at: int) -> bool:
    """Hiragana is grammar, but for the letter that completes a word of one kanji, as in 遅い."""
    if not is_hiragana(run[at]):
        return True
    before = run[max(0, at - 2) : at]
    is_kanji = ["\u4e00" <= letter <= "\u9fff" for letter in before]
    return is_kanji in ([True], [False, True]) and run[at] not in _JAPANESE_PARTICLES


def _korean_stem(word: str) -> str:
    """The word without its particle or verb ending; empty if it is all grammar."""
    for at, syllable in enumerate(word):
        if syllable in KOREAN_VERBS and (at > 1 or (at == 0 and _is_auxiliary(word))):
            word = word[:at]
            break
    for ending in KOREAN_ENDINGS:
        if word.endswith(ending) and (len(word) - len(ending) > 1 or len(ending) > 1):
            word = word[: -len(ending)]
            break
    return "" if len(word) < 2 or word in KOREAN_WORDS else word


def _is_auxiliary(word: str) -> bool:
    """Whether a word that starts like "do" or "be" also ends like a verb. 합니다 does, and the noun 합계 does not."""
    return word.endswith(tuple("다요까야는면고지어줘"))


def _shortest_stem(term: str) -> int:
    return 4 if term.isascii() else 3


def _shared_start(one: str, other: str) -> int:
    """How many letters two words have in common before they differ."""
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def are_forms_of_one_word(one: str, other: str) -> bool:
    stem = _shared_start(one, other)
    shorter, longer = sorted((one[stem:], other[stem:]), key=len)
    if stem < _shortest_stem(one + other):
        return False
    if not shorter:
        if len(longer) <= 3:
            return True
        # A longer tail is several endings only if it is spelt like them. Otherwise it makes a compound: marketplace.
        return stem > 4 and len(longer) <= _LONGEST_ENDINGS and not longer.strip(_VOWELS + _CONSONANTS_OF_ENDINGS)
    # Where both go on with a consonant they are two words, as "postman" and "postmark" are.
    has_vowel = shorter[0] in _VOWELS or longer[0] in _VOWELS
    return has_vowel and len(shorter) <= min(3, stem - 2) and len(longer) <= min(5, stem - 1)


def other_forms(term: str, wording: Wording, starting_with: Callable[[str], list[str]]) -> list[str]:
    """The held terms that are other forms of this one. `starting_with` gives the held terms that have some start."""

    def is_foreign(word: str) -> bool:
        return word.isalpha() and (wording.foreign or rarity(word) == UNSEEN)

    if (wording.english and term.isascii()) or is_unspaced(term) or len(term) < _shortest_stem(term):
        return []
    if not is_foreign(term):
        return []  # the English stemmer has dealt with it
    held = starting_with(term[: max(_shortest_stem(term), len(term) - _LONGEST_ENDINGS)])
    forms = [form for form in held if form != term and is_foreign(form) and are_forms_of_one_word(term, form)]
    return sorted(forms, key=lambda form: (-_shared_start(term, form), form))[:_MOST_FORMS]
