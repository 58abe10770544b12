package engine

import (
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const (
	errnoFlags = block.EDOM | block.ERANGE
	// Annex F leaves open when inexact is raised, and allows an underflow that is not deserved.
	alwaysAllowed = block.Inexact | block.Underflow
	quietBit      = 1 << 22
)

var flagNames = []string{"inexact", "underflow", "overflow", "divide-by-zero", "invalid", "EDOM", "ERANGE"}

func describeFlags(flags block.Flags) string {
	var names []string
	for bit, name := range flagNames {
		if flags>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "nothing"
	}
	return strings.Join(names, ", ")
}

// annexF returns what C requires the i'th call to signal, and what more it allows.
func (j *judge) annexF(i int, want uint32) (required, allowed block.Flags) {
	var anyNaN, anyInfinite, signalling bool
	args := j.b.ArgsAt(i)
	for k, t := range j.spec.Args {
		x := t.Value(args[k])
		anyNaN, anyInfinite = anyNaN || math.IsNaN(x), anyInfinite || math.IsInf(x, 0)
		signalling = signalling || math.IsNaN(x) && (t != suites.Float32 || args[k]&quietBit == 0)
	}
	want, got := want&number.Magnitude, j.got[i]&number.Magnitude
	inexact := j.want.out.HasResidual && j.want.out.Residual[i] != 0
	switch {
	case signalling, anyNaN && anyInfinite:
		// Support for signalling NaNs is optional, and so is invalid for fma(0, Inf, NaN).
		return 0, block.Invalid | block.EDOM
	case anyNaN:
		return 0, 0
	case want > number.Infinity:
		return block.Invalid | block.EDOM, 0
	case want == number.Infinity && !inexact && anyInfinite:
		return 0, 0
	case want == number.Infinity && !inexact:
		return block.DivideByZero | block.ERANGE, 0
	case want == number.Infinity && j.mode == ranges.Nearest:
		return block.Overflow | block.ERANGE, 0
	case want == number.Infinity:
		return block.Overflow, block.ERANGE
	case want == number.Infinity-1 || got == number.Infinity:
		return 0, block.Overflow | block.ERANGE
	case want < leastNormal && inexact:
		return block.Underflow, block.ERANGE
	case want <= leastNormal:
		return 0, block.ERANGE
	}
	return 0, 0
}

// flags marks the calls whose exceptions or errno break Annex F.
func (j *judge) flags(signalled []block.Flags) {
	want := j.want.bits(j.mode)
	note := func(i int) string {
		required, _ := j.annexF(i, want[i])
		if !j.Infos[0].Errno {
			required &^= errnoFlags
		}
		return fmt.Sprintf("it signalled %s, and must signal %s", describeFlags(signalled[i]&^block.Inexact), describeFlags(required))
	}
	mark := func(kind results.Kind, i int) {
		f := j.of(kind)
		f.note = note
		f.mask.Set(i)
	}
	for i, flags := range signalled {
		required, allowed := j.annexF(i, want[i])
		missing, spurious := required&^flags, flags&^(required|allowed|alwaysAllowed)
		if missing&^errnoFlags != 0 {
			mark(results.MissingFlag, i)
		}
		if spurious&^errnoFlags != 0 {
			mark(results.SpuriousFlag, i)
		}
		if (missing|spurious)&errnoFlags != 0 && j.Infos[0].Errno {
			mark(results.WrongErrno, i)
		}
	}
}
