"""Align chunks in several processes on this machine."""

import contextlib
import functools
import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from typing import Any

from ..chunks import Chunk, Pairs, lines_of, pairs_of
from ..cores import available_cores, limit_threads, threads_per_worker
from ..settings import AlignerSettings
from .local import Result, Worker

_CHUNKS_AHEAD_PER_WORKER = 3
_RESTARTS = 2
_OBJECTS_A_COLLECTION = 100_000
_process: dict[str, Any] = {}


def align_in_processes(
    chunks: Iterable[Chunk], settings: AlignerSettings, *, workers: int, threads: int | None = None
) -> Iterator[tuple[Chunk, Result]]:
    """Yield results in input order. If a worker dies, its chunks go to a fresh pool."""
    on_cpu = settings.device in (None, "cpu")
    if workers > (cores := available_cores()) and on_cpu:
        warnings.warn(f"using {cores} workers, one for each available core", stacklevel=2)
        workers = cores
    # Forked workers share one model. CUDA does not survive a fork, nor do torch's threads if they
    # have started.
    forks = on_cpu and sys.platform == "linux" and "torch" not in sys.modules
    loaded = Worker(settings, threads=1) if forks else None
    waiting: deque[Chunk] = deque()
    chunks = iter(chunks)
    for restarts_left in range(_RESTARTS, -1, -1):
        try:
            with _pool(settings, loaded, workers, threads or threads_per_worker(workers)) as pool:
                futures: deque[Future[Result]] = deque(
                    pool.submit(_align, pairs_of(chunk)) for chunk in waiting
                )
                for chunk in chunks:
                    waiting.append(chunk)
                    futures.append(pool.submit(_align, pairs_of(chunk)))
                    if len(waiting) >= _CHUNKS_AHEAD_PER_WORKER * workers:
                        result = futures.popleft().result()
                        yield waiting.popleft(), result
                while waiting:
                    result = futures.popleft().result()
                    yield waiting.popleft(), result
                return
        except BrokenProcessPool:
            if restarts_left:
                warnings.warn("a worker died; starting the workers again", stacklevel=2)
    raise ChildProcessError(
        f"workers keep dying on {lines_of(*waiting)}; if memory is short, use fewer --workers"
    )


def device_for(device: str | None, rank: int, gpus: int) -> str | None:
    """Deal workers out over the GPUs, unless one was named."""
    return f"cuda:{rank % gpus}" if gpus and device in ("cuda", "auto") else device


@contextlib.contextmanager
def _pool(
    settings: AlignerSettings, loaded: Worker | None, workers: int, threads: int
) -> Iterator[ProcessPoolExecutor]:
    context: Any = multiprocessing.get_context("fork" if loaded else "spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    arguments = (settings, loaded, threads, context.Value("i", 0), (lifeline, held_end))
    with ProcessPoolExecutor(workers, context, _start, arguments) as pool, held_end, lifeline:
        yield pool


def _start(
    settings: AlignerSettings, loaded: Worker | None, threads: int, ranks: Any, pipe: Any
) -> None:
    lifeline, held_end = pipe
    held_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    with ranks.get_lock():
        _process.update(settings=settings, loaded=loaded, threads=threads, rank=ranks.value)
        ranks.value += 1


def _exit_with_parent(lifeline: Any) -> None:
    """The pipe closes when the parent is done with the pool, or is killed."""
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


@functools.cache
def _worker() -> Worker:
    """Loaded by the first task, not by the initializer, so that an error reaches the parent."""
    limit_threads(_process["threads"])
    if not (worker := _process["loaded"]):
        import torch

        settings = _process["settings"]
        device = device_for(settings.device, _process["rank"], torch.cuda.device_count())
        worker = Worker(replace(settings, device=device))
    gc.freeze()  # or each full collection walks through all of torch and spaCy
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    return worker


def _align(pairs: Pairs) -> Result:
    return _worker().align(pairs)
