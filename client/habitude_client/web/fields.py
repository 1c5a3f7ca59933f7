"""What a request may hold. Anything else is refused before a route sees it."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, BeforeValidator, StrictBool, StrictInt, StringConstraints

Text = Annotated[str, StringConstraints(max_length=1000)]
Flag = StrictBool
# To JSON, 5.0 is as whole as 5.
Count = Annotated[
    StrictInt, BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)
]
Serial = Annotated[int, Path(ge=1, lt=1 << 53)]


class Fields(BaseModel, extra="forbid"):
    """A request's body. Were a misspelt field dropped, `forget` would erase more than was meant."""
