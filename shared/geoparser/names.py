"""All that can be said of a spelling without its context, worked out once."""

import math

from msgspec import Struct

from shared.geoparser.candidates import Candidate, Setting, kilometres, rank
from shared.geoparser.cues import CUES
from shared.geoparser.gazetteer import SCALES, Word
from shared.geoparser.keys import key_words
from shared.geoparser.lexicon import Lexicon
from shared.geoparser.weights import Features, Weights


class Name(Struct, gc=False):
    key: str
    candidates: list[Candidate]  # the likeliest first
    qualifiers: list[Candidate]  # areas that it abbreviates
    has_area: bool  # among the candidates that rank below the first
    log_odds: float  # that it names a place, before its context is read


def read_name(
    spelling: str, key: str, repair: str, lexicon: Lexicon, setting: Setting, weights: Weights
) -> Name:
    entries = lexicon.entries(key)
    forms = ("main", "other", "acronym") if spelling.isupper() else ("main", "other")
    candidates = rank([entry for entry in entries if entry.form in forms], setting, weights.prior)
    qualifiers = rank([entry for entry in entries if entry.form == "qualifier"], setting, weights.prior)
    if not candidates and not qualifiers:
        return Name(key, [], [], False, -math.inf)
    features = name_features(spelling, key, repair, (candidates or qualifiers)[0], lexicon, setting)
    has_area = any(each.place.kind in ("region", "district") for each in candidates[1:])
    return Name(key, candidates, qualifiers, has_area, weights.recognition.weigh(features))


def name_features(
    spelling: str, key: str, repair: str, best: Candidate, lexicon: Lexicon, setting: Setting
) -> Features:
    place, form = best.place, best.entry.form
    size = math.log10(place.population + 300) - 4
    words = key_words(spelling)
    listed_words = len(key_words(best.entry.spellings.partition("|")[0]))
    length = "one word" if listed_words == 1 else "several words"
    features = {
        "bias": 1.0,
        f"language {setting.lang}": 1.0,
        "prior": best.prior / 3,
        f"{place.kind}, {length}": 1.0,
        f"{form} name, {SCALES[place.kind]}": 1.0,
        f"size {round(size)}, {form} name": 1.0,
        f"{min(len(key), 8)} letters": 1.0,
    }
    if repair:
        features[f"{repair}, {'old' if setting.is_old else 'new'} text"] = 1
    if spelling.isupper() and form != "acronym":
        features["short, in capitals" if len(key) < 5 else "in capitals"] = 1
    if len(words) != listed_words and spelling.isprintable():
        features["spaced otherwise"] = 1
    if setting.focus and SCALES[place.kind] == "point":
        features[f"distance {round(math.log(kilometres(setting.focus, place) + 20, 3))}"] = 1
    if listed_words == 1:
        features |= _word_features(lexicon.word(key), size, setting.lang)
        if cue := CUES.get(setting.lang, {}).get(key):
            features[f"is itself {cue}"] = features["is itself a cue"] = 1
    else:
        features["opens with a given name"] = lexicon.word(words[0]).is_given_name
        features["all common words"] = all(lexicon.word(word).is_common for word in words)
        features["rarest word's frequency"] = min(lexicon.word(word).frequency for word in words) - 3
    return features


def _word_features(word: Word, size: float, lang: str) -> Features:
    # A place is written about in step with its size. A word far more frequent than that means something else.
    excess = max(0, min(6, round(2 * (word.frequency - 2 - 0.7 * size))))
    gap = max(0, min(4, round(2 * (word.frequency - word.frequency_abroad))))
    stature = "great" if size > 1.3 else "small"
    return {
        f"excess frequency {excess}": 1,
        f"frequency gap {gap}, {stature}": 1,
        f"frequency, {stature}": max(word.frequency - 2, 0),
        f"frequency, {lang}": max(word.frequency - 2, 0),
        "unknown word": not word.frequency,
        f"common word, {stature}": word.is_common,
        f"common word, {lang}": word.is_common,
        f"given name, {stature}": word.is_given_name,
        f"surname, {stature}": word.is_surname,
    }
