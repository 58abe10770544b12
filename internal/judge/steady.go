package judge

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Steady returns a fill that refuses outputs which depend on their lane, since no reference, recording or digest can
// stand for those. Name is the source's.
func Steady(suite *suites.Suite, name string, anyNaN bool, fill Fill) Fill {
	rules := NewRules(suite)
	rules.AnyNaN = anyNaN
	return func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
		if err := fill(b, modes, out); err != nil || !out.HasMoved {
			return err
		}
		for _, m := range modes {
			if kernel.Equal(out.Bits[m], out.Moved[m]) {
				continue
			}
			for i, moved := range out.Moved[m] {
				if !rules.Alike(moved, out.Bits[m][i]) {
					input, _ := suite.Input(b.Index(i))
					return fmt.Errorf("%s gives %s or %s for input %s in mode %s, depending on its place in the slice or vector",
						name, rules.hex(out.Bits[m][i]), rules.hex(moved), input, m)
				}
			}
		}
		return nil
	}
}
