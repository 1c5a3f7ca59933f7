"""Where teachers come from: a federation's server, or files and nodes of one's own."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import grpc

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress
from habitude_client.federation.connection import DEADLINE
from habitude_client.federation.teacher import make_teacher, read_teacher
from habitude_client.state.folder import State
from habitude_protos import habit_templates
from habitude_protos.descriptor import Descriptor
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.v1.federation_pb2_grpc import FederationServiceStub
from habitude_protos.vocabulary import KIND_NUMBER, ROOM_TYPE_NUMBER
from habitude_protos.weights import BadModel, Weights, decode
from habitude_recommender.ranking import Listing, Wanted


class Knowledge(NamedTuple):
    model: Weights
    habits: tuple[habit_templates.Template, ...]


class Catalogue(Protocol):
    where: str
    is_own: bool
    """The resident chose these teachers, so even an unlike one is heard."""

    def find(self, wanted: Wanted, count: int) -> list[Listing]: ...

    def fetch(self, teacher: str) -> Knowledge | None:
        """None if it has been withdrawn since."""


class ServerCatalogue:
    where, is_own = "in the federation", False

    def __init__(self, server: FederationServiceStub) -> None:
        self._server = server

    def find(self, wanted: Wanted, count: int) -> list[Listing]:
        """This sends the descriptor."""
        request = wire.FindTeachersRequest(
            home=wanted.home.to_wire(),
            room_type=None if wanted.room_type is None else ROOM_TYPE_NUMBER[wanted.room_type],
            kind=None if wanted.kind is None else KIND_NUMBER[wanted.kind],
            count=count,
        )
        return [
            Listing(
                each.teacher,
                Descriptor.from_wire(each.home),
                Skill.from_wire(each.skill),
                each.helped,
                each.harmed,
            )
            for each in self._server.FindTeachers(request, timeout=DEADLINE).matches[:count]
        ]

    def fetch(self, teacher: str) -> Knowledge | None:
        try:
            reply = self._server.GetModel(wire.GetModelRequest(teacher=teacher), timeout=DEADLINE)
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.NOT_FOUND:
                raise
            return None
        model = decode(reply.model)
        try:
            return Knowledge(model, habit_templates.decode(reply.habits))
        except HabitudeError:
            raise BadModel("its habits are damaged") from None


class OwnCatalogue:
    where, is_own = "of those given", True

    def __init__(self, teachers: Mapping[str, Teacher]) -> None:
        self._teachers = teachers

    @classmethod
    def of(cls, sources: Iterable[Path], progress: Progress) -> Self:
        """Each is a teacher file or a node's folder."""
        teachers = {}
        for source in sources:
            if source.is_dir():
                with State.open(source) as other:
                    teachers[str(source)] = make_teacher(other, progress)
            else:
                teachers[str(source)] = read_teacher(source)
        return cls(teachers)

    def find(self, wanted: Wanted, count: int) -> list[Listing]:
        return [Listing(name, each.home, each.skill) for name, each in self._teachers.items()]

    def fetch(self, teacher: str) -> Knowledge:
        return Knowledge(self._teachers[teacher].model, self._teachers[teacher].habits)
