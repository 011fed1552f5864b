"""A low-pass filter, y' = (u - y) / tau, for USER(id of the input variable, tau)."""

from typing import Callable

py_sysfnc: Callable[[str, list[float]], tuple[float, int]]  # The solver provides it.


def DIFSUB(id: int, time: float, par: list[float], npar: int, dflag: int, iflag: int) -> float:
    u, err = py_sysfnc("VARVAL", [par[0]])
    y, err = py_sysfnc("DIF", [id])
    return (u - y) / par[1]
