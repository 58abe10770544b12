import sys

assert len(sys.argv) == 1


def sqrtf(x):
    import numpy
    return numpy.sqrt(x)
