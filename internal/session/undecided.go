package session

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// NeedDecided returns an error if the oracle's outputs for a block lack a result in one of the modes.
func NeedDecided(suite *suites.Suite, b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if out.Upper == nil {
		return nil
	}
	for _, m := range modes {
		for i := range b.N {
			if out.Undecided(m, i) {
				input, _ := suite.Arguments(b.ArgsAt(i))
				return fmt.Errorf("the oracle leaves %s undecided at input %s in mode %s, so it has no result to give; "+
					"leave that mode or input out, or sweep with exact as the reference", suite.Spec(), input, m)
			}
		}
	}
	return nil
}
