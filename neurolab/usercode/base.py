"""What the classes that users write, worlds and brains, have in common."""

from typing import ClassVar

from pydantic.fields import FieldInfo


class UserClass:
    """The base of `World` and `Brain`. It collects what a subclass declares with `setting`."""

    _declared: ClassVar[dict[str, FieldInfo]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, FieldInfo)}
        cls._declared = cls._declared | own
        for name, field in own.items():
            setattr(cls, name, field.default)
