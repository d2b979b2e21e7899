"""What a page may send. Anything else is refused before it reaches a match."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainValidator, TypeAdapter

from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.seats import Machine, read_machine
from bot.web.common.limits import TOPICS_PER_SOCKET

Number = Annotated[int, Field(ge=0, lt=2**53)]
SeatNumber = Annotated[int, Field(ge=1, le=4)]
Team = Annotated[int, Field(ge=0, le=2)]
Word = Annotated[str, Field(max_length=200, pattern=r"^[ -~]*$")]
Name = Annotated[str, Field(max_length=400)]
"""Its real limit applies once it is cleaned, and has words of its own."""
TopicName = Annotated[str, Field(pattern=r"^[a-z-]{1,20}(:[1-9][0-9]{0,14})?$")]
_NAME = TypeAdapter[str](Annotated[str, Field(max_length=40)])
MachineName = Annotated[
    Machine, PlainValidator(lambda value: read_machine(_NAME.validate_python(value)))
]
Switches = Annotated[dict[Word, bool], Field(max_length=8)]


class Message(BaseModel, frozen=True, strict=True, extra="forbid"):
    pass


class WithKey(Message, frozen=True):
    key: Word | None = None


class Numbered(Message, frozen=True):
    id: Number
    """Chosen at random by the page, and repeated in the answer."""


class Follow(Numbered, frozen=True):
    """All that a page follows from now on, each with its key. A socket begins with one."""

    do: Literal["follow"]
    topics: Annotated[dict[TopicName, Word | None], Field(max_length=TOPICS_PER_SOCKET)]
    language: Word = ""
    hidden: bool = False


class Addressed(Numbered, frozen=True, extra="ignore"):
    """As much of any message on a socket as it takes to pass it on, or to refuse it."""

    do: object = None
    topic: TopicName | None = None
    by: Word | None = None
    """The mark of whoever made it. Someone else may have signed in while it waited."""


class Request(Numbered, frozen=True):
    topic: TopicName
    by: Word | None = None


class Move(Request, frozen=True):
    do: Literal["move"]
    position: Number
    move: str
    thought: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    """The seconds from when the page got the position until the move was made."""


class Offer(Request, frozen=True):
    do: Literal["offer"]
    kind: OfferKind
    position: Number
    evens: bool = False


class Answer(Request, frozen=True):
    do: Literal["answer"]
    serial: Number
    agrees: bool


class Say(Request, frozen=True):
    do: Literal["say"]
    phrase: Word


class Plain(Request, frozen=True):
    do: (
        Literal["abort", "claim", "close", "join", "start", "remove-ai", "confirm", "climb", "here"]
        | Literal["leave-pair", "go-on-alone", "rejoin"]
    )


class JoinTeam(Request, frozen=True):
    do: Literal["join-team"]
    team: Team
    seat: SeatNumber | None = None
    """Of someone at this device who changes sides."""


class AtSeat(Request, frozen=True):
    do: Literal["resign", "leave", "block"]
    seat: SeatNumber


class AddAi(Request, frozen=True):
    do: Literal["add-ai"]
    level: MachineName
    team: Team = 0


class AddFriend(Request, frozen=True):
    do: Literal["add-friend"]
    name: Name
    team: Team = 0


class Ally(Request, frozen=True):
    do: Literal["ally"]
    seats: Annotated[list[SeatNumber], Field(max_length=4)]


class Configure(Request, frozen=True):
    """What it leaves out stays as it is, since the page may not know of the latest change yet."""

    do: Literal["configure"]
    rules: Word | None = None
    switches: Switches = Field(default_factory=dict)
    clock: Word = "off"
    first: First = First.RANDOM
    handicap: Word = ""
    side: SideKind | None = None


Action = (
    Move | Offer | Answer | Say | Plain | JoinTeam | AtSeat | AddAi | AddFriend | Ally | Configure
)
ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="do")])


class UseLink(Message, frozen=True):
    secret: Word
    agrees: bool = False


class Launch(Message, frozen=True):
    secret: Word
    instance: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,200}$")] | None = None
    """It becomes part of a path that is asked for with the bot's token."""


class DiscordsAnswer(Message, frozen=True):
    state: Word
    code: Word | None
    """None if they cancelled."""


class OtherDevices(Message, frozen=True):
    device: Word | None
    """None for all of them."""


class Notices(Message, frozen=True):
    direct: bool


class Naming(Message, frozen=True):
    name: Name


class AiSeat(Message, frozen=True):
    ai: MachineName


class NewMatch(Numbered, frozen=True):
    game: Word
    players: Annotated[int, Field(ge=2, le=4)] | None = None
    rules: Word | None = None
    switches: Switches = Field(default_factory=dict)
    clock: Word = "off"
    first: First = First.ME
    handicap: Word = ""
    side: SideKind | None = None
    record: str = ""
    ai: MachineName | None = None
    friends: Annotated[list[Name | AiSeat], Field(max_length=3, default_factory=list)]
    """Those who play on this device."""


class NewSeek(Numbered, frozen=True):
    game: Word
    clock: Word | None = None


class Unblock(Message, frozen=True):
    block: Number
