"""Turn the names of sampling steps and methods into a plan, checked before any input is read, and run it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import Parameter, signature
from typing import Any, NamedTuple

import numpy as np

from pulsemap.bots.curator.collection.lists import SCORE_PREFIX
from pulsemap.bots.curator.collection.store import Indices
from pulsemap.bots.curator.sampling import clusters, filters, methods, scores
from pulsemap.bots.curator.sampling.context import StepContext
from pulsemap.shared.documents.filters import read_languages
from pulsemap.shared.runtime.errors import SetupError
from pulsemap.shared.text.words import words_of
from pulsemap.shared.web.capture_selection import read_date_range

_MAX_CLUSTERS = 10_000

Step = Callable[[StepContext, Indices], Indices]


class _StepSpec(NamedTuple):
    function: Callable[..., Any]
    parse: Callable[[str], Any] | None = None  # parses the step's argument, if it takes one
    column: str = ""  # of a score, as Hypercane names it


def _parse_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text[:9]) <= _MAX_CLUSTERS:
        raise ValueError(f"{text!r} is not a number from 1 to {_MAX_CLUSTERS}")
    return int(text)


def _parse_words(text: str) -> str:
    if not words_of(text):
        raise ValueError(f"{text!r} has no words")
    return text


FILTERS = {
    "on-topic": _StepSpec(filters.on_topic),
    "non-duplicates": _StepSpec(filters.non_duplicates),
    "lang": _StepSpec(filters.language, read_languages),
    "containing": _StepSpec(filters.containing, _parse_words),
    "urls": _StepSpec(filters.urls, str),
    "dates": _StepSpec(filters.dates, read_date_range),
}
CLUSTERS = {
    "time-slice": _StepSpec(clusters.time_slice, _parse_count),
    "story": _StepSpec(clusters.story),
    "dense": _StepSpec(clusters.dense),
    "kmeans": _StepSpec(clusters.kmeans, _parse_count),
    "lda": _StepSpec(clusters.lda, _parse_count),
    "place": _StepSpec(clusters.place),
    "domain": _StepSpec(clusters.domain),
    "original-resource": _StepSpec(clusters.original_resource),
}
SCORES = {
    "dsa1": _StepSpec(scores.dsa1, None, "DSA1-Score"),
    "bm25": _StepSpec(scores.bm25, _parse_words, "BM25"),
    "centrality": _StepSpec(scores.centrality, None, "Centrality"),
    "topic": _StepSpec(scores.topic, None, "Topic"),
    "path-depth": _StepSpec(scores.path_depth, None, "PathDepth"),
    "url-category": _StepSpec(scores.url_category, None, "URLCategoryScore"),
    "size": _StepSpec(scores.size, None, "ByteSize"),
}
METHODS = {
    "story": methods.story,
    "dsa1": methods.dsa1,
    "random": methods.at_random,
    "systematic": methods.systematic,
    "stratified": methods.stratified,
    "best": methods.best,
}
ORDERS = {"date": methods.by_date, "captured": methods.by_capture, "score": methods.by_score}


def plan_steps(
    *,
    keep: Sequence[str] = (),
    exclude: Sequence[str] = (),
    cluster: Sequence[str] = (),
    score: Sequence[str] = (),
    method: str | None = None,
    size: int | None = None,
    order: str | None = None,
) -> list[Step]:
    """Return the steps to run. A sampling method is added only if one is named, a size is given, or no step is."""
    steps: list[Step] = [_parse_step(FILTERS, "--filter", text).function for text in keep]
    steps += [partial(_exclude, _parse_step(FILTERS, "--exclude", text)) for text in exclude]
    steps += [partial(_cluster, _parse_step(CLUSTERS, "--cluster", text)) for text in cluster]
    steps += [partial(_score, _parse_step(SCORES, "--score", text)) for text in score]
    if method or size or not (steps or order):
        steps.append(
            partial(METHODS[method or ("best" if score else "stratified" if cluster else "story")], size=size)
        )
    return [*steps, ORDERS[order]] if order else steps


def needs_words(steps: Sequence[Step]) -> bool:
    """Whether the documents' words are sure to be needed. If not, they are found when a step asks for them."""
    return any(isinstance(step, partial) and step.func in (methods.story, methods.dsa1) for step in steps)


def run_steps(steps: Sequence[Step], context: StepContext, indices: Indices) -> Indices:
    for step in steps:
        indices = step(context, indices) if len(indices) else indices
    return indices


def _parse_step(specs: Mapping[str, _StepSpec], option: str, text: str) -> _StepSpec:
    """Look up the step for `NAME` or `NAME=ARGUMENT`, and bind the argument."""
    name, has_argument, argument = (part.strip() for part in text.partition("="))
    spec = specs.get(name.lower())
    if spec is None:
        raise SetupError(f"{option} {name}: no such step. There are {', '.join(specs)}.")
    if not has_argument:
        if list(signature(spec.function).parameters.values())[-1].default is Parameter.empty and spec.parse:
            raise SetupError(f"{option} {name} needs a value: write {name}=VALUE")
        return spec
    if spec.parse is None:
        raise SetupError(f"{option} {name} takes no value")
    try:
        value = spec.parse(argument)
    except ValueError as error:
        raise SetupError(f"{option} {name}: {error}") from None
    return spec._replace(function=lambda context, indices: spec.function(context, indices, value))


def _exclude(spec: _StepSpec, context: StepContext, indices: Indices) -> Indices:
    return indices[~np.isin(indices, spec.function(context, indices))]


def _cluster(spec: _StepSpec, context: StepContext, indices: Indices) -> Indices:
    for members in context.clusters(indices):
        methods.split_cluster(context, members, spec.function(context, members))
    return indices


def _score(spec: _StepSpec, context: StepContext, indices: Indices) -> Indices:
    context.write_column(indices, SCORE_PREFIX + spec.column, spec.function(context, indices).tolist())
    return indices
