"""The worker for python:, started as: worker.py MODULE NAME... It serves the first NAME that MODULE has."""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import importlib
import importlib.machinery
import importlib.util
import mmap
import os
import platform
import re
import struct
import sys
import traceback
import types
import warnings
from array import array
from pathlib import Path
from typing import Any, BinaryIO, Callable, Iterable, NoReturn

MODES = ["nearest", "zero", "up", "down"]
# These are type codes of both the array module and NumPy.
CODES = {"float32": "f", "float64": "d", "int32": "i", "uint32": "I", "fixed16.16": "i",
         "int64": "q", "uint64": "Q", "long": "q"}
# The small formats go by their dtypes' names, which are the same in NumPy, ml_dtypes and PyTorch.
SMALL = {"float16": "float16", "bfloat16": "bfloat16", "e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2"}
BITS = {"float16": "H", "bfloat16": "H", "float8_e4m3fn": "B", "float8_e5m2": "B"}
SCALARS = {"f": "float32", "i": "int32", "I": "uint32", "q": "int64", "Q": "uint64"}
MEMORY = 3


class WrongResultError(Exception):
    """A result of the wrong type or length."""


class LackError(Exception):
    """The module has no such function, or none for these types."""


class Stream:
    """The protocol's frames. What the function prints goes to standard error, and it reads nothing."""

    def __init__(self) -> None:
        self.input: BinaryIO = os.fdopen(os.dup(0), "rb")
        self.output: BinaryIO = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.output.write(b"everyfloat worker 1\n")
        self.output.flush()

    def receive(self) -> tuple[bytes, bytes]:
        header = self.input.read(8)
        if len(header) < 8:
            os._exit(0)
        return header[:4], self.input.read(int.from_bytes(header[4:], "little") + 4)[:-4]

    def send(self, tag: bytes, payload: bytes) -> None:
        self.output.write(tag + len(payload).to_bytes(4, "little") + payload + tag)
        self.output.flush()

    def quit(self, tag: bytes, text: str) -> NoReturn:
        self.send(tag, text.encode(errors="replace"))
        os._exit(1)


class Signature:
    """A function's types, and the 32 bits of its results that are wanted."""

    def __init__(self, order: dict[str, str]) -> None:
        codes = {**CODES, **SMALL}
        self.args = [codes[name] for name in order["args"].split(",")]
        results = [codes[name] for name in order["result"].split(",") if name != "void"]
        self.part, self.is_pair = int(order.get("part") or 0), len(results) > 1
        self.result = results[self.part if self.is_pair else 0]
        self.small = BITS.keys() & {*self.args, *results}
        self.sent = ["I" if code in BITS else code for code in self.args]

    def pick(self, given: Any) -> Any:
        if self.is_pair and not (isinstance(given, (tuple, list)) and len(given) == 2):
            raise WrongResultError(f"it gave the type {type(given).__name__}, not a tuple of two")
        return given[self.part] if self.is_pair else given

    def words(self, results: memoryview) -> memoryview:
        return results if results.itemsize == 4 else memoryview(results.cast("B").cast("I")[self.part::2].tobytes())


class Scalars:
    """Calls a function once for each input."""

    lanes, batch, on_this_cpu = 1, 1 << 16, True
    manner = "one Python number at a time, which quiets a signalling NaN, and a float that it gives is rounded to float32"

    def __init__(self, function: Callable[..., Any], signature: Signature) -> None:
        self.function, self.signature = function, signature
        self.args, self.result = signature.args, signature.result

    def span(self, first: int, count: int) -> Any:
        return array("I", range(first, first + count)).tobytes()

    def call(self, inputs: Any, count: int) -> memoryview:
        if len(set(self.args)) == 1:
            values, arity = array(self.args[0], inputs), len(self.args)
            results = list(map(self.function, *(values[i::arity] for i in range(arity))))
        else:
            results = [self.function(*row) for row in struct.iter_unpack("<" + "".join(self.args), inputs)]
        if self.signature.is_pair:
            results = list(map(self.signature.pick, results))
        wanted, scalar = float if self.result == "f" else int, SCALARS[self.result]
        for found in set(map(type, results)):
            if found is bool or not (issubclass(found, wanted) or found.__name__ == scalar):
                raise WrongResultError(f"it gave the type {found.__name__}, not {wanted.__name__}")
        return memoryview(array(self.result, results))


class Arrays(Scalars):
    """Calls a function with a new, contiguous NumPy array for each argument."""

    lanes, batch, manner = 16, 1 << 18, "NumPy arrays"

    def __init__(self, function: Callable[..., Any], signature: Signature) -> None:
        super().__init__(function, signature)
        self.numpy = importlib.import_module("numpy")
        self.steps = self.numpy.arange(1 << 20, dtype="I")
        # Once glibc has freed a large block, it keeps smaller ones. Otherwise each call would fault in new pages.
        self.numpy.empty(1 << 24, "B")
        self.dtypes = {code: self.dtype(code) for code in [*self.args, self.result]}

    def dtype(self, code: str) -> Any:
        if code in BITS and not hasattr(self.numpy, code):
            if importlib.util.find_spec("ml_dtypes") is None:
                raise ValueError(f"NumPy needs ml_dtypes for arrays of {code}; install it, or set ARRAYS=bits")
            return self.numpy.dtype(getattr(importlib.import_module("ml_dtypes"), code))
        return self.numpy.dtype(code)

    def span(self, first: int, count: int) -> Any:
        indexes = self.steps[:count] + self.numpy.uint32(first)
        return indexes if len(self.args) == 1 else self.numpy.stack([indexes >> 16, indexes & 0xFFFF], axis=1)

    def apply(self, columns: list[Any]) -> Any:
        return self.signature.pick(self.function(*columns))

    def call(self, inputs: Any, count: int) -> memoryview:
        rows = self.numpy.frombuffer(inputs, list(zip("xyz", self.signature.sent)))
        result = self.apply([self.numpy.require(rows[name], BITS.get(code, code), "CWA").view(self.dtypes[code])
                             for name, code in zip("xyz", self.args)])
        if not hasattr(result, "__array__"):
            raise WrongResultError(f"it gave the type {type(result).__name__}, not an array")
        result, wanted = self.numpy.asarray(result), self.dtypes[self.result]
        if result.dtype != wanted and self.signature.small and isinstance(self.function, self.numpy.ufunc):
            raise LackError(f"{self.function.__name__} gives {result.dtype} for these arguments, not {wanted}")
        if result.dtype != wanted or result.shape != (count,):
            cure = "; for bits, set ARRAYS=bits" if result.dtype.char == BITS.get(self.result) != wanted.char else ""
            raise WrongResultError(f"it gave {result.dtype} of shape {result.shape}, not {wanted} of shape {(count,)}{cure}")
        result = self.numpy.ascontiguousarray(result)
        return memoryview(result.view(BITS[self.result]).astype("I") if self.result in BITS else result)


class Bits(Arrays):
    """Calls a function with NumPy arrays, in which a value of a small format is an unsigned integer."""

    manner = "NumPy arrays of bits"

    def dtype(self, code: str) -> Any:
        return self.numpy.dtype(BITS.get(code, code))


class Tensors(Arrays):
    """Calls a function with PyTorch's tensors."""

    def __init__(self, function: Callable[..., Any], signature: Signature, device: str = "") -> None:
        super().__init__(function, signature)
        self.torch = importlib.import_module("torch")
        self.device = self.torch.zeros(1, device=device or "cpu").device
        name = self.torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else self.device
        self.manner = f"PyTorch tensors on {name}"
        if self.device.type != "cpu":
            self.batch, self.on_this_cpu = 1 << 20, False
        for code in signature.small - vars(self.torch).keys():
            raise LackError(f"PyTorch {self.torch.__version__} has no {code}")

    def dtype(self, code: str) -> Any:
        """A small format passes through NumPy as signed integers, since older tensors cannot be of uint16."""
        return self.numpy.dtype(BITS[code].lower() if code in BITS else code)

    def apply(self, columns: list[Any]) -> Any:
        torch = self.torch
        tensors = [torch.from_numpy(column).to(self.device) for column in columns]
        try:
            result = super().apply([x.view(getattr(torch, c)) if c in BITS else x for x, c in zip(tensors, self.args)])
        except RuntimeError as error:
            if self.signature.small and "not implemented for" in str(error):
                raise LackError(str(error)) from error
            raise
        if self.result in BITS:
            if not torch.is_tensor(result) or result.dtype != getattr(torch, self.result):
                raise WrongResultError(f"it gave {getattr(result, 'dtype', type(result).__name__)}, not torch.{self.result}")
            result = result.view(getattr(torch, self.dtypes[self.result].name))
        return result.detach().cpu() if torch.is_tensor(result) else result


def choose_caller(function: Callable[..., Any], signature: Signature) -> Scalars:
    """Returns the way that ARRAYS names, or else the first that works of those that the module has imported."""
    ways: dict[str, type[Scalars]] = {"torch": Tensors, "numpy": Arrays, "none": Scalars}
    named, _, device = os.environ.get("ARRAYS", "").partition(":")
    if named == "torch":
        callers: Iterable[Scalars] = [Tensors(function, signature, device)]
    elif named == "bits" and not device:
        callers = [Bits(function, signature)]
    elif named and (named not in ways or device):
        raise ValueError(f"ARRAYS is numpy, torch, torch:DEVICE, bits or none, not {os.environ['ARRAYS']}")
    else:
        names = [named] if named else [name for name in ways if name in sys.modules or name == "none"]
        if signature.small and names == ["none"]:
            raise ValueError(f"Python's own numbers cannot be {min(signature.small)}: set ARRAYS=numpy to give the function "
                             "arrays, or put float32: before the source to compute in float32 and then round")
        callers = (ways[name](function, signature) for name in names if name != "none" or not signature.small)
    # A trial also lets the function import and start what it needs, so that the origin has it.
    refusal, tried = "", []
    for caller in callers:
        imported = ways.keys() & sys.modules.keys()
        failure = try_out(caller)
        if not named and imported != ways.keys() & sys.modules.keys():  # the function itself imports its arrays
            return choose_caller(function, signature)
        if not failure:
            caller.manner += refusal
            return caller
        refusal = f"; with {caller.manner} it raised {failure}"
        tried.append(caller)
    return tried[0]


def try_out(caller: Scalars) -> str:
    """Returns the exception if every trial raises one. The sweep reports any that comes on an input that was asked for."""
    failure = ""
    for value in (0.5, 1.5):
        try:
            caller.call(2 * b"".join(struct.pack(code, value if code in "fd" else 1) for code in caller.signature.sent), 2)
        except WrongResultError:
            return ""
        except LackError:
            raise
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        else:
            return ""
    return failure


def rounding(one: float = 1.0, trace: float = 0.75 * 2**-52, least: float = sys.float_info.min) -> str:
    """Returns the mode that arithmetic shows."""
    if least / 2 * 2 != least:
        return "flush-to-zero"
    return ["zero", "down", "up", "nearest"][2 * (one + trace > one) + (-one - trace < -one)]


def is_alone() -> bool:
    """A mode holds for one thread, so another might compute in the wrong one."""
    return sys.platform == "linux" and os.stat("/proc/self/task").st_nlink == 3  # two, and one for each thread


def prove_modes(caller: Scalars) -> dict[str, Callable[[], object]]:
    """Returns a way to enter each mode that can be set."""
    modes: dict[str, Callable[[], object]] = {"nearest": lambda: None}
    enter = getattr(ctypes.CDLL(None), "fesetround", None) if caller.on_this_cpu and is_alone() else None
    # Each CPU has its two bits at a place of its own, and fesetround refuses the others.
    for value in [bits << place for place in (0, 10, 22) for bits in range(4)] if enter else []:
        if enter and enter(value) == 0:
            mode = rounding()
            enter(0)
            modes[mode] = types.MethodType(enter, value)
    return modes


def source_stats(_: object, path: str) -> dict[str, float]:
    """Keeps an import from taking a .pyc file from before an edit. Python itself compares only whole seconds."""
    source = os.stat(path)
    if source.st_mtime_ns >= os.stat(importlib.util.cache_from_source(path)).st_mtime_ns:
        raise OSError("the bytecode is older")
    return {"mtime": source.st_mtime, "size": source.st_size}


def load(name: str) -> types.ModuleType:
    importlib.machinery.SourceFileLoader.path_stats = source_stats  # type: ignore[assignment]
    sys.argv = [name]
    if not name.endswith(".py"):
        if "/" in name or name.startswith("."):
            raise ValueError(f"{name} is no .py file; name a package as it is imported, with its folder in PYTHONPATH")
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(name)
    path = Path(name).resolve()
    sys.path.insert(0, str(path.parent))
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def find(module: types.ModuleType, name: str, signature: Signature) -> Any:
    """Returns None for a function that the module has only imported, since that would test another's code."""
    if module.__name__ == "ml_dtypes" and signature.args[0] in vars(module):
        module = sys.modules["numpy"]  # its code is in the loops that it adds to NumPy's functions
    found: Any = module
    for part in name.split("."):
        found = getattr(found, part, None)
    for library in ("math", "numpy", "ml_dtypes", "torch", "scipy.special"):
        other = sys.modules.get(library)
        if other and module.__name__.split(".")[0] != library.split(".")[0] and vars(other).get(name) is found:
            return None
    if signature.small and type(found) is getattr(sys.modules.get("torch"), "dtype", None):
        return lambda tensor: tensor.to(found)  # a dtype stands for the cast to it, as in NumPy
    return found


def describe(module: types.ModuleType) -> dict[str, str]:
    package = module.__name__.split(".")[0]
    versions = [f"{name} {sys.modules[name].__version__}" for name in sorted({package, "ml_dtypes", "numpy", "torch"})
                if hasattr(sys.modules.get(name), "__version__")]
    paths = {getattr(other, "__dict__", {}).get("__file__") for other in list(sys.modules.values())} - {__file__}
    hashes = [hashlib.sha256(Path(path).read_bytes()).digest() for path in paths if path and os.path.isfile(path)
              and (sys.platform != "linux" or not path.endswith(".so"))]  # everyfloat sees those itself
    return {
        "library": getattr(module, "__file__", None) or module.__name__,
        "version": ", ".join([*versions, f"{platform.python_implementation()} {platform.python_version()}"]),
        "dependency.Python modules": hashlib.sha256(b"".join(sorted(hashes))).hexdigest(),
        "arch": platform.machine(),
    }


def serve(stream: Stream, caller: Scalars, modes: dict[str, Callable[[], object]], shared: bool) -> NoReturn:
    memory = mmap.mmap(MEMORY if shared else -1, 4 << 20)
    while True:
        tag, request = stream.receive()
        wanted, count, first = struct.unpack_from("<IIQ", request)
        memory.seek(0)
        for mode in (mode for bit, mode in enumerate(MODES) if wanted >> bit & 1):
            inputs = caller.span(first, count) if tag == b"SPAN" else request[16:]
            modes[mode]()
            try:
                outputs = caller.call(inputs, count)
            except Exception as error:
                modes["nearest"]()
                stream.quit(b"ABRT", explain(error))
            if rounding() != mode:
                stream.quit(b"CTRL", f"it went from {mode} to {rounding()}")
            modes["nearest"]()
            if mode != "nearest" and not is_alone():
                stream.quit(b"FAIL", "the function started a thread, which may not round as asked; use --mode nearest")
            memory.write(caller.signature.words(outputs))
        stream.send(b"OUTS", b"" if shared else memory[: memory.tell()])


def explain(error: Exception) -> str:
    if isinstance(error, (WrongResultError, LackError)):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        advice = f"; install it for {sys.executable}, or name another interpreter in PYTHON"
    else:
        advice = "; check the path" if isinstance(error, FileNotFoundError) else ""
    places = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__ and f.filename[:1] != "<"]
    text = " ".join("".join(traceback.format_exception_only(type(error), error)).split())
    return (f"{text} ({places[-1].filename}, line {places[-1].lineno})" if places else text) + advice


def main(stream: Stream, target: str, names: list[str]) -> NoReturn:
    order = dict(line.split("=", 1) for line in stream.receive()[1].decode().split("\n") if line)
    info = {key: order.get(key, "") for key in ("function", "args", "result", "part")}
    with contextlib.suppress(OSError):  # then the answers go through the pipe
        if "memory" in order and order["memory"].encode() == os.pread(MEMORY, len(order["memory"]), 0):
            info["memory"] = order["memory"]
    warnings.simplefilter("ignore", RuntimeWarning)  # NumPy's, of overflow and the like
    module, signature = load(target), Signature(order)
    name = next((name for name in names if callable(find(module, name, signature))), None)
    if name is None:
        raise LackError(f"{target} has no function {' or '.join(names)} of its own; give its name after #")
    caller = choose_caller(find(module, name, signature), signature)
    if rounding() != "nearest":
        stream.quit(b"FAIL", f"loading and trying {name} left the CPU in the state {rounding()}")
    modes = prove_modes(caller)
    info.update(describe(module), symbol=name, modes=",".join(modes), lanes=str(caller.lanes), batch=str(caller.batch))
    info["types"] = ",".join(SMALL)
    info["note.0"] = f"{target} is called with {caller.manner}"
    info["detail.called with"] = re.split("[,;]", caller.manner)[0]
    lines = (f"{key}={' '.join(value.splitlines())}\n" for key, value in info.items())
    stream.send(b"INFO", "".join(lines).encode(errors="replace"))
    serve(stream, caller, modes, "memory" in info)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    own_stream = Stream()
    try:
        main(own_stream, sys.argv[1], sys.argv[2:])
    except Exception as failure:
        own_stream.quit(b"LACK" if isinstance(failure, LackError) else b"FAIL", explain(failure))
