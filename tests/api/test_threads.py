"""The public interface gives the same answers from several threads, and changes no global setting."""

import decimal
import gc
import multiprocessing
import os
import pickle
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import flint
import mpmath
import numpy as np
import pytest

import boundcalc as bc
from boundcalc.kernel.lock import exclusive

PATIENCE = 120  # seconds after which a test takes a wait for a deadlock


def settings():
    numbers = flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec, mpmath.iv.prec, decimal.getcontext().prec
    arrays = np.geterr(), np.getbufsize(), np.random.get_state()[1].tolist()
    python = gc.get_threshold(), gc.isenabled(), sys.getrecursionlimit(), sys.get_int_max_str_digits()
    return numbers, arrays, python, dict(os.environ)


@pytest.fixture
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_threads_agree_with_one_thread(eager_switching):
    refuted = bc.check("sum(log(k + x), k, 1, 200) <= x", where="x > 0")
    witness = bc.Formula(bc.parse("sum(log(k + 3)/k, k, 1, 200)").term)
    calls = [
        lambda: str(bc.evaluate("sum(log(k + 7)/k, k, 1, 200)", digits=5).value),
        lambda: str(bc.evaluate("sum(log(k + 7)/k, k, 1, 200)", digits=100).value),
        lambda: repr(refuted),
        lambda: float(witness),
        lambda: str(bc.catalog["ogd.regret"](G=1, H=1, T=1000)),
        lambda: bc.check("pi*(sum(j^2, j, 1, 3) - sum(j, j, 1, 3)^2/3) != 2*pi").verdict,
    ]
    expected, before = [call() for call in calls], settings()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda call: call(), calls * 8)) == expected * 8
    assert settings() == before


def test_no_call_leaves_a_setting_changed():
    before = settings()
    bc.solve("n >= 8*log(n)", "n", where="n >= 1", digits=40).latex()
    bc.check("exp(x) >= 1 + x").explain()
    bc.sweep("log(Phi(x))", {"x": [8, 9]})
    bc.simulate("ucb", means=[0.5, 0.4], horizon=50, runs=3)
    with pytest.raises(bc.InputError):
        bc.evaluate("log(-1)", digits=300)
    assert settings() == before


def test_every_public_call_and_method_of_a_result_takes_the_lock():
    assert bc.check.is_exclusive and bc.Derivation.__init__.is_exclusive
    result = type(bc.check("1 > 0"))
    assert result.explain.is_exclusive and result.witness.fget.is_exclusive and result.__repr__.is_exclusive
    assert pickle.loads(pickle.dumps(bc.check)) is bc.check


def test_waiting_for_the_lock_is_not_part_of_a_timeout(monkeypatch):
    """The clocks jump by an hour while a check waits its turn."""
    jump = [0]
    for name in ("monotonic", "perf_counter"):
        clock = getattr(sys.modules["time"], name)
        monkeypatch.setattr(f"time.{name}", lambda clock=clock: clock() + jump[0])
    check, asking = bc.check, threading.Event()

    def ask():
        asking.set()
        return check("log(1 + y) <= y", where="y > -1", timeout=PATIENCE)

    @exclusive
    def hold(pool):
        future = pool.submit(ask)
        asking.wait()
        jump[0] = 3600
        return future

    with ThreadPoolExecutor(1) as pool:
        result = hold(pool).result()
    assert result.verdict == "proved" and result.seconds < 3600


def finishes(call):
    results = []
    thread = threading.Thread(target=lambda: results.append(call()), daemon=True)
    thread.start()
    thread.join(PATIENCE)
    return results[0]


def test_waiting_on_a_thread_executor_is_no_deadlock(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text('[[claim]]\nstatement = "x^2 >= 0"')
    pool = ThreadPoolExecutor(1)
    pool.submit(bc.check, "x^2 >= 0")
    assert finishes(lambda: bc.check_file(path, executor=pool, timeout=PATIENCE))

    def simulate_behind_a_check():
        pool.submit(bc.check, "x^4 >= 0")  # it cannot start until the lock is let go
        return bc.simulate("ucb", means=[0.5, 0.4], horizon=50, runs=3, executor=pool)

    assert finishes(exclusive(simulate_behind_a_check)).verdict == "consistent"
    pool.shutdown()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_during_another_threads_call_starts_clean():
    inside, precision = threading.Event(), flint.ctx.prec

    @exclusive
    def busy():
        with flint.ctx.workprec(999):
            inside.set()
            threading.Event().wait(0.1)

    def child():
        os._exit(0 if flint.ctx.prec == precision and bc.check("x^2 >= 0", timeout=PATIENCE) else 1)

    threading.Thread(target=busy).start()
    inside.wait()
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    process.join(PATIENCE)
    assert process.exitcode == 0
