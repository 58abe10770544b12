package judge

import (
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

const errnoFlags = block.EDOM | block.ERANGE

// Signals is the exceptions and errno values that a call must give, and those that it may.
type Signals struct{ Required, Optional block.Flags }

// AnnexF returns what C says that a call with a floating-point result signals.
func (r *Rules) AnnexF(args block.Args, mode ranges.Mode, got uint32, t Truth) Signals {
	required, allowed := r.annexF(args, mode, got, t)
	// Annex F leaves open when inexact is raised, and allows an underflow that is not deserved.
	return Signals{required, (allowed | block.Inexact | block.Underflow) &^ required}
}

func (r *Rules) annexF(args block.Args, mode ranges.Mode, got uint32, t Truth) (required, allowed block.Flags) {
	var anyNaN, anyInfinite, signalling bool
	for k, format := range r.args {
		x := format.Value(args[k])
		anyNaN, anyInfinite = anyNaN || math.IsNaN(x), anyInfinite || math.IsInf(x, 0)
		// The bit that makes a NaN quiet is not held to where the NaN changes its format.
		signalling = signalling || math.IsNaN(x) && (format != r.result || format.IsSignalling(args[k]))
	}
	f, inexact := r.result, t.Measured && t.Residual != 0
	switch infinite := f.IsInf(t.Want); {
	case signalling, anyNaN && anyInfinite:
		// Support for signalling NaNs is optional, and so is invalid for fma(0, Inf, NaN).
		return 0, block.Invalid | block.EDOM
	case anyNaN:
		return 0, 0
	case f.IsNaN(t.Want):
		return block.Invalid | block.EDOM, 0
	case infinite && !inexact && anyInfinite:
		return 0, 0
	case infinite && !inexact:
		return block.DivideByZero | block.ERANGE, 0
	case infinite && mode == ranges.Nearest:
		return block.Overflow | block.ERANGE, 0
	case infinite:
		return block.Overflow, block.ERANGE
	case f.IsLargest(t.Want) || f.IsInf(got):
		return 0, block.Overflow | block.ERANGE
	case f.IsTiny(t.Want) && inexact:
		return block.Underflow, block.ERANGE
	case f.IsTiny(t.Want) || f.IsLeastNormal(t.Want):
		return 0, block.ERANGE
	}
	return 0, 0
}

// WithoutErrno returns the signals that can be asked of a source that does not report errno.
func (s Signals) WithoutErrno() Signals {
	return Signals{s.Required &^ errnoFlags, s.Optional | errnoFlags}
}

// Mismatches returns the ways in which what a call signalled is wrong. It fills buffer.
func (s Signals) Mismatches(buffer []results.Kind, signalled block.Flags) []results.Kind {
	kinds := buffer[:0]
	missing, spurious := s.Required&^signalled, signalled&^(s.Required|s.Optional)
	if missing&^errnoFlags != 0 {
		kinds = append(kinds, results.MissingFlag)
	}
	if spurious&^errnoFlags != 0 {
		kinds = append(kinds, results.SpuriousFlag)
	}
	if (missing|spurious)&errnoFlags != 0 {
		kinds = append(kinds, results.WrongErrno)
	}
	return kinds
}

// Note says what a call signalled and what it must, leaving out what is optional.
func (s Signals) Note(signalled block.Flags) string {
	return fmt.Sprintf("it signalled %s, and must signal %s", describe(signalled&^s.Optional), describe(s.Required))
}

var flagNames = []string{"inexact", "underflow", "overflow", "divide-by-zero", "invalid", "EDOM", "ERANGE"}

func describe(flags block.Flags) string {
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

// flags marks the calls whose exceptions or errno break Annex F.
func (j *Judge) flags(signalled []block.Flags) {
	j.want.Bits(j.mode) // all at once is quicker than one by one
	signals := func(i int) Signals {
		s := j.rules.AnnexF(j.b.ArgsAt(i), j.mode, j.got[i], j.want.at(j.mode, i))
		if !j.candidate.Errno {
			return s.WithoutErrno()
		}
		return s
	}
	note := func(i int) string { return signals(i).Note(signalled[i]) }
	var buffer [3]results.Kind
	for i, flags := range signalled {
		for _, kind := range signals(i).Mismatches(buffer[:], flags) {
			f := j.of(kind)
			f.note = note
			f.mask.Set(i)
		}
	}
}
