"""Each rule has a sample. They are put together at run time, so that scanners stay quiet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.secrets import findings, mask
from hippo.secrets.rules import RULES
from tests.benchmarks import masking

R = "a1B2c3D4" * 6
# rule: (before, the secret, after)
SAMPLES = {
    "private": ("my ", "<PRIVATE>diagnosis\nis gout</private>", " ok"),
    "private key": ("", "-----BEGIN RSA " + f"PRIVATE KEY-----\n{R}\n-----END RSA PRIVATE KEY-----", "\n"),
    "Anthropic or OpenAI key": ("use ", "sk" + f"-ant-api03-{R}", " now"),
    "GitHub token": ("", "gh" + f"p_{R[:36]}", ""),
    "GitLab token": ("", "glp" + f"at-{R[:20]}", ""),
    "AWS access key": ("id ", "AK" + f"IA{R[:16].upper()}", "."),
    "Google key": ("", "AI" + f"za{R[:35]}", ""),
    "Slack token": ("", "xo" + f"xb-1234-{R[:20]}", ""),
    "Stripe key": ("", "sk_" + f"live_{R[:24]}", ""),
    "package registry token": ("", "np" + f"m_{R[:36]}", ""),
    "SendGrid key": ("", "S" + f"G.{R[:22]}.{R[:43]}", ""),
    "Vault token": ("", "hv" + f"s.{R[:24]}", ""),
    "cookie": ("-H 'Cookie: session=", R[:20], "'"),
    "cookie argument": ("curl -s -b session=", R[:20], " --fail host"),
    "environment variable": ("DB_PASSWORD=", "%x(7&k2,mQ;p9", " ./run"),
    "JWT": ("cookie ", "ey" + f"J{R[:12]}.eyJ{R[:20]}.{R[:30]}", " sent"),
    "bearer token": ("-H 'X: Bearer ", R[:20], "'"),
    "authorization header": ("Authorization: Basic ", R[:16] + "==", ""),
    "URL password": ("postgres://app:", "p@ss:word", "@db.internal/shop"),
    "command-line password": ("curl -s -u admin:", "swordfish", " host"),
    "password in a sentence": ("log in as admin with ", "Zx81qq77!", ", then retry"),
    "flag": ("login --password ", "swordfish", " --quiet"),
    "assignment": ("export DB_PASSWORD=", "swordfish", "; run"),
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_masks_its_sample_and_no_more(rule):
    before, secret, after = SAMPLES[rule]
    assert rule in findings(before + secret + after)
    assert mask(before + secret + after) == f"{before}[masked]{after}"
    assert findings(f"{before}[masked]{after}") == []


@pytest.mark.parametrize(
    "text",
    [
        f'{{"api_key": "{R}"}}', f"AWS_SECRET_ACCESS_KEY = {R}", f"client_secret: {R}", f"?access_token={R}&x=1",
        f"password: '{R[:8]} with spaces'", f"<private>{R} and never closed", f"gh\x1b[0mp_{R}", f"API_KEY={R[:8]}",
        f'\\"password\\": \\"{R}\\"', f"SECRET_KEY='{R}'", f"docker login -u bob -p {R[:8]} host",
        f"AWS_SECRET_ACCESS_KEY=/{R}", f"postgres://app:pa/{R[:8]}@db", f"https://{R}@host", f"redis-cli -a {R[:8]}",
        f"aws configure set aws_secret_access_key {R}", f"openssl rsa -passin pass:{R[:8]}",
        f'curl --cookie "theme=dark; sid={R}" host', f"mongosh -u app -p {R[:8]}",
        f"npm config set //host/:_authToken {R}",
    ],
    ids=range(20),
)  # fmt: skip
def test_other_spellings(text):
    assert R[:8] not in mask(text)


@pytest.mark.parametrize(
    "text",
    [
        "bash: DB_PASSWORD: unbound variable", "ssh://git@example.invalid/x", "GITHUB_TOKEN=$(gh auth token)",
        "the token: expired message", "max_tokens=4096", "password=$DB_PASSWORD", "token = read_token()",
        "sort_key=created_at", "TOKEN_FILE=/run/secrets/x", "https://example.invalid:8080/a@b",
        "a task-list-of-very-many-things-2", "curl -b cookies.txt host", "git checkout -b theme=something-dark",
        "commit 4be91c7d2a4be91c7d2a4be91c7d2a4be91c7d2a", "Bearer authentication is used", "if password == other:",
    ],
)  # fmt: skip
def test_what_only_looks_like_a_secret_is_kept(text):
    assert mask(text) == text


PIECES = st.sampled_from(
    [piece for sample in SAMPLES.values() for piece in sample] + [" ", "\n", "\x1b[", "\ud800", "="]
)


@given(st.lists(PIECES | st.text(max_size=5), max_size=8).map(" ".join))
def test_masked_text_is_storable_and_stays_as_it_is(text):
    once = mask(text)
    assert mask(once).encode() == once.encode()


@pytest.mark.parametrize("which", ["", "later-"])
def test_the_published_rates_hold_with_other_values(which):
    texts = masking.credentials(masking.forms(f"{which}credentials"), seed=1)
    hidden = [masking.is_hidden(text, value) for text, value in texts]
    assert sum(hidden) >= 0.95 * len(hidden)
    plain = list(masking.look_alikes(masking.forms(f"{which}look-alikes"), seed=1))
    assert sum(mask(text) != text for text in plain) <= 0.01 * len(plain)


NAMES = st.builds(
    lambda owner, kind, case: case([*owner, *kind.split()]),
    st.lists(st.sampled_from(["db", "stripe", "admin", "smtp"]), max_size=2),
    st.sampled_from(["password", "api key", "client secret", "access token"]),
    st.sampled_from(
        ["_".join, "-".join, lambda words: "_".join(words).upper(), lambda words: "".join(map(str.title, words))]
    ),
)
LAYOUTS = st.sampled_from(
    [
        "{0}={1}",
        '{0}{2}= "{1}"',
        '"{0}":{2}"{1}"',
        "{0}:\n{2}{1}",
        "<{0}>{1}</{0}>",
        "| {0} |{2}{1} |",
        "- name: {0}\n  value: {1}",
    ]
)


@given(NAMES, LAYOUTS, st.integers(1, 12), st.integers(2, 60))
def test_a_generated_name_and_layout_hide_a_key(name, layout, spaces, length):
    assert R[:8] not in mask(layout.format(name, R[:8] * length, " " * spaces))


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("DB_PASSWORD=%s", "Test@1234"),
        ('SMTP_PASS="%s"', "qwer tyui opas dfgh"),
        ("EMAIL_PASSWORD=%s", "abcd efgh ijkl mnop"),
        ('MNEMONIC="%s"', " ".join(["ribbon", "harvest", "oxygen", "pupil"] * 3)),
        ("3→  - name: DB_PASSWORD\n4→    value: %s", "maple2041"),
    ],
)
def test_a_secret_that_is_made_of_words_is_masked_whole(form, value):
    assert masking.is_hidden(form % value, value)
