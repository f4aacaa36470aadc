"""Indexing on a Dask cluster."""

import os
import pickle
import pickletools
import shutil
import signal
import sys

import pytest
from dask_cluster import running_cluster
from harness import (
    MODELS,
    NO_FACE,
    PATIENCE_S,
    PRESENTER,
    User,
    ffmpeg,
    wait_for,
)
from package import PACKAGE, facetally
from stored import tables


def equipped(user):
    """With the package and its Python in reach, as after installing it with its `cluster` extra."""
    user.env["PYTHONPATH"] = os.pathsep.join([str(PACKAGE), user.env.get("PYTHONPATH", "")])
    user.env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), user.env["PATH"]])
    return user


@pytest.fixture
def owner(newcomer):
    return equipped(newcomer)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """One worker, which has to find the pack from its tasks."""
    host = equipped(User(tmp_path_factory.mktemp("cluster")))
    del host.env["FACETALLY_MODELS"]
    with running_cluster(host.home, host.env) as running:
        running.add_worker()
        yield running


@pytest.fixture
def bare_cluster(tmp_path_factory):
    host = equipped(User(tmp_path_factory.mktemp("cluster")))
    with running_cluster(host.home, host.env) as running:
        yield running


def test_the_index_is_the_local_one_though_a_worker_is_killed(owner, cluster, archive, indexed):
    doomed = cluster.add_worker()
    doomed.send_signal(signal.SIGSTOP)  # So that it dies with tasks undone.
    with owner.start("index", archive, "--cluster", cluster.address) as process:
        wait_for(lambda: cluster.is_busy() or process.poll() is not None)
        doomed.kill()
        out, err = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0 and "Indexed 4 files" in out, err
    assert tables(owner.sightings) == tables(indexed)
    assert "4 known already" in owner.run("index", archive, "--cluster", cluster.address).stdout


def test_a_long_file_is_shared_in_parts_and_a_stretch_crosses_them(owner, cluster):
    # Eleven minutes, with somebody in view from 4:56 to 5:04.
    graph = (
        "[0]trim=duration=2,fps=4,scale=320:-2,loop=3:8,setpts=N/4/TB,"
        "tpad=start_duration=296:stop_duration=356"
    )
    coding = ["-preset", "ultrafast", "-b:v", "20k", "-minrate", "20k", "-maxrate", "20k"]
    coding += ["-bufsize", "2M", "-x264-params", "nal-hrd=cbr:open-gop=1:bframes=2:keyint=70"]
    clip = ffmpeg(
        "-i", PRESENTER, "-filter_complex", graph, "-an", *coding, owner.home / "long.mkv"
    )
    engine = facetally.Engine(owner.home / "parts.db", models=MODELS)
    assert engine._native.plan_index([bytes(clip)]).size() == 2
    assert "warning" not in owner.run("index", clip, "--cluster", cluster.address).stderr
    owner.run("index", clip, "--gallery", "local.db")
    assert tables(owner.sightings) == tables(owner.home / "local.db.sightings")
    (stretch,) = owner.json("find", "--group", 1, "--json")
    assert (stretch["start"], stretch["end"]) == pytest.approx((296, 304), abs=0.5)


def test_python_gives_a_client_and_the_settings_travel(cluster, database, archive, tmp_path):
    (tmp_path / "broken.mp4").write_text("not a video")
    (tmp_path / "big.yaml").write_text("quality: {min_face: 1000}")
    with facetally.Engine(database, models=MODELS) as engine:
        with pytest.warns(facetally.FacetallyWarning, match="broken.mp4"):
            report = engine.index(
                archive / "car.mp4", tmp_path / "broken.mp4", cluster=cluster.client
            )
        assert (report.indexed, report.failed, report.tracks) == (1, 1, 1)
        with pytest.raises(TypeError, match="Client"):
            engine.index(archive, cluster=8786)
    with facetally.Engine(database, models=MODELS, config=tmp_path / "big.yaml") as engine:
        assert engine.index(archive / "late.mp4", cluster=cluster.address).tracks == 0


def test_a_result_is_stored_once_and_in_its_turn(archive, indexed, tmp_path, monkeypatch):
    monkeypatch.setenv("FACETALLY_MODELS", str(MODELS))
    with facetally.Engine(tmp_path / "g.db") as engine:
        job, worker = engine._native.plan_index([bytes(archive)]), facetally._native.IndexWorker(1)
        results = [worker.read(job.task(i)) for i in range(job.size())]
        for i in (3, 1, 3, 0, 0, 2, 1):
            job.store(i, results[i])
        assert job.finish()[0] == 4
    assert tables(tmp_path / "g.db.sightings") == tables(indexed)


def test_a_task_travels_by_name_and_holds_no_bytecode():
    from facetally._cluster import _Call

    words = [word for _, word, _ in pickletools.genops(pickle.dumps(_Call(b"task")))]
    assert [word for word in words if isinstance(word, str | bytes)] == [
        "facetally._cluster_worker",
        "do_task",
        b"task",
        facetally.__version__,
    ]


def test_workers_that_will_not_do_say_why_and_the_others_do_the_work(owner, bare_cluster, archive):
    cluster = bare_cluster
    index = "index", archive, "--cluster", cluster.address
    (owner.home / "old/facetally").mkdir(parents=True)
    (owner.home / "old/facetally/__init__.py").write_text("__version__ = '0.1.0'")
    cluster.add_worker(FACETALLY_MODELS="classic")
    cluster.add_worker(PYTHONPATH=f"{owner.home / 'old'}:{owner.env['PYTHONPATH']}")
    (owner.home / "clones/facetally").mkdir(parents=True)  # Python imports it as an empty package.
    cluster.add_worker(
        PYTHONPATH=owner.env["PYTHONPATH"].replace(str(PACKAGE), str(owner.home / "clones"))
    )
    said = owner.run(*index, status=1).stderr
    assert "it has the pack classic" in said and "it has facetally 0.1.0" in said
    assert "it lacks this release of facetally" in said
    assert "every worker of the cluster was refused" in said
    assert owner.json("index", "--list", "--json") == [[]]

    cluster.add_worker()
    assert "Indexed 4 files" in owner.run(*index).stdout


def test_it_waits_for_workers_and_says_which_files_they_cannot_see(owner, bare_cluster):
    clip = shutil.copy(NO_FACE, owner.home / "gone.mp4")
    with owner.start("index", clip, "--cluster", bare_cluster.address) as process:
        assert "no workers" in process.stderr.readline()
        os.unlink(clip)
        bare_cluster.add_worker()
        out, err = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 1 and "1 not read" in out
    assert "cannot see the files" in err and "gone.mp4" in err


def test_a_stop_a_wrong_address_and_a_missing_dask_are_told(owner, bare_cluster):
    with owner.start("index", NO_FACE, "--cluster", bare_cluster.address) as process:
        assert "no workers" in process.stderr.readline()
        wait_for(bare_cluster.has_tasks)
        process.send_signal(signal.SIGINT)
        assert "index again to carry on" in process.communicate(timeout=PATIENCE_S)[1]
    wait_for(lambda: not bare_cluster.has_tasks())
    assert "cannot reach the Dask scheduler" in owner.refused(
        "index", NO_FACE, "--cluster", "x://y"
    )
    (owner.home / "none").mkdir()
    (owner.home / "none/distributed.py").write_text("raise ImportError")
    for path in (f"{owner.home / 'none'}:{PACKAGE}", ""):
        owner.env["PYTHONPATH"] = path
        assert "pip install distributed" in owner.refused(
            "index", NO_FACE, "--cluster", bare_cluster.address
        )
