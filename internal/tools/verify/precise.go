//go:build mpfr

package verify

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// CheckByMPFR compares a suite of any format with MPFR, in all four modes and in its residuals. Where it [HasScreen], MPFR
// is asked only about the inputs that float64 leaves in doubt.
func CheckByMPFR(s *suites.Suite, truth Truth, inputs ranges.Set) (agreed Tally, err error) {
	compare, err := comparison(s)
	if err != nil {
		return agreed, err
	}
	format, screen := resultFormat(s), newScreen(s)
	out, args, doubts := block.NewOutputs(), make([]block.Args, block.Size), make([]byte, block.Size)
	for b := range block.Cut(inputs) {
		sealed.Of(s).Prepare(b, args)
		out.Reset(b.N)
		if truth(b, ranges.AllModes(), out); !out.HasResidual {
			clear(out.Residual) // the judge then takes the results as exact
		}
		if out.Upper != nil && !slices.EqualFunc(out.Bits[:], out.Upper.Bits[:], slices.Equal) {
			return agreed, fmt.Errorf("%s: a result is undecided in the block from index %x", s.Name(), b.First)
		}
		screen.doubt(b, out, doubts[:b.N])
		agreed.Libm += uint64(bytes.Count(doubts[:b.N], []byte{0}))
		for i := nextDoubt(doubts[:b.N], 0); i < b.N; i = nextDoubt(doubts[:b.N], i+1) {
			var got [4]uint32
			for m := range got {
				got[m] = format.Alike(out.Bits[m][i])
			}
			if err := compare(b.ArgsAt(i), got, out.Residual[i]); err != nil {
				input, _ := s.Input(b.Index(i))
				return agreed, fmt.Errorf("%s(%s): %w", s.Name(), input, err)
			}
			agreed.MPFR++
		}
	}
	return agreed, nil
}

func nextDoubt(doubts []byte, from int) int {
	if i := bytes.IndexByte(doubts[from:], 1); i >= 0 {
		return from + i
	}
	return len(doubts)
}

func comparison(s *suites.Suite) (func(args block.Args, got [4]uint32, residual float32) error, error) {
	if from := argumentFormat(s); inFloat32(s).Name() == suites.Remquo.Parts()[1].Name() {
		return func(args block.Args, got [4]uint32, _ float32) error {
			quotient := mpfr.Quotient(from.Value(args[0]), from.Value(args[1]))
			if want := uint32(quotient % 8); got != [4]uint32{want, want, want, want} || !s.Allows(args, uint32(quotient%(1<<31))) {
				return fmt.Errorf("got %08x, but MPFR has the quotient %d", got, quotient)
			}
			return nil
		}, nil
	}
	precise, err := findPrecise(s)
	return func(args block.Args, got [4]uint32, residual float32) error {
		return compareRounded(got, residual, precise(args))
	}, err
}

// findPrecise returns MPFR's version of a suite's function, in the suite's formats.
func findPrecise(s *suites.Suite) (func(block.Args) mpfr.Result, error) {
	from, to, name := argumentFormat(s), resultFormat(s), inFloat32(s).Name()
	if len(s.Spec().Args) > 1 {
		f, err := mpfr.FindSeveral(name)
		return f.In(from).At, err
	}
	if direction, ok := map[string]int{"nextupf": 1, "nextdownf": -1}[name]; ok {
		f, err := mpfr.FindSeveral("nextafterf")
		end := uint64(from.Encode(math.Inf(direction)))
		return func(args block.Args) mpfr.Result { return f.In(from).At(block.Args{args[0], end}) }, err
	}
	at := mpfr.Conversion(from, to).At
	switch entry := findCheck(entryName(s)); {
	case isConversion(s):
	case entry == nil || entry.precise == nil:
		return nil, fmt.Errorf("%s has no entry for MPFR in internal/tools/verify/functions.c", s.Name())
	case entry.exact != nil:
		at = mpfr.NewUnary(entry.precise).In(from, to).InEachMode
	default:
		at = mpfr.NewUnary(entry.precise).In(from, to).At
	}
	return func(args block.Args) mpfr.Result { return at(args[0]) }, nil
}

// entryName returns the name of the entry for a suite of one argument. A part may share the oracle of a function.
func entryName(s *suites.Suite) string {
	if text := s.Spec().Formula; text != "" {
		return formulas[text]
	}
	s, rounded := inFloat32(s), Functions()
	if i := slices.IndexFunc(rounded, func(f Function) bool { return f.Oracle == s.Unary() }); i >= 0 {
		return rounded[i].Name + "f"
	}
	return s.Name()
}

// inFloat32 returns the float32 suite after which the entries are named, or s if there is none.
func inFloat32(s *suites.Suite) *suites.Suite {
	if single, err := s.In(suites.Float32); err == nil {
		return single
	}
	return s
}

func isConversion(s *suites.Suite) bool {
	return strings.Contains(s.Name(), "_to_") && argumentFormat(s).Precision > 0 && resultFormat(s).Precision > 0
}

func argumentFormat(s *suites.Suite) mpfr.Format { return mpfr.Formats[string(s.Spec().Args[0])] }

func resultFormat(s *suites.Suite) mpfr.Format {
	format := mpfr.Formats[string(s.Spec().Result)]
	format.Saturates = strings.HasSuffix(s.Name(), "_sat")
	return format
}
