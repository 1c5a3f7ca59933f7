"""Whether a home takes part in rounds, and what it sent in the last. Quick to load: no gRPC, no Flower."""

from dataclasses import dataclass

from habitude_base.errors import HabitudeError, counted
from habitude_base.plain import plain
from habitude_client.state.folder import State
from habitude_client.state.membership import read_membership
from habitude_protos.rounds import Stage, Verdict
from habitude_protos.weights import encode, starter


@dataclass(frozen=True)
class Part:
    """All that a node sent in one round, and how that ended."""

    round: int
    updates: int = 0
    verdict: Verdict | None = None
    ended: Stage | None = None
    """None while it is under way, and if the node left early."""
    adopted: bool = False

    @property
    def summary(self) -> str:
        sent = f"In round {self.round} this home sent {counted(self.updates, 'update')}"
        if said := self.verdict:
            sent += (
                f", and the verdict that the result was {'better' if said.better else 'no better'} here: "
                f"right first time {said.first_choice}%, against {said.first_choice_before}%"
            )
        match self.ended:
            case Stage.PUBLISHED if self.adopted:
                return f"{sent}. It was published, and this node uses it."
            case Stage.PUBLISHED:
                return f"{sent}. It was published, but this node keeps its own, which does better here."
            case Stage.REJECTED:
                return f"{sent}. Most members found it no better, so it was not published."
            case Stage.FAILED:
                return f"{sent}. The round failed: it had too few members, or was interrupted."
        return f"{sent}."


@dataclass(frozen=True)
class Contribution:
    server: str
    opted_in: bool
    update_bytes: int
    left_out: tuple[str, ...]
    last: Part | None

    @property
    def terms(self) -> tuple[str, ...]:
        return (
            f"In each round this node trains the common model on its own history, and sends {self.server}:",
            f"The trained model, {self.update_bytes // 1024} KiB of weights, once for each pass. It holds no "
            "event, name, id or time. The operator can read from it which kinds of thing stand in which "
            "types of room, and broad habits, such as when a room is used.",
            "One verdict: whether the result is better here, and how often it and the model before it were "
            "right first time, in whole percent.",
            "Other members get only what is merged from all. What is merged cannot be taken back.",
        )


def contribution(state: State) -> Contribution:
    """What taking part means for this home. This sends nothing."""
    membership, home = read_membership(state.folder), state.home
    if membership is None:
        raise HabitudeError("Rounds are held in a federation. Run `habitude join INVITE` first.")
    return Contribution(
        membership.address,
        has_opted_in(state),
        len(encode(starter())),
        tuple(thing.id for thing in home.things if home.is_private(thing)),
        _last_part(state),
    )


def opt_in(state: State) -> Contribution:
    """The consent is given to one federation, and ends on leaving it."""
    membership = read_membership(state.folder)
    state.journal.set(contributing=membership and membership.member)
    return contribution(state)


def opt_out(state: State) -> None:
    """A round under way sends nothing more, also one that was joined only once."""
    state.journal.set(contributing=None, opt_outs=(state.journal.setting("opt_outs") or 0) + 1)


def has_opted_in(state: State) -> bool:
    if (member := state.journal.setting("contributing")) is None:
        return False
    membership = read_membership(state.folder)
    return membership is not None and membership.member == member


def standing(state: State) -> object:
    """It changes when the resident opts out, resets the node or leaves the federation."""
    membership, setting = read_membership(state.folder), state.journal.setting
    return setting("opt_outs"), setting("reset_at"), membership and membership.token


def note(state: State, part: Part) -> None:
    state.journal.set(contributed=plain(part))


def _last_part(state: State) -> Part | None:
    if (noted := state.journal.setting("contributed")) is None:
        return None
    verdict, ended = noted["verdict"], noted["ended"]
    return Part(
        noted["round"],
        noted["updates"],
        verdict and Verdict(**verdict),
        ended and Stage(ended),
        noted["adopted"],
    )
