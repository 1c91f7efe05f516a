import multiprocessing
import os
import signal
import threading
from pathlib import Path

import pytest

from spacy_wordalign.streaming import cores
from spacy_wordalign.streaming.checkpoint import Outputs
from spacy_wordalign.streaming.engines import cluster, processes
from spacy_wordalign.streaming.engines.ray_session import ray_session


@pytest.mark.parametrize("count", [4, 16])
def test_shards_join_into_the_same_file(align, one_process, count):
    shards = [align(f"--shard {k}/{count}").stdout_bytes for k in range(1, count + 1)]
    assert b"".join(shards) == one_process
    assert sum(map(bool, shards)) == min(count, 15)


def test_workers_give_the_same_file_even_if_one_dies(align, one_process, monkeypatch):
    write, others = Outputs.write, set(multiprocessing.active_children())

    def write_and_kill(outputs, *arguments):
        write(outputs, *arguments)
        if outputs.chunks == 2:
            (set(multiprocessing.active_children()) - others).pop().kill()

    monkeypatch.setattr(Outputs, "write", write_and_kill)
    result = align("--workers 2")
    assert "a worker died" in result.stderr
    assert result.stdout_bytes == one_process
    assert set(multiprocessing.active_children()) == others


def test_workers_share_out_cores_and_gpus(monkeypatch):
    monkeypatch.setattr(cores, "available_cores", lambda: 16)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert [cores.threads_per_worker(n) for n in (2, 5, 32)] == [8, 3, 1]
    assert [processes.device_for("cuda", k, 2) for k in range(3)] == ["cuda:0", "cuda:1", "cuda:0"]
    assert processes.device_for("cuda:1", 0, 2) == "cuda:1"


@pytest.mark.skipif(os.name == "nt", reason="uses a named pipe")
def test_ray_gives_the_same_file_even_if_a_worker_is_ended(align, one_process, monkeypatch):
    psutil = pytest.importorskip("psutil")
    pytest.importorskip("ray.data")
    loads, victim = Path("loads").absolute(), Path("victim").absolute()
    os.mkfifo(victim)

    class Watched(cluster.AlignChunk):
        """Logs each load. The first to get chunk 6 gives its process id, and waits to be ended."""

        def __call__(self, row):
            before = self._aligner
            result = super().__call__(row)
            if self._aligner is not before:
                with loads.open("a") as log:
                    print(os.getpid(), file=log)
            if row["id"] == 6 and victim.exists():
                victim.write_text(str(os.getpid()))
                threading.Event().wait()
            return result

    ended = []

    def end_the_worker():
        ended.append(victim.read_text())
        victim.unlink()
        os.kill(int(ended[0]), signal.SIGKILL)

    monkeypatch.setattr(cluster, "AlignChunk", Watched)
    threading.Thread(target=end_the_worker, daemon=True).start()
    with ray_session("local", cpus=2):
        result = align("--ray --workers 2")
        children = psutil.Process().children(recursive=True)
        hosts = {c.laddr.ip for child in children for c in child.net_connections()}
        assert hosts and hosts <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
        assert not any("dashboard.py" in " ".join(child.cmdline()) for child in children)
    assert result.stdout_bytes == one_process
    loaders = loads.read_text().split()
    assert ended[0] in loaders
    assert len(loaders) == len(set(loaders)) <= 3
