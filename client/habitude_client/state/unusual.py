"""Times that say nothing of the household's habits and tastes."""

from habitude_client.state.journal import LATEST, Journal


def away_or_with_guests(journal: Journal) -> list[tuple[int, int | None]]:
    """The last has no end while it lasts."""
    return [(start, end) for start, end in journal.setting("unusual") or []]


def unusual_times(journal: Journal) -> list[tuple[int, int]]:
    """Those, and when learning was paused. In order, and never overlapping."""
    spans = [(start, LATEST if end is None else end) for start, end in away_or_with_guests(journal)]
    spans += journal.database.rows("SELECT since, until FROM pauses WHERE of = 'learning'")
    merged: list[tuple[int, int]] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
