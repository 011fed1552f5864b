"""The C library's public headers and glue.c, as ctypes sees them."""
from __future__ import annotations

import ctypes as c
import os
import sys
import threading
import warnings
from typing import Any, Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

OK, STOPPED, UNSTABLE, FAILED, INTERRUPTED, INVALID, NO_MEMORY = range(7)  # sl_status
STEPS, REJECTED, RHS, JACOBIANS, FACTORIZATIONS = range(5)  # sl_counter
RTOL, ATOL = range(2)  # sl_figure

Int, Long, Double, Size, Text, Address = c.c_int, c.c_long, c.c_double, c.c_size_t, c.c_char_p, c.c_void_p
Callback = c.CFUNCTYPE(Int, Double, Address, Address, Address)


class AccuracyWarning(RuntimeWarning):
    """Something makes the answer doubtful, or a check has fallen short."""


def warn(text: str) -> None:
    """Warns from the line that has called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, AccuracyWarning, stacklevel=level)


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null character")
    return encoded


def string_list(texts: Iterable[str]) -> c.Array[c.c_char_p]:
    """A list that ends with NULL."""
    encoded = [encode(text) for text in texts]
    return (Text * (len(encoded) + 1))(*encoded)


def listed(function: Callable[..., bytes | None], handle: object, *rest: object) -> Iterator[str]:
    """The texts of a function that takes an index, and gives NULL past the last."""
    index = 0
    while (text := function(handle, index, *rest)) is not None:
        yield decode(text)
        index += 1


def address_of(array: Array) -> int:
    """Of a writable, contiguous array that is not empty. It takes a third of the time of `array.ctypes.data`."""
    return c.addressof(c.c_char.from_buffer(array.data))


def copy_of(address: int | None, rows: int, columns: int) -> Array:
    array = np.empty((rows, columns))
    if address and array.size:
        c.memmove(address_of(array), address, array.nbytes)
    return array


def _fields(*groups: tuple[str, Any]) -> list[tuple[str, Any]]:
    return [(name, kind) for names, kind in groups for name in names.split()]


class Error(c.Structure):
    _fields_ = _fields(("status", Int), ("message", c.c_char * 1020), ("cause", Int))

    def exception(self, reword: Callable[[str], str] = str) -> Exception:
        kinds: dict[int, type[Exception]] = {INVALID: ValueError, NO_MEMORY: MemoryError}
        return kinds.get(self.status, RuntimeError)(reword(decode(self.message)))


class Setting(c.Structure):
    _fields_ = _fields(("name", Text), ("value", Double))


class LoadOptions(c.Structure):
    _fields_ = _fields(("size", Size), ("settings", c.POINTER(Setting)),
                       ("setting_count eval formulation logic allow_code", Int), ("selection", c.POINTER(Text)),
                       ("inputs", Text))


class CallbackEvent(c.Structure):
    _fields_ = _fields(("size", Size), ("name", Text), ("function", Callback), ("direction", Int), ("action", Callback),
                       ("stops", Int))


class Callbacks(c.Structure):
    _fields_ = _fields(("size", Size), ("order equations", Int), ("function jacobian user", Address), ("t0", Double),
                       ("y0", Address), ("names", c.POINTER(Text)), ("parameters", c.POINTER(Setting)),
                       ("parameter_count", Int), ("events", c.POINTER(CallbackEvent)), ("event_count", Int),
                       ("pattern", Address), ("pattern_count", Int), ("mass_entries mass", Address),
                       ("mass_count", Int))


class Accuracy(c.Structure):
    _fields_ = _fields(("size", Size), ("error holds_until", Double), ("is_reached runs", Int), ("checker", Text),
                       ("shortfall", c.c_char * 1020))


class ReferenceOptions(c.Structure):
    _fields_ = _fields(("size", Size), ("budget", Double), ("interrupt user", Address))


class Reference(c.Structure):
    _fields_ = _fields(("samples sizes", Address), ("error holds_until", Double))


class AdviceOptions(c.Structure):
    _fields_ = _fields(("size", Size), ("digits budget frame deadline", Double), ("watched steppers", c.POINTER(Text)),
                       ("interrupt user", Address), ("cases", Text))


class Candidate(c.Structure):
    _fields_ = _fields(("stepper", Text), ("fits", Int), ("reason", Text), ("h rtol atol error seconds", Double),
                       ("steps", Long))


class Advice(c.Structure):
    _fields_ = _fields(("outcome", Error), ("text", Text), ("digits holds_until", Double), ("is_stiff", Int),
                       ("stiff_from stiff_until", Double), ("limiting", Address), ("best", c.POINTER(Candidate)),
                       ("candidates", c.POINTER(c.POINTER(Candidate))))


class EnsembleOptions(c.Structure):
    _fields_ = _fields(("size", Size), ("names", c.POINTER(Text)), ("t_end", Double), ("times", Address),
                       ("time_count", Int), ("digits", Double))


class Function(c.Structure):
    _fields_ = _fields(("call", c.py_object), ("state result", Address), ("state_count result_count", Long))


class Session(c.Structure):
    _fields_ = _fields(("functions", c.POINTER(Function)), ("seconds", Double), ("thread", c.c_ulong),
                       ("start last_look", Double), ("type value traceback", Address), ("is_over", Int))

    def begin(self, seconds: float = 0) -> None:
        self.seconds, self.thread, self.start, self.is_over = seconds, threading.get_ident(), 0, False

    def end(self) -> None:
        """Raises what a callback or a signal's handler has raised since `begin`."""
        if self.type:
            locked.glue_raise(self)


class Table(c.Structure):
    _fields_ = _fields(("numbers", Address), ("count room", Long))


class Record(c.Structure):
    _fields_ = _fields(("steps samples events pieces", Table), ("seen stride", Long))


class Run(c.Structure):
    _fields_ = _fields(("t_end", Double), ("times", Address), ("time_count", Long), ("is_dense", Int),
                       ("digits", Double), ("may_repeat", c.py_object), ("second_longest_step", Double),
                       ("delivered under_way", Record), ("accuracy", Accuracy), ("session", Address),
                       ("direction", Double), ("width", Long))


class Members(c.Structure):
    _fields_ = _fields(("session", c.POINTER(Session)), ("values", Address), ("length", Long), ("has_times", Int),
                       ("ends errors statuses", Address), ("remarks", c.py_object))


_ERROR, _NUMBER, _SESSION = c.POINTER(Error), c.POINTER(Double), c.POINTER(Session)

# The result's type, and then the arguments'.
_PROTOTYPES: dict[str, list[Any]] = {
    "sl_cause_name": [Text, Int],
    "sl_system_load_with": [Address, Text, c.POINTER(LoadOptions), _ERROR],
    "sl_system_from_text": [Address, Text, Text, c.POINTER(LoadOptions), _ERROR],
    "sl_system_from_callbacks": [Address, c.POINTER(Callbacks), _ERROR],
    "sl_system_free sl_solver_free sl_ensemble_free sl_advice_free sl_reference_free": [None, Address],
    "sl_system_state_name sl_system_value_name sl_system_warning sl_solver_warning": [Text, Address, Int],
    "sl_system_parameter sl_solver_event": [Text, Address, Int, _NUMBER],
    "sl_system_start_time sl_system_end_time": [Double, Address],
    "sl_system_value_count sl_stepper_adapts": [Int, Address],
    "sl_solver_new": [Address, Address, Text, _ERROR],
    "sl_solver_stepper": [Address, Address],
    "sl_solver_stepper_used": [Text, Address, Int, c.POINTER(Long)],
    "sl_solver_set_tolerance": [Int, Address, Double, Double],
    "sl_solver_set_tolerances": [Int, Address, Double, Address],
    "sl_solver_set_longest_step sl_solver_set_step": [Int, Address, Double],
    "sl_solver_set_threads": [Int, Address, Int],
    "sl_solver_set_interrupt": [None, Address, Address, _SESSION],
    "sl_solver_set": [Int, Address, Text, Double, _ERROR],
    "sl_solver_count": [Long, Address, Int],
    "sl_solver_figure": [Double, Address, Int],
    "sl_solver_rates": [Int, Address, Address, Int, Address],
    "sl_find_reference": [c.POINTER(Reference), Address, Address, Int, Double, c.POINTER(ReferenceOptions), _ERROR],
    "sl_advise": [c.POINTER(Advice), Address, Double, c.POINTER(AdviceOptions), _ERROR],
    "sl_ensemble_new": [Address, Address, c.POINTER(EnsembleOptions), _ERROR],
    "sl_ensemble_run": [Int, Address, Address, Long, Address, c.POINTER(Members), _ERROR],
    "glue_raise": [None, _SESSION],
    "glue_event glue_count glue_counted": [Int, Int, Double, Address, Address, Address],
    "glue_run": [Int, _SESSION, Address, c.POINTER(Run), _ERROR],
    "glue_free": [None, c.POINTER(Run)],
}

_PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "glue.so")


def _open(library: c.CDLL) -> c.CDLL:
    for names, (result, *arguments) in _PROTOTYPES.items():
        for name in names.split():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    return library


def share_symbols() -> None:
    """Lets a user's compiled code call the library."""
    c.CDLL(_PATH, mode=c.RTLD_GLOBAL)


# Calls through the first keep the interpreter's lock, which suits short ones and those that call back.
locked = _open(c.PyDLL(_PATH))
unlocked = _open(c.CDLL(_PATH))

INTERRUPT, RATES, JACOBIAN, TAKE_MEMBER = (c.cast(locked[f"glue_{name}"], Address)
                                           for name in ("interrupt", "rates", "jacobian", "take_member"))
