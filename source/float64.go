package source

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Float64 returns a reference whose true values are those of a Go function of one to three float64s, such as math.Asin.
// It is always called in nearest, and its result is rounded to the suite's format in each mode. Errors are measured from
// that result, in fractions of a ULP. It may also have an integer argument or a second result, as math.Ldexp and math.Frexp do.
func Float64(f any) Source { return wideFunc{nameOf(f), f} }

type wideFunc struct {
	name string
	f    any
}

func (w wideFunc) String() string { return w.name }

func (w wideFunc) Open(_ context.Context, request *session.Request) (session.Session, error) {
	spec, arity := request.Suite.Spec(), 0
	s := &wideSession{values: make([]block.Args, block.Size), result: number.Of(spec.Result)}
	switch f := w.f.(type) {
	case func(float64) float64:
		s.call, arity = func(a *[3]float64) float64 { return f(a[0]) }, 1
	case func(x, y float64) float64:
		s.call, arity = func(a *[3]float64) float64 { return f(a[0], a[1]) }, 2
	case func(x, y, z float64) float64:
		s.call, arity = func(a *[3]float64) float64 { return f(a[0], a[1], a[2]) }, 3
	}
	if !session.IsPlain(spec) && (len(spec.Args) > 1 || len(spec.Results) > 1) {
		var wanted reflect.Type
		if s.byBits, wanted = bindWideSignature(w.f, spec); s.byBits == nil {
			return nil, fmt.Errorf("%s: a float64 reference for %s is a %s, and this is %T", w.name, spec.CName(), wanted, w.f)
		}
		arity, s.integers = len(spec.Args), !number.Of(spec.Result).IsFloat()
	}
	switch e := request.Environment; {
	case !number.Of(spec.Result).IsFloat() && !s.integers:
		return nil, fmt.Errorf("%s: a float64 reference needs a result that is a float, and %s gives %s", w.name, spec.Function, spec.Result)
	case spec.Args[0] == suites.Int64 || spec.Args[0] == suites.Uint64:
		return nil, fmt.Errorf("%s: a float64 cannot hold the argument of %s", w.name, spec.Function)
	case arity != len(spec.Args):
		wanted := []string{"float64", "x, y float64", "x, y, z float64"}[len(spec.Args)-1]
		return nil, fmt.Errorf("%s: a float64 reference for %s is a func(%s) float64, and this is %T", w.name, spec.Function, wanted, w.f)
	case e.FlushToZero || e.DenormalsAreZero:
		return nil, fmt.Errorf("%s is a float64 reference, which cannot stand for %s", w.name, e)
	}
	for _, t := range spec.Args {
		s.formats = append(s.formats, number.Of(t))
	}
	origin := goOrigin()
	origin.Symbol = w.name
	s.info = session.Info{Side: results.Side{Source: w.name, Origin: origin}, Modes: ranges.AllModes(), Measures: !s.integers, Directs: !s.integers}
	// The true value of such a function, as of rint, depends on the mode.
	if request.Suite.HasOracle() && !sealed.Of(request.Suite).Directs {
		s.info.Modes = slices.Clip(s.info.Modes[:1])
	}
	return s, nil
}

type wideSession struct {
	info     session.Info
	call     func(*[3]float64) float64
	byBits   func(block.Args) float64 // in place of call, for a function that is not plain
	integers bool                     // byBits gives the bits of an integer
	formats  []*number.Format
	result   *number.Format
	args     [3]float64
	values   []block.Args
}

func (s *wideSession) Info() session.Info { return s.info }
func (s *wideSession) Close() error       { return nil }

func (s *wideSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) (err error) {
	defer catchPanic(&err)
	for i := range b.N {
		if s.byBits != nil {
			s.values[i][0] = math.Float64bits(s.byBits(b.ArgsAt(i)))
			continue
		}
		for k, format := range s.formats {
			s.args[k] = format.Value(b.ArgsAt(i)[k])
		}
		s.values[i][0] = math.Float64bits(s.call(&s.args))
	}
	if s.integers {
		for _, m := range modes {
			for i := range b.N {
				out.Bits[m][i] = uint32(math.Float64frombits(s.values[i][0]))
			}
		}
		return nil
	}
	sealed.Of(suites.FromFloat64).Truth(&block.Block{N: b.N, Args: s.values[:b.N]}, modes, out)
	if nearest := out.Bits[ranges.Nearest]; s.result.IsSmall() {
		kernel.Shorten(s.result, nearest, out.Residual)
		for _, m := range modes {
			if m != ranges.Nearest {
				kernel.Direct(s.result, out.Bits[m], nearest, out.Residual, m)
			}
		}
	}
	return nil
}
