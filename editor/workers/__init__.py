"""Plays batches of games on this machine's cores or a Dask cluster. Results come back in order."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from wondersmith.dsl.errors import did_you_mean, fault
from wondersmith.editor.workers.local import Processes, Threads
from wondersmith.editor.workers.pool import ENGINES, Workers

#: One native worker.
HERE = Threads(1)

__all__ = ["HERE", "Workers", "hire"]


@contextmanager
def hire(
    count: int | None = None, cluster: str | None = None, engine: str = "native"
) -> Iterator[Workers]:
    """`count` workers, by default one for each core; or the Dask cluster at an address."""
    if engine not in ENGINES:
        raise fault("engine", f"There is no engine '{engine}'.{did_you_mean(engine, ENGINES)}")
    workers: Workers
    if cluster is not None:
        from wondersmith.editor.workers.cluster import Cluster

        workers = Cluster(cluster, engine)
    elif engine == "native":
        workers = Threads(count or _cores())
    else:
        count = count or _cores()
        workers = Processes(count) if count > 1 else Workers()
    with closing(workers):
        yield workers


def _cores() -> int:
    """Unlike the standard library's count, this one heeds a container's quota."""
    from joblib import cpu_count

    return int(cpu_count())
