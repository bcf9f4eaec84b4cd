"""The arguments that several tools take, as forgiving as they can be without guessing."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

one_or_many = BeforeValidator(
    lambda value: [str(item) for item in (value if isinstance(value, list | tuple) else [value])] if value else value
)
Day = Annotated[
    str,
    Field(description="YYYY-MM-DD, inclusive"),
    BeforeValidator(lambda value: f"{value:%Y-%m-%d}" if isinstance(value, date) else value),
]
PageSize = Annotated[int, Field(ge=1, le=100)]
Offset = Annotated[int, Field(ge=0)]
