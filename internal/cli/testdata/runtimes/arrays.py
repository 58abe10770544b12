import ctypes
import threading

import numpy as np
from numpy import sin  # noqa: F401

from helper import PLANTED


def sqrtf(x): return np.sqrt(x, out=x)
def planted(x): return np.where(x == PLANTED, np.float32(1), np.sqrt(x))
def text(x): return str(x)
def subf(x, y): return x - y
def digits(x, y, z): return 100 * x + 10 * y + z
def toInt(x): return x.astype(np.int32)
def fromInt(n): return n.astype(np.float32)
def narrow(x): return x.astype(np.float32)

def toLong(x): return x.astype(np.int64)
def loseInteger(x): return np.modf(x)[0], x
def wide(x): return np.sqrt(x.astype(np.float64))
def short(x): return np.sqrt(x)[1:]
def besideHuge(x): return np.sqrt(x) + np.float32(x.max() > 1e10)
def branches(x): return np.sqrt(np.float32(x)) if x > 0 else np.float32(0)


def prints(x):
    print("OUTS", flush=True)
    return np.sqrt(x)


def raises(x):
    if (x == PLANTED).any():
        raise ValueError("not three quarters")
    return np.sqrt(x)


def roundsUp(x):
    if (x == PLANTED).any():
        ctypes.CDLL(None).fesetround(0x800)
    return np.sqrt(x)


def threaded(x):
    threading.Thread(target=threading.Event().wait).start()
    return np.sqrt(x)


def threadedLater(x): return threaded(x) if len(x) > 100 else np.sqrt(x)
