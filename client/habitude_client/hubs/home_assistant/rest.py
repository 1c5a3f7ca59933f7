"""What Home Assistant's websocket has no call for."""

import httpx

from habitude_base.errors import quoted
from habitude_client.hubs.access import Access
from habitude_client.hubs.home_assistant.address import Address
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.hubs.hub import PATIENCE, HubError
from habitude_client.hubs.reaching import trusting, unreachable


async def save_automation(access: Access, automation: Json) -> None:
    """It replaces one with the same id."""
    address = Address.parse(access.url)
    url = f"{address.api}/config/automation/config/{automation['id']}"
    try:
        async with httpx.AsyncClient(
            verify=trusting(access.authority), trust_env=False, timeout=PATIENCE
        ) as client:
            reply = await client.post(
                url, json=automation, headers={"Authorization": f"Bearer {access.secret}"}
            )
    except httpx.HTTPError as error:
        raise unreachable(f"Home Assistant at {address.origin}", error) from error
    if not reply.is_success:
        raise HubError(f"Home Assistant refused the automation: {quoted(reply.text)}.")
