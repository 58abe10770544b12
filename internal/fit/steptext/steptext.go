// Package steptext writes and edits the text of a model's steps.
package steptext

import (
	"fmt"
	"strconv"
	"strings"
)

// Step is one line, "Name = Expression".
type Step struct{ Name, Expression string }

// Steps are in the order in which they run.
type Steps []Step

// Let adds a step, and returns its name.
func (s *Steps) Let(name, expression string) string {
	*s = append(*s, Step{name, expression})
	return name
}

// Letf is Let with a format.
func (s *Steps) Letf(name, format string, args ...any) string {
	return s.Let(name, fmt.Sprintf(format, args...))
}

func (s Steps) String() string {
	var b strings.Builder
	for _, step := range s {
		fmt.Fprintf(&b, "%s = %s\n", step.Name, step.Expression)
	}
	return b.String()
}

// Hex returns v as a hex float that Go, C and model files all read.
func Hex(v float64) string {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'x', -1, 64), "p")
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf("%sp%+d", digits, power)
}

// Float32 returns v rounded to float32, in hex, with its decimal in a comment.
func Float32(v float64) string { return fmt.Sprintf("%s # %v", Hex(float64(float32(v))), float32(v)) }

// Float64 returns v in hex, with its decimal in a comment.
func Float64(v float64) string { return fmt.Sprintf("%s # %.17g", Hex(v), v) }

// Group puts an expression in parentheses, unless it is a single term.
func Group(expression string) string {
	if strings.ContainsAny(expression, "+*/") || strings.Contains(expression, " - ") {
		return "(" + expression + ")"
	}
	return expression
}

// MulAdd returns c + a·b. Here and below, a must not be a sum.
func MulAdd(a, b, c string, fused bool) string {
	if fused {
		return fmt.Sprintf("fma(%s, %s, %s)", a, b, c)
	}
	return fmt.Sprintf("%s + %s*%s", c, a, Group(b))
}

// NegMulAdd returns c - a·b.
func NegMulAdd(a, b, c string, fused bool) string {
	if fused {
		return MulAdd("-"+Group(a), b, c, true)
	}
	return fmt.Sprintf("%s - %s*%s", c, a, Group(b))
}

// MulSub returns a·b - c.
func MulSub(a, b, c string, fused bool) string {
	if fused {
		return MulAdd(a, b, "-"+Group(c), true)
	}
	return fmt.Sprintf("%s*%s - %s", a, Group(b), Group(c))
}

// Horner returns a polynomial in t by Horner's rule. The coefficients start from the constant term.
func Horner(coefficients []string, t string, fused bool) string {
	if len(coefficients) == 1 {
		return coefficients[0]
	}
	return MulAdd(t, Horner(coefficients[1:], t, fused), coefficients[0], fused)
}
