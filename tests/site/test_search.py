import random
import re

import pytest

from maps.packing import pack, pack_changes
from maps.words import words_of
from tests.browser import listed_texts, open_site, search
from tests.site.samples import LONDON, VENICE, feature

# Each spelling with its plain form, so that the scan below owes nothing to the code under test.
PLAIN = {
    "Genève": "geneve", "GENEVE,": "geneve", "général": "general", "gens": "gens", "l'été": "l ete",
    "Straße": "strasse", "cœur": "coeur", "Łódź": "lodz", "ΟΔΟΣ": "οδοσ", "Москва": "москва",
    "Saint-Gall": "saint gall", "1883": "1883", "constructor": "constructor", "𠮷": "𠮷", "﨎": "﨎",
    **{f"mot{n}": f"mot{n}" for n in range(40)},
}  # fmt: skip
QUERIES = {
    **PLAIN, "g": "g", "GEN": "gen", "mot": "mot", "mot1 gén": "mot1 gen", "ete  saint": "ete saint",
    "strass": "strass", "eve": "eve", "zzz": "zzz", "0": "0", "#tag3": "tag3", "tag1 coeur": "tag1 coeur",
    "": "", "?!": "",
}  # fmt: skip


@pytest.mark.usefixtures("small_files")
def test_counts_equal_a_plain_scan(show, page):
    dice = random.Random(1)
    features, words, places = [], {}, {}
    for _ in range(400):
        post, tag, at = str(dice.randrange(250)), f"tag{dice.randrange(9)}", (dice.randrange(60), 40)
        spellings = dice.sample(sorted(PLAIN), 4)
        features.append(feature(" ".join(spellings), at, [tag], post=post))
        words.setdefault(post, []).extend([tag, *" ".join(map(PLAIN.get, spellings)).split()])
        places.setdefault(post, set()).add(at)
    assert show(features) == len(words)

    for query, plain in QUERIES.items():
        found = [
            post
            for post, held in words.items()
            if all(any(word.startswith(prefix) for word in held) for prefix in plain.split())
        ]
        assert search(page, query) == len(found), query
        if found:
            circled = set().union(*map(places.get, found))
            assert re.search(rf" at {len(circled)} place", page.text_content("[role=status]")), query


def test_matches_are_listed_by_date_with_their_words_marked(show, page):
    show(
        [
            feature("Émeute à Genève", date="1846-10-07"),
            feature("Calme plat", LONDON, date="1700"),
            feature("Les emeutes cessent", VENICE, date="1797-05"),
            feature("Troubles", LONDON, ["Émeute"], date="1900"),
        ]
    )
    assert search(page, "EMEUTE") == 3
    assert listed_texts(page) == ["Les emeutes cessent", "Émeute à Genève", "Troubles"]
    assert page.locator("mark").all_text_contents() == ["emeutes", "Émeute", "Émeute"]
    assert page.locator("time").all_text_contents() == ["May 1797", "7 October 1846", "1900"]
    page.click("#order")
    assert listed_texts(page)[0] == "Troubles"


def test_a_word_is_found_inside_a_japanese_sentence(show, page):
    show([feature("昨日は東京で地震があった"), feature("大阪は晴れ")])
    assert search(page, "東京") == 1


def test_python_and_javascript_split_and_fold_alike(build, site, page):
    build([])
    open_site(page, site)
    blocks = [
        (0x20, 0x52F),
        (0x5D0, 0x6FF),
        (0x900, 0x97F),
        (0x1E00, 0x206F),
        (0x3041, 0x30FF),
        (0xFB00, 0xFB06),
    ]
    texts = [f"a{chr(code)}b {chr(code)}" for first, last in blocks for code in range(first, last + 1)]
    texts += [
        *PLAIN,
        "İstanbul",
        "서울에서",
        "ﬂeur ½ Ⅷ",
        "Ｔｏｋｙｏ東京タワー",
        "e\u0301te\u0301",
        "a_b 😀c",
    ]
    assert page.evaluate("texts => texts.map(wordsOf)", texts) == [words_of(text) for text in texts]


def test_javascript_unpacks_what_python_packs(build, site, page):
    build([])
    open_site(page, site)
    numbers = [0, 1, 127, 128, 16_383, 16_384, 99_991_231, 0, 2**29]
    unpack = "bytes => [...{}(btoa(String.fromCharCode(...bytes)))]".format
    assert page.evaluate(unpack("unpack"), list(pack(numbers))) == numbers
    assert page.evaluate(unpack("unpackChanges"), list(pack_changes([*numbers, -5]))) == [*numbers, -5]
