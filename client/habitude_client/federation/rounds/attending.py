"""Take part in one round, for as long as the resident's consent stands."""

from dataclasses import replace
from pathlib import Path

from habitude_base.errors import HabitudeError
from habitude_base.files import write_private
from habitude_base.progress import Progress, unwatched
from habitude_client.federation.connection import DEADLINE, connect_for_rounds
from habitude_client.federation.joining import membership_of
from habitude_client.federation.rounds.adopting import fetch_common_model
from habitude_client.federation.rounds.consent import Part, has_opted_in, note, standing
from habitude_client.federation.rounds.contributor import Contributor
from habitude_client.federation.rounds.following import hand_in, turns
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one
from habitude_protos.rounds import Stage, Verdict
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import encode
lazy from habitude_client.federation.rounds.app import answer, client_app

_OPTED_OUT = "This home has opted out, and sends nothing more."


def take_part(state: State, progress: Progress = unwatched, round: int = 0) -> Part:
    """In the open round or the next, and then the call is the consent.

    With a number it is in that round, and only if the home has opted in.
    """
    # Before anything slow, so that no opt-out goes unseen.
    consent = standing(state)
    if round and not has_opted_in(state):
        raise HabitudeError(_OPTED_OUT)
    with only_one(state.folder, "contributing"), connect_for_rounds(membership_of(state)) as server:
        # A server that is not there should be reported now, not after the work.
        server.GetRound(wire.GetRoundRequest(), timeout=DEADLINE)
        progress("Reliving this home's history", 0)
        home, part = _Home(state, consent), Part(round)
        progress("Waiting for a round", 0)
        for news in turns(server, wire.Turn(round=round)):
            part = replace(part, round=news.turn.round)
            if news.HasField("task"):
                progress(f"Round {part.round}: {'judging' if news.task.incumbent else 'training'}", 0)
                try:
                    given = home.answer(news.turn, news.task)
                except HabitudeError:
                    # So that the others do not wait for it.
                    hand_in(server, news.turn, wire.Answer())
                    raise
                note(state, part := _with(part, given))
                hand_in(server, news.turn, given)
            home.check_consent()
            if part.round:
                progress(f"Round {part.round}: waiting for the others", 0)
    ended = Stage.from_wire(news.ended)
    common = fetch_common_model(state) if ended is Stage.PUBLISHED else None
    note(state, part := replace(part, ended=ended, adopted=bool(common and common.adopted)))
    return part


def write_update(state: State, path: Path) -> None:
    """The very bytes that a pass would send, if it began from this node's common model."""
    write_private(path, encode(Contributor.of(state).train(state.prior.base)))


class _Home:
    """Another process may forget, ignore or opt out at any time, so it looks again before each answer."""

    def __init__(self, state: State, consent: object) -> None:
        self._state, self._consent = state, consent
        self._relive()

    def answer(self, turn: wire.Turn, task: wire.Task) -> wire.Answer:
        while True:
            given = answer(client_app(lambda _: self._contributor), turn, task)
            self.check_consent()
            if self._revision == self._state.journal.setting("revision"):
                return given
            self._relive()

    def check_consent(self) -> None:
        if standing(self._state) != self._consent:
            raise HabitudeError(_OPTED_OUT)

    def _relive(self) -> None:
        self._revision = self._state.journal.setting("revision")
        self._contributor = Contributor.of(self._state)


def _with(part: Part, given: wire.Answer) -> Part:
    if given.model:
        return replace(part, updates=part.updates + 1)
    return replace(part, verdict=Verdict.from_wire(given.verdict))
