//go:build (amd64 || arm64) && !purego

package kernel

import "math"

// measureLanes is what the loop of [Measure] is given and finds, for each of four inputs in a turn.
type measureLanes struct {
	underULP, underAbsolute, underRelative [4]float64
	inSteps                                [4]uint64 // all ones if it is set

	largest [3][4]float64
	turn    [3][4]uint64 // the position of the first input of the turn that gave it
	forZero [4]uint64
}

func measureVectors(m *Measures, under *[3]float64, inSteps bool, got, want, nearest []uint32, residual []float32) int {
	n := wholeTurns(len(got))
	if n == 0 {
		return 0
	}
	var l measureLanes
	for lane := range 4 {
		l.underULP[lane], l.underAbsolute[lane], l.underRelative[lane] = under[ULP], under[Absolute], under[Relative]
		if inSteps {
			l.inSteps[lane] = math.MaxUint64
		}
	}
	measureLoop(n, m.Lengths[:n], &l, got, want, nearest, residual)
	for lane := range 4 {
		m.ForZero += l.forZero[lane]
		for unit := range m.Peaks {
			p, found := &m.Peaks[unit], Peak{l.largest[unit][lane], int(l.turn[unit][lane]) + lane}
			if found.Error > p.Error || found.Error == p.Error && found.At < p.At {
				*p = found
			}
		}
	}
	return n
}

//go:noescape
func measureLoop(n int, lengths []uint8, l *measureLanes, got, want, nearest []uint32, residual []float32)
