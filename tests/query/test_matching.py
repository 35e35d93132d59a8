"""What counts as a word, and as a match."""

import pytest
from Stemmer import Stemmer

from tests.query.asking import bare, count, rows, terms
from tests.worlds import write_records


@pytest.mark.parametrize(
    ("match", "lang", "term", "found", "not_found"),
    [
        ("exact", "fr", "Genève", ["Genève,", "Gene\u0300ve", "Ge\xadnève"], ["genève", "Geneve", "GENÈVE"]),
        ("exact", "en", "king", ["king", "king's"], ["King", "kings", "making"]),
        ("normalised", "fr", "geneve", ["Genève", "GENEVE", "(genève)"], ["Genevois", "Genve"]),
        ("normalised", "fr", "eau", ["l'eau", "L’EAU", "eau-de-vie"], ["eaux", "beau"]),
        ("normalised", "fr", "l'eau", ["l’eau", "L'Eau"], ["d'eau", "eau"]),
        ("normalised", "fr", "Saint-Gall", ["saint Gall", "Saint-\nGall"], ["Gall Saint", "Saint-Galle"]),
        ("normalised", "fr", "coeur", ["cœur", "CŒUR"], ["cour"]),
        ("normalised", "de", "Straße", ["STRASSE", "Straſſe", "straße"], ["Straßen"]),
        ("normalised", "en", "1883", ["1883.", "1883-84"], ["18830", "1883a"]),
        ("normalised", "zh", "北京", ["我在北京住"], ["北方的京城"]),
        ("normalised", "en", "near OR not", ["Near or not"], ["near", "not"]),
        ("stem", "en", "eruptions", ["Eruption", "erupted", "erupting"], ["erase", "disruption"]),
        ("stem", "en", "die", ["dying", "died"], ["diet"]),
        ("stem", "en", "happy cities", ["happy city", "Happiness, cities"], ["happy town"]),
        ("stem", "fr", "cheval", ["chevaux", "Cheval"], ["cheveu"]),
        ("stem", "de", "Haus", ["Häuser", "Haeusern", "Hauses"], ["Haut"]),
        ("stem", "it", "eruzione", ["eruzioni"], ["erba"]),
        ("stem", "es", "casa", ["CASA"], ["casas"]),
        ("lemma", "en", "go", ["went", "GOES"], ["good"]),
        ("stem", "de", "Kenntnis", ["Kenntniſſe", "KENNTNISSE"], ["Kenner"]),
        ("lemma", "en", "stranger", ["strangers", "ſtrangers", "Stranger"], ["strange"]),
        ("lemma", "de", "Haͤuſer", ["Haus", "Hauſes", "Haͤuſern"], ["Hauſen"]),
        ("lemma", "de", "Straße", ["STRASSEN", "Straſſen"], ["Strauß"]),
        ("lemma", "en", "mice", ["mouse", "MICE"], ["mousse"]),
        ("lemma", "en", "Krakatoa", ["KRAKATOA"], ["Krakatau"]),
        ("lemma", "fr", "avoir", ["a", "eûmes", "ont"], ["à"]),
        ("lemma", "fr", "eruption", ["Éruptions", "l'éruption"], ["éruptif"]),
        ("lemma", "de", "Häuser", ["Haus", "HAUSES"], ["hausen"]),
        ("lemma", "it", "andare", ["andò", "vanno"], ["andazzo"]),
    ],
)
def test_a_term_matches(tmp_path, match, lang, term, found, not_found):
    path = write_records(tmp_path / "notes.jsonl", *not_found, *found)
    call = ("concordance", path, "--term", term, "--match", match, "--lang", lang)
    lines = rows(*call)
    assert [int(line["id"]) - len(not_found) for line in lines] == list(range(1, len(found) + 1))
    assert rows(*call, "--no-index") == lines


def test_each_document_is_matched_by_its_own_grammar(tmp_path):
    records = [{"text": "chevaux", "lang": lang, "date": year} for lang, year in (("fr", 1900), ("en", 1901))]
    path = write_records(tmp_path / "notes.jsonl", *records)
    assert [row["occurrences"] for row in rows("keywords", path, *terms("cheval"), "--match", "stem")] == [
        1,
        0,
    ]


@pytest.mark.parametrize("lang", ["en", "fr", "de", "it"])
def test_narrowing_by_a_stems_start_loses_no_word(tmp_path, lang):
    from wordfreq import top_n_list

    words = [word for word in top_n_list(lang, 6000, "small") if word.isalpha()]
    stems = [bare(stem) for stem in Stemmer(lang).stemWords(words)]
    rewritten = [word for word, stem in zip(words, stems, strict=True) if not bare(word).startswith(stem)]
    assert rewritten
    path = write_records(tmp_path / "words.jsonl", {"text": " ".join(words), "lang": lang})
    for row in rows("keywords", path, *terms(*rewritten), "--match", "stem"):
        stem = stems[words.index(row["term"])]
        kin = [w for w, other in zip(words, stems, strict=True) if other == stem]
        assert row["occurrences"] >= len(kin), row


def test_odd_words_do_not_shift_the_others(tmp_path):
    text = f"⑴ ½ \u0301 ﷺ {'x' * 40_000} a\0b snake_case before volcano after"
    path = write_records(tmp_path / "notes.jsonl", text)
    [line] = rows("concordance", path, "--term", "volcano", "--window", 1, "--lang", "en")
    assert (line["left"], line["match"], line["right"]) == ("before", "volcano", "after")
    assert count(path, "snake case") == 1
