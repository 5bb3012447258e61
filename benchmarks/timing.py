"""Times each algorithm and its peer in turn, on one thread, after checking that they agree."""

import time
import timeit
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import memray
from threadpoolctl import threadpool_limits

from benchmarks.case import Case

BOOK_SIZE, LARGE = 400, 20_000
SECONDS_A_CASE = 0.5
LEAST_ROUNDS = 3


class Row(NamedTuple):
    case: Case
    ours: float
    peer: float
    more: tuple[float, ...] = ()


def time_case(case: Case) -> tuple[float, float]:
    """Median seconds for ours and for the peer. They alternate, so that noise hits both."""
    case.check(case.ours(), case.peer())
    ours: list[float] = []
    peer: list[float] = []
    while len(ours) < LEAST_ROUNDS or sum(ours) + sum(peer) < SECONDS_A_CASE:
        for run, times in ((case.ours, ours), (case.peer, peer)):
            started = time.perf_counter()
            run()
            times.append(time.perf_counter() - started)
    return median(ours), median(peer)


def peak_megabytes(run: Callable[[], object]) -> float:
    """The most that a run holds at once, in Python, NumPy and compiled code alike. At least 1."""
    with TemporaryDirectory() as folder:
        record = Path(folder, "allocations")
        with memray.Tracker(record, file_format=memray.FileFormat.AGGREGATED_ALLOCATIONS):
            run()
        return max(memray.FileReader(record).metadata.peak_memory / 1e6, 1)


def compare_algorithms(groups: list[Callable[[int], Iterable[Case]]]) -> None:
    with threadpool_limits(1):
        rows = (_timed(case) for cases in groups for case in cases(BOOK_SIZE))
        _print_table(BOOK_SIZE, [], rows)
        rows = (
            _timed_and_weighed(case, tenth)
            for cases in groups
            for case, tenth in zip(cases(LARGE), cases(LARGE // 10), strict=True)
        )
        _print_table(LARGE, ["MB", "Peer, MB", "Tenfold: time", "Tenfold: MB"], rows)


def _timed(case: Case) -> Row:
    return Row(case, *time_case(case))


def _timed_and_weighed(case: Case, tenth: Case) -> Row:
    """With peak memory, and with how time and memory have grown from a tenth of the size."""
    row, memory = _timed(case), peak_megabytes(case.ours)
    shorter = min(timeit.repeat(tenth.ours, number=1, repeat=LEAST_ROUNDS))
    growth = (row.ours / shorter, memory / peak_megabytes(tenth.ours))
    return row._replace(more=(memory, peak_megabytes(case.peer), *growth))


def _print_table(n: int, more: list[str], rows: Iterable[Row]) -> None:
    print("\n|", " | ".join([f"n = {n:,}", "Peer", "mlnotes, ms", "Peer, ms", "Ratio", *more]), "|")
    print("|---|---|" + "--:|" * (3 + len(more)))
    ratios = []
    for case, ours, peer, others in rows:
        ratios.append(ours / peer)
        figures = [f"{x:.2f}" for x in (ours * 1000, peer * 1000, ours / peer, *others)]
        print("|", " | ".join([case.name, case.peer_name, *figures]), "|", flush=True)
    print(f"| Geometric mean | | | | {geometric_mean(ratios):.2f} |")
