"""Running sections in parallel, each in a fresh kernel, and keeping their outputs."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from book._ext import pages
from book._ext.fingerprint import fingerprint
from book._ext.pages import BookError

CACHE = pages.BUILD / "executed"
MIME_TYPE = "application/vnd.mlnotes+json"  # as in mlnotes.widgets.static, which is slow to import
CELL_SECONDS = 300
Outputs = list[list[dict[str, Any]]]  # a list for each code cell


def stored_outputs(code: Sequence[str]) -> Outputs:
    if not code:
        return []
    return json.loads(next(CACHE.glob(f"*.{fingerprint(code)}.json")).read_text("utf-8"))


def kit_outputs(outputs: Outputs) -> list[dict[str, str]]:
    bundles = [output.get("data", {}) for cell in outputs for output in cell]
    return [bundle[MIME_TYPE] for bundle in bundles if MIME_TYPE in bundle]


def new_client(notebook: NotebookNode, folder: Path) -> NotebookClient:
    """A client for this Python, whatever kernels the user has registered, working in `folder`."""
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        transport="ipc",  # kernels that start together can race for a TCP port
        ip=str(folder / "kernel"),
    )
    resources = {"metadata": {"path": str(folder)}}
    return NotebookClient(
        notebook,
        manager,
        timeout=CELL_SECONDS,
        resources=resources,
        shutdown_kernel="immediate",  # a polite shutdown takes seconds, and nothing is left to save
    )


def kernel_environment(folder: Path, for_site: bool) -> dict[str, str]:
    return os.environ | {
        "MLNOTES_SITE": str(int(for_site)),
        "PYTHONPATH": str(pages.ROOT),
        "PYTHONHASHSEED": "0",
        "IPYTHONDIR": str(folder / "ipython"),  # no start-up files, no shared history
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }


def job_count() -> int:
    return int(os.environ.get("JOBS") or os.cpu_count() or 1)


def run_stale(slugs: list[str]) -> None:
    """Run each of these pages whose outputs are not stored, and report every one that fails."""
    clients: list[NotebookClient] = []
    failures = []
    pool = ThreadPoolExecutor(job_count())
    try:
        jobs = {pool.submit(_run, slug, pages.read(slug), clients): slug for slug in _stale(slugs)}
        print(f"Sections to run: {len(jobs)}", flush=True)
        for done, job in enumerate(as_completed(jobs), 1):
            try:
                result = job.result()
            except BookError as error:
                failures.append(str(error))
                result = "FAILED"
            print(f"[{done}/{len(jobs)}] ran {jobs[job]}: {result}", flush=True)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for client in clients:  # after Ctrl-C, which kernels do not receive
            manager: Any = client.km
            if manager and manager.provisioner and manager.provisioner.process:
                manager.provisioner.process.kill()
    if failures:
        raise BookError("\n\n".join(failures))


def _stale(slugs: list[str]) -> Iterator[str]:
    """First the latest edit, which then runs while the rest are parsed. Short ones fill the end."""
    files = {slug: pages.source_of(slug).stat() for slug in slugs}
    latest = max(slugs, key=lambda slug: files[slug].st_mtime, default=None)
    for slug in sorted(slugs, key=lambda slug: (slug != latest, -files[slug].st_size)):
        if (code := pages.code_of(slug)) and not _cache_file(slug, code).exists():
            yield slug


def _run(slug: str, notebook: NotebookNode, clients: list[NotebookClient]) -> str:
    target = _cache_file(slug, [cell.source for cell in pages.code_cells(notebook)])
    started = time.perf_counter()
    lines = notebook.metadata.source_map
    places = [f"book/{slug}.md:{line + 1}" for line in lines]
    reached = [places[0]]
    with tempfile.TemporaryDirectory() as name:
        client = new_client(notebook, Path(name))
        client.on_cell_execute = lambda cell, cell_index: reached.append(places[cell_index])
        clients.append(client)
        try:
            client.execute(env=kernel_environment(Path(name), for_site=True), cleanup_kc=True)
        except CellExecutionError as error:
            trace = re.sub(r"\x1b\[[0-9;]*m", "", error.traceback).rpartition("-" * 18 + "\n\n")[2]
            raise BookError(f"{reached[-1]}: this cell failed\n{trace.strip()}") from None
        except (CellTimeoutError, DeadKernelError) as error:
            raise BookError(f"{reached[-1]}: {error}") from None
    for place, cell in zip(places, notebook.cells, strict=True):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise BookError(f"{place}: this cell printed a warning\n{output.text.strip()}")

    outputs = [cell.outputs for cell in pages.code_cells(notebook)]
    _store(target, outputs)
    reports = [f"\n    {out['report']}" for out in kit_outputs(outputs) if "report" in out]
    return f"{time.perf_counter() - started:.1f} s{''.join(reports)}"


def _cache_file(slug: str, code: Sequence[str]) -> Path:
    return CACHE / f"{slug.replace('/', '--')}.{fingerprint(code)}.json"


def _store(target: Path, outputs: Outputs) -> None:
    """Write whole or not at all, so that an interrupted build leaves nothing false behind."""
    CACHE.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(f".{os.getpid()}.partial")
    partial.write_text(json.dumps(outputs), "utf-8")
    partial.replace(target)
    for older in set(CACHE.glob(f"{target.name.split('.')[0]}.*.json")) - {target}:
        older.unlink(missing_ok=True)
