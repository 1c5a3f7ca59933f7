"""The order of what happened within one millisecond."""

from datetime import UTC, datetime

import pytest

from habitude_client.home.events import Event
from habitude_client.home.history_table import HistoryFormat
from habitude_client.state import merging
from habitude_client.state.folder import State
from habitude_client.state.transfer import add_history, export_history, import_history

TIED = [
    Event(at, thing, value)
    for at, value in ((1000, "on"), (2000, "off"))
    for thing in ("light.kitchen", "fan.study", "light.hall", "light.desk")
]


@pytest.mark.parametrize(
    "files",
    [[TIED], [TIED[::-1]], [TIED, TIED[::-1]], [TIED[:6], TIED[2:]]],
    ids=["oldest first", "newest first", "twice", "overlapping"],
)
@pytest.mark.parametrize("together", [True, False])
def test_ties_keep_the_order_of_their_file(state, monkeypatch, files, together):
    monkeypatch.setattr(merging, "_ROWS_AT_ONCE", 3)
    imports = [files] if together else [[file] for file in files]
    assert sum(add_history(state, each).added for each in imports) == len(TIED)
    assert list(state.journal.events()) == TIED


def test_in_a_file_grouped_by_thing_ties_go_by_its_groups(state):
    add_history(state, [[TIED[row] for first in range(4) for row in (first, first + 4)]])
    assert list(state.journal.events()) == TIED


def test_ties_that_were_seen_live_outlast_export_and_import(state, flat, tmp_path):
    seen = [*TIED, Event(2000, "light.kitchen", "on"), Event(2000, "light.kitchen#brightness", "40")]
    state.journal.extend(seen)
    with (path := tmp_path / "out.csv").open("wb") as file:
        export_history(state, file)
    with State.create(tmp_path / "copy", flat) as copy:
        for node in (copy, state):
            import_history(node, [path], HistoryFormat(), datetime.now(UTC))
            assert list(node.journal.events()) == seen
