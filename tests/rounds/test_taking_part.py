import asyncio
import threading
from collections import defaultdict
from datetime import timedelta

import grpc
import pytest

from habitude.lab.rounds import attending
from habitude_base.errors import HabitudeError
from habitude_client.federation import joining
from habitude_client.federation.forgetting import reset
from habitude_client.federation.rounds import consent, following
from habitude_client.federation.rounds.adopting import CommonModel, fetch_common_model, keep_up
from habitude_client.federation.rounds.attending import take_part, write_update
from habitude_client.federation.rounds.contributor import Contributor
from habitude_client.state.folder import State
from habitude_client.state.ignoring import ignore
from habitude_client.state.membership import read_membership
from habitude_client.state.prior import Origin
from habitude_protos.rounds import Stage, digest
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import encode, starter
from habitude_server.rounds.dispatch import Dispatch
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.lease import Lease
from habitude_server.rounds.plan import Plan, Strategy
from habitude_server.rounds.post import Post
from habitude_server.rounds.versions import current_version, roll_back
from tests.homes import MONDAY, regular_days
from tests.rounds.members import held, lived_in, on, plan_for, stepping

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.parametrize("store_url", ["sqlite"]),
    pytest.mark.usefixtures("brief_training"),
]


@pytest.fixture
def member(tmp_path, flat, server):
    async def joined(name="node", rows=None):
        return await asyncio.to_thread(lived_in, tmp_path / name, flat, await server.invite(), rows)

    return joined


@pytest.fixture
def sent(monkeypatch):
    """Every request that leaves a node, by the node's token."""
    requests, opening, tokens = defaultdict(list), grpc.secure_channel, {}

    class Tap(grpc.UnaryUnaryClientInterceptor):
        def __init__(self, token):
            self.token = token

        def intercept_unary_unary(self, continuation, details, request):
            requests[self.token].append(request)
            return continuation(details, request)

    def remembering(token, make=grpc.access_token_call_credentials):
        tokens[threading.get_ident()] = token
        return make(token)

    def tapped(*arguments):
        return grpc.intercept_channel(opening(*arguments), Tap(tokens.pop(threading.get_ident(), None)))

    monkeypatch.setattr(grpc, "access_token_call_credentials", remembering)
    monkeypatch.setattr(grpc, "secure_channel", tapped)
    return lambda folder: requests[read_membership(folder).token]


def answers(requests):
    return [each.answer for each in requests if isinstance(each, wire.AnswerTaskRequest)]


def at_the_first_task(act, monkeypatch):
    """`act` is done as by another process, after the node has trained and before it sends."""
    train, acts = Contributor.train, [act]

    def training(self, model):
        trained = train(self, model)
        while acts:
            acts.pop()()
        return trained

    monkeypatch.setattr(Contributor, "train", training)


async def with_three_others(server, folder):
    async with attending(server.store, [server.address], [stepping()] * 3):
        part = on(folder, take_part)
        ended = await hold_round(server.store, plan_for(range(4)))
    await asyncio.wait([part])
    return ended, part


async def test_private_things_leave_the_bytes_identical_and_no_name_is_sent(server, member, sent, flat):
    usual = regular_days(18)
    other_hours = sorted(
        [
            (thing, value, at - timedelta(hours=7 * (thing == "lock.front" and n > 7)))
            for n, (thing, value, at) in enumerate(usual)
            if thing != "lock.front" or at.day % 2
        ],
        key=lambda row: row[2],
    )
    without_kettle = [row for row in usual if row[0] != "switch.kettle" or row[2].day % 5]
    folders = [await member(str(n), rows) for n, rows in enumerate((usual, other_hours, without_kettle))]
    await on(folders[0], write_update, preview := folders[0] / "update")

    parts = [on(folder, take_part) for folder in folders]
    assert (await hold_round(server.store, plan_for(folders))).stage is Stage.PUBLISHED
    for part in await asyncio.gather(*parts):
        assert (part.updates, part.ended, part.adopted) == (2, Stage.PUBLISHED, True)

    first, second, third = ([each.SerializeToString() for each in answers(sent(f))] for f in folders)
    assert len(first) == 3
    assert first == second
    assert first[0] != third[0]
    assert answers(sent(folders[0]))[0].model == preview.read_bytes()
    everything = b"".join(request.SerializeToString() for request in sent(folders[0]))
    for name in ("Europe/Berlin", "Kitchen", "Study", "Desk lamp", *flat.by_id):
        assert name.encode() not in everything
    assert {type(request).__name__.removesuffix("Request") for request in sent(folders[0])} == {
        "GetRound",
        "AwaitTask",
        "AnswerTask",
        "GetCommonModel",
    }
    assert (await on(folders[0], consent.contribution)).last == parts[0].result()


@pytest.mark.parametrize("ending", [consent.opt_out, lambda state: reset(state, 0)], ids=["opt out", "reset"])
async def test_nothing_is_sent_once_consent_ends(server, member, sent, monkeypatch, ending):
    folder = await member()

    def end():
        with State.open(folder) as state:
            ending(state)

    at_the_first_task(end, monkeypatch)
    ended, part = await with_three_others(server, folder)
    assert "opted out" in str(part.exception())
    assert (answers(sent(folder)), ended.judges) == ([wire.Answer()], 3)


async def test_an_opt_out_while_the_server_is_first_asked_is_heeded(server, member, sent, monkeypatch):
    folder, asked = await member(), Post.turn

    async def slowly(post):
        monkeypatch.setattr(Post, "turn", asked)
        await on(folder, consent.opt_out)
        return await asked(post)

    with pytest.raises(HabitudeError, match="opted out"):
        await on(folder, take_part, round=1)
    assert sent(folder) == []
    await on(folder, consent.opt_in)
    await Dispatch(await Lease.take(server.store, Plan())).open()
    monkeypatch.setattr(Post, "turn", slowly)
    with pytest.raises(HabitudeError, match="opted out"):
        await on(folder, take_part)


async def test_what_is_ignored_in_mid_round_is_not_sent(server, member, sent, monkeypatch):
    folder = await member()

    def leave_out():
        with State.open(folder) as state:
            ignore(state, "light.hall")

    await on(folder, write_update, before := folder / "before")
    at_the_first_task(leave_out, monkeypatch)
    await with_three_others(server, folder)
    after = await on(folder, lambda state: encode(Contributor.of(state).train(starter())))
    assert answers(sent(folder))[0].model == after != before.read_bytes()


async def test_held_out_actions_are_not_trained_on(member):
    usual = regular_days(18)
    later = [(thing, value, at + timedelta(hours=at > usual[-20][2])) for thing, value, at in usual]
    updates = [
        await on(await member(name, rows), lambda state: digest(Contributor.of(state).train(starter())))
        for name, rows in (("usual", usual), ("later", later))
    ]
    assert updates[0] == updates[1]


async def test_a_node_leaves_a_server_that_asks_too_much(store_url):
    class Greedy:
        def AwaitTask(self, request, timeout):
            turn = wire.Turn(round=1, task=request.seen.task + 1)
            return wire.AwaitTaskResponse(turn=turn, task=wire.Task(model=b"more"))

    with pytest.raises(HabitudeError, match="more than 50 passes"):
        list(following.turns(Greedy(), wire.Turn()))


async def test_a_home_with_little_history_says_how_much_it_needs(member):
    with pytest.raises(HabitudeError, match="has 16 actions to train on, and a round needs 100"):
        await on(await member(rows=regular_days(2)), take_part)


async def test_consent_does_not_follow_a_node_into_another_membership(server, member):
    folder = await member(rows=[])
    assert (await on(folder, consent.opt_in)).opted_in
    await on(folder, joining.leave)
    await on(folder, joining.join, str(await server.invite()))
    assert not await on(folder, consent.has_opted_in)


async def test_a_new_node_takes_the_common_model_and_an_old_one_keeps_a_better_own(server, member):
    def spoiling(turn, task):
        upside_down = {**starter(), "output": -starter()["output"], "linear": -starter()["linear"]}
        return stepping()(turn, task) if task.incumbent else wire.Answer(model=encode(upside_down))

    new, old = await member("new", []), await member("old")
    assert await on(new, fetch_common_model) is None
    await held(server, [spoiling] * 3, strategy=Strategy.AVERAGE, passes=1)
    assert await on(old, fetch_common_model) == CommonModel(1, adopted=False)
    assert await on(old, lambda state: state.prior.origin) is Origin.STARTER
    assert await on(new, fetch_common_model) == CommonModel(1, adopted=True)
    assert await on(new, lambda state: digest(state.prior.base)) == digest(
        (await current_version(server.store)).model
    )

    await roll_back(server.store)
    await on(new, keep_up)
    assert await on(new, lambda state: state.prior.origin) is Origin.STARTER


async def test_a_home_whose_actions_cannot_be_foreseen_says_so(member):
    rows = [("light.hall", f"scene {n}", MONDAY + timedelta(hours=n)) for n in range(150)]
    with pytest.raises(HabitudeError, match="nothing to train on"):
        await on(await member(rows=rows), take_part)
