from math import sin, sqrt  # noqa: F401

from helper import PLANTED


def sqrtf(x): return sqrt(x)
def planted(x): return 1.0 if x == PLANTED else sqrt(x)
def text(x): return str(x)
def subf(x, y): return x - y
def digits(x, y, z): return 100 * x + 10 * y + z
def toInt(x): return int(x)
def fromInt(n): return float(n)
def narrow(x): return x


def prints(x):
    print("OUTS", flush=True)
    return sqrt(x)


def raises(x):
    if x == PLANTED:
        raise ValueError("not three quarters")
    return sqrt(x)
