package judge

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// heldBlock is the outputs of a run of inputs in one mode, with bounds on their largest error.
type heldBlock struct {
	class           string // empty if there is none
	first           uint64
	got             []uint32
	atLeast, atMost float64
}

// hold copies the block in hand.
func (h *heldBlock) hold(j *Judge, atLeast, atMost float64) {
	*h = heldBlock{j.class, j.b.First, append(h.got[:0], j.got...), atLeast, atMost}
}

// resume makes a held block the one in hand.
func (j *Judge) resume(h *heldBlock, mode ranges.Mode) {
	want := &Expected{out: j.spare, suite: j.rules.suite, format: j.rules.result, oracle: j.rules.suite.Unary()}
	want.putOff(uint32(h.first), len(h.got))
	j.begin(&block.Block{First: h.first, N: len(h.got)}, mode, h.got, want)
}

// contend takes the bounds on the largest error of the block in hand. The leader is the block that has the largest of a
// task so far, and only the last one needs its true values.
func (j *Judge) contend(atLeast, atMost float64) {
	j.atLeast, j.most = atLeast, atMost
	l := &j.leaders[j.b.First/number.SignBit][j.mode]
	switch rival := l.class == j.class; {
	case atMost < j.counts.MaxError, rival && atMost < l.atLeast:
	case l.class == "", rival && atLeast > l.atMost:
		l.hold(j, atLeast, atMost)
	default:
		j.measureAll()
	}
}

func (j *Judge) measureLeaders() {
	for sign := range j.leaders {
		for m := range j.leaders[sign] {
			if l := &j.leaders[sign][m]; l.class != "" {
				j.resume(l, ranges.Mode(m))
				j.measureAll()
				j.noteWorst()
			}
		}
	}
}

// measureAll finds the largest error of a block that an estimate has tallied. Its true values share a sign and a binade.
func (j *Judge) measureAll() {
	s := &j.sorting
	nearest, residual := j.trueValues()
	// Against themselves, the outputs are sorted only by whether the kernel can measure them.
	kernel.Compare(number.Float32, s, &kernel.Rule{}, j.got, j.got, nearest, residual)
	if err := float64(s.MaxError); err > 0 && j.mayBeWorst(err) {
		j.measure(err, kernel.Find(s.Errors[:j.b.N], s.MaxError))
	}
	// The rest lie in another binade. Only those that come near the largest error are worth a verdict.
	perULP := 1 / number.Float32.ULP(nearest[0], residual[0])
	size := func(i int) float64 {
		got, near := math.Float32frombits(j.got[i]&number.Magnitude), math.Float32frombits(nearest[i]&number.Magnitude)
		return math.Abs(float64((float64(got)-float64(near))*perULP) - float64(residual[i]))
	}
	largest := j.counts.MaxError
	for i := range s.Other.Each {
		if err := size(i); err > largest {
			largest = err
		}
	}
	for i := range s.Other.Each {
		if size(i) >= largest*(1-0x1p-22) {
			j.measure(j.verdictOn(i, j.got[i]).Error, i)
		}
	}
}
