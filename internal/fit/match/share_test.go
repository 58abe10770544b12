package match

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

func TestSharingKeepsEachPiecesResults(t *testing.T) {
	m, err := newMatcher(t.Context(), subjectOf(nil, nil), Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The two tables have one name, and so have the two routines and the kernel that will be shared.
	for _, factor := range []string{"2", "3"} {
		if err := m.offer(proposal.Proposal{Steps: "y = f_kernel(x)\n", Shared: model.Shared{
			Tables:   []model.Table{{Name: "factors", Type: "float32", Values: []string{factor}}},
			Routines: []model.Routine{{Name: "f_kernel", Steps: "y = x*factors[int(x) & 0]\n"}},
		}}); err != nil {
			t.Fatal(err)
		}
	}
	kernel := func(o fit.Order) *candidate {
		c, err := m.candidateOf(formula{fit.XPlusX3R, o, fit.Degree{P: 1}.Rational([]float64{0.25, 0.125})})
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	narrow, wide := kernel(fit.Order{}), kernel(fit.Order{Wide: true})
	var segments []segment
	for x, c := range map[float32]*candidate{1: m.pool[0], 2: m.pool[1], 3: m.pool[0], 4: narrow, -4: narrow.mirror(model.Odd), -5: wide.mirror(model.Odd)} {
		lo := uint64(math.Float32bits(x))
		segments = append(segments, segment{candidate: c, inputs: ranges.Interval{Lo: lo, Hi: lo + 1}})
	}
	whole, _, err := m.assemble(segments)
	if err != nil || len(whole.Tables) != 2 || len(whole.Routines) != 3 {
		t.Fatalf("got %+v and %v, want 2 tables and 3 routines", whole, err)
	}
	for _, s := range segments {
		got, want := []uint32{0}, []uint32{uint32(s.inputs.Lo)}
		model.NewEvaluator(whole).Run(want, got)
		if err := s.evaluator().run(ranges.Nearest, want, want); err != nil || got[0] != want[0] {
			t.Errorf("%v gives %08x, want %08x (error: %v)", s.inputs, got[0], want[0], err)
		}
	}
}
