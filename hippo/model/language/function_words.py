"""Words that only carry grammar, in languages other than English. They are a closed class, so they can be listed."""

from __future__ import annotations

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
