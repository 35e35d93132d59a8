"""The keys of config.yaml. docs/config.md explains each."""

from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from shared.config.values import (
    Account,
    AnyCase,
    Date,
    Duration,
    Focus,
    Folder,
    Language,
    Location,
    OneOrMore,
    PlatformAddress,
    Tiles,
    WebAddress,
)

Form = Literal["passages", "articles"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _leave_out_empty_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: item for key, item in value.items() if item is not None or key not in known}


class BotConfig(Section):
    every: Duration = timedelta(minutes=5)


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


class MapAppConfig(BotConfig):
    title: str = "pulsemap"
    tiles: Tiles | None = None
    tiles_attribution: str = ""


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
