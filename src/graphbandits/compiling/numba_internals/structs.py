"""Turns a class of annotated fields into a Numba structref, which is cheap to pass and caches."""

from typing import Any

import numpy as np
from numba import from_dtype, typeof, types
from numba.core import cgutils, errors, imputils
from numba.core.runtime.nrtdynmod import _meminfo_struct_type
from numba.experimental import structref
from numba.extending import lower_getattr, lower_setattr

from graphbandits.common.arrays import Floats, Int16s, Int32s, Ints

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
    structref.define_boxing(kind, proxy)
    fields = [(name, _TYPES[hint]) for name, hint in proxy.__annotations__.items()]
    for name, field_type in fields:
        _define_access(kind, name, field_type)
    _TYPES[proxy] = kind(fields)
    return _TYPES[proxy]


def _require_engine(context: Any, name: str) -> None:
    """The fields hold the true means, so no other code may touch them."""
    if not context.fndesc.modname.startswith("graphbandits.engine."):
        raise errors.TypingError(f"The field `{name}` of a run belongs to the engine.")


def _define_access(kind: type, name: str, field_type: Any) -> None:
    """Numba's own accessors refuse to work without reference counts, which `hot` turns off."""

    def payload(context: Any, builder: Any, struct: Any, value: Any) -> Any:
        meminfo = cgutils.create_struct_proxy(struct)(context, builder, value=value).meminfo
        data = builder.extract_value(
            builder.load(builder.bitcast(meminfo, _meminfo_struct_type.as_pointer())), 3
        )
        layout = struct.get_data_type()
        pointer = builder.bitcast(data, context.get_value_type(layout).as_pointer())
        return cgutils.create_struct_proxy(layout)(context, builder, ref=pointer)

    @lower_getattr(kind, name)
    def read(context: Any, builder: Any, struct: Any, value: Any) -> Any:
        _require_engine(context, name)
        field = getattr(payload(context, builder, struct, value), name)
        return imputils.impl_ret_borrowed(context, builder, field_type, field)

    if isinstance(field_type, types.Number | types.Boolean):

        @lower_setattr(kind, name)
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            _require_engine(context, name)
            value = context.cast(builder, arguments[1], signature.args[1], field_type)
            setattr(payload(context, builder, signature.args[0], arguments[0]), name, value)
