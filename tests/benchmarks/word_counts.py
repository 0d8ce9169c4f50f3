"""Rebuild hippo/text/word_counts.txt from gzipped Claude Code transcripts, a folder for each project.

python -m tests.benchmarks.word_counts DATA_FOLDER
"""

import sys
from collections import Counter, defaultdict
from math import log
from pathlib import Path

from hippo.text.terms import UNSEEN, terms
from tests.benchmarks.corpus import projects, turns_of

# The transcripts are English, so without these "de la" or "как это" would pass for two rare words in common.
FUNCTION_WORDS = """
der die das den dem des ein eine einen einem einer und oder aber nicht ist sind wird werden wir ich du sie es mit von
zu zum zur im auf für bei nach vor wie wenn dass auch noch nur bitte kann kannst muss immer nie diese dieser weiter ja
le la les un une de du et ou mais ne pas est sont je tu il nous vous ce cette ces que qui dans pour par sur avec au aux
en se si comment pourquoi peux faut toujours jamais oui merci
el los las una del al y pero es son está yo lo con por para como cómo qué este esta esto
hay más siempre nunca favor
uma da dos em na não com você isso mais sempre di che non per della sono questo het een van niet dat voor met zijn
и в во не на с со что как это этот по но а к у из за для от до о же бы ли то все мы вы я ты он она они так если или
нужно надо можно почему пожалуйста всегда никогда только при да нет спасибо давай хорошо
我们 你们 这个 那个 一个 一下 什么 怎么 为什 如何 可以 需要 不要 不能 没有
是否 问题 使用 帮我 请帮 好的 继续 谢谢 必须 现在
して てく くだ ださ さい です ます ませ せん する した しま ない ある いる この その から こと には では
ので って すか
"""


def main(folder):
    """A term's rarity is that of whichever side says it more. No one project's jargon can make a term common."""
    rates, seen, homes = defaultdict(Counter), Counter(), defaultdict(set)
    names = projects(folder)
    for name, paths in names.items():
        messages = {(turn.role, turn.text) for path in paths for turn in turns_of(path) if turn.kind != "plan"}
        for role in ("user", "assistant"):
            texts = [set(terms(text)) for said_by, text in messages if said_by == role]
            for term, count in Counter(term for text in texts for term in text).items():
                rates[term][role] += (max(0, count - 0.5) / len(texts)) ** 0.5 / len(names)
                seen[term] += count
                homes[term].add(name)
    rarities = {term: -2 * log(max(rates[term].values())) for term in rates if seen[term] > 2}
    rarities = {
        term: value for term, value in rarities.items() if len(homes[term]) > 1 or (value > 6 and len(term) < 9)
    }
    rarities |= {term: 1.0 for term in terms(FUNCTION_WORDS) if seen[term] < 20 or not term.isascii()}
    rarities |= dict.fromkeys(("de", "en", "es", "la"), 1.0)
    by_rarity = defaultdict(list)
    for term, rarity in rarities.items():
        if term.isalpha() and len(term) < 16:
            by_rarity[min(UNSEEN - 0.1, round(rarity, 1))].append(term)
    lines = [f"{rarity:.1f} {' '.join(sorted(by_rarity[rarity]))} \n" for rarity in sorted(by_rarity)]
    Path("hippo/text/word_counts.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
