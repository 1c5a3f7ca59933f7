"""What a request may hold. Anything else is refused before a route sees it."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, StrictBool, StringConstraints

Text = Annotated[str, StringConstraints(max_length=1000)]
Flag = StrictBool
Serial = Annotated[int, Path(ge=1, lt=1 << 53)]


class Fields(BaseModel, extra="forbid"):
    """A request's body. Were a misspelt field dropped, `forget` would erase more than was meant."""
