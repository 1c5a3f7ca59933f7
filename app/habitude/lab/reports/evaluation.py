"""An evaluation in words, and as a page."""

from pathlib import Path

from habitude.lab.contenders import DESCRIPTIONS, HABITUDE
from habitude.lab.evaluation import FEWEST_ACTIONS, ONE_PRESS_SECONDS, SURE, Evaluation, Verdict
from habitude.lab.reports import write_page
from habitude_base.errors import counted

HEADLINES = {
    Verdict.TOO_EARLY: "Too early to say",
    Verdict.NO_BETTER: "Not clearly better than a simple rule",
    Verdict.OFTEN_WRONG: "Helpful, but its first guess is often wrong",
    Verdict.WORTH_IT: "Worth switching on",
}
_ADVICE = {
    Verdict.TOO_EARLY: f"Ask again after {FEWEST_ACTIONS} actions, or import more history.",
    Verdict.NO_BETTER: "That difference may be chance. More history, or motion sensors, may help.",
    Verdict.OFTEN_WRONG: "Say a room or a kind when you ask, or pick from its first three.",
    Verdict.WORTH_IT: "That difference is more than chance.",
}


def explanation(evaluation: Evaluation) -> str:
    ours, rule = (evaluation.scores[name].first_choice for name in (HABITUDE, evaluation.best_rule))
    return (
        f"Its first suggestion was what you did next {ours:.0%} of the time, against {rule:.0%} for the best "
        f"simple rule ({evaluation.best_rule}). {_ADVICE[evaluation.verdict]}"
    )


def unscored(evaluation: Evaluation) -> str:
    if not evaluation.followers:
        return ""
    return (
        f"Not scored: {counted(evaluation.followers, 'more action')} within {ONE_PRESS_SECONDS} seconds of "
        "another, as when lamps share a switch."
    )


def write_evaluation(path: Path, evaluation: Evaluation) -> None:
    write_page(
        path,
        "evaluation.html",
        it=evaluation,
        headline=HEADLINES[evaluation.verdict],
        explanation=explanation(evaluation),
        unscored=unscored(evaluation),
        methods=DESCRIPTIONS,
        sure=SURE,
    )
