"""An event loop whose clock skips each wait, so that minutes of timers pass at once."""

import asyncio
import selectors
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import wraps
from unittest.mock import patch


class SkippingLoop(asyncio.SelectorEventLoop):
    """Work that is handed to a thread takes `thread_s` on this clock, whatever it really takes."""

    def __init__(self):
        loop, self.now, self.thread_s = self, 0.0, 0.0
        self._thread = ThreadPoolExecutor(1)

        class Selector(selectors.DefaultSelector):
            def select(self, timeout=None):
                loop.now += timeout or 0
                return super().select(None if timeout is None else 0)

        super().__init__(Selector())

    def time(self):
        return self.now

    def run_in_executor(self, executor, function, *args):
        async def work():
            await asyncio.sleep(self.thread_s)
            return (executor or self._thread).submit(function, *args).result()

        return self.create_task(work())


def waiting_for_threads():
    """Make this thread wait for each job that it submits, so that its clock cannot outrun one."""
    submit, caller = ThreadPoolExecutor.submit, threading.current_thread()

    def submit_and_wait(executor, *args, **kwargs):
        job = submit(executor, *args, **kwargs)
        if threading.current_thread() is caller:
            wait([job])
        return job

    return patch.object(ThreadPoolExecutor, "submit", submit_and_wait)


def on_skipping_clock(test):
    """Run an async function on a `SkippingLoop` of its own."""

    @wraps(test)
    def run(*args, **kwargs):
        with waiting_for_threads(), asyncio.Runner(loop_factory=SkippingLoop) as runner:
            return runner.run(test(*args, **kwargs))

    return run


def now():
    return asyncio.get_running_loop().time()


async def until(condition, patience_s=60):
    """Wait, on the loop's clock, until `condition()` is true."""
    deadline = now() + patience_s
    while not condition():
        assert now() < deadline, f"still false after {patience_s} s"
        await asyncio.sleep(0.01)
