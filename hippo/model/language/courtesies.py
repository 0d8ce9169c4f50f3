"""Greetings, thanks and assent. They are a closed class in every language, so they can be listed."""

from __future__ import annotations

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
