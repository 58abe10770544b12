package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// checkSymmetry refuses a form in u² on both sides of the centre, unless the function has the form's symmetry.
func (p *Problem) checkSymmetry(reach float64) error {
	for _, share := range []float64{1, 0.625, 0.25} {
		left, err := p.node(p.Form.Centre-share*reach, precision)
		if err != nil {
			return err
		}
		right, err := p.node(p.Form.Centre+share*reach, precision)
		if err != nil {
			return err
		}
		if a, b := rounded(left.target), rounded(right.target); math.Abs(a-b) > 1e-12*math.Abs(a) {
			return fmt.Errorf("%s lacks the symmetry of the form %s on %s; try --form plain", p.Name, p.Form.Name, p.interval())
		}
	}
	return nil
}

// checkPoles zooms in on the highest peaks of |y|. A smooth peak levels off, and a pole goes on rising.
func (p *Problem) checkPoles() error {
	const mostPeaks = 4
	height := func(i int) float64 { return math.Abs(p.nodes[min(max(i, 0), gridSize-1)].y) }
	var peaks []int
	for i := range p.nodes {
		if height(i) >= height(i-1) && height(i) >= height(i+1) {
			peaks = append(peaks, i)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(height(b), height(a)) })
	size := func(x float64) float64 {
		if y := p.F(x, 64); y != nil {
			return math.Abs(rounded(y))
		}
		return math.Inf(1)
	}
	for _, i := range peaks[:min(len(peaks), mostPeaks)] {
		from, to := p.nodes[max(i-1, 0)].x, p.nodes[min(i+1, gridSize-1)].x
		lo, hi := from, to
		for range 40 {
			if a, b := lo+0.45*(hi-lo), hi-0.45*(hi-lo); size(a) < size(b) {
				lo = a
			} else {
				hi = b
			}
		}
		aside := (to - from) * 0x1p-12
		if size(lo) > 1.25*min(size(max(lo-aside, from)), size(min(lo+aside, to))) {
			return fmt.Errorf("%s has a pole at %.9g, in %s; give a --range on one side of it", p.Name, lo, p.interval())
		}
	}
	return nil
}

// checkZeros refuses a form that is not the function's at the centre, and a relative error that has no bound.
func (p *Problem) checkZeros() error {
	if centre := p.Form.Centre; p.Form.power > 0 && p.Lo <= centre && centre <= p.Hi {
		toward := math.Copysign(p.Hi-p.Lo, p.Lo+p.Hi-2*centre)
		near, errNear := p.node(centre+toward*0x1p-20, precision)
		nearer, errNearer := p.node(centre+toward*0x1p-30, precision)
		if errNear == nil && errNearer == nil && math.Abs(rounded(nearer.target)) > 16*math.Abs(rounded(near.target)) {
			return fmt.Errorf("%s is not like %v near %v, so R would have a pole there; try another --form", p.Name, p.Form, centre)
		}
	}
	if p.Absolute {
		return nil
	}
	// A zero at the centre is harmless if the form has it too.
	shared := p.Form.power > 0 && !p.Form.constant
	sign := func(n node) bool { return (n.y < 0) != (shared && n.x < p.Form.Centre) }
	for _, n := range p.nodes {
		atCentre := !shared && math.Abs(n.x-p.Form.Centre) < (p.Hi-p.Lo)*0x1p-39 && p.vanishesAtCentre()
		if n.y == 0 || atCentre || sign(n) != sign(p.nodes[0]) {
			return fmt.Errorf("%s is zero near %.4g, where relative error has no bound; give --absolute, or a --form and --centre with that zero",
				p.Name, n.x)
		}
	}
	return nil
}

func (p *Problem) vanishesAtCentre() bool {
	y := p.F(p.Form.Centre, 64)
	return y != nil && y.Sign() == 0
}
