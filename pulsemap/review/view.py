"""What the page and its server tell each other, and what a list must offer to be shown on the page."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from pulsemap.shared.geoparser.overrides.decision import Scope
from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.text.excerpt import Span

ActionName = Literal["confirm", "reject", "unsure", "place", "correct"]


class PageMessage(Struct, rename="camel"):
    pass


class Neighbour(PageMessage):
    """Words of a passage that have a dot."""

    start: int
    end: int
    name: str
    lon: float
    lat: float


class ShownPassage(PageMessage):
    text: str
    id: str = ""
    post: str = ""  # empty if no words can be selected in it
    lang: str | None = None
    citation: str | None = None
    link: str | None = None
    note: str = ""
    marks: list[Span] = []
    neighbours: list[Neighbour] = []


class Candidate(PageMessage):
    name: str  # with its region and country
    lon: float
    lat: float
    gazetteer_id: str | None = None
    detail: str = ""
    dots: int = 0  # how many of the item's dots are here now
    is_guess: bool = False  # its name is only similar


class Action(PageMessage):
    key: str
    label: str
    action: ActionName


class Item(PageMessage):
    id: str
    title: str
    summary: str
    passages: list[ShownPassage]
    actions: list[Action]
    scope: Scope | None = None  # the default, or None if no place can be picked
    candidates: list[Candidate] = []
    reason: str = ""
    facts: dict[str, str] = {}  # which can be edited


class Row(PageMessage):
    id: str
    title: str
    note: str
    outcome: str = ""  # empty while it waits for a decision
    excerpt: str = ""


class Tab(PageMessage):
    name: str
    title: str
    waiting: int


class Precision(PageMessage):
    statement: str | None
    advice: str
    offers: dict[str, str]  # the labels of buttons, by operation


class View(PageMessage):
    title: str
    tiles: dict[str, str] | None
    lists: list[Tab]
    rows: list[Row]
    item: Item | None
    when_empty: str
    precision: Precision | None
    undo: str | None  # the last decision
    message: str
    progress: str
    problem: str
    notices: list[str]
    is_working: bool  # the view will change without any request
    list: str


class OpenRequest(PageMessage):
    list: str = "names"
    item: str | None = None  # by default the first that waits


class SelectRequest(PageMessage):
    item: str  # in which the words were selected
    post: str
    start: int
    end: int


class FindRequest(PageMessage):
    list: str
    words: str
    item: str | None = None  # the open one


class SearchRequest(PageMessage):
    query: str
    lang: str | None = None


class DecideRequest(PageMessage):
    list: str
    item: str
    action: ActionName
    passage: str = ""
    scope: Scope | None = None
    place: Candidate | None = None
    facts: dict[str, str] = {}


class SavedDecision(NamedTuple):
    """A decision that has been saved."""

    description: str
    undo: Callable[[], object] | None  # None if the decision is final
    first_bot: str | None = "geoparsing"  # from which the bots must run for the map to follow


class ReviewList(Protocol):
    title: str
    when_empty: str

    def ids(self) -> list[str]:
        """Return the items in their order, the decided ones too."""

    def is_waiting(self, item: str) -> bool: ...

    def row(self, item: str) -> Row: ...

    def item(self, item: str) -> Item: ...

    def decide(self, request: DecideRequest) -> SavedDecision:
        """Save a decision. Raise PulsemapError, with nothing changed, if it cannot be saved."""


class StaleRequest(PulsemapError):
    def __init__(self) -> None:
        super().__init__("The page is out of date. Reload it.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
