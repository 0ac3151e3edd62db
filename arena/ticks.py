"""Round numbers for the axes of plots, in the window and in reports."""

import math


def round_ticks(low: float, high: float, intervals: int) -> list[float]:
    """Evenly spaced values that enclose `low` and `high`, in about so many intervals."""
    rough = (high - low or 1.0) / intervals
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(index * step, 12) for index in range(first, max(last, first + 1) + 1)]
