import multiprocessing
import os
import pickle
import signal
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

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


def test_unknown_words_are_warned_of_once_in_a_run(align):
    Path("pairs.txt").write_text("red car ||| ދިވެހި ބަސް\n" * 60, encoding="utf-8")
    assert align("").stderr.count("wordalign adapt") == 1


def test_workers_give_the_same_file_even_if_one_dies(align, one_process, monkeypatch):
    write, others = Outputs.write, set(multiprocessing.active_children())

    def write_and_kill(outputs, *arguments):
        write(outputs, *arguments)
        if outputs.records == 8:
            (set(multiprocessing.active_children()) - others).pop().kill()

    monkeypatch.setattr(Outputs, "write", write_and_kill)
    result = align("--workers 2")
    assert "a worker died" in result.stderr
    assert result.stdout_bytes == one_process
    assert set(multiprocessing.active_children()) == others


def test_a_chunk_that_keeps_killing_ray_actors_stops_the_run(align, monkeypatch):
    def results(path, offsets, settings, workers, threads):
        """Deal chunks as Ray does, again after each loss. Whoever gets chunk 2 is lost."""
        spool = cluster.Spool(path, offsets)
        remote = SimpleNamespace(pairs=SimpleNamespace(remote=spool.pairs))
        actor = cluster.AlignChunk(settings, threads, remote)
        for number in range(len(offsets)):
            rows = (actor({"id": number}) for _ in range(20))
            yield next(row for row in rows if number != 2 or not pickle.loads(row["result"]))

    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(get=lambda value: value))
    monkeypatch.setattr(cluster, "ray_session", nullcontext)
    monkeypatch.setattr(cluster, "_results", results)
    result = align("--ray -o out")
    assert result.exit_code == 1
    assert "3 Ray actors died on pairs.txt, line 9 to line 12" in result.stderr
    assert Path("out.partial").read_bytes().count(b"\n") == 8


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
            before = self._worker
            result = super().__call__(row)
            if self._worker is not before:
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
