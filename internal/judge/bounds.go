package judge

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/results"
)

// checkBounds remarks on outputs that a limit lets pass although the function never has such a value, as sin never
// exceeds 1. Only the marked outputs, which are unlike the reference's, can be.
func (j *Judge) checkBounds(differing *kernel.Mask) {
	bounds := sealed.Of(j.rules.suite).Bounds
	if bounds == nil || j.rules.Limit == nil {
		return
	}
	var outside kernel.Mask
	for i := range differing.Each {
		if y := float32(j.rules.result.Value(uint64(j.got[i]))); y < bounds[0] || y > bounds[1] {
			if v := j.verdictOn(i, j.got[i]); v.Differs && v.Kind == "" && !v.Unjudged {
				outside.Set(i)
			}
		}
	}
	if outside != (kernel.Mask{}) {
		j.remark(&found{kind: results.OutOfBounds, mask: outside, describe: func(_ int, e *results.Example) {
			e.Note = fmt.Sprintf("its values lie from %g to %g", bounds[0], bounds[1])
		}})
	}
}
