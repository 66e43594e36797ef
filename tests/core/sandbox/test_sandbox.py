import os
import resource
import socket
import sys
import threading
from pathlib import Path

import pytest

from holdsup.core.sandbox import (
    ChildError,
    Job,
    Mechanism,
    NoSandboxError,
    Sandbox,
    find_sandbox,
    launcher,
    mechanisms,
    python_folders,
)


@pytest.fixture(params=[Mechanism.BUBBLEWRAP, Mechanism.LANDLOCK])
def sandbox(request):
    if reason := mechanisms.obstacle(request.param):
        pytest.skip(f"{request.param} does not work here: {reason}")
    return Sandbox(request.param)


@pytest.fixture
def job(tmp_path):
    (tmp_path / "work").mkdir()
    return lambda code, **limits: Job((sys.executable, "-c", code), tmp_path / "work", **limits)


@pytest.fixture
def canary(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/canary").write_text("yellow")
    return tmp_path / "private/canary"


def test_a_job_uses_installed_packages_and_writes_in_its_folder(sandbox, job, tmp_path):
    finished = sandbox.run(job("import numpy; print(numpy.ones(3).sum()); open('out', 'w').write('done')"))
    assert (finished.succeeded, finished.output) == (True, "3.0\n")
    assert (tmp_path / "work/out").read_text() == "done"


def test_a_job_may_be_given_a_device_and_a_further_folder(sandbox, job, canary):
    code = f"open('/dev/full', 'r+b'); open({str(canary)!r}, 'w').write('green')"
    assert not sandbox.run(job(code, devices=(Path("/dev/full"),))).succeeded
    assert sandbox.run(job(code, devices=(Path("/dev/full"),), writable=(canary.parent,))).succeeded
    assert canary.read_text() == "green"


def test_a_cancelled_job_ends(sandbox, job):
    (cancelled := threading.Event()).set()
    finished = sandbox.run(job("import time; time.sleep(600)", cancelled=cancelled))
    assert (finished.status, finished.timed_out) == (137, False)


def test_other_files_are_out_of_reach(sandbox, job, canary):
    reading = job(f"print(open({str(canary)!r}).read())")
    assert Sandbox(Mechanism.UNCONFINED).run(reading).output == "yellow\n"
    finished = sandbox.run(reading)
    assert (finished.status, finished.output) == (1, "")


def test_a_named_folder_can_be_read_but_not_changed(sandbox, job, canary):
    code = f"print(open({str(canary)!r}).read()); open({str(canary)!r}, 'w')"
    finished = sandbox.run(job(code, readable=(canary.parent,)))
    assert (finished.status, finished.output, canary.read_text()) == (1, "yellow\n", "yellow")


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(sandbox, job, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        hear = listener.accept if kind == socket.SOCK_STREAM else lambda: listener.recv(9)
        calling = job(
            f"import socket; s = socket.socket(type={int(kind)}); "
            f"s.connect({listener.getsockname()}); s.send(b'x')"
        )
        sandbox.run(calling)
        with pytest.raises(BlockingIOError):
            hear()
        Sandbox(Mechanism.UNCONFINED).run(calling)
        assert hear()


def test_the_environment_is_not_inherited(sandbox, job, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter2")
    code = "import os; print(os.environ.get('SOME_API_KEY'), os.environ['SEED'])"
    assert sandbox.run(job(code, environment={"SEED": "7"})).output == "None 7\n"


def test_time_and_memory_are_limited(sandbox, job):
    assert sandbox.run(job("while True: pass", seconds=0.2)).failure == "it ran out of time"
    assert "MemoryError" in sandbox.run(job("bytearray(2**30)", memory=2**28)).failure


def test_memory_is_watched_where_the_system_has_no_limit_to_rely_on(job, monkeypatch):
    """As on macOS. The memory is a shared mapping, which Linux's limit does not count either."""
    monkeypatch.setattr(sys, "platform", "darwin")
    code = "import mmap, time; m = mmap.mmap(-1, 2**27); m[::4096] = b'x' * 2**15; time.sleep(600)"
    assert Sandbox(Mechanism.UNCONFINED).run(job(code, memory=2**26)).failure == "it ran out of memory"


def test_a_job_starts_where_the_system_refuses_a_data_limit(monkeypatch):
    limits = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(resource, "setrlimit", lambda kind, _: limits.append(kind))
    launcher.limit(2**30)
    assert limits == [resource.RLIMIT_FSIZE, resource.RLIMIT_CORE]


def test_ordinary_libraries_run_in_a_child_of_the_job(sandbox, tmp_path):
    (tmp_path / "fit.py").write_text(
        "import getpass, mimetypes, multiprocessing, numpy\n"
        "from sklearn import cluster, mixture, neighbors\n"
        "x = numpy.random.default_rng(0).normal(size=(40, 30))\n"
        "neighbors.KNeighborsClassifier().fit(x, x[:, 0] > 0).predict(x)\n"
        "cluster.KMeans(2).fit(x), mixture.GaussianMixture(2).fit(x), getpass.getuser(), mimetypes.init()\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool: print(pool.map(abs, [-1]))\n"
    )
    finished = sandbox.run(Job(("sh", "-c", "python fit.py; exit $?"), tmp_path, shares_memory=True))
    assert finished.output == "[1]\n", finished.errors


def test_the_caller_s_variables_and_files_cannot_be_reached_through_proc(sandbox, job, canary):
    with canary.open() as held:
        for name in ("environ", "mem", f"fd/{held.fileno()}", f"root{canary}"):
            assert not sandbox.run(job(f"open('/proc/{os.getpid()}/{name}', 'rb')")).succeeded


def test_a_missing_program_is_a_failure_with_its_name(sandbox, tmp_path):
    assert "no-such-program" in sandbox.run(Job(("no-such-program",), tmp_path)).failure


def test_a_child_answers_until_it_dies(sandbox, job):
    with sandbox.start(job("while True: print(1 / int(input()), flush=True)")) as child:
        child.send(b"4")
        assert child.receive(seconds=30) == b"0.25"
        child.send(b"0")
        with pytest.raises(ChildError, match="ZeroDivisionError"):
            child.receive(seconds=30)


def test_a_silent_child_is_stopped(sandbox, job):
    with sandbox.start(job("input()")) as child, pytest.raises(ChildError, match="out of time"):
        child.receive(seconds=0.1)


def test_without_a_mechanism_it_refuses_unless_allowed(monkeypatch):
    monkeypatch.setattr(mechanisms, "obstacle", lambda _: "forbidden")
    with pytest.raises(NoSandboxError, match="bubblewrap: forbidden; Landlock: forbidden"):
        find_sandbox()
    assert find_sandbox(allow_unconfined=True).mechanism is Mechanism.UNCONFINED


def test_a_link_named_python_opens_no_folder(tmp_path, canary):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(canary)
    assert python_folders(tmp_path / "bin/python") == []
