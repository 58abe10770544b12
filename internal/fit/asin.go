package fit

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// AsinSplit is where a whole asinf turns from XPlusX3R to AsinReduced.
const AsinSplit = 0.5

// WholeAsin returns pieces for every input of asinf, given R in the form XPlusX3R from 0 to AsinSplit. The special
// ranges give what Windows' C runtime gives.
func WholeAsin(r Rational, o Order) []model.Piece {
	const (
		tiny     = 0x38800000 // below it, x is asin(x) correctly rounded
		firstNaN = number.Infinity + 1
	)
	piece := func(lo, hi uint64, symmetry model.Symmetry, steps string) model.Piece {
		return model.Piece{Inputs: ranges.Interval{Lo: lo, Hi: hi}, Symmetry: symmetry, Steps: steps}
	}
	return []model.Piece{
		piece(0, tiny, model.Odd, "y = x\n"),
		piece(tiny, Half, model.Odd, XPlusX3R.Steps(r, o)),
		piece(Half, One, model.Odd, AsinReduced.Steps(r, o)),
		piece(One, One+1, model.Odd, fmt.Sprintf("y = bits(%#08x)\n", math.Float32bits(math.Pi/2))),
		piece(One+1, firstNaN, model.Even, "y = bits(0xffc00000)\n"),
		piece(firstNaN, number.SignBit, model.Odd, "y = quiet(x)\n"),
	}
}
