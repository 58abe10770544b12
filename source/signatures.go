package source

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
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
	case session.BareName(spec.CName()) == "modf": // math.Modf has the integer first
		return types, 1 - wanted
	}
	return types, wanted
}

// goSignature returns the type of a function, given that of its floats. An integer beside a float is an int.
func goSignature(spec suites.Spec, float func(suites.Type) reflect.Type) reflect.Type {
	inGo := func(types []suites.Type) (list []reflect.Type) {
		for _, t := range types {
			switch {
			case number.Of(t).IsFloat():
				list = append(list, float(t))
			case t == suites.Int32 && len(types) > 1:
				list = append(list, reflect.TypeFor[int]())
			default:
				list = append(list, goTypes[t])
			}
		}
		return list
	}
	results, _ := goResults(spec)
	return reflect.FuncOf(inGo(spec.Args), inGo(results), false)
}

// asSignature converts f to the wanted type, or to one that has another integer in place of its last. That may be wider, and
// a long may be an int32.
func asSignature(f any, wanted reflect.Type, spec suites.Spec) (any, bool) {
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
		if f, ok := convert(f, reflect.FuncOf(in, out, false)); ok {
			return f, true
		}
	}
	return nil, false
}

func bindSignature(f any, spec suites.Spec) (loop, error) {
	wanted := goSignature(spec, func(t suites.Type) reflect.Type { return goTypes[t] })
	converted, ok := asSignature(f, wanted, spec)
	if !ok {
		return nil, wrongType(f, spec, wanted)
	}
	for _, try := range []func(any, suites.Spec) loop{signatureLoop[float32], signatureLoop[uint16]} {
		if l := try(converted, spec); l != nil {
			return l, nil
		}
	}
	return nil, fmt.Errorf("a %T cannot be called", f)
}

func signatureLoop[F float](f any, spec suites.Spec) loop {
	_, at := goResults(spec)
	shift := 32 * uint(spec.Part)
	switch f := f.(type) {
	case func(F) (F, F):
		return unaryLoop(func(x F) F {
			first, second := f(x)
			if at == 0 {
				return first
			}
			return second
		})
	case func(F) uint64:
		return unaryLoop(func(x F) uint32 { return uint32(f(x) >> shift) })
	case func(uint64) F:
		return unaryLoop(f)
	}
	for _, try := range []func(any, suites.Spec) loop{integerLoop[F, int], integerLoop[F, int32], integerLoop[F, int64]} {
		if l := try(f, spec); l != nil {
			return l
		}
	}
	return nil
}

type integer interface{ int | int32 | int64 }

func integerLoop[F float, N integer](f any, spec suites.Spec) loop {
	second, shift := spec.Part == 1, 32*uint(spec.Part)
	either := func(y F, n N) uint32 {
		if second {
			return narrowed(int64(n))
		}
		return bitsOf(y)
	}
	switch f := f.(type) {
	case func(N) F:
		return unaryLoop(func(n int64) F { return f(N(n)) })
	case func(F) N:
		return unaryLoop(func(x F) uint32 { return uint32(int64(f(x)) >> shift) })
	case func(F) (F, N):
		return unaryLoop(func(x F) uint32 { return either(f(x)) })
	case func(x, y F) (F, N):
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = either(f(valueOf[F](b.Args[i][0]), valueOf[F](b.Args[i][1])))
			}
		}
	case func(F, N) F:
		integer := number.Of(spec.Args[1])
		return func(b *block.Block, out []uint32) {
			for i := range out {
				out[i] = bitsOf(f(valueOf[F](b.Args[i][0]), N(integer.Extend(b.Args[i][1]))))
			}
		}
	}
	return nil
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
	wanted = goSignature(spec, func(suites.Type) reflect.Type { return reflect.TypeFor[float64]() })
	f, _ = asSignature(f, wanted, spec)
	if f, ok := f.(func(float64) (float64, float64)); ok {
		_, at := goResults(spec)
		return func(args block.Args) float64 {
			first, second := f(spec.Args[0].Value(args[0]))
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
	value := number.Of(spec.Args[0]).Value
	either := func(y float64, n N) float64 { return [...]float64{y, float64(narrowed(int64(n)))}[spec.Part] }
	switch f := f.(type) {
	case func(float64) (float64, N):
		return func(args block.Args) float64 { return either(f(value(args[0]))) }
	case func(x, y float64) (float64, N):
		return func(args block.Args) float64 { return either(f(value(args[0]), value(args[1]))) }
	case func(float64, N) float64:
		integer := number.Of(spec.Args[1])
		return func(args block.Args) float64 { return f(value(args[0]), N(integer.Extend(args[1]))) }
	}
	return nil
}
