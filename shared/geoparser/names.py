"""All that can be said of a spelling without its context, worked out once."""

import math
import re

from msgspec import Struct

from shared.geoparser.areas import kilometres
from shared.geoparser.candidates import Candidate, Setting, is_namesake, rank, size_of
from shared.geoparser.cues import CUES
from shared.geoparser.gazetteer import SCALES, Entry, Word
from shared.geoparser.keys import key_words
from shared.geoparser.lexicon import Lexicon
from shared.geoparser.weights import Features, Weights

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Name(Struct, gc=False):
    key: str
    candidates: list[Candidate]  # the likeliest first
    qualifiers: list[Candidate]  # areas that it abbreviates
    has_area: bool = False  # among the candidates that rank below the first
    sort: str = "area"  # of its likeliest place: an area, a city or a small place
    log_odds: float = 0  # that it names a place, before its context is read


def read_name(
    spelling: str, key: str, repair: str, lexicon: Lexicon, setting: Setting, weights: Weights
) -> Name:
    entries = lexicon.entries(key)
    forms = ("main", "other", "acronym") if spelling.isupper() else ("main", "other")
    candidates = rank([entry for entry in entries if entry.form in forms], setting, weights.prior)
    qualifiers = rank([entry for entry in entries if entry.form == "qualifier"], setting, weights.prior)
    name = Name(key, candidates, qualifiers)
    if candidates:
        name.has_area = any(each.place.kind in ("region", "district") for each in candidates[1:])
        name.sort = _sort(candidates)
        name.log_odds = weights.recognition.weigh(name_features(name, spelling, repair, lexicon, setting))
    return name


def _sort(candidates: list[Candidate]) -> str:
    place = candidates[0].place
    if place.kind in ("country", "region", "feature"):
        return "area"
    # Venice has few people left, but a province bears its name.
    is_seat = place.population > 20_000 and any(is_namesake(place, each.place) for each in candidates)
    return "city" if is_seat or place.population > 100_000 else "small place"


def _count_words(entry: Entry, key: str) -> int:
    """Of the gazetteer's spelling, less an article that the text left out."""
    words = key_words(entry.spellings.partition("|")[0])
    return len(words) - ("".join(words[1:]) == key)


def name_features(name: Name, spelling: str, repair: str, lexicon: Lexicon, setting: Setting) -> Features:
    best = name.candidates[0]
    place, form = best.place, best.entry.form
    size = size_of(place)
    lang = setting.lang if setting.lang in CUES else "other"
    if lang == "other" and place.kind == "country" and form == "other":
        form = "main"  # a country's other names are its names in other languages
    words = key_words(spelling)
    listed_words = _count_words(best.entry, name.key)
    features = {
        "bias": 1.0,
        f"language {lang}": 1.0,
        "prior": best.prior / 3,
        f"{place.kind}, {'one word' if listed_words == 1 else 'several words'}": 1.0,
        f"{form} name, {name.sort}": 1.0,
        f"size {round(size)}, {form} name": 1.0,
        f"{min(len(name.key), 8)} letters": 1.0,
    }
    if repair:
        features[f"{repair}, {'old' if setting.is_old else 'new'} text"] = 1
    if spelling.isupper() and form != "acronym":
        features["short, in capitals" if len(name.key) < 5 else "in capitals"] = 1
    if len(words) != listed_words and spelling.isprintable() and form != "acronym":
        features["spaced otherwise"] = len(_CAMEL_HUMP.split(spelling)) != listed_words
    if setting.focus and SCALES[place.kind] == "point":
        features[f"distance {round(math.log(kilometres(setting.focus, place) + 20, 3))}"] = 1
    if listed_words == 1:
        features |= _word_features(lexicon.word(name.key), size, f"{form} name, {name.sort}", lang)
        if cue := CUES.get(setting.lang, {}).get(name.key):
            features[f"is itself {cue}"] = features["is itself a cue"] = 1
    else:
        usage = [lexicon.word(word) for word in words]
        features[f"several words, {name.sort}"] = 1
        features[f"opens with a given name, {name.sort}"] = usage[0].is_given_name
        features[f"all common words, {name.sort}"] = all(word.is_common for word in usage)
        features[f"rarest word's frequency, {name.sort}"] = min(word.frequency for word in usage) - 3
    return features


def _word_features(word: Word, size: float, standing: str, lang: str) -> Features:
    # A place is written about in step with its size. A word far more frequent means something else.
    excess = max(0, min(6, round(2 * (word.frequency - 2 - 0.7 * size))))
    gap = max(0, min(4, round(2 * (word.frequency - word.frequency_abroad))))
    frequency = max(word.frequency - 2, 0)
    use = "a word" if word.is_common else "a person" if word.is_given_name or word.is_surname else "a name"
    return {
        f"excess frequency {excess}": 1,
        f"frequency gap {gap}, {standing}": 1,
        f"frequency, {standing}": frequency,
        f"frequency of {use}, {lang}": frequency,
        f"{use}, {standing}": 1,
        "unknown word": not word.frequency,
        f"common word, {lang}": word.is_common,
        "given name": word.is_given_name,
        "surname": word.is_surname,
    }
