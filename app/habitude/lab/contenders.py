"""Every decider that can be scored on a home, by name."""

from collections.abc import Callable

from habitude.lab.peers import BoostedRanker, Forest, RiverSoftmax
from habitude_client.deciding.baselines import Latest, PartOfDay, Undo
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.learner import Learner
from habitude_client.deciding.riot.alone import RiotAlone
from habitude_client.deciding.scoring import Decider
from habitude_protos.weights import starter

type Contenders = dict[str, Callable[[Floorplan], Decider]]

HABITUDE = "habitude"

# A taught prior may have been chosen or trained on the very history that is being scored.
OURS: Contenders = {HABITUDE: lambda plan: Learner(plan, [starter()]), "rIoT alone": RiotAlone}
RULES: Contenders = {"undo": Undo, "latest things": Latest, "part of day": PartOfDay}
PEERS: Contenders = {"river softmax": RiverSoftmax, "random forest": Forest, "boosted ranker": BoostedRanker}
"""These need the `lab` extra."""

DESCRIPTIONS = {
    HABITUDE: "As a new node would run, with no teacher",
    "rIoT alone": "What was wanted in the most similar moments",
    "undo": "Switch off what was switched on last",
    "latest things": "Toggle what changed last",
    "part of day": "What is most used at this time of day",
}
