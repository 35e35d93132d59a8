"""Old pulses are answered again when RULES_VERSION rises, so it must rise whenever the answers change."""

import hashlib
import json
from pathlib import Path

import pytest

from benchmarks.geoparser_sets import hints, load_sets
from pulsemap.shared.geoparser.engine import RULES_VERSION

EXAMPLES = Path(__file__).parents[2] / "examples"
ADVICE = "The answers have changed: raise RULES_VERSION, and put the new values here."


def digest_of_answers(geoparser, documents):
    answers = [
        (each.start, each.end, each.name, each.lon, each.lat, each.score, each.gazetteer_id)
        for document in documents
        for each in geoparser.parse(document["text"], **hints(document))
    ]
    return hashlib.sha256(ascii(answers).encode()).hexdigest()[:12]


def test_the_answers_to_the_examples_are_those_of_this_version(geoparser):
    lines = [line for file in sorted(EXAMPLES.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
    assert (RULES_VERSION, digest_of_answers(geoparser, map(json.loads, lines))) == (3, "45d8037c2f78"), (
        ADVICE
    )


@pytest.mark.slow
def test_the_answers_to_the_labelled_sets_are_those_of_this_version(geoparser, shared_data):
    documents = [document for documents in load_sets(shared_data).values() for document in documents]
    assert (RULES_VERSION, digest_of_answers(geoparser, documents)) == (3, "1d9207196001"), ADVICE
