"""Telling a request from a greeting, thanks, an acknowledgement or a short answer."""

from __future__ import annotations

from hippo.text import bare_words, is_hiragana, is_unspaced, script_runs, without_accents
from hippo.text.terms import UNSEEN, rarity, stem

ENGLISH = frozenset(
    "absolutely afternoon again agree agreed ah ahead all alright and appreciate appreciated approved awesome "
    "brilliant bye carry certainly cheers claude continue cool correct course day definitely do done evening exactly "
    "excellent fine for go going good got great hello hey hi hiya hm hmm how howdy i is it it's just k let's lets "
    "lgtm looks lot makes many me morning much nice now of oh ok okay on perfect please pls proceed right sense so "
    "sounds super sure thank thanks that that's then there this thx to ty understood very well works y yeah yep yes "
    "yo you yup".split()
)
# Phrases with a word that would say something by itself, as "job" does in "retry the job".
ENGLISH_PHRASES = (
    "good job", "great job", "nice job", "good work", "great work", "nice work", "nice one", "keep going", "a lot",
    "no problem", "no worries", "for your help", "for the help", "how are you", "why not", "what's up",
)  # fmt: skip
# Without accents, which people often leave out. A line or two for each language. It is searched as it stands,
# because making a set of it would cost every prompt.
SPACED = """
 hola buenos buenas dias tardes noches gracias muchas si vale claro perfecto adelante dale genial bien muy acuerdo
 favor sigue continua hazlo listo bueno tal estas entendido parece supuesto
 ola oi bom boa dia tarde noite obrigado obrigada muito sim perfeito otimo pode continuar seguir prosseguir frente
 beleza valeu certo tudo bem isso ta
 bonjour bonsoir salut coucou merci beaucoup oui ouais d'accord parfait vas-y allez-y allons-y ca va marche c'est
 bon tres s'il te vous plait continuez nickel
 ciao buongiorno buonasera salve grazie mille bene perfetto vai avanti procedi pure d'accordo favore ottimo
 hallo guten morgen tag abend moin servus danke dank vielen schon ja passt mach weiter gut sehr genau gerne bitte
 alles klar perfekt prima einverstanden ordnung klingt los geht's
 hoi goedemorgen goedemiddag goedenavond bedankt je wel goed ga door verder maar akkoord graag
 hej hei god morgon tack takk tak bra fortsatt fortsæt
 czesc dzien dobry wieczor witam dziekuje dzieki bardzo dobrze dobra swietnie jasne kontynuuj dalej prosze zgoda
 porzadku działaj idealnie
 ahoj den rano dekuji diky ano dobre pokracuj prosim
 merhaba selam gunaydın iyi gunler aksamlar tesekkurler tesekkur ederim sagol evet tamam olur harika devam et
 edelim lutfen peki cok guzel mukemmel nasılsın
 halo selamat pagi siang malam terima kasih ya iya oke baik lanjut lanjutkan silakan bagus
 xin chao ban buoi sang cam on vang đuoc tiep tuc đi roi nhe
 привет здравствуи здравствуите доброе добрыи утро день вечер спасибо большое да ага хорошо отлично ладно ок океи
 даваи даваите продолжаи продолжаите дальше пожалуиста согласен верно понятно супер конечно деиствуи дела
 привіт вітаю доброго добрии ранку дякую так добре гаразд чудово продовжуи будь ласка
 γεια σου σας καλημερα ευχαριστω ναι ενταξει συνεχισε
 مرحبا اهلا السلام عليكم صباح مساء الخير شكرا جزيلا نعم حسنا تمام ممتاز تابع استمر
 שלום בוקר טוב תודה רבה כן בסדר מעולה תמשיך
 नमस्ते सुप्रभात धन्यवाद शुक्रिया हाँ हां जी ठीक है आगे बढ़ो जारी रखें
""".replace("\n", " ")
# For scripts without spaces. Of two phrases that overlap, the longer comes first.
UNSPACED = """
早上好 上午好 中午好 下午好 晚上好 你好 您好 早安 哈喽 在吗 谢谢 謝謝 多谢 非常 感谢 感謝 辛苦 没问题 沒問題 好的
是的 可以
继续 繼續 开始吧 明白 收到 同意 不错 不錯 完美 就这样 这么办 麻烦你
こんにちは こんばんは おはよう ありがとう ございます ございました お願い お疲れ様
宜しく 了解 承知 大丈夫 問題ありません 問題ない
続けて 進めて 続行 下さい ください 完璧 良い オッケー はい うん どうぞ どうも よろしく いたします します です それで
안녕하세요 안녕하십니까 안녕 반갑습니다 좋은 아침 감사합니다 감사해요 고맙습니다 고마워 좋습니다 좋아 알겠습니다 알겠어
계속 진행 부탁드립니다 부탁 주세요
그렇게 그래 맞아 입니다 이에요 완벽 합니다
สวัสดี ตอนเช้า ขอบคุณ ครับ ค่ะ ใช่ ได้ ตกลง โอเค ต่อ เลย มาก
"""
# Single letters that are courtesies or particles when nothing else is said.
UNSPACED_LETTERS = "好行对對是嗯哦嗨早的了吧啊呀啦呢你您请請很太棒就那네예응요해줘하세"
_LONGEST_SMALL_TALK = 120  # characters
_CLAUSE_ENDS = dict.fromkeys(map(ord, ",;!?¡¿…—，、。；！？،؟।"), "\n")
# English words that steer the work or pick an option, and name nothing.
_STEERING = frozenset(
    "a approach be both by can does either first former from help keep last latter left need neither next no nope "
    "off one option plan resume second should some the third try want what where with work".split()
)
_COMMON = 1.0  # a word of this rarity or less is grammar


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause, in lower case and without accents. A run of unspaced letters is one word."""
    found = []
    for clause in text.replace(". ", "\n").translate(_CLAUSE_ENDS).split("\n"):
        spaced = f" {' '.join(bare_words(' '.join(script_runs(without_accents(clause)))))} "
        for phrase in ENGLISH_PHRASES:
            spaced = spaced.replace(f" {phrase} ", " ok ")
        if words := [word for word in spaced.split() if any(map(str.isalnum, word))]:
            found.append(words)
    return found


def _beyond_courtesy(word: str) -> str:
    """The word, or nothing if it is a courtesy. From a run of unspaced letters, the courtesies are taken out."""
    if not is_unspaced(word):
        return "" if word in ENGLISH or f" {word} " in SPACED else word
    for phrase in UNSPACED.split():
        word = word.replace(phrase, "")
    return word if word.strip(UNSPACED_LETTERS) else ""


def _subject_words(clause: list[str]) -> int:
    """How many of a clause's words say something. Two unspaced letters count as a word."""
    total = 0
    for word in filter(None, map(_beyond_courtesy, clause)):
        if is_unspaced(word):
            total += sum(letter.isalpha() and not is_hiragana(letter) for letter in word) // 2
        elif word not in _STEERING:
            total += 1
    return total


def _is_technical(word: str) -> bool:
    """Whether it is shaped like a path or an identifier, or is a word of developers' English."""
    if not word.isascii() or not _beyond_courtesy(word):
        return False
    return _is_code(word) or (len(word) > 2 and _COMMON < rarity(stem(word)) < UNSEEN)


def _is_code(word: str) -> bool:
    return any(sign in word for sign in "/._=#(") and len(word) > 3


def _is_string_of_formulas(clauses: list[list[str]]) -> bool:
    """Whether it has the shape of "Kyllä, kiitos, jatka vain", which courtesies have in languages that are not listed.

    That is a word by itself, then more clauses of a word or two, with nothing technical in them.
    """
    if len(clauses) < 2 or len(clauses[0]) > 1 or not _beyond_courtesy(clauses[0][0]):
        return False
    if any(max(len(clause), _subject_words(clause)) > 2 for clause in clauses):
        return False
    return not any(_is_technical(word) for clause in clauses for word in clause)


def is_acknowledgement(text: str) -> bool:
    """Whether the text only greets, thanks or agrees. A refusal or a choice, such as "no" or "keep both", says more."""
    if len(text) > _LONGEST_SMALL_TALK:
        return False
    return not any(_beyond_courtesy(word) for clause in _clauses(text) for word in clause)


def is_small_talk(text: str) -> bool:
    """Whether the text names nothing to look up: an acknowledgement, or an answer such as "the second one"."""
    return len(text) <= _LONGEST_SMALL_TALK and not any(map(_subject_words, _clauses(text)))


def is_request(text: str, after_question: bool = False) -> bool:
    """Whether a user's message names work of its own, and so can be a session's goal or latest request.

    `after_question` says that the agent's last reply ended in a question, which a short message probably answers.
    """
    if len(text) > _LONGEST_SMALL_TALK:
        return True
    clauses = _clauses(text)
    sizes = [_subject_words(clause) for clause in clauses]
    if not any(sizes) or _is_string_of_formulas(clauses):
        return False
    if sizes[0] == 0:
        return _asks_for_more(clauses[1:], after_question)
    if max(sizes) > 1 or sum(sizes) > 2:  # a request usually has something to do and something to do it to
        return True
    words = [word for clause in clauses for word in clause if _beyond_courtesy(word)]
    return not after_question and (len(words) > max(2, len(clauses)) or any(map(_is_code, words)))


def _asks_for_more(clauses: list[list[str]], after_question: bool) -> bool:
    """Whether what follows a greeting or a yes names work. Often it only goes on agreeing: "Oui, tu peux y aller"."""
    from hippo.text.languages import content_words

    contents = [content_words(list(filter(None, map(_beyond_courtesy, clause)))) for clause in clauses]
    size = max(map(_subject_words, contents))
    if after_question and size == 2:
        return any(_is_technical(word) for content in contents for word in content)
    return size > 1
