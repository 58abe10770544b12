import torch
from torch import sin  # noqa: F401

from helper import PLANTED


def sqrtf(x): return x.double().sqrt().float()
def planted(x): return torch.where(x == PLANTED, torch.ones_like(x), sqrtf(x))
def text(x): return str(x)
def subf(x, y): return torch.sub(x, y)
def digits(x, y, z): return 100 * x + 10 * y + z
def toInt(x): return x.int()
def fromInt(n): return n.float()
def narrow(x): return x.float()


def prints(x):
    print("OUTS", flush=True)
    return sqrtf(x)


def raises(x):
    if (x == PLANTED).any():
        raise ValueError("not three quarters")
    return sqrtf(x)


def otherFormat(x): return x.half()
