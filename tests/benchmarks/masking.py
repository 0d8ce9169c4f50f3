"""How many credentials are masked, how many look-alikes are, and which real sessions the push gate holds back.

python -m tests.benchmarks.masking [DATA_FOLDER]

The forms are in forms/, a line each, and are model-labelled. ⏎ is a line break, and a «SLOT» is filled at run time
so that scanners stay quiet. No rule was fitted to the later ones: move a form that you mend a rule for.
"""

import base64
import gzip
import io
import random
import string
import sys
import uuid
from pathlib import Path

from hippo.archive import gate
from hippo.secrets import mask
from tests.benchmarks.corpus import table

EACH = 20  # values for each form
ALNUM = string.ascii_letters + string.digits
WORDS = "summer tiger maple rocket orange silver monkey harbor velvet falcon".split()


def forms(name):
    text = (Path(__file__).parent / "forms" / f"{name}.txt").read_text(encoding="utf-8")
    return [line.replace("⏎", "\n") for line in text.splitlines()]


def letters(rng, length, alphabet=ALNUM):
    return "".join(rng.choices(alphabet, k=length))


def key(rng):
    """As services make them."""
    return rng.choice(
        [
            letters(rng, rng.choice([32, 40, 64]), "0123456789abcdef"),
            letters(rng, rng.choice([20, 24, 32, 48, 700])),
            letters(rng, 43, ALNUM + "-_"),
            base64.b64encode(rng.randbytes(rng.choice([30, 32, 64]))).decode(),
            str(uuid.UUID(int=rng.getrandbits(128))),
        ]
    )


def password(rng):
    """As people and password managers make them."""
    word = rng.choice(WORDS)
    return rng.choice(
        [
            f"{word}{rng.randrange(10, 9999)}",
            f"{word.title()}{rng.randrange(1990, 2030)}!",
            f"{word.title()}-{rng.choice(WORDS)}-{rng.randrange(99)}",
            letters(rng, rng.choice([10, 16, 24])),
            letters(rng, 2) + letters(rng, 12, ALNUM + "!#%^*+_-") + letters(rng, 2),
        ]
    )


def credentials(templates, seed=0):
    """Each text with the secret in it. KEY, PASS and RAND40 in a template say what goes there."""
    rng = random.Random(seed)
    makers = {"«KEY»": key, "«PASS»": password, "«RAND40»": lambda rng: letters(rng, 40)}
    for template in templates:
        (slot,) = (slot for slot in makers if slot in template)
        for _ in range(EACH):
            value = makers[slot](rng)
            yield template.replace(slot, value), value


def is_hidden(text, value):
    """No six characters of it in a row are left."""
    masked = mask(text)
    around = text.replace(value, " ")
    parts = (value[at : at + 6] for at in range(len(value) - 5))
    return not any(part in masked and part not in around for part in parts)


def look_alikes(templates, seed=0):
    rng = random.Random(seed)
    for template in templates:
        text = template.replace("«SHA»", letters(rng, 40, "0123456789abcdef"))
        yield text.replace("«UUID»", str(uuid.UUID(int=rng.getrandbits(128))))


def rates(name, secret_forms, plain_forms):
    hidden = [is_hidden(text, value) for text, value in credentials(secret_forms)]
    changed = [mask(text) != text for text in look_alikes(plain_forms)]
    shares = [f"{sum(found) / len(found):.1%} ({sum(found)} of {len(found)})" for found in (hidden, changed)]
    return [name, len(secret_forms), *shares]


def held_back(folder):
    paths = sorted((Path(folder) / "history").rglob("*.jsonl.gz"))
    rows = []
    for path in paths:
        found = gate.scan(io.BufferedReader(io.BytesIO(gzip.decompress(path.read_bytes()))), lambda _: None)
        if found:
            rows.append([f"{path.parent.name}/{path.name[:12]}", ", ".join(found)])
    table([f"Held back, of {len(paths)} sessions", "Rules"], rows)


def main(folder=None):
    rows = [
        rates("Used while writing the rules", forms("credentials"), forms("look-alikes")),
        rates("Written afterwards", forms("later-credentials"), forms("later-look-alikes")),
    ]
    table(["Set", "Forms of credential", "Credentials masked", "Look-alikes masked"], rows)
    if folder:
        held_back(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
