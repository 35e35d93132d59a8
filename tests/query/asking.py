"""Running queries, and a way to count that owes nothing to the code under test."""

import json
import re
import unicodedata

from tests.worlds import pulsemap


def terms(*words):
    return [part for word in words for part in ("--term", word)]


def rows(*arguments, status=0):
    return json.loads(pulsemap("query", *arguments, "--format", "json", status=status).stdout)


def count(path, term, *options, status=0):
    return sum(row["occurrences"] for row in rows("keywords", path, "--term", term, *options, status=status))


def cells(table, *columns):
    return [tuple(row[column] for column in columns) for row in table]


def words_in(text):
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))


def bare(word):
    letters = unicodedata.normalize("NFKD", word.casefold().replace("œ", "oe").replace("æ", "ae"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def starts(words, phrase):
    return [n for n, word in enumerate(words) if word == phrase[0] and words[n : n + len(phrase)] == phrase]
