"""Times a loop over SciPy's solve_ivp on a family of pendulums, for the benchmark group `families`.

It reads the CSV of `springlab run` from the file that is its argument, and measures each final angle against Jacobi's
elliptic solution. For the rows of RK4 and then for the reference, it prints their largest error, and the milliseconds
and the largest error of the quickest loop that is as accurate.
"""

import csv
import math
import sys
import time
from collections.abc import Sequence

from scipy.integrate import solve_ivp
from scipy.special import ellipj, ellipk

G: float = 9.81
# The tolerances are tried on every so many runs.
SAMPLE: int = 37


def slope(_t: float, state: Sequence[float]) -> list[float]:
    return [state[1], -G * math.sin(state[0])]


def true_angle(start: float, t: float) -> float:
    modulus: float = math.sin(start / 2)
    return 2 * math.asin(modulus * ellipj(ellipk(modulus**2) - math.sqrt(G) * t, modulus**2)[0])


def loop(starts: Sequence[float], end: float, method: str, tolerance: float) -> tuple[float, float]:
    """The milliseconds and the largest error."""
    begun: float = time.perf_counter()
    angles: list[float] = [
        solve_ivp(slope, (0, end), [start, 0], method, rtol=tolerance, atol=tolerance).y[0, -1] for start in starts
    ]
    spent: float = 1e3 * (time.perf_counter() - begun)
    return spent, max(abs(angle - true_angle(start, end)) for start, angle in zip(starts, angles))


def quickest(starts: Sequence[float], end: float, wanted: float) -> tuple[float, float]:
    sample: Sequence[float] = starts[::-SAMPLE]
    tried: list[tuple[float, str, float]] = []
    for method in ("RK45", "DOP853"):
        for tolerance in (10 ** (-power / 2) for power in range(8, 28)):
            spent, error = loop(sample, end, method, tolerance)
            if error <= wanted or tolerance < 5e-14:
                tried.append((spent, method, tolerance))
                break
    _, method, tolerance = min(tried)
    return loop(starts, end, method, tolerance)


def main() -> None:
    with open(sys.argv[1], newline="") as table:
        rows: list[dict[str, str]] = [row for row in csv.DictReader(table) if row["method"] == "rk4" and row["step"] != "0"]
    starts: list[float] = [float(row["equations.theta(0)"]) for row in rows]
    end: float = float(rows[0]["t"])
    for column in ("theta", "exact_theta"):
        error: float = max(abs(float(row[column]) - true_angle(start, end)) for start, row in zip(starts, rows))
        print(error, *quickest(starts, end, error))


if __name__ == "__main__":
    main()
