"""What makes a function a tool. Its signature and docstring are all that the command and the MCP server need."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from digest.errors import UsageError
from digest.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R", bound=BaseModel)


@dataclass(frozen=True)
class Tool:
    """A function whose last parameter is `workspace`, and which returns a model."""

    function: Callable[..., BaseModel]
    read_only: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def signature(self) -> inspect.Signature:
        whole = inspect.signature(self.function)
        return whole.replace(parameters=[p for p in whole.parameters.values() if p.name != "workspace"])

    def call(self, workspace: Workspace, /, **arguments: Any) -> BaseModel:
        return self.function(**arguments, workspace=workspace)

    def bound(self, handler: Callable[..., Any], returns: Any) -> Callable[..., Any]:
        """`handler(tool, **arguments)` as a function with this tool's name and parameters, for a framework to read."""
        call = partial(handler, self)

        def function(**arguments: Any) -> Any:
            return call(**arguments)

        function.__name__, function.__doc__ = self.name, self.description
        function.__signature__ = self.signature.replace(return_annotation=returns)  # type: ignore[attr-defined]
        function.__annotations__ = {p.name: p.annotation for p in self.signature.parameters.values()}
        function.__annotations__["return"] = returns
        return function

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            p.name: Annotated[p.annotation, None] if p.default is p.empty else (p.annotation, p.default)
            for p in self.signature.parameters.values()
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Hold every caller to the limits in the signature, with an error that says how to mend the call."""
    tool = Tool(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        given = tool.signature.bind_partial(*args).arguments | kwargs
        workspace = given.pop("workspace", None)
        try:
            valid = tool.arguments.model_validate(given)
        except ValidationError as error:
            problems = (f"`{'.'.join(map(str, each['loc']))}`: {each['msg']}." for each in error.errors())
            raise UsageError(" ".join(problems).replace("Value error, ", "").replace("..", ".")) from error
        return function(**dict(valid), workspace=workspace)  # type: ignore[call-arg,arg-type]

    return call


def compact(result: BaseModel) -> dict[str, Any]:
    """Without what is empty or usual, since a model pays for every token."""
    return result.model_dump(mode="json", exclude_defaults=True)
