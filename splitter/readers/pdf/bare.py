"""PDFium's getters without ctypes' checks, which take longer than the getters do."""

import ctypes
from collections.abc import Callable
from typing import Any


def bare(function: Any, result: Any = None) -> Callable[..., Any]:
    """One of `pypdfium2.raw`'s functions, whose result may be given another type.

    Nothing converts its arguments: pass only whole numbers, None, and pointers, of which `byref`'s are the quickest.
    A handle must never be passed as a number, which would be cut to 32 bits.
    """
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result or function.restype))
