"""The card on which the administrator opts in to rounds, and sees what they sent."""

from habitude_client.federation.rounds import consent
from habitude_client.service.resident import Resident
from habitude_client.state.membership import read_membership
from habitude_client.web.view import Running, Said, View

view = View("rounds")


@view.api.get("/contribution")
async def contribution(resident: Running) -> consent.Contribution:
    """What taking part in rounds sends, whether this home does, and what it sent last."""
    return consent.contribution(resident.state)


@view.api.put("/contribution")
async def opt_in(resident: Running) -> Said:
    """Take part in this federation's rounds."""
    consent.opt_in(resident.state)
    resident.changes.announce()
    return Said("This home takes part in rounds.")


@view.api.delete("/contribution")
async def opt_out(resident: Running) -> Said:
    """Send nothing more, also in a round under way."""
    consent.opt_out(resident.state)
    resident.changes.announce()
    return Said("This home takes no part in rounds.")


def shown(resident: Resident) -> dict[str, object]:
    """For contributing.html."""
    state = resident.state
    return {"contribution": read_membership(state.folder) and consent.contribution(state)}
