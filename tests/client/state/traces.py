"""What a node's folder and its answers give away of its history."""

from compression import zstd
from datetime import timedelta

from habitude_client.federation.forgetting import forget
from habitude_client.home.events import to_milliseconds
from habitude_client.home.history_table import HistoryFormat
from habitude_client.state.selection import select
from habitude_client.state.transfer import import_history
from tests.homes import MONDAY

NOW = MONDAY + timedelta(days=30)

SECRET, GUEST = "zq-secret-scene", "Quirinus"


def bytes_of(folder):
    """Snapshots are compressed, which would hide what is in them."""
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return b"".join(
        zstd.decompress(content[32:]) if path.suffix == ".snapshot" else content
        for path, content in files.items()
    )


def forget_now(state, **what):
    return forget(state, select(state, NOW, **what), to_milliseconds(NOW))


def answers(node):
    return [(each.thing, each.value, each.probability) for each in node.suggest(NOW)]


def imported(state, path):
    return import_history(state, [path], HistoryFormat(), NOW)
