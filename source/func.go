package source

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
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
// A float16 or a bfloat16 is its bits in a uint16, and an 8-bit float in a uint8. A type that is defined as one of those,
// or is a struct of one alone, serves too. Their conversions also take slices, as in func(dst []uint16, x []float32).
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
		// This is no missing function, since a sweep of them all would then not say why.
		if small := session.SmallType(s.Spec()); small != "" {
			return nil, fmt.Errorf("the package math has no %s; to compute a function in float32 and then round it, name float32:go", small)
		}
		if s.GoFunc() == nil {
			return nil, fmt.Errorf("%w: Go's math package lacks %s; choose another function or source", session.ErrLacks, s.Spec().CName())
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
	size := merging.CellSize(s.request.Suite.Size())
	cell := &s.warm[b.First/size]
	met, *cell = *cell, true
	// A cell of 16-bit arguments has many binades of them, which its first two rows run through.
	return met && (b.First%size >= 2<<16 || !number.Of(s.request.Suite.Spec().Args[0]).IsSmall())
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
	suites.Float16: reflect.TypeFor[uint16](), suites.BFloat16: reflect.TypeFor[uint16](),
	suites.E4M3: reflect.TypeFor[uint8](), suites.E5M2: reflect.TypeFor[uint8](),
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
	in, lists := []reflect.Type{}, []reflect.Type{reflect.SliceOf(goTypes[spec.Result])}
	for _, t := range spec.Args {
		in, lists = append(in, goTypes[t]), append(lists, reflect.SliceOf(goTypes[t]))
	}
	scalar := reflect.FuncOf(in, []reflect.Type{goTypes[spec.Result]}, false)
	if f, ok := convert(f, scalar); ok {
		if l := scalarLoop(f); l != nil {
			return l, nil, nil
		}
	}
	if f, ok := convert(f, reflect.FuncOf(lists, nil, false)); ok {
		if r := newSliceRunner(f, len(in)); r != nil {
			return nil, r, nil
		}
	}
	err := wrongType(f, spec, scalar)
	if t := reflect.TypeOf(f); t != nil && t.Kind() == reflect.Func && t.NumIn() > 0 && t.In(0).Kind() == reflect.Slice {
		err = fmt.Errorf("%w; a function of slices must be a %s, with the results first", err, reflect.FuncOf(lists, nil, false))
	}
	return nil, nil, err
}

func wrongType(f any, spec suites.Spec, wanted reflect.Type) error {
	err := fmt.Errorf("%s needs a %s that is not nil, and this is %T", spec.CName(), wanted, f)
	t := reflect.TypeOf(f)
	if !session.IsSmall(spec.Args[0]) || t == nil || t.Kind() != reflect.Func || t.NumIn() == 0 {
		return err
	}
	if first := t.In(0); first == reflect.TypeFor[float32]() || first == reflect.TypeFor[[]float32]() {
		return fmt.Errorf("%w; to round its results to %s, give source.InFloat32(source.Func(f))", err, spec.Args[0])
	}
	return err
}

func scalarLoop(f any) loop {
	for _, try := range []func(any) loop{
		loopFrom[float32], loopFrom[float64], loopFrom[int32], loopFrom[uint32], loopFrom[uint16], loopFrom[uint8],
		severalLoop[float32], severalLoop[uint16],
	} {
		if l := try(f); l != nil {
			return l
		}
	}
	return nil
}

func severalLoop[F float](f any) loop {
	switch f := f.(type) {
	case func(x, y F) F:
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = bitsOf(f(valueOf[F](b.Args[i][0]), valueOf[F](b.Args[i][1])))
			}
		}
	case func(x, y, z F) F:
		return func(b *block.Block, out []uint32) {
			for i := range out {
				a := &b.Args[i]
				out[i] = bitsOf(f(valueOf[F](a[0]), valueOf[F](a[1]), valueOf[F](a[2])))
			}
		}
	}
	return nil
}

type (
	float    interface{ float32 | uint16 } // the formats that have functions
	result   interface{ float | int32 | uint32 | uint8 }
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
	case func(A) uint16:
		return unaryLoop(f)
	case func(A) uint8:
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

func bitsOf[R result](value R) uint32 {
	if unsafe.Sizeof(value) < 4 {
		return uint32(value)
	}
	return *(*uint32)(unsafe.Pointer(&value))
}
