package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
)

// JoinArgs fills list with the bits of the lanes of three columns.
func JoinArgs(list []block.Args, a, b, c *Lanes) {
	n := len(a[:len(list)])
	done := joinVector(list, a, b, c)
	joinPlain(list[done:], a.bits(n)[done:], b.bits(n)[done:], c.bits(n)[done:])
}

func joinPlain(list []block.Args, a, b, c []uint64) {
	a, b, c = a[:len(list)], b[:len(list)], c[:len(list)]
	for i := range list {
		args := &list[i]
		args[0], args[1], args[2] = a[i], b[i], c[i]
	}
}

// SplitArgs fills three columns with the float32 values in list.
func SplitArgs(a, b, c *Lanes, list []block.Args) {
	n := len(a[:len(list)])
	done := splitVector(a, b, c, list)
	splitPlain(a[done:n], b[done:n], c[done:n], list[done:])
}

func splitPlain(a, b, c []float64, list []block.Args) {
	value := func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
	a, b, c = a[:len(list)], b[:len(list)], c[:len(list)]
	for i := range list {
		args := &list[i]
		a[i], b[i], c[i] = value(args[0]), value(args[1]), value(args[2])
	}
}
