package judge

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// NeedFinite returns an error if a function of one float32 has no finite result on a set. It asks only the oracle, so it
// is quick where a library's error handling is slow.
func NeedFinite(suite *suites.Suite, inputs ranges.Set) error {
	nearest, residual := make([]uint32, block.Size), make([]float32, block.Size)
	undecided := false
	for _, v := range inputs {
		for at := v.Lo; at < min(v.Hi, suite.Size()); at += block.Size {
			n := min(block.Size, min(v.Hi, suite.Size())-at)
			suite.Unary().Fill(uint32(at), nearest[:n], residual[:n])
			if number.Float32.IsFinite(nearest[0]) || !kernel.Uniform(nearest[:n]) && slices.ContainsFunc(nearest[:n], number.Float32.IsFinite) {
				return nil
			}
			undecided = undecided || math.IsNaN(float64(residual[0]))
		}
	}
	if undecided {
		return fmt.Errorf("the oracle decides no finite result of %s in %s, so there is no error to measure", suite.Spec(), inputs)
	}
	return NoFinite(suite.Name(), inputs)
}

// NoFinite returns the error for a function or a source whose results are all NaN or infinite.
func NoFinite(name string, inputs ranges.Set) error {
	return fmt.Errorf("%s has no finite result in %s, so there is no error to measure", name, inputs)
}
