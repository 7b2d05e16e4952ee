"""What gx.h declares."""

from dataclasses import dataclass, field

POINTER_SIZE = 8

NUMBER_SIZES = {
    "int32_t": 4,
    "uint32_t": 4,
    "int64_t": 8,
    "uint64_t": 8,
    "float": 4,
    "double": 8,
}


@dataclass(frozen=True)
class Type:
    """`base` under some pointers. `is_const` is about the base."""

    base: str
    pointers: int = 0
    is_const: bool = False

    @property
    def is_text(self) -> bool:
        return self == Type("char", 1, is_const=True)


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    doc: str


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type


@dataclass(frozen=True)
class Function:
    """An exported function, or the type of a callback, whose `since` is 0."""

    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    since: int
    doc: str


@dataclass(frozen=True)
class Field:
    """`length` counts an inline array's elements, and is 0 for a single value."""

    name: str
    type: Type
    length: int
    offset: int
    size: int
    doc: str


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Field, ...]
    size: int
    doc: str


@dataclass
class Header:
    """Each table is in the header's order. `aliases` maps a typedef to the number behind it."""

    constants: dict[str, Constant] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    callbacks: dict[str, Function] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)

    def is_number(self, name: str) -> bool:
        return name in NUMBER_SIZES or name in self.aliases

    def is_handle(self, type_: Type) -> bool:
        return type_.base in self.handles and type_.pointers == 0

    def is_output(self, type_: Type) -> bool:
        """Whether a parameter of this type receives one number or one handle."""
        holds_one = self.is_number(type_.base) or type_.base in self.handles
        return holds_one and type_.pointers == 1 and not type_.is_const

    def release_function(self, handle: str) -> Function:
        """The function named *_release that takes just this handle."""
        for function in self.functions.values():
            types = [parameter.type for parameter in function.parameters]
            if function.name.endswith("_release") and types == [Type(handle)]:
                return function
        raise HeaderError(f"{handle} has no function named *_release that takes it alone")


class HeaderError(Exception):
    """The header holds something that the generator does not know."""
