package judge

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// A Lead is the input of a block that is most worth searching near.
type Lead struct {
	Args   block.Args
	Result uint32 // the reference's
	Mode   ranges.Mode
	// Size is its error in ULP. If the limit has any other bound, it is the share of the limit that it takes.
	Size float64
}

// TakeLeads returns a search's leads since the last call: one for each block and mode that had a finite error.
func (j *Judge) TakeLeads() (leads []Lead) {
	leads, j.leads = j.leads, nil
	return leads
}

// lead keeps the lead of the block in hand, whose values are judged.
func (j *Judge) lead() {
	// A limit for only some inputs is for special values, and says nothing of their neighbours.
	if l := j.rules.Limit; j.leadMeasures == nil || j.unjudged() || l != nil && len(l.Inputs) > 0 {
		return
	}
	best, size := -1, -1.0
	if unit, ok := onlyUnit(j.rules.Limit); ok {
		nearest, residual := j.trueValues()
		kernel.Measure(j.leadMeasures, new([3]float64), !j.want.out.HasResidual, j.got, j.want.Bits(j.mode), nearest, residual)
		peak := j.leadMeasures.Peaks[unit]
		if peak.Error < 0 {
			return
		}
		best, size = peak.At, j.leadSize(peak.At)
	}
	if size < 0 {
		for i := range j.got {
			if s := j.leadSize(i); s > size {
				best, size = i, s
			}
		}
	}
	if size >= 0 {
		j.leads = append(j.leads, Lead{j.b.Args[best], j.want.at(j.mode, best).Want, j.mode, size})
	}
}

func isInULP(l *results.Limit) bool { return l == nil || !hasOtherUnits(l) && l.ULPPerX == 0 }

// onlyUnit returns the unit whose errors are in the order of the leads' sizes, if there is one.
func onlyUnit(l *results.Limit) (unit int, ok bool) {
	switch {
	case isInULP(l):
		return kernel.ULP, true
	case l.ULP != 0 || l.ULPPerX != 0:
		return 0, false
	case l.Absolute == 0:
		return kernel.Relative, true
	}
	return kernel.Absolute, l.Relative == 0
}

// leadSize is negative for an output that has no finite size, and for a known fault, which would hide all others.
func (j *Judge) leadSize(i int) float64 {
	l, got := j.rules.Limit, j.got[i]
	if !isInULP(l) && got == j.want.Bits(j.mode)[i] { // it passes, however large its error
		return -1
	}
	v := j.verdictOn(i, got)
	if v.Error < 0 || v.Kind != "" && !j.breaks(i, got, v) {
		return -1
	}
	if isInULP(l) {
		return v.Error
	}
	abs, rel := j.rules.OtherErrors(got, j.want.at(j.mode, i))
	share := math.Inf(1)
	for _, s := range [...]float64{v.Error / j.rules.allowedULP(&j.b.Args[i]), abs / l.Absolute, rel / l.Relative} {
		if s >= 0 && s < share {
			share = s
		}
	}
	if math.IsInf(share, 0) {
		return -1
	}
	return share
}
