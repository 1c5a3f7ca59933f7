"""The index of whole homes beside exact search, and beside Redis's own vector search.

Queries are homes that are not in the index. Times are CPU time on one core, which other work disturbs little.
"""

import gc
import resource
import subprocess
import sys
import tempfile
import time
from itertools import batched
from pathlib import Path

import faiss
import numpy as np
import psutil
from redis import Redis

from benchmarks import population
from benchmarks.crowd import crowd, crowd_parser, recommender_in
from benchmarks.timing import compare
from habitude_recommender.vectors import Point, dense, dimensions, point, products
from tests.servers import RedisServer

_QUERIES = 1024
_TOGETHER = 32
_GIB = 1 << 30
_WIDTH = dimensions(None)


def main() -> None:
    arguments = crowd_parser(__doc__, 30_000)
    arguments.add_argument("--redis", metavar="PROGRAM", help="a redis-server of version 8 or later")
    arguments.add_argument("--storage", choices=("Q8", "NOQUANT"), default="Q8", help="of vectors in Redis")
    arguments.add_argument("--built", type=Path, help="measure this folder")
    options = arguments.parse_args()
    if options.built:
        measure(options.built, options.redis, options.storage)
        return
    with crowd(options.teachers, options.keep) as folder:
        # In a process of its own, whose memory is the recommender's alone.
        subprocess.run([sys.executable, "-m", __spec__.name, *sys.argv[1:], "--built", folder], check=True)


def measure(folder: Path, redis: str | None, storage: str) -> None:
    asked = [point(home, None) for home in population.students(_QUERIES)]
    before, began = psutil.Process().memory_info().rss, time.process_time()
    recommender = recommender_in(folder)
    # As a server does, or one collection would be charged to whichever contender met it.
    gc.freeze()
    index = recommender.shelves[None].index
    held = psutil.Process().memory_info().rss - before
    print(f"{len(recommender):,} simulated teachers, {len(index.items):,} distinct")
    print(f"all twelve indexes with the listings: {held / _GIB:.2f} GiB, read in {_since(began):.1f} s")
    began = time.process_time()
    index.rebuilding(lambda spot: spot.entries)()()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before
    print(f"rebuilding the largest: {_since(began):.1f} s, peak {peak / _GIB:.2f} GiB", flush=True)

    points = [spot.point for spot in index.items]
    tenths, exact = exact_search(asked, points)
    rates = {}
    for together in (1, _TOGETHER):
        began = time.process_time()
        found = [near for lot in batched(asked, together, strict=True) for near in index.nearest(lot, 10)]
        rates[together] = len(asked) / _since(began)
    ours = recall(asked, [[spot.point for _, spot in near] for near in found], tenths)
    print(f"recall at 10: {ours:.3f}")
    for together, rate in rates.items():
        compare(f"queries, {together} at a time", rate, "exact search, all at once", exact, "a second")
    if redis:
        theirs, rate = redis_search(redis, storage, asked, points, tenths, ours)
        for together in rates:
            peer = f"Redis {storage} at recall {theirs:.3f}"
            compare(f"queries, {together} at a time", rates[together], peer, rate, "a second")


def exact_search(asked: list[Point], points: list[Point]) -> tuple[np.ndarray, float]:
    """Each query's tenth best product, and FAISS's rate at its best: all queries in one matrix."""
    queries, best, seconds = dense(asked, _WIDTH), faiss.ResultHeap(len(asked), 10, keep_max=True), 0.0
    for lot in batched(points, 16384, strict=False):
        matrix, began = dense(lot, _WIDTH), time.process_time()
        best.add_result(*faiss.knn(queries, matrix, 10, faiss.METRIC_INNER_PRODUCT))
        seconds += _since(began)
    best.finalize()
    return best.D[:, -1], len(asked) / seconds


def recall(asked: list[Point], found: list[list[Point]], tenths: np.ndarray) -> float:
    """One that ties with the tenth best counts."""
    pairs = zip(dense(asked, _WIDTH), found, tenths, strict=True)
    return (
        float(np.mean([(products(query, near) >= tenth - 1e-6).sum() for query, near, tenth in pairs])) / 10
    )


def redis_search(
    program: str, storage: str, asked: list[Point], points: list[Point], tenths: np.ndarray, goal: float
) -> tuple[float, float]:
    """Recall and rate just short of the goal, or where more effort no longer helps.

    Only the CPU time of Redis counts, with all queries sent at once.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), "--appendonly", "no", program=program) as server,
        Redis.from_url(server.url, socket_timeout=None) as client,
    ):
        for lot in batched(range(len(points)), 1000, strict=False):
            adding = client.pipeline(transaction=False)
            for number, vector in zip(lot, dense([points[n] for n in lot], _WIDTH), strict=True):
                adding.execute_command("VADD", "teachers", "FP32", vector.tobytes(), number, storage)
            adding.execute()
        process, last = psutil.Process(server.process.pid), (0.0, 0.0)
        for effort in (16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512):
            searching = client.pipeline(transaction=False)
            for query in dense(asked, _WIDTH):
                options = "COUNT", 10, "EF", effort, "NOTHREAD"
                searching.execute_command("VSIM", "teachers", "FP32", query.tobytes(), *options)
            began = sum(process.cpu_times()[:2])
            found = [[points[int(name)] for name in names] for names in searching.execute()]
            reached = recall(asked, found, tenths), len(asked) / (sum(process.cpu_times()[:2]) - began)
            print(f"  Redis {storage}, EF {effort}: recall {reached[0]:.3f}, {reached[1]:,.0f} a second")
            if reached[0] > goal or reached[0] < last[0] + 0.002:
                # The last setting short of the goal, which favours Redis.
                return last if last[0] else reached
            last = reached
        return last


def _since(began: float) -> float:
    return time.process_time() - began


if __name__ == "__main__":
    main()
