"""CEL's static types, and inference as Kubernetes' checker does it."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from function.selectors.errors import UnjudgedError
from function.selectors.limits import MAX_TYPE_SIZE, spend


@dataclass(frozen=True, slots=True)
class Type:
    """A type such as `list<string>`. A name that starts with a capital is a type variable."""

    name: str
    params: tuple["Type", ...] = ()
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        # Each `cel.bind(m, {m: m}, ...)` doubles a type.
        object.__setattr__(self, "size", 1 + sum(param.size for param in self.params))
        if self.size > MAX_TYPE_SIZE:
            raise UnjudgedError("the selector nests lists and maps more deeply than we follow")

    @property
    def is_variable(self) -> bool:
        return self.name[0].isupper()

    @property
    def is_dynamic(self) -> bool:
        return self.name in ("dyn", "any")

    def __str__(self) -> str:
        return f"{self.name}<{', '.join(map(str, self.params))}>" if self.params else self.name


BOOL = Type("bool")
INT = Type("int")
DYN = Type("dyn")
# An attribute's type. It checks like dyn, but a selector may result in `any` and not in `dyn`.
ANY = Type("any")

_NULLABLE = {"null_type", "optional", "device", "quantity", "semver", "duration", "timestamp"}


def parse_types(text: str) -> tuple[Type, ...]:
    """Read a list such as `map<K, V>, K`."""

    def until_closed(tokens: Iterator[str]) -> tuple[Type, ...]:
        types: list[Type] = []
        for token in tokens:
            if token == ">":
                break
            types.append(Type(token[:-1], until_closed(tokens)) if "<" in token else Type(token))
        return tuple(types)

    return until_closed(iter(re.findall(r"\w+<?|>", text)))


def most_general(first: Type, second: Type) -> Type:
    return first if _is_as_general(first, second) else second


def _is_as_general(first: Type, second: Type) -> bool:
    if first.is_dynamic or first.is_variable:
        return True
    if first.name != second.name:
        return False
    return first.name == "type" or all(map(_is_as_general, first.params, second.params))


class Inference:
    """What each type variable of one selector has turned out to be."""

    def __init__(self) -> None:
        self._known: dict[str, Type] = {}
        # A match that fails halfway must leave no trace, so its findings wait here.
        self._tentative: dict[str, Type] = {}
        self._bindings = ChainMap(self._tentative, self._known)
        self._serial = count()

    def variable(self) -> Type:
        return Type(f"T{next(self._serial)}")

    def instantiate(self, signature: Sequence[Type]) -> list[Type]:
        """A signature with variables that no other call shares."""
        serial = next(self._serial)

        def rename(type_: Type) -> Type:
            if type_.is_variable:
                return Type(f"{type_.name}{serial}")
            return Type(type_.name, tuple(map(rename, type_.params))) if type_.params else type_

        return [rename(type_) for type_ in signature]

    def resolve(self, type_: Type, unknown: Type | None = None) -> Type:
        """Fill in variables. Those still open stay as they are, or become `unknown`."""
        spend(1)
        while type_.is_variable and type_.name in self._bindings:
            spend(1)
            type_ = self._bindings[type_.name]
        if type_.params:
            return Type(type_.name, tuple(self.resolve(param, unknown) for param in type_.params))
        return unknown if unknown and type_.is_variable else type_

    def unify(self, given: Sequence[Type], wanted: Sequence[Type]) -> bool:
        """Whether each given type fits the wanted one. If all do, remember what that takes."""
        fits = len(given) == len(wanted) and all(map(self._fits, given, wanted))
        if fits:
            self._known.update(self._tentative)
        self._tentative.clear()
        return fits

    def _fits(self, given: Type, wanted: Type) -> bool:
        if wanted.is_variable:
            was_bound = wanted.name in self._bindings
            if self._bind(wanted, given):
                return True
            if was_bound:
                return False
        if given.is_variable:
            return self._bind(given, wanted)
        if given.is_dynamic or wanted.is_dynamic:
            return True
        if "null_type" in (given.name, wanted.name):
            return {given.name, wanted.name} <= _NULLABLE
        if given.name != wanted.name:
            return False
        return given.name == "type" or all(map(self._fits, given.params, wanted.params))

    def _bind(self, variable: Type, type_: Type) -> bool:
        bound = self._bindings.get(variable.name)
        if type_ in (variable, bound):
            return True
        if bound:
            if not self._fits(type_, bound):
                return False
            type_ = most_general(type_, bound)
        if self._occurs(variable, type_):
            return bound is not None
        self._bindings[variable.name] = type_
        return True

    def _occurs(self, variable: Type, within: Type) -> bool:
        self.resolve(within)  # Refuses a type too large to walk.
        pending = [within]
        while pending:
            type_ = pending.pop()
            if type_ == variable:
                return True
            pending += type_.params
            if type_.is_variable and type_.name in self._bindings:
                pending.append(self._bindings[type_.name])
        return False
