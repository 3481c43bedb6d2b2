"""A stand-in for cuda.bindings that keeps account of every handle, and can make any one call fail."""

import enum
import sys
import types


class CUresult(enum.IntEnum):
    CUDA_SUCCESS = 0
    CUDA_ERROR_INVALID_VALUE = 1
    CUDA_ERROR_UNKNOWN = 999


class cudaError_t(enum.IntEnum):
    cudaSuccess = 0
    cudaErrorUnknown = 999


class nvrtcResult(enum.IntEnum):
    NVRTC_SUCCESS = 0
    NVRTC_ERROR_INTERNAL_ERROR = 999


class Handle:
    """Like the real ones, it is true even when it is null."""

    def __init__(self, number: int = 0, kind: str = "", line: int = 0) -> None:
        self.number, self.kind, self.line = number, kind, line

    def __int__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        return f"<{self.kind} {self.number}>"


class Ledger:
    """One run. `failing` counts releases and restores apart from other steps, since a fix adds some."""

    def __init__(self, failing: tuple[bool, int] | None, has_context: bool) -> None:
        self.failing = failing
        self.counts = {False: 0, True: 0}
        self.steps: list[str] = []
        self.faults: list[str] = []
        self.live: dict[int, Handle] = {}
        self.kept: list[object] = []
        self.made = 0
        self.borrowed = Handle(9000, "context")
        self.contexts = [self.borrowed] if has_context else []
        self.device = 0
        self.captures: set[int] = set()

    def fails(self, name: str, undoes: bool) -> bool:
        if not undoes:
            self.steps.append(name)
        self.counts[undoes] += 1
        return self.failing == (undoes, self.counts[undoes])

    def acquire(self, kind: str) -> Handle:
        frame = sys._getframe()
        while frame.f_code.co_filename == __file__ or frame.f_code.co_name == "call":
            frame = frame.f_back
        self.made += 1
        handle = self.live[self.made] = Handle(self.made, kind, frame.f_lineno)
        if kind == "context":
            self.contexts.append(handle)
        return handle

    def use(self, name: str, value: object) -> None:
        if isinstance(value, Handle) and value.number and value is not self.borrowed and value.number not in self.live:
            self.faults.append(f"{name} is given a released {value.kind}")

    def release(self, name: str, kind: str, handle: Handle | None) -> None:
        if handle is None:
            return
        self.use(name, handle)
        if handle is self.borrowed or handle.kind != kind:
            self.faults.append(f"{name} is given what it must not release")
        self.captures.discard(handle.number)
        if self.live.pop(handle.number, None) and kind == "context":
            self.contexts = [other for other in self.contexts if other is not handle]


ledger = Ledger(None, False)

RESOURCES = {
    "memory": ("cuMemAlloc cudaMalloc", "cuMemFree cudaFree"),
    "stream": ("cuStreamCreate", "cuStreamDestroy"),
    "event": ("cuEventCreate cudaEventCreate", "cuEventDestroy cudaEventDestroy"),
    "context": ("cuCtxCreate", "cuCtxDestroy"),
    "program": ("nvrtcCreateProgram", "nvrtcDestroyProgram"),
    "graph": ("", "cuGraphDestroy"),
}
ACQUIRES = {name: kind for kind, (names, _) in RESOURCES.items() for name in names.split()}
RELEASES = {name: kind for kind, (_, names) in RESOURCES.items() for name in names.split()}
GIVE_A_VALUE = {*ACQUIRES, "cuCtxGetCurrent", "cudaGetDevice", "cuCtxPopCurrent", "cuStreamEndCapture", "cuGetErrorName"}


def succeed(name: str, arguments: tuple) -> object:
    if name in ACQUIRES:
        return ledger.acquire(ACQUIRES[name])
    if name == "cuCtxGetCurrent":
        return ledger.contexts[-1] if ledger.contexts else Handle()
    if name == "cudaGetDevice":
        return ledger.device
    if name == "cudaSetDevice":
        ledger.device = arguments[0]
    elif name == "cuCtxPushCurrent":
        ledger.contexts.append(Handle(0, "pushed"))
    elif name == "cuCtxPopCurrent":
        pushed = [context for context in ledger.contexts if context.kind == "pushed"]
        ledger.contexts.remove(pushed[-1]) if pushed else ledger.faults.append("a context is popped that was not pushed")
    elif name == "cuStreamBeginCapture":
        ledger.captures.add(int(arguments[0]))
    elif name == "cuStreamEndCapture":
        if int(arguments[0]) not in ledger.captures:
            ledger.faults.append("a capture is ended that is not open")
        ledger.captures.discard(int(arguments[0]))
        return ledger.acquire("graph")
    return b"CUDA_ERROR_UNKNOWN" if name == "cuGetErrorName" else None


def function(name: str, statuses: type[enum.IntEnum]):
    def invoke(*arguments):
        restores = name in ("cuCtxPopCurrent", "cuStreamEndCapture") or (name == "cudaSetDevice" and arguments[0] == 0)
        undoes = name in RELEASES or restores
        failed = ledger.fails(name, undoes)
        if name in RELEASES:
            ledger.release(name, RELEASES[name], arguments[0])
        else:
            for argument in arguments:
                ledger.use(name, argument)
        # A release or restore that reports a failure has still done its work.
        value = succeed(name, arguments) if undoes or not failed else None
        status = statuses(999 if failed else 0)
        return (status, value) if name in GIVE_A_VALUE else (status,)

    return invoke


def module(name: str, **members) -> types.ModuleType:
    made = sys.modules[name] = types.ModuleType(name)
    vars(made).update(members)
    return made


def library(name: str, statuses: type[enum.IntEnum]) -> types.ModuleType:
    def find(member: str):
        if member.startswith("__"):
            raise AttributeError(member)
        return Handle if member.startswith("CU") else function(member, statuses)

    return module(f"cuda.bindings.{name}", __getattr__=find, **{statuses.__name__: statuses})


def compute(*arguments) -> None:
    for argument in arguments:
        ledger.use("compute", argument)
    if ledger.fails("compute", False):
        raise RuntimeError("compute failed")


def install() -> None:
    """Also `elsewhere`, a module that the analysis cannot see."""
    libraries = {"driver": CUresult, "runtime": cudaError_t, "nvrtc": nvrtcResult}
    bindings = module("cuda.bindings", **{name: library(name, statuses) for name, statuses in libraries.items()})
    module("cuda", bindings=bindings)
    module("elsewhere", compute=compute, adopt=lambda handle: ledger.kept.append(handle))
