"""Turns a class of annotated fields into a Numba structref, which is cheap to pass and caches."""

from typing import Any

import numpy as np
from numba import from_dtype, typeof, types
from numba.core import cgutils, errors, imputils
from numba.core.runtime.nrtdynmod import _meminfo_struct_type
from numba.experimental import structref
from numba.extending import intrinsic, lower_getattr, lower_setattr

from graphbandits.common.arrays import Floats, Int16s, Int32s, Ints

_MEMINFO = _meminfo_struct_type.as_pointer()
_TYPES: dict[Any, Any] = {
    type(None): types.none,
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    Floats: types.float64[::1],
    Ints: types.int64[::1],
    Int32s: types.int32[::1],
    Int16s: types.int16[::1],
    np.random.Generator: typeof(np.random.default_rng(0)),
}


def numba_type(hint: Any) -> Any:
    return _TYPES[hint]


def define_records(hint: Any, dtype: np.dtype[np.void]) -> None:
    """Let fields annotated with `hint` hold an array of such records."""
    _TYPES[hint] = from_dtype(dtype)[::1]


def define(proxy: type, kind: type) -> Any:
    """The Numba type of `proxy`. `kind` is a subclass of `types.StructRef` used for it alone."""
    structref.register(kind)
    # By default, the name of each function that takes one would spell out all its fields.
    kind.mangling_args = proxy.__name__, ()  # type: ignore[attr-defined]
    structref.define_boxing(kind, proxy)
    fields = [(name, _TYPES[hint]) for name, hint in proxy.__annotations__.items()]
    for name, field_type in fields:
        _define_access(kind, name, field_type)
    _TYPES[proxy] = kind(fields)
    return _TYPES[proxy]


@intrinsic
def set_fields(typing: Any, struct: Any, values: Any) -> Any:
    """Copy each field of a named tuple to the struct's field of the same name."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for place, (name, kind) in enumerate(zip(values.fields, values.types, strict=True)):
            write = context.get_setattr(name, types.none(struct, kind))
            write(builder, (arguments[0], builder.extract_value(arguments[1], place)))

    return types.none(struct, values), generate


def _require_engine(context: Any, name: str) -> None:
    """The fields hold the true means, so no other code may touch them."""
    if not context.fndesc.modname.startswith("graphbandits.engine."):
        raise errors.TypingError(f"The field `{name}` of a run belongs to the engine.")


def _load(builder: Any, pointer: Any, is_constant: bool) -> Any:
    value = builder.load(pointer)
    if is_constant:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _define_access(kind: type, name: str, field_type: Any) -> None:
    """Numba's own accessors refuse to work without reference counts, which `hot` turns off.

    Without them only numbers can be set. So LLVM is told that it need not read the rest twice.
    """
    is_number = isinstance(field_type, types.Number | types.Boolean)

    def pointer(context: Any, builder: Any, struct: Any, value: Any) -> Any:
        _require_engine(context, name)
        meminfo = builder.bitcast(builder.extract_value(value, 0), _MEMINFO)
        data = _load(builder, cgutils.gep_inbounds(builder, meminfo, 0, 3), is_constant=True)
        fields = builder.bitcast(data, context.get_value_type(struct.get_data_type()).as_pointer())
        return cgutils.gep_inbounds(builder, fields, 0, list(struct.field_dict).index(name))

    @lower_getattr(kind, name)
    def read(context: Any, builder: Any, struct: Any, value: Any) -> Any:
        is_constant = not is_number and not context.enable_nrt
        field = _load(builder, pointer(context, builder, struct, value), is_constant)
        return imputils.impl_ret_borrowed(context, builder, field_type, field)

    if is_number:

        @lower_setattr(kind, name)
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            value = context.cast(builder, arguments[1], signature.args[1], field_type)
            builder.store(value, pointer(context, builder, signature.args[0], arguments[0]))
