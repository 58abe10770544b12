package match

import (
	"context"

	"everyfloat.example/everyfloat/internal/explain"
	"everyfloat.example/everyfloat/internal/explain/lastop"
	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
)

// hints say where the search should start. A wrong one costs time, or an extra piece.
type hints struct {
	Splits   []uint64   // rising inputs near which the method seems to change
	Separate ranges.Set // where the last step seems to round a product and then a sum
	Fused    ranges.Set // where it seems to round once
}

// contradicts reports whether the hints contradict a formula at an input. They apply only to forms that end in a sum with x.
func (h hints) contradicts(f formula, x uint64) bool {
	switch {
	case f.form != fit.XPlusXR && f.form != fit.XPlusX2R && f.form != fit.XPlusX3R:
		return false
	case f.order.FusedLast || f.order.Wide:
		return h.Separate.Contains(x)
	}
	return h.Fused.Contains(x)
}

// hintsFrom returns what explain makes of the plan's candidate on v.
func hintsFrom(ctx context.Context, plan runner.Plan, v ranges.Interval) (h hints) {
	plan.Ranges, plan.Modes, plan.Progress = ranges.Set{v}, nearest, nil
	e, err := explain.Method(ctx, plan)
	if err != nil {
		// A function with no oracle or no finite result has no hints. The search meets any other error itself.
		return h
	}
	for _, split := range e.Splits {
		if split.Kind == explain.Jump {
			h.Splits = append(h.Splits, uint64(split.At))
		}
	}
	for _, piece := range e.Pieces {
		switch inputs := (ranges.Set{piece.Inputs}); piece.Last.Operation {
		case lastop.Add, lastop.MulAdd:
			h.Separate = h.Separate.Union(inputs)
		case lastop.Fused, lastop.Wide:
			h.Fused = h.Fused.Union(inputs)
		}
	}
	return h
}
