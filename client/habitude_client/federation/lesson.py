"""What `learn` did, and what can be expected of it."""

from dataclasses import dataclass

from habitude_client.federation.offers import Offer

_EXPECTATION = {
    0.65: "Expect noticeably better suggestions while the node has seen little{}.",
    0.25: "Expect somewhat better suggestions while the node has seen little{}.",
    0: "No teacher is alike enough to be trusted far. Expect little change.",
}
"""By the least trust that it takes."""


@dataclass(frozen=True)
class Taught:
    offer: Offer
    share: float
    """Its part in what the teachers said about the same things."""
    trust: float


@dataclass(frozen=True)
class Lesson:
    about: str
    teachers: tuple[Taught, ...]
    auditioned: int = 0
    """How many teachers were tried on the home's own history."""
    adopted: bool = True
    """False if the model that the node had did better on that history, and was kept."""
    common: int | None = None
    """The version of the federation's common model that the node now builds on."""

    @property
    def expectation(self) -> str:
        took = f"Took version {self.common} of the federation's common model. " if self.common else ""
        if not self.teachers:
            return f"{took}No teacher suits {self.about} yet."
        if not self.adopted:
            return f"{took}The present model does better on this home's own history, so it stays."
        trust = max(each.trust for each in self.teachers)
        proviso = "" if self.auditioned else ", if their people live much as yours do"
        return took + next(text for least, text in _EXPECTATION.items() if trust >= least).format(proviso)
