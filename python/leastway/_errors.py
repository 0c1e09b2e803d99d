"""Questions that are well put and have no answer."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


class NoRouteError(Exception):
    """Nothing passable joins the two places."""

    __module__ = "leastway"


class NoBarrierError(Exception):
    """Some way between the two places cannot be blocked."""

    __module__ = "leastway"

    way: NDArray[np.int64]
    """The row and column of each cell of one such way, from the source to the target."""

    picture: Callable[[], bytes]
    """Draws that way as a PNG file."""

    def __init__(self, message: str, way: NDArray[np.int64]) -> None:
        super().__init__(message, way)
        self.way = way

    def __str__(self) -> str:
        return str(self.args[0])
