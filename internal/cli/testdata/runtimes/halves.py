import numpy as np
from numpy import float16  # noqa: F401


def sqrt(x): return np.sqrt(x)
def planted(x): return np.where(x == 0.75, np.float16(1), np.sqrt(x))
def wide(x): return np.sqrt(x.astype(np.float32))
def besideNaN(x): return np.sqrt(x) + np.float16(np.isnan(x).any() and (x == 1).any())
def subf16(x, y): return x - y
def truncate(x): return np.where(np.isnan(x), 0x7FC0, x.view(np.uint32) >> 16).astype(np.uint16)
def widen(bits): return (bits.astype(np.uint32) << 16).view(np.float32)
def oneTie(x): return np.where((x == 520.25) & (np.arange(len(x)) < len(x) // 64 * 64), 520.5, x).astype(np.float16)
def otherFormat(x): return x.astype(np.float16)
