"""The gRPC service for rounds. It only translates between messages and the modules beside it."""

from collections.abc import Mapping

from habitude_protos.protocol import check_versions
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.v1.rounds_pb2_grpc import RoundsServiceServicer
from habitude_protos.weights import encode
from habitude_server.gate import for_members
from habitude_server.rounds import versions
from habitude_server.rounds.lease import record_of
from habitude_server.rounds.post import Post
from habitude_server.stores import Store
from habitude_server.watch import Watch

CALLS_A_MINUTE: Mapping[str, int] = frozendict(GetCommonModel=60, GetRound=60, AwaitTask=600, AnswerTask=300)
"""For each member."""


class RoundsService(RoundsServiceServicer):
    def __init__(self, store: Store, limits: Mapping[str, int], watch: Watch) -> None:
        self.store = store
        self.limits = limits
        self.watch = watch
        self.post = Post(store)

    @for_members
    async def GetCommonModel(
        self, request: wire.GetCommonModelRequest, member: str
    ) -> wire.GetCommonModelResponse:
        version = await versions.current_version(self.store)
        return wire.GetCommonModelResponse(
            version=version.number,
            model=encode(version.model) if version.number else b"",
            lineage=version.lineage,
        )

    @for_members
    async def GetRound(self, request: wire.GetRoundRequest, member: str) -> wire.GetRoundResponse:
        return wire.GetRoundResponse(
            turn=await self.post.turn(), version=await versions.current_number(self.store)
        )

    @for_members
    async def AwaitTask(self, request: wire.AwaitTaskRequest, member: str) -> wire.AwaitTaskResponse:
        check_versions(request.versions, "This node")
        seen = request.seen
        turn = await self.post.await_turn(member, seen)
        reply = wire.AwaitTaskResponse(
            turn=turn, task=await self.post.task_for(member, turn) if turn != seen else None
        )
        if turn.round != seen.round:
            reply.ended = (await record_of(self.store, seen.round)).stage
        return reply

    @for_members
    async def AnswerTask(self, request: wire.AnswerTaskRequest, member: str) -> wire.AnswerTaskResponse:
        await self.post.hand_in(member, request.turn, request.answer)
        return wire.AnswerTaskResponse()
