"""Why a call to a federation's server failed, in one line."""

import grpc

from habitude_base.errors import HabitudeError
from habitude_protos.protocol import STORAGE_FAILING

_LONGEST_DETAILS = 300
_EXPLAINED = frozenset(
    {
        grpc.StatusCode.UNAUTHENTICATED,
        grpc.StatusCode.PERMISSION_DENIED,
        grpc.StatusCode.NOT_FOUND,
        grpc.StatusCode.RESOURCE_EXHAUSTED,
        grpc.StatusCode.FAILED_PRECONDITION,
        grpc.StatusCode.INVALID_ARGUMENT,
    }
)


class Refused(HabitudeError):
    """The server was reached, and said no."""

    def __init__(self, address: str, code: grpc.StatusCode, details: str) -> None:
        super().__init__(f"The server at {address} refused: {_tidy(details)}")
        self.code = code


def explained(address: str, code: grpc.StatusCode, details: str) -> HabitudeError:
    if code in _EXPLAINED:
        return Refused(address, code, details)
    if code is grpc.StatusCode.UNIMPLEMENTED:
        return HabitudeError(f"The server at {address} runs another release of habitude.")
    if code is grpc.StatusCode.INTERNAL or details == STORAGE_FAILING:
        return HabitudeError(f"The server at {address} cannot serve: {_tidy(details)} Try again later.")
    if "certificate has expired" in details:
        return HabitudeError(f"The certificate of the server at {address} has expired. Check both clocks.")
    return another_server(address) if "CERTIFICATE_VERIFY_FAILED" in details else unreachable(address)


def _tidy(details: str) -> str:
    return " ".join(details.split())[:_LONGEST_DETAILS]


def unreachable(address: str) -> HabitudeError:
    return HabitudeError(
        f"The server at {address} does not answer. Try again later, or ask its operator whether it has moved."
    )


def another_server(address: str) -> HabitudeError:
    return HabitudeError(
        f"The server at {address} is not the one in the invite: its certificate differs. "
        "Nothing was sent to it. Ask the operator whether it has moved, or has a new key."
    )
