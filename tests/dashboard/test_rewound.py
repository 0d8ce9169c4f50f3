from tests.hooks.test_reading import chain
from tests.support import assistant, user


def test_a_rewound_turn_is_marked_as_undone(site, box):
    kept = chain(None, user("Cache the product page"), assistant("Which cache?"))
    box.append("s1", kept, chain(kept[-1], user("Use Memcached for the product page"), assistant("Done.")))
    box.run("capture", str(box.append("s1")))
    undone = box.json("recall", "--history", "Memcached")["history"][0]["ref"]
    assert "undone" not in site.words(f"/conversation?turn={undone}")
    box.run("capture", str(box.append("s1", chain(kept[-1], user("Use Redis for the product page")))))
    assert "undone by a rewind" in site.words(f"/conversation?turn={undone}")
