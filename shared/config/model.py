"""The keys of config.yaml. docs/config.md explains each."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, field_validator

from shared.config.mapapp import MapAppConfig
from shared.config.sections import BotConfig, Section
from shared.config.values import (
    Account,
    AnyCase,
    Date,
    Focus,
    Folder,
    Language,
    Location,
    OneOrMore,
    PlatformAddress,
    WebAddress,
)

Form = Literal["passages", "articles"]


class Source(Section):
    account: Account
    input: Annotated[list[Location], OneOrMore, Field(min_length=1)]
    lang: Language | None = None
    focus: Focus | None = None
    form: Annotated[Form | None, AnyCase] = Field(None, alias="as")


class IngestConfig(BotConfig):
    sources: Annotated[list[Source], OneOrMore, Field(min_length=1)]


class Followed(Section):
    account: Account
    lang: Language | None = None
    focus: Focus | None = None
    since: Date | None = None


def _name_alone(value: Any) -> Any:
    return {"account": value} if isinstance(value, str) else value


class GeoparsingConfig(BotConfig):
    account: Account = "geoparsingbot"
    follow: Annotated[list[Annotated[Followed, BeforeValidator(_name_alone)]], OneOrMore, Field(min_length=1)]

    @field_validator("follow")
    @classmethod
    def _each_once(cls, follow: list[Followed]) -> list[Followed]:
        [(account, count)] = Counter(followed.account for followed in follow).most_common(1)
        if count > 1:
            raise ValueError(f"{account} is listed {count} times: keep one")
        return follow


class MapBotConfig(BotConfig):
    account: Account = "mapbot"
    authors: Annotated[list[Account], OneOrMore, Field(min_length=1)] | None = None
    url: WebAddress | None = None


class Bots(BaseModel):
    """In the order of the flow."""

    model_config = Section.model_config

    ingest: IngestConfig | None = None
    geoparsing: GeoparsingConfig | None = None
    mapbot: MapBotConfig | None = None
    mapapp: MapAppConfig | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _listed_with_no_keys(cls, value: Any) -> Any:
        return {} if value is None else value


class Config(Section):
    platform: PlatformAddress = "local"
    data: Folder = Field(Path("var"), validate_default=True)
    gazetteer: Location | None = None
    bots: Bots

    @property
    def is_local(self) -> bool:
        return self.platform == "local"

    @property
    def geopulses(self) -> Path:
        return self.data / "geopulses.json"

    @property
    def site(self) -> Path:
        return self.data / "site"

    @property
    def own_files(self) -> list[Path]:
        """What the bots write, and so must never read as input."""
        kept = [self.data / name for name in ("cursors", "ledgers", "status")]
        platform = [self.data / f"platform.db{ending}" for ending in ("", "-wal", "-shm")]
        return [self.geopulses, self.site, *kept, *platform]
