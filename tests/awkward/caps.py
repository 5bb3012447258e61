"""A cap on memory and processor time, so that a runaway fails its test and harms nothing else."""

import resource
import signal
from contextlib import contextmanager

import psutil


@contextmanager
def capped(seconds, gigabytes=1):
    def stop(*_):
        raise TimeoutError(f"still running after {seconds} s of processor time")

    before = resource.getrlimit(resource.RLIMIT_AS)
    most = psutil.Process().memory_info().vms + int(gigabytes * 1e9)
    handler = signal.signal(signal.SIGPROF, stop)
    resource.setrlimit(resource.RLIMIT_AS, (most, before[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, before)
