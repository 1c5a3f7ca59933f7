"""Changes that a device makes by itself, and that would pass for someone at its switch."""

from habitude_client.home.events import Cause

_NOBODYS_WISH = {
    "alarm_control_panel": {"arming", "disarming", "pending", "triggered"},
    "lock": {"jammed"},
    "vacuum": {"error"},
}
_RUNNING_OUT = {
    "vacuum": {"cleaning": {"returning", "docked"}, "returning": {"docked", "idle"}},
    "media_player": {"playing": {"idle"}, "paused": {"idle"}},
}
_MOVING = {"opening", "closing"}


def is_momentum(domain: str, before: str, value: str, set_off_by: Cause, cause: Cause) -> bool:
    """`set_off_by` is the cause of the value before, and `cause` is what is known of this one's."""
    if domain in ("cover", "valve"):
        # A blind that closes halfway is "open". habitude sends it all the way, so then someone has objected.
        return before in _MOVING and value not in _MOVING and set_off_by is not Cause.HABITUDE
    if value in _NOBODYS_WISH.get(domain, ()):
        return True
    return cause is Cause.UNKNOWN and value in _RUNNING_OUT.get(domain, {}).get(before, ())
