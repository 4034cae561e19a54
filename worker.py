"""A helper process that calls E3D's functions, so that slow or crashing work can be stopped at no other cost.

Batches and live mode both use it. `multiprocessing` cannot serve: its children can import neither bpy nor an
installed extension. This file is also the helper's main program, so it imports nothing of E3D at the top.
"""

from __future__ import annotations

import importlib.util
import io
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

PACKAGE = "e3d"  # its name in the helper. In the parent it may be bl_ext.user_default.e3d.
READY = b"e3d worker ready\n"  # Blender prints a banner first: the replies start after this line
# The solver's matrices are small, and the cores are better spent on more workers.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

# Temporary files go in the helper's own folder. So do Blender's: it would tidy the user's extensions to its defaults.
FOLDERS = ("TMPDIR", "TEMP", "TMP", "BLENDER_USER_RESOURCES", "BLENDER_USER_CONFIG", "BLENDER_USER_EXTENSIONS")
PULSE = 0.5  # seconds between the empty replies by which the helper finds out that its parent has gone


class WorkerError(Exception):
    """The process ended, or a call raised something other than E3DError."""


class _Renaming(pickle.Unpickler):
    """Reads a pickle from a process that knows this package by another name."""

    def __init__(self, file: Any, its_package: str) -> None:
        super().__init__(file)
        self._its_package = its_package

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.".startswith(f"{self._its_package}."):
            module = f"{__package__}{module.removeprefix(self._its_package)}"
        return super().find_class(module, name)


def _python() -> tuple[list[str], dict[str, str]]:
    """The command and the environment for a Python that heeds PYTHONHOME and the like only if this one does.

    Blender's `python_args` ask for -I, which would ignore the helper's own PYTHONHASHSEED too. This does the rest.
    """
    bpy = sys.modules.get("bpy")
    if not (sys.flags.ignore_environment or (bpy and "-I" in bpy.app.python_args)):
        return [sys.executable, "-P"], dict(os.environ)
    return [sys.executable, "-P", "-s"], {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}


class Worker:
    """One process, which runs calls in the order given. Once it is not `alive`, make another.

    It is a plain Python, or the Blender executable at `blender`. It ends when its parent does.
    """

    def __init__(self, blender: str = "") -> None:
        self.alive = True
        self._waiting: deque[Future[Any]] = deque()
        self._unsent: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._scratch = tempfile.mkdtemp(prefix="e3d-")  # takes whatever a killed process leaves behind
        in_blender = [blender, "--background", "--factory-startup", "--disable-autoexec", "--python"]
        python, environment = _python()
        self._process: Any = subprocess.Popen(
            [*(in_blender if blender else python), __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | ONE_THREAD | dict.fromkeys(FOLDERS, self._scratch) | {"PYTHONHASHSEED": "0"},
            # Ctrl-C goes to the parent alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        # Blender's own modules would hide the bpy wheel from a plain Python.
        self._unsent.put((__package__, [folder for folder in sys.path if not Path(folder, "addon_utils.py").exists()]))
        threading.Thread(target=self._send, daemon=True).start()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Start `function(*args)`, which must be a module's own function. The future raises E3DError or WorkerError."""
        call = pickle.dumps((function, args))
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if not self.alive:
                future.set_exception(WorkerError("the worker has ended"))
                return future
            self._waiting.append(future)
            self._unsent.put(call)
        return future

    def stop(self) -> None:
        """End the process now. Calls that have not returned raise WorkerError."""
        self._process.kill()
        self._listener.join()

    def _send(self) -> None:
        """A busy helper reads nothing, so a full pipe must hold up this thread and not the caller's."""
        with suppress(OSError), self._process.stdin as calls:  # the listener reports a process that has gone
            for message in iter(self._unsent.get, None):
                pickle.dump(message, calls)
                calls.flush()

    def _listen(self) -> None:
        replies = self._process.stdout
        try:
            any(line.endswith(READY) for line in replies)
            while True:
                if (reply := _Renaming(replies, PACKAGE).load()) is None:  # a pulse
                    continue
                result, fault = reply
                future = self._waiting.popleft()
                if fault is None:
                    future.set_result(result)
                else:
                    future.set_exception(fault)
        except (EOFError, pickle.UnpicklingError):
            pass
        finally:
            self._clear_up()

    def _clear_up(self) -> None:
        self._process.kill()
        status = self._process.wait()
        with self._lock, suppress(OSError):
            self.alive = False
            self._unsent.put(None)
            self._process.stdout.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
        for future in self._waiting:
            future.set_exception(WorkerError(f"the worker crashed or was stopped (status {status})"))


# What follows runs in the helper process.


def serve(calls: Any, replies: Any, parents_package: str) -> None:
    """Calls are read only between calls: on Windows, loading numpy hangs while another thread waits on a pipe."""
    from .solver.errors import E3DError

    writing = threading.Lock()

    def send(message: bytes) -> None:
        try:
            with writing:
                replies.write(message)
                replies.flush()
        except OSError:
            _leave()

    def pulse() -> None:
        """The parent may go in the middle of a call that never ends."""
        while True:
            time.sleep(PULSE)
            send(pickle.dumps(None))

    if not sys.warnoptions:  # a user can do nothing about numpy's. PYTHONWARNINGS brings them back.
        warnings.simplefilter("ignore")
    send(READY)
    threading.Thread(target=pulse, daemon=True).start()
    while True:
        try:
            call = pickle.load(calls)
        except (EOFError, OSError, pickle.UnpicklingError):
            _leave()
        try:
            function, args = _Renaming(io.BytesIO(call), parents_package).load()
            reply = pickle.dumps((function(*args), None))
        except E3DError as fault:
            reply = pickle.dumps((None, fault))
        except Exception as fault:
            reply = pickle.dumps((None, WorkerError(_described(fault))))
        send(reply)


def _leave() -> NoReturn:
    """The parent has gone, and cannot clear up."""
    shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)
    os._exit(0)


def _described(fault: Exception) -> str:
    """One line that a user can pass on: what went wrong, and the last place in E3D's own code."""
    root = Path(__file__).parent
    frame = [frame for frame in traceback.extract_tb(fault.__traceback__) if root in Path(frame.filename).parents][-1]
    place = f"{Path(frame.filename).relative_to(root).as_posix()}:{frame.lineno}"
    return " ".join(f"internal error at {place}, {type(fault).__name__}: {fault}".split())


def _main() -> None:
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # no library may touch the pipes, and Blender's exporters talk a lot
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    parents_package, folders = pickle.load(calls)
    sys.path[:] = dict.fromkeys([*folders, *sys.path])
    spec: Any = importlib.util.spec_from_file_location(PACKAGE, Path(__file__).with_name("__init__.py"))
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[PACKAGE])
    try:
        importlib.import_module(f"{PACKAGE}.worker").serve(calls, replies, parents_package)
    finally:  # bpy 4.5 can hang in an ordinary exit
        os._exit(1)


if __name__ == "__main__":
    _main()
