package source

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// This file binds the Go functions that are not plain, as [session.IsPlain] has it. Where C writes a result through a
// pointer, Go returns it.

// goResults returns a function's results in Go's order, and which of them a suite checks.
func goResults(spec suites.Spec) (types []suites.Type, wanted int) {
	c := session.CallOf(spec)
	types, wanted = append([]suites.Type{c.Returns}, c.Written...), c.Wanted
	switch {
	case c.Returns == suites.Void:
		return types[1:], wanted - 1
	case spec.CName() == suites.Modf.Name(): // math.Modf has the integer first
		return types, 1 - wanted
	}
	return types, wanted
}

// goSignature returns the type of a function whose floats are of one type. An integer beside a float is an int.
func goSignature(spec suites.Spec, float reflect.Type) reflect.Type {
	convert := func(types []suites.Type) (list []reflect.Type) {
		for _, t := range types {
			switch {
			case t == suites.Float32:
				list = append(list, float)
			case t == suites.Int32 && len(types) > 1:
				list = append(list, reflect.TypeFor[int]())
			default:
				list = append(list, goTypes[t])
			}
		}
		return list
	}
	results, _ := goResults(spec)
	return reflect.FuncOf(convert(spec.Args), convert(results), false)
}

// asSignature converts f to the wanted type, or to one that has another integer in place of its last. That may be wider, and
// a long may be an int32.
func asSignature(f any, wanted reflect.Type, spec suites.Spec) (any, bool) {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		return nil, false
	}
	others := []reflect.Type{reflect.TypeFor[int64]()}
	mayBeNarrow := !slices.Contains(spec.Args, suites.Int64) && !slices.Contains(spec.Results, suites.Int64)
	if mayBeNarrow {
		others = append(others, reflect.TypeFor[int32]())
	}
	if mayBeNarrow || strconv.IntSize == 64 {
		others = append(others, reflect.TypeFor[int]())
	}
	for _, integer := range others {
		in, out := slices.Collect(wanted.Ins()), slices.Collect(wanted.Outs())
		for _, types := range [][]reflect.Type{in, out} {
			if last := &types[len(types)-1]; (*last).Kind() == reflect.Int || (*last).Kind() == reflect.Int64 {
				*last = integer
			}
		}
		if t := reflect.FuncOf(in, out, false); v.CanConvert(t) {
			return v.Convert(t).Interface(), true
		}
	}
	return nil, false
}

func bindSignature(f any, spec suites.Spec) (loop, error) {
	wanted := goSignature(spec, reflect.TypeFor[float32]())
	converted, ok := asSignature(f, wanted, spec)
	if !ok {
		return nil, fmt.Errorf("%s needs a %s that is not nil, and this is %T", spec.CName(), wanted, f)
	}
	_, at := goResults(spec)
	shift := 32 * uint(spec.Part)
	switch f := converted.(type) {
	case func(float32) (float32, float32):
		return unaryLoop(func(x float32) float32 {
			first, second := f(x)
			if at == 0 {
				return first
			}
			return second
		}), nil
	case func(float32) uint64:
		return unaryLoop(func(x float32) uint32 { return uint32(f(x) >> shift) }), nil
	case func(uint64) float32:
		return unaryLoop(f), nil
	}
	for _, try := range []func(any, suites.Spec) loop{integerLoop[int], integerLoop[int32], integerLoop[int64]} {
		if l := try(converted, spec); l != nil {
			return l, nil
		}
	}
	return nil, fmt.Errorf("a %T cannot be called", f)
}

type integer interface{ int | int32 | int64 }

func integerLoop[N integer](f any, spec suites.Spec) loop {
	second, shift := spec.Part == 1, 32*uint(spec.Part)
	either := func(y float32, n N) uint32 {
		if second {
			return narrowed(int64(n))
		}
		return math.Float32bits(y)
	}
	switch f := f.(type) {
	case func(N) float32:
		return unaryLoop(func(n int64) float32 { return f(N(n)) })
	case func(float32) N:
		return unaryLoop(func(x float32) uint32 { return uint32(int64(f(x)) >> shift) })
	case func(float32) (float32, N):
		return unaryLoop(func(x float32) uint32 { return either(f(x)) })
	case func(x, y float32) (float32, N):
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = either(f(valueOf[float32](b.Args[i][0]), valueOf[float32](b.Args[i][1])))
			}
		}
	case func(float32, N) float32:
		unused := unusedBits(spec.Args[1])
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = bitsOf(f(valueOf[float32](b.Args[i][0]), N(int64(b.Args[i][1]<<unused)>>unused)))
			}
		}
	}
	return nil
}

// unusedBits returns how many of a word's high bits an integer argument leaves.
func unusedBits(t suites.Type) uint {
	if t == suites.Int32 {
		return 32
	}
	return 0
}

// narrowed returns an integer as C's int. One that is too large keeps its sign and its low bits, which may be a right
// quotient, and stays too large to be an exponent or a sign.
func narrowed(n int64) uint32 {
	if n != int64(int32(n)) {
		n = n%(1<<30) + (n>>63|1)<<30
	}
	return uint32(n)
}

// givesNarrowLong reports whether a bound function has 32 bits for a long.
func givesNarrowLong(f any, spec suites.Spec) bool {
	return session.CallOf(spec).Returns == suites.Long && reflect.TypeOf(f).Out(0).Bits() == 32
}

// bindWideSignature returns what gives the checked part of a float64 function's results. An integer comes as its bits.
func bindWideSignature(f any, spec suites.Spec) (call func(block.Args) float64, wanted reflect.Type) {
	wanted = goSignature(spec, reflect.TypeFor[float64]())
	f, _ = asSignature(f, wanted, spec)
	if f, ok := f.(func(float64) (float64, float64)); ok {
		_, at := goResults(spec)
		return func(args block.Args) float64 {
			first, second := f(suites.Float32.Value(args[0]))
			return [...]float64{first, second}[at]
		}, wanted
	}
	for _, try := range []func(any, suites.Spec) func(block.Args) float64{wideCall[int], wideCall[int32], wideCall[int64]} {
		if call = try(f, spec); call != nil {
			break
		}
	}
	return call, wanted
}

func wideCall[N integer](f any, spec suites.Spec) func(block.Args) float64 {
	value := suites.Float32.Value
	either := func(y float64, n N) float64 { return [...]float64{y, float64(narrowed(int64(n)))}[spec.Part] }
	switch f := f.(type) {
	case func(float64) (float64, N):
		return func(args block.Args) float64 { return either(f(value(args[0]))) }
	case func(x, y float64) (float64, N):
		return func(args block.Args) float64 { return either(f(value(args[0]), value(args[1]))) }
	case func(float64, N) float64:
		unused := unusedBits(spec.Args[1])
		return func(args block.Args) float64 { return f(value(args[0]), N(int64(args[1]<<unused)>>unused)) }
	}
	return nil
}
