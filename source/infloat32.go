package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// InFloat32 returns a source of float16 and bfloat16 functions that are computed in float32 and then rounded, as most
// libraries do it. It widens the arguments, calls the float32 function of s in each mode, and rounds in that mode.
// The exception flags are those of the call and of the rounding, and errno is as the call left it.
func InFloat32(s Source) Source { return inFloat32{s} }

type inFloat32 struct{ inner Source }

func (s inFloat32) String() string { return fmt.Sprint("float32:", s.inner) }

// Traits leaves out that the inner source is correct, or is a worker, since neither holds once its results are rounded.
func (s inFloat32) Traits() session.Traits {
	inner := session.TraitsOf(s.inner)
	return session.Traits{Named: inner.Named, Native: inner.Native, File: inner.File, Stored: inner.Stored}
}

// float32Suite returns the function that a function of a small format is computed by.
func float32Suite(small *suites.Suite) (*suites.Suite, error) {
	spec := small.Spec()
	wide := func(t suites.Type) suites.Type {
		if number.Of(t).IsFloat() {
			return suites.Float32
		}
		return t
	}
	switch {
	case spec.Own && spec.Formula == "":
		return suites.Own(spec.Function, wide(spec.Args[0]), wide(spec.Result))
	case spec.Args[0] == suites.Float64:
		return suites.FromFloat64, nil
	case spec.Args[0] == suites.Float32 || spec.Result == suites.Float32:
		return nil, fmt.Errorf("%w: %s only converts, so there is nothing to compute in float32", session.ErrLacks, spec.CName())
	case !spec.Own && slices.Contains([]string{"nextafter", "nextup", "nextdown"}, session.BareName(spec.CName())):
		return nil, fmt.Errorf("%w: %s cannot be computed in float32, whose steps are smaller", session.ErrLacks, spec.CName())
	}
	return small.In(suites.Float32)
}

func (s inFloat32) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	spec := request.Suite.Spec()
	if s.inner == nil {
		return nil, errors.New("the source that InFloat32 was given is nil")
	} else if session.SmallType(spec) == "" {
		return nil, fmt.Errorf("%s is for a function of a small format, such as asinf16, and %s is not one", s, spec.CName())
	}
	wide, err := float32Suite(request.Suite)
	if err != nil {
		return nil, err
	}
	r := &rounded{
		result: number.Of(spec.Result), size: wide.Size(), byIndex: wide.Spec().IndexIsArgument(), tininess: request.Environment.Tininess,
		args: make([]block.Args, block.Size), indexes: make([]uint64, block.Size), out: block.NewOutputs(),
	}
	for _, t := range spec.Args {
		r.formats = append(r.formats, number.Of(t))
	}
	asked := *request
	asked.Suite, asked.Ranges, asked.TakesUndecided = wide, ranges.Span(0, wide.Size()), false
	if r.Session, err = s.inner.Open(ctx, &asked); err != nil {
		return nil, err
	}
	inner := r.Session.Info()
	r.info = session.Info{
		Side: inner.Side, Modes: inner.Modes, Notes: inner.Notes, Live: inner.Live, Flags: inner.Flags, Errno: inner.Errno, Lanes: inner.Lanes,
	}
	r.info.Side.Source, r.info.Side.Origin.Details = s.String(), map[string]string{"computed in": "float32"}
	maps.Copy(r.info.Side.Origin.Details, inner.Side.Origin.Details)
	r.flags = request.Flags && inner.Flags
	switch {
	case inner.Digests != nil:
		err = fmt.Errorf("%s holds only digests, so it has no outputs to round; record it without --digest-only", s.inner)
	case !r.byIndex && !inner.Live && !inner.Exact, inner.Coverage != nil && (!r.byIndex || !r.formats[0].IsSmall()):
		err = fmt.Errorf("%w: %s answers only for the inputs of %s, and those of %s are others", session.ErrLacks, s.inner, wide.Spec(), spec.CName())
	case inner.Coverage != nil:
		if r.info.Coverage = r.covered(request.Suite, inner.Coverage); len(r.info.Coverage) == 0 {
			err = fmt.Errorf("%s covers no input of %s", s.inner, spec)
		}
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// rounded is the session of [InFloat32].
type rounded struct {
	session.Session
	info     session.Info
	formats  []*number.Format // of the arguments
	result   *number.Format
	size     uint64 // of the float32 suite
	byIndex  bool   // its one argument is its index
	flags    bool
	tininess results.Tininess

	args    []block.Args
	indexes []uint64
	out     *block.Outputs
}

func (r *rounded) Info() session.Info { return r.info }

// SwitchOff stands by the inner source.
func (r *rounded) SwitchOff(f features.Feature) error {
	if inner, ok := r.Session.(features.Switch); ok {
		return inner.SwitchOff(f)
	}
	return fmt.Errorf("%s does not choose its code by the CPU's features", r.info.Side.Source)
}

// covered returns the inputs of a suite of one argument that widen to some of the given float32s.
func (r *rounded) covered(suite *suites.Suite, float32s ranges.Set) ranges.Set {
	var found []ranges.Interval
	for i := range suite.Size() {
		if float32s.Contains(uint64(r.formats[0].ToFloat32(uint32(suite.Args(i)[0])))) {
			found = append(found, ranges.Interval{Lo: i, Hi: i + 1})
		}
	}
	return ranges.NewSet(found...)
}

func (r *rounded) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	wide := r.widen(b)
	var to int
	for from := 0; from < b.N; from = to {
		part := wide
		if to = b.N; wide.Indexes != nil && r.info.Coverage != nil {
			// A source that looks its results up needs rising indexes, which listed inputs may not have.
			for to = from + 1; to < b.N && wide.Indexes[to] > wide.Indexes[to-1]; {
				to++
			}
			part.First, part.N, part.Indexes, part.Args = wide.Indexes[from], to-from, wide.Indexes[from:to], wide.Args[from:to]
		}
		r.out.Reset(part.N)
		if err := r.Session.Fill(&part, modes, r.out); err != nil {
			return err
		}
		out.HasMoved = r.out.HasMoved
		for _, m := range modes {
			if r.round(out.Bits[m][from:to], r.out.Bits[m], m); r.flags {
				for i, y := range r.out.Bits[m] {
					out.Flags[m][from+i] = r.out.Flags[m][i] | r.signals(y, m)
				}
			}
			if out.HasMoved {
				r.round(out.Moved[m][from:to], r.out.Moved[m], m)
			}
		}
	}
	return nil
}

// widen returns the calls of a block as those of the float32 function.
func (r *rounded) widen(b *block.Block) block.Block {
	wide := block.Block{First: b.First % r.size, N: b.N, Args: r.args[:b.N], Mixed: b.Mixed, Ignored: b.Ignored}
	for i := copy(wide.Args, b.Args); i < b.N; i++ {
		wide.Args[i] = b.ArgsAt(i)
	}
	for j, f := range r.formats {
		if f.IsSmall() {
			values, args := f.Float32s(), wide.Args
			for i := range args {
				args[i][j] = uint64(values[uint16(args[i][j])])
			}
		}
	}
	if r.byIndex && !b.Mixed {
		wide.First, wide.Indexes = wide.Args[0][0], r.indexes[:b.N]
		for i := range wide.Indexes {
			wide.Indexes[i] = wide.Args[i][0]
		}
	}
	return wide
}

// round gives the results in the suite's format. Integers stay as they are.
func (r *rounded) round(dst, given []uint32, m ranges.Mode) {
	if copy(dst, given); r.result.IsSmall() {
		kernel.ShortenIn(r.result, dst, r.out.Residual, m)
	}
}

// signals returns the exceptions of rounding a float32.
func (r *rounded) signals(y uint32, m ranges.Mode) block.Flags {
	f := r.result
	if !f.IsSmall() || !number.Float32.IsFinite(y) {
		return 0
	}
	size := func(y uint32) (bits uint32, exact bool) {
		var residual [1]float32
		result := [1]uint32{y}
		kernel.ShortenIn(f, result[:], residual[:], m)
		return result[0] &^ f.SignBit(), residual[0] == 0
	}
	switch bits, exact := size(y); {
	case exact:
		return 0
	case bits == f.Infinity() || y&number.Magnitude >= f.Overflow():
		return block.Overflow | block.Inexact
	case y&number.Magnitude >= f.ToFloat32(f.LeastNormal()):
		return block.Inexact
	}
	// Twice the value rounds as the value would with no limit on the exponent.
	if twice, _ := size(math.Float32bits(2 * math.Float32frombits(y))); twice == 2*f.LeastNormal() && r.tininess != results.BeforeRounding {
		return block.Inexact
	}
	return block.Underflow | block.Inexact
}
