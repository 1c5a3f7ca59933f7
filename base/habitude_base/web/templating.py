"""Templates, in which all text is escaped."""

from pathlib import Path

import jinja2

from habitude_base.errors import counted
from habitude_base.web import charts

SHARED = Path(__file__).parent


def templates_in(folder: Path) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder / "templates", SHARED / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        # Not lstrip_blocks too: a line's indent is all that parts two sentences that each have an `if`.
        trim_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"line_chart": charts.line_chart, "bar_chart": charts.bar_chart}
    templates.filters |= {
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "counted": counted,
        "words": lambda name: str(name).replace("_", " "),
    }
    return templates
