"""What was chosen when a candidate stood as it does now: so long unchanged, or so recently used."""

import numpy as np

from habitude_client.deciding.arrays import Floats, Ints, zeros
from habitude_client.deciding.moment import Moment
from habitude_client.deciding.seats import DORMANT
from habitude_client.home.values import Direction
from habitude_protos.vocabulary import Kind

_BINS = 16
_RANKS = _BINS // 2
_STEPS = np.arange(_BINS)
_BLURRED = np.exp(-np.minimum((_STEPS[:, None] - _STEPS) ** 2 / 1.5, 20)).astype(np.float32)
_EXACT = np.eye(_BINS, dtype=np.float32)
# Durations count towards their neighbours too; ranks do not.
_SPREAD = np.array([_BLURRED, _BLURRED, _EXACT, _BLURRED, _BLURRED, _EXACT])
_TABLES = np.arange(len(_SPREAD))
_BY_SEAT = 3
_ONE = np.float32(1)


class Tallies:
    """Histograms. The first three are each candidate's own; the others pool a kind or a direction."""

    names = ("dwell", "room_dwell", "by_rank", "kind_dwell", "direction_dwell", "direction_rank")

    def __init__(self, candidate_seats: int, thing_seats: int) -> None:
        rows = max(candidate_seats, len(Kind) * len(Direction))
        self._counts = zeros(2, len(self.names), rows, _BINS)  # chosen, open
        self._first_rows = _TABLES[:, None] * rows

    def count(self, moment: Moment) -> Floats:
        """How often each candidate was chosen, and how often it could have been, in each histogram."""
        return self._counts.reshape(2, -1).take(self._places(*_cells(moment)), axis=1)

    def learn(self, moment: Moment, chosen: int) -> None:
        rows, bins = _cells(moment)
        was_chosen, was_open = self._counts
        was_chosen[_TABLES, rows[:, chosen]] += _SPREAD[_TABLES, bins[:, chosen]]
        met = np.zeros_like(was_open)
        np.add.at(met.reshape(-1), self._places(rows, bins).ravel(), _ONE)
        # The dormant seat stands for any one of its candidates, so it takes their mean.
        met[:_BY_SEAT, DORMANT] /= max(met[0, DORMANT].sum(), 1)
        was_open += met @ _SPREAD

    def seat_candidate(self, seat: int, *, was_open: bool) -> None:
        own = self._counts[:, :_BY_SEAT]
        own[:, :, seat] = own[:, :, DORMANT] if was_open else 0

    def _places(self, rows: Ints, bins: Ints) -> Ints:
        places: Ints = (rows + self._first_rows) * _BINS + bins
        return places


def _cells(moment: Moment) -> tuple[Ints, Ints]:
    dwell, idle = np.minimum(np.log1p((moment.age, moment.idle)) * 1.25 + 0.5, _BINS - 1).astype(np.intp)
    rank = np.minimum(moment.rank, _RANKS - 1)
    seat, direction = moment.seat, moment.direction
    rows = np.array((seat, seat, seat, moment.kind * len(Direction) + direction, direction, direction))
    return rows, np.array((dwell, idle, rank, dwell, dwell, rank + _RANKS * moment.is_here))
