"""Times SciPy's solve_ivp on a Kepler orbit, for the benchmark group `adaptive`.

Arguments: the number of periods, rtol and atol. Like springlab, it gives one row for each period. It prints the
seconds and the last x.
"""

import math
import sys
import time
from collections.abc import Sequence

from scipy.integrate import solve_ivp


def slope(_t: float, state: Sequence[float]) -> list[float]:
    x, y, vx, vy = state
    r: float = math.sqrt(x * x + y * y)
    cube: float = r * r * r
    return [vx, vy, -x / cube, -y / cube]


def main() -> None:
    periods, rtol, atol = map(float, sys.argv[1:])
    times: list[float] = [period * math.tau for period in range(int(periods) + 1)]
    start: float = time.perf_counter()
    x: float = solve_ivp(slope, (0, times[-1]), [0.1, 0, 0, math.sqrt(19)], t_eval=times, rtol=rtol, atol=atol).y[0, -1]
    print(time.perf_counter() - start, x)


if __name__ == "__main__":
    main()
