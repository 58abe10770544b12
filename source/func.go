package source

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Func returns a Go function as a source. Its types are the suite's, such as func(float32) float32; a 16.16 value is an
// int32. A function of float32 slices, func(dst, x []float32) or func(dst, x, y []float32), is run at varied lengths,
// offsets and positions. Several results are returned as the math package returns them, and a signed integer beside a
// float32 may be an int, an int32 or an int64 that is wide enough.
//
// It is called from several goroutines at once, with the rounding mode really set. A goroutine that it starts runs in
// nearest.
func Func(f any) Source {
	return goFunc{name: nameOf(f), pick: func(*suites.Suite) (any, error) { return f, nil }}
}

func nameOf(f any) string {
	name := "func"
	if v := reflect.ValueOf(f); v.Kind() == reflect.Func && !v.IsNil() {
		name = runtime.FuncForPC(v.Pointer()).Name()
	}
	return name[strings.LastIndex(name, "/")+1:]
}

func goOrigin() results.Origin {
	origin := session.Host()
	origin.Version = runtime.Version()
	session.NoteSetting(&origin, "GODEBUG", ",")
	return origin
}

// catchPanic is deferred around calls of a user's function.
func catchPanic(err *error) {
	if p := recover(); p != nil {
		*err = &results.Fault{Kind: results.Panic, Detail: fmt.Sprint(p)}
	}
}

// Go returns Go's math package as a source: float32(math.Asin(float64(x))) for asinf.
func Go() Source {
	return goFunc{name: "go", library: "math", traits: session.Traits{Named: true}, pick: func(s *suites.Suite) (any, error) {
		if s.GoFunc() == nil {
			return nil, fmt.Errorf("%w: Go's math package lacks %s", session.ErrLacks, s.Spec().CName())
		}
		if narrows(s) {
			return loop(narrowOnCPU), nil
		}
		return s.GoFunc(), nil
	}}
}

type goFunc struct {
	name    string
	library string // the package, if it is not the function that the origin names
	traits  session.Traits
	pick    func(*suites.Suite) (any, error)
}

func (g goFunc) String() string { return g.name }

func (g goFunc) Traits() session.Traits { return g.traits }

func (g goFunc) Open(_ context.Context, request *session.Request) (session.Session, error) {
	f, err := g.pick(request.Suite)
	if err != nil {
		return nil, err
	}
	s := &funcSession{request: request}
	if s.loop, s.slices, err = bind(f, request.Suite.Spec()); err != nil {
		return nil, fmt.Errorf("%s: %w", g.name, err)
	}
	if err := fenv.Prove(request.State(ranges.Nearest)); err != nil {
		return nil, err
	}
	origin := goOrigin()
	if origin.Library = g.library; g.library == "" {
		origin.Symbol = g.name
	}
	if givesNarrowLong(f, request.Suite.Spec()) {
		session.NoteNarrowLong(&origin)
	}
	s.info = session.Info{Side: results.Side{Source: g.name, Origin: origin}, Modes: fenv.Modes(), Live: true}
	if s.slices != nil {
		s.info.Lanes, s.warmBeside = session.UsualLanes, map[block.Args]bool{}
	}
	return s, nil
}

type funcSession struct {
	request *session.Request
	info    session.Info
	loop    loop
	slices  *sliceRunner
	// warm[cell] says that the function has met inputs like these in the default state.
	warm       [1 << 9]bool
	warmBeside map[block.Args]bool // the same for the neighbours in mixed blocks
}

func (s *funcSession) Info() session.Info { return s.info }
func (s *funcSession) Close() error       { return nil }

func (s *funcSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) (err error) {
	defer catchPanic(&err)
	if s.slices != nil {
		s.slices.load(b)
		out.HasMoved = true
	}
	// A table that the function builds on first use must not be built in a directed mode.
	if !s.warmed(b) && s.request.State(modes[0]) != (fenv.State{}) {
		if err := s.run(fenv.State{}, b, out.Bits[modes[0]], out.Moved[modes[0]]); err != nil {
			return err
		}
	}
	for _, m := range modes {
		if err := s.run(s.request.State(m), b, out.Bits[m], out.Moved[m]); err != nil {
			return err
		}
	}
	return nil
}

// warmed reports whether inputs like a block's have been met before.
func (s *funcSession) warmed(b *block.Block) (met bool) {
	if b.Mixed {
		met, s.warmBeside[b.Args[0]] = s.warmBeside[b.Args[0]], true
		return met
	}
	cell := &s.warm[b.First/merging.CellSize(s.request.Suite.Size())]
	met, *cell = *cell, true
	return met
}

func (s *funcSession) run(state fenv.State, b *block.Block, out, moved []uint32) error {
	if s.slices != nil {
		return session.ControlFault(fenv.Run(state, func() { s.slices.run(out, moved) }))
	}
	return session.ControlFault(fenv.Run(state, func() { s.loop(b, out) }))
}

// A loop calls a function on each input of a block.
type loop func(b *block.Block, out []uint32)

var goTypes = map[suites.Type]reflect.Type{
	suites.Float32: reflect.TypeFor[float32](), suites.Float64: reflect.TypeFor[float64](),
	suites.Int32: reflect.TypeFor[int32](), suites.Uint32: reflect.TypeFor[uint32](), suites.Fixed: reflect.TypeFor[int32](),
	suites.Int64: reflect.TypeFor[int64](), suites.Uint64: reflect.TypeFor[uint64](), suites.Long: reflect.TypeFor[int64](),
}

// bind checks f against the suite's types, and returns one of the two ways to run it.
func bind(f any, spec suites.Spec) (loop, *sliceRunner, error) {
	if l, ok := f.(loop); ok {
		return l, nil, nil
	}
	if !session.IsPlain(spec) {
		l, err := bindSignature(f, spec)
		return l, nil, err
	}
	var in []reflect.Type
	for _, t := range spec.Args {
		in = append(in, goTypes[t])
	}
	scalar := reflect.FuncOf(in, []reflect.Type{goTypes[spec.Result]}, false)
	sliced := reflect.FuncOf(slices.Repeat([]reflect.Type{reflect.TypeFor[[]float32]()}, len(in)+1), nil, false)
	switch v := reflect.ValueOf(f); {
	case v.Kind() != reflect.Func || v.IsNil():
	case v.CanConvert(scalar):
		if l := scalarLoop(v.Convert(scalar).Interface()); l != nil {
			return l, nil, nil
		}
	case v.CanConvert(sliced) && spec.Result == suites.Float32 && spec.Args[0] == suites.Float32:
		return nil, newSliceRunner(v.Convert(sliced).Interface(), len(in)), nil
	}
	return nil, nil, fmt.Errorf("%s needs a %s that is not nil, and this is %T", spec.Function, scalar, f)
}

func scalarLoop(f any) loop {
	switch f := f.(type) {
	case func(x, y float32) float32:
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = bitsOf(f(valueOf[float32](b.Args[i][0]), valueOf[float32](b.Args[i][1])))
			}
		}
	case func(x, y, z float32) float32:
		return func(b *block.Block, out []uint32) {
			for i := range out {
				a := &b.Args[i]
				out[i] = bitsOf(f(valueOf[float32](a[0]), valueOf[float32](a[1]), valueOf[float32](a[2])))
			}
		}
	}
	for _, try := range []func(any) loop{loopFrom[float32], loopFrom[float64], loopFrom[int32], loopFrom[uint32]} {
		if l := try(f); l != nil {
			return l
		}
	}
	return nil
}

type (
	result   interface{ float32 | int32 | uint32 }
	argument interface {
		result | float64 | int64 | uint64
	}
)

func loopFrom[A argument](f any) loop {
	switch f := f.(type) {
	case func(A) float32:
		return unaryLoop(f)
	case func(A) int32:
		return unaryLoop(f)
	case func(A) uint32:
		return unaryLoop(f)
	}
	return nil
}

// Were this inlined, the compiler would copy the closure with valueOf and bitsOf left as calls.
//
//go:noinline
func unaryLoop[A argument, R result](f func(A) R) loop {
	return func(b *block.Block, out []uint32) {
		if args := b.Args; args != nil {
			for i := range out {
				out[i] = bitsOf(f(valueOf[A](args[i][0])))
			}
			return
		}
		for i := range out {
			out[i] = bitsOf(f(valueOf[A](b.First + uint64(i))))
		}
	}
}

// valueOf and bitsOf move bits with no conversion, which would quiet a signalling NaN.
func valueOf[A argument](bits uint64) A { return *(*A)(unsafe.Pointer(&bits)) }
func bitsOf[R result](value R) uint32   { return *(*uint32)(unsafe.Pointer(&value)) }
