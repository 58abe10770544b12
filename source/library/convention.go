//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"unsafe"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// A symbol does not say whether its small floats travel in integer or in float registers, so a few calls find out. They
// ask only which registers the function reads and writes. Which of them holds the right answer is no evidence, since a
// function may spoil a right answer on its way from one to the other.

// probeValues have both signs and several binades, so that any function's results vary. None is a likely special case.
var probeValues = []float64{0.3137, 0.7219, 1.3713, 2.7477, 5.1931, 11.379, -0.6271, -1.7353, -3.3119}

const (
	// probeInteger is an integer argument, under which no function gives its first argument back.
	probeInteger = 3
	// aboveSmall fills the rest of a float register, and makes it about 0.5 as a float32 and as a float64.
	aboveSmall = 0x3fe00000_3f000000
)

type prober struct {
	foreign *fenv.Foreign
	state   fenv.State
	spec    suites.Spec
	written *[4]uint32 // where any pointer leads
}

// findConvention returns the convention of a function that has a small float.
func (s *loaded) findConvention(spec suites.Spec, symbol string) (session.Convention, error) {
	p := prober{&s.foreign, s.request.State(ranges.Nearest), spec, &s.probed}
	find := p.byResult
	if session.IsSmall(spec.Args[0]) {
		find = p.byArguments
	}
	c, err := find()
	if err == nil {
		return c, nil
	}
	types := "/bits if it has them as unsigned integers, or /float if as _Float16 or __bf16"
	if runtime.GOOS == "windows" && runtime.GOARCH == "amd64" {
		types += " (but /bits for gcc's _Float16)"
	}
	return "", fmt.Errorf("cannot tell how %s passes %s values: %w; follow the symbol with %s", symbol, session.SmallType(spec), err, types)
}

// byArguments finds the kind of register that the result follows. The float registers come first, because a function of
// bits never reads them, while one of floats may read an integer register for another argument.
func (p prober) byArguments() (session.Convention, error) {
	given, got := p.run(session.AsFloat, 0)
	if _, again := p.run(session.AsFloat, aboveSmall); !slices.Equal(got, again) {
		return "", errors.New("it seems to take float32 or float64, for which there is the source float32:SOURCE")
	}
	if computes(given, got) {
		return session.AsFloat, nil
	}
	if computes(p.run(session.AsBits, 0)) {
		return session.AsBits, nil
	}
	return "", errors.New("its results are all the same, or are its arguments")
}

// computes reports whether results vary, and are more than a register that was left alone.
func computes(given, got []uint64) bool {
	return slices.Min(got) != slices.Max(got) && !slices.Equal(given, got)
}

// run calls the function under a convention, and returns each call's first argument and first result.
func (p prober) run(c session.Convention, above uint64) (given, got []uint64) {
	call, other := session.CallOf(p.spec), uint64(probeInteger)
	if len(call.Written) > 0 {
		other = uint64(uintptr(unsafe.Pointer(p.written)))
	}
	for i := range probeValues {
		r := fenv.Registers{Integers: [3]uint64{other, other, other}}
		small := &r.Floats
		if c == session.AsBits {
			small = &r.Integers
		}
		for j, t := range p.spec.Args {
			if session.IsSmall(t) {
				small[j] = above | number.Of(t).Round(probeValues[(i+j)%len(probeValues)])
			}
		}
		given, got = append(given, small[0]), append(got, p.firstResult(c, r))
	}
	return given, got
}

func (p prober) firstResult(c session.Convention, r fenv.Registers) uint64 {
	*p.written = [4]uint32{}
	integer, float := p.foreign.Probe(p.state, r)
	t := session.CallOf(p.spec).Returns
	if t == suites.Void {
		return uint64(p.written[0])
	}
	if inFloatRegister(t, c) {
		integer = float
	}
	return lowBits(integer, t)
}

// byResult is for a conversion from a wider float. A register cannot hold the result if a call leaves it alone.
func (p prober) byResult() (session.Convention, error) {
	from, to := number.Of(p.spec.Args[0]), p.spec.Result
	if !from.IsFloat() {
		return "", errors.New("it takes an integer")
	}
	writesInteger, writesFloat := true, false
	for _, x := range probeValues {
		bits := from.Round(x)
		integer, float := p.foreign.Probe(p.state, fenv.Registers{Floats: [3]uint64{bits}})
		again, _ := p.foreign.Probe(p.state, fenv.Registers{Integers: [3]uint64{0xffff}, Floats: [3]uint64{bits}})
		writesInteger = writesInteger && lowBits(integer^again, to) == 0
		writesFloat = writesFloat || lowBits(float^bits, to) != 0
	}
	c := session.AsBits
	switch {
	case number.Of(to).Bits == 8: // for which C has no usual type
	case !writesInteger:
		c = session.AsFloat
	case writesFloat:
		return "", errors.New("it writes to both kinds of register")
	}
	if !p.converts(c) {
		return "", errors.New("it does not seem to give its argument in that format")
	}
	return c, nil
}

// converts reports whether most results are near their arguments, as the low bits of a float32 would not be.
func (p prober) converts(c session.Convention) bool {
	from, to, near := number.Of(p.spec.Args[0]), number.Of(p.spec.Result), 0
	for _, x := range probeValues {
		got := to.Value(p.firstResult(c, fenv.Registers{Floats: [3]uint64{from.Round(x)}}))
		if math.Abs(got/x-1) < 0.5 {
			near++
		}
	}
	return 2*near > len(probeValues)
}

func inFloatRegister(t suites.Type, c session.Convention) bool {
	return t == suites.Float32 || session.IsSmall(t) && c == session.AsFloat
}

// lowBits drops the part of a register that a result leaves undefined. Of an integer it keeps 32 bits.
func lowBits(register uint64, t suites.Type) uint64 {
	if session.IsSmall(t) {
		return register & (1<<number.Of(t).Bits - 1)
	}
	return uint64(uint32(register))
}
