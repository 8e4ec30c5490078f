"""Compare one answer with the key, and say how it differs."""

import copy
from typing import Any

import numpy as np
import sympy as sp
from sympy.parsing import sympy_parser as parser

from santafe.book._key import Question

_RIGHT = "right."
_WRONG = "not right."
# Only these names are SymPy's. Others, such as E, N, S and beta, are letters of the book.
_NAMES = {
    name: getattr(sp, name)
    for name in ["Float", "Function", "Integer", "Symbol", "exp", "gamma", "log", "pi", "sqrt"]
} | {"e": sp.E, "Gamma": sp.gamma, "ln": sp.log}
_NAMES |= dict.fromkeys(["log2", "log_2"], lambda x: sp.log(x, 2))
_SIGNS = str.maketrans(
    {"π": " pi ", "τ": " tau ", "Γ": " gamma", "√": " sqrt", "−": "-", "·": "*", "%": "/100"}
)
# Factors by which a right answer is often off, each with its hint.
_COMMON_FACTORS = (
    (-1, "Leave out the minus sign."),
    (100, "Give a share, and not a percentage."),
)
# Formulas are compared by their values at these points.
_TRIAL_VALUES = 0.37, 1.9, 7.3


class _Unreadable(Exception):
    """An answer of the wrong kind. The message says what is wanted."""


def verdict(question: Question, answer: Any) -> str:
    if answer is ... or answer is None:
        return "not answered yet."
    try:
        if question.choices is not None:
            fault = _choice_fault(question, answer)
        elif question.arguments:
            fault = _function_fault(question, answer)
        else:
            fault = _fault(answer, question.right, question.within)
    except _Unreadable as wanted:
        return str(wanted)
    return f"{fault} {_hint(question, answer)}" if fault else _RIGHT


def _hint(question: Question, answer: Any) -> str:
    for slip, hint in question.slips:
        if not _fault(answer, slip, question.within):
            return hint
    if question.choices is None and not isinstance(question.right, list):
        for factor, hint in _COMMON_FACTORS:
            if not _fault(answer, factor * _formula(question.right, []), question.within):
                return hint
    return question.hint


def _choice_fault(question: Question, answer: Any) -> str | None:
    if isinstance(answer, bool | np.bool_):
        answer = "yes" if answer else "no"
    word = str(answer).strip().casefold()
    if question.choices and word not in question.choices:
        raise _Unreadable(f"give one of {', '.join(map(repr, question.choices))}.")
    return None if word == question.right else _WRONG


def _function_fault(question: Question, function: Any) -> str | None:
    if not callable(function):
        raise _Unreadable("give the function itself, with no brackets after its name.")
    for argument, right in zip(question.arguments, question.right, strict=True):
        try:
            value = function(copy.deepcopy(argument))
            if _fault(value, right, question.within):
                return f"for {argument} it gives {value}, and should give {right}."
        except _Unreadable:
            return f"for {argument} it returns {value!r}, and should return {right}."
        except Exception as error:
            return f"for {argument} it raises {error!r}."
    return None


def _fault(answer: Any, right: Any, within: float | None) -> str | None:
    if isinstance(right, list):
        return _list_fault(answer, right, within)
    wanted = _formula(right, [])
    if within is None:
        within = 0 if isinstance(right, int) else 0.01
    letters = sorted({symbol.name for symbol in wanted.free_symbols})
    given = _formula(answer, letters)
    # Other letters are no fault if they cancel.
    stray = sorted({symbol.name for symbol in given.free_symbols} - set(letters))
    for trial in _TRIAL_VALUES:
        point = {name: trial * (1 + index / 3) for index, name in enumerate(letters + stray)}
        found, truth = _value(given, point), _value(wanted, point)
        # The constant forgives rounding in a float that stands for a whole number.
        if not abs(found - truth) <= within * abs(truth) + 1e-9:
            if stray:
                form = f"a formula in {' and '.join(letters)}" if letters else "a number"
                raise _Unreadable(f"give {form}, with no {stray[0]}.")
            if letters or found.imag or np.isnan(found):
                return _WRONG
            return "too large." if found.real > truth.real else "too small."
    return None


def _list_fault(answer: Any, right: list[Any], within: float | None) -> str | None:
    if isinstance(answer, str | set | dict) or not np.iterable(answer):
        raise _Unreadable("give a list of numbers, in square brackets.")
    given = list(answer)
    if any(item is ... for item in given):
        raise _Unreadable("not answered yet.")
    if len(given) != len(right):
        return "too long." if len(given) > len(right) else "too short."
    for place, (item, wanted) in enumerate(zip(given, right, strict=True), start=1):
        if _fault(item, wanted, within):
            return f"the first mistake is at place {place}."
    return None


def _formula(answer: Any, letters: list[str]) -> sp.Expr:
    syntax = (
        *parser.standard_transformations,
        parser.convert_xor,
        # The book writes bc for b times c.
        parser.split_symbols_custom(lambda name: set(name) <= set(letters)),
        parser.implicit_multiplication,
    )
    try:
        if isinstance(answer, np.ndarray | np.generic):
            answer = answer.item()
        if isinstance(answer, str):
            answer = parser.parse_expr(answer.translate(_SIGNS), {}, syntax, dict(_NAMES))
        formula = sp.sympify(answer, strict=True)
    # Parsing runs the text, so a slip of the pen can raise anything.
    except Exception:
        formula = None
    if not isinstance(formula, sp.Expr) or formula.is_Matrix:
        raise _Unreadable('give one number, or a formula such as "c / (c + 1)".')
    return formula


def _value(formula: sp.Expr, point: dict[str, float]) -> complex:
    # By name, since the reader's symbols have assumptions of their own.
    values = {symbol: sp.Float(point[symbol.name]) for symbol in formula.free_symbols}
    try:
        return complex(formula.xreplace(values).doit())
    except (TypeError, ValueError):
        return complex("nan")
