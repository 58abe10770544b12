package model

import "unsafe"

// Chunk is how many inputs a program takes through one operation before the next, so that its registers stay in the cache.
const Chunk = 256

// lanes divides the length of every loop.
const lanes = 8

type (
	value interface{ float32 | float64 | int64 }

	// register points at up to Chunk values of one type.
	register = unsafe.Pointer

	// loop does an operation on n values. The result shares no register with an argument.
	loop func(dst, a, b, c register, n int)
)

func view[T any](r register, n int) []T { return unsafe.Slice((*T)(r), n) }

func unary[A, R value](f func(A) R) loop {
	return func(dst, a, _, _ register, n int) {
		out := view[R](dst, n)
		for i, x := range view[A](a, n) {
			out[i] = f(x)
		}
	}
}

func binary[A, B, R value](f func(A, B) R) loop {
	return func(dst, a, b, _ register, n int) {
		out, y := view[R](dst, n), view[B](b, n)
		for i, x := range view[A](a, n) {
			out[i] = f(x, y[i])
		}
	}
}

func ternary[A, T value](f func(A, T, T) T) loop {
	return func(dst, a, b, c register, n int) {
		out, y, z := view[T](dst, n), view[T](b, n), view[T](c, n)
		for i, x := range view[A](a, n) {
			out[i] = f(x, y[i], z[i])
		}
	}
}

func swapped(l loop) loop { return func(dst, a, b, c register, n int) { l(dst, b, a, c, n) } }

// The commonest operations have loops of their own, which make no call for each value.

func add[T value](dst, a, b, _ register, n int) {
	out, y := view[T](dst, n), view[T](b, n)
	for i, x := range view[T](a, n) {
		out[i] = x + y[i]
	}
}

func subtract[T value](dst, a, b, _ register, n int) {
	out, y := view[T](dst, n), view[T](b, n)
	for i, x := range view[T](a, n) {
		out[i] = x - y[i]
	}
}

func multiply[T value](dst, a, b, _ register, n int) {
	out, y := view[T](dst, n), view[T](b, n)
	for i, x := range view[T](a, n) {
		out[i] = x * y[i]
	}
}

func divide[T value](dst, a, b, _ register, n int) {
	out, y := view[T](dst, n), view[T](b, n)
	for i, x := range view[T](a, n) {
		out[i] = x / y[i]
	}
}

func negate[T value](dst, a, _, _ register, n int) {
	out := view[T](dst, n)
	for i, x := range view[T](a, n) {
		out[i] = -x
	}
}

func convert[A, R value](dst, a, _, _ register, n int) {
	out := view[R](dst, n)
	for i, x := range view[A](a, n) {
		out[i] = R(x)
	}
}

func lookUp[T value](table []T) loop {
	return func(dst, a, _, _ register, n int) {
		out := view[T](dst, n)
		for i, index := range view[int64](a, n) {
			out[i] = table[index]
		}
	}
}
