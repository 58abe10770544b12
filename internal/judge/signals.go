package judge

import (
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/judge/tininess"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const (
	errnoFlags     = block.EDOM | block.ERANGE
	mostlyOptional = block.Inexact | block.Underflow
)

// Signals is the exceptions and errno values that a call must give, and those that it may.
type Signals struct{ Required, Optional block.Flags }

// HasSignals reports whether it is known what a function must signal. For a cast to an integer or to 8 bits it is not.
func HasSignals(suite *suites.Suite) bool {
	f := number.Of(suite.Spec().Result)
	return f.IsFloat() && f.Bits > 8 || sealed.Of(suite).Signals != nil
}

// AnnexF returns what IEEE 754 and C's Annex F say that a call signals. It needs [HasSignals].
func (r *Rules) AnnexF(args block.Args, mode ranges.Mode, got uint32, t Truth) Signals {
	required, optional := r.signals(r.asRead(args), mode, got, t)
	conduct := sealed.Of(r.suite).Conduct
	if r.mayIgnoreFlushing() && (r.asRead(args) != args || r.result.IsFloat() && r.result.IsTiny(t.Want)) {
		// It may have seen the subnormals or not.
		asIs, mayAsIs := r.signals(args, mode, got, r.truthOf(args, mode))
		required, optional = required&asIs&^mostlyOptional, required|optional|asIs|mayAsIs
	}
	if t.Upper != nil {
		// The true value lies between two bounds, and may need none of their flags.
		atUpper, mayAtUpper := r.signals(r.asRead(args), mode, got, *t.Upper)
		required, optional = 0, required|optional|atUpper|mayAtUpper
		if r.result.IsNaN(t.Nearest) { // there are no bounds
			optional = ^block.Flags(0)
		}
	}
	if conduct&block.ExactFlags == 0 {
		// For the other functions Annex F leaves open when inexact is raised, and allows an underflow that is not deserved.
		required, optional = required&^block.Inexact, optional|mostlyOptional
	}
	s := Signals{required, optional &^ required}
	if conduct&block.NoErrno != 0 {
		return s.WithoutErrno()
	}
	return s
}

func (r *Rules) signals(args block.Args, mode ranges.Mode, got uint32, t Truth) (required, optional block.Flags) {
	if r.beyondLong(&args) {
		return block.Invalid, errnoFlags
	}
	if rule := sealed.Of(r.suite).Signals; rule != nil {
		if required, optional, ok := rule(args, t.Want); ok {
			return required, optional
		}
	}
	var anyNaN, anyInfinite, anyZero, signalling bool
	for k, format := range r.args {
		x := format.Value(args[k])
		anyNaN, anyInfinite = anyNaN || math.IsNaN(x), anyInfinite || math.IsInf(x, 0)
		anyZero = anyZero || x == 0
		signalling = signalling || format.IsSignalling(args[k])
	}
	f, conduct := r.result, sealed.Of(r.suite).Conduct
	var inexact block.Flags
	if t.Measured && t.Residual != 0 || conduct&block.InexactIfChanged != 0 && uint64(t.Want) != args[0] {
		inexact = block.Inexact
	}
	switch infinite := f.IsInf(t.Want); {
	case signalling && conduct&block.Operator == block.Operator:
		return block.Invalid, 0
	case signalling, anyNaN && anyInfinite && anyZero && r.result.IsNaN(uint32(args[2])):
		// C's functions need not support signalling NaNs, and invalid is optional for fma(0, Inf, NaN).
		return 0, block.Invalid | block.EDOM
	case anyNaN:
		return 0, 0
	case f.IsNaN(t.Want):
		return block.Invalid | block.EDOM, 0
	case infinite && anyInfinite && anyZero && r.is(suites.Pow):
		return 0, block.DivideByZero | block.ERANGE // C leaves it open for pow(0, -Inf)
	case infinite && inexact == 0 && anyInfinite:
		return 0, 0
	case infinite && inexact == 0:
		return block.DivideByZero | block.ERANGE, 0
	case infinite && mode == ranges.Nearest:
		return block.Overflow | inexact | block.ERANGE, 0
	case infinite, f.IsLargest(t.Want) && r.overflowsInEveryMode(args, t):
		return block.Overflow | inexact, block.ERANGE // C asks for errno only in the default mode
	case conduct&block.ExactFlags == 0 && (f.IsLargest(t.Want) || f.IsInf(got)):
		return 0, block.Overflow | block.ERANGE
	case f.IsTiny(t.Want) || f.IsLeastNormal(t.Want):
		return r.underflow(args, mode, got, t)
	}
	return inexact, 0
}

// underflow returns the signals of a call whose right result is the least normal float, or less.
func (r *Rules) underflow(args block.Args, mode ranges.Mode, got uint32, t Truth) (required, optional block.Flags) {
	conduct := sealed.Of(r.suite).Conduct
	if conduct&block.InexactIfChanged != 0 && uint64(t.Want) != args[0] {
		return block.Inexact, 0
	}
	// The oracle does not tell a flushed result from an exact zero, and CPUs differ on whether flushing is inexact.
	flushed := r.Environment.FlushToZero && r.result.Flushes() && (r.result.IsZero(got) || r.result.IsZero(t.Nearest))
	if optional = block.ERANGE; flushed {
		optional |= block.Underflow | block.Inexact
	}
	if !t.Measured || t.Residual == 0 {
		return 0, optional
	}
	if !flushed {
		required = block.Inexact
	}
	before, after := tininess.Of(r.suite, args, mode, t.Nearest, t.Residual)
	switch way := r.Environment.Tininess; {
	case !before:
	case conduct&block.ExactFlags == 0 && (!after || got != t.Want && r.result.IsNormal(got)):
		// An approximation may never meet a tiny value.
	case after || way == results.BeforeRounding:
		required |= block.Underflow
	case way == "":
		optional |= block.Underflow
	}
	return required, optional
}

// WithoutErrno returns the signals that can be asked of a source that does not report errno.
func (s Signals) WithoutErrno() Signals {
	return Signals{s.Required &^ errnoFlags, s.Optional | errnoFlags}
}

var signalKinds = [...]results.Kind{results.MissingFlag, results.SpuriousFlag, results.WrongErrno}

// wrong returns, for each of signalKinds, the flags that are wrong in that way.
func (s Signals) wrong(signalled block.Flags) [len(signalKinds)]block.Flags {
	missing, spurious := s.Required&^signalled, signalled&^(s.Required|s.Optional)
	return [...]block.Flags{missing &^ errnoFlags, spurious &^ errnoFlags, (missing | spurious) & errnoFlags}
}

// Mismatches returns the ways in which what a call signalled is wrong. It fills buffer.
func (s Signals) Mismatches(buffer []results.Kind, signalled block.Flags) []results.Kind {
	kinds := buffer[:0]
	for k, flags := range s.wrong(signalled) {
		if flags != 0 {
			kinds = append(kinds, signalKinds[k])
		}
	}
	return kinds
}

// Note says what a call signalled and what it must, leaving out what is optional.
func (s Signals) Note(signalled block.Flags) string {
	return fmt.Sprintf("it signalled %s, and must signal %s", namesOf(signalled&^s.Optional), namesOf(s.Required))
}

var flagNames = []string{"inexact", "underflow", "overflow", "divide-by-zero", "invalid", "EDOM", "ERANGE"}

func namesOf(flags block.Flags) string {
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
