"""Makes the integers in a user's compiled code give what Python's would.

Numba's integers have 64 bits and wrap round, and for them `n**-1` is 0. Here a power is computed
with floats where its exponent has a minus sign or only a real number is wanted, as in `log(t**4)`.
Any other result that does not fit raises `NeedsPython`.
"""

import math
import operator
from collections import defaultdict
from typing import Any

from numba import types
from numba.core import cgutils, compiler, imputils, ir, lowering
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, find_callname, get_definition, guard
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import LiteralPropagationSubPipelinePass
from numba.extending import intrinsic

_TAKE_REALS = {"float", "exp", "log", "log1p", "log2", "log10", "sqrt"}
_PASS_THROUGH = {operator.add, operator.sub, operator.mul, operator.pow, "max", "min"}
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_ROUNDING = (int, round, math.ceil, math.floor, math.trunc)
_LIMIT = 2.0**63


class NeedsPython(ArithmeticError):
    """Compiled code has met a number that only Python's integers can give."""


class PythonIntegers(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_RealPowers, LiteralPropagationSubPipelinePass)
        pipeline.passes = [
            (_CheckedLowering if step is NativeLowering else step, about)
            for step, about in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=False, analysis_only=False)
class _RealPowers(FunctionPass):
    """Turns `base ** exponent` into `float(base) ** exponent` where no integer is needed."""

    _name = "real_powers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = _Function(state.func_ir)
        for block in state.func_ir.blocks.values():
            for step in list(block.find_insts(ir.Assign)):
                if function.operation(step.value) == "pow" and len(step.value.args) == 2:
                    step.value = ir.Expr.binop(operator.pow, *step.value.args, step.loc)
                if function.operation(step.value) is operator.pow and function.is_real(step):
                    _convert_base(block, step)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


class _Function:
    """Answers questions about a function in Numba's form, where each step sets one variable."""

    def __init__(self, form: Any) -> None:
        self._form = form
        self._readers = defaultdict(list)
        for step in (step for block in form.blocks.values() for step in block.body):
            read = step.list_vars()
            for variable in read:
                if not (isinstance(step, ir.Assign) and variable is step.target):
                    self._readers[variable.name].append(step)

    def operation(self, value: Any) -> Any:
        """An expression's operator, or the name of the standard function that it calls."""
        if not isinstance(value, ir.Expr):
            return None
        if value.op == "inplace_binop":
            return value.immutable_fn
        if value.op in ("binop", "unary"):
            return value.fn
        if value.op != "call":
            return None
        name, module = guard(find_callname, self._form, value) or (None, None)
        return name if module in ("builtins", "math", "numpy") else None

    def is_real(self, power: Any) -> bool:
        exponent = guard(get_definition, self._form, power.value.rhs)
        is_negative = isinstance(exponent, ir.Const) and str(exponent.value).startswith("-")
        has_minus = is_negative or self.operation(exponent) is operator.neg
        return has_minus or self._is_read_as_real(power.target.name)

    def _is_read_as_real(self, name: str) -> bool:
        return all(map(self._reads_real, self._readers[name]))

    def _reads_real(self, step: Any) -> bool:
        if not isinstance(step, ir.Assign):
            return False
        operation = self.operation(step.value)
        if isinstance(step.value, ir.Var) or operation in _PASS_THROUGH:
            return self._is_read_as_real(step.target.name)
        return operation is operator.truediv or operation in _TAKE_REALS


def _convert_base(block: Any, power: Any) -> None:
    place = power.loc
    function, base = (block.scope.redefine(name, place) for name in ("$as_real", "$base"))
    call = ir.Expr.call(function, [power.value.lhs], (), place)
    index = next(n for n, step in enumerate(block.body) if step is power)
    block.body[index:index] = [
        ir.Assign(ir.Global("_as_real", _as_real, place), function, place),
        ir.Assign(call, base, place),
    ]
    power.value.lhs, power.value.static_lhs = base, ir.UNDEFINED


@intrinsic
def _as_real(typing: Any, kind: Any) -> Any:
    """An integer as a float. Anything else stays as it is."""
    result = types.float64 if isinstance(kind, types.Integer) else kind

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = context.cast(builder, arguments[0], kind, result)
        return imputils.impl_ret_borrowed(context, builder, result, value)

    return result(kind), generate


def _power_fails(base: float, exponent: float) -> bool:
    return exponent < 0 or abs(base) ** exponent >= _LIMIT


def _shift_fails(value: float, places: float) -> bool:
    return not 0 <= places < 64 or abs(value) * 2**places >= _LIMIT


def _real_power_fails(base: float, result: float) -> bool:
    """Python would have an integer there, whose logarithm is finite."""
    return math.isinf(result) and math.isfinite(base)


def _rounding_fails(value: float) -> bool:
    return not abs(value) < _LIMIT


class _CheckedLower(lowering.Lower):
    """Writes the machine code for each step, with a test of the integers that it gives."""

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        signature, operands = self.fndesc.calltypes[expression], (expression.lhs, expression.rhs)
        if signature.return_type == types.int64 and operation in _OVERFLOWING:
            compute = getattr(self.builder, f"{_OVERFLOWING[operation]}_with_overflow")
            outcome = compute(*(self._as(types.int64, each) for each in operands))
            self._raise_if(self.builder.extract_value(outcome, 1))
        elif signature.return_type == types.int64 and operation in (operator.pow, operator.lshift):
            test = _power_fails if operation is operator.pow else _shift_fails
            self._check(test, *(self._as(types.float64, each) for each in operands))
        result = super().lower_binop(kind, expression, operation)
        if operation is operator.pow and kind == types.float64 == signature.args[0]:
            self._check(_real_power_fails, self._as(types.float64, expression.lhs), result)
        return result

    def lower_call(self, kind: Any, expression: Any) -> Any:
        callee = getattr(self.typeof(expression.func.name), "typing_key", None)
        given = [self.typeof(each.name) for each in expression.args]
        if given == [types.float64] and any(callee is each for each in _ROUNDING):
            self._check(_rounding_fails, self._as(types.float64, expression.args[0]))
        return super().lower_call(kind, expression)

    def _as(self, kind: Any, variable: Any) -> Any:
        name = variable.name
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def _check(self, fails: Any, *values: Any) -> None:
        signature = types.boolean(*[types.float64] * len(values))
        self._raise_if(self.context.compile_internal(self.builder, fails, signature, values))

    def _raise_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, NeedsPython, ())


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "checked_lowering"

    @property
    def lowering_class(self) -> Any:
        return _CheckedLower
