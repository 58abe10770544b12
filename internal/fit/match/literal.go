package match

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// literalSteps returns the steps that give a constant in nearest. All but the first compute it, so that it
// depends on the rounding mode.
func literalSteps(x, y uint32) []string {
	steps, v := []string{fmt.Sprintf("y = bits(0x%08x)\n", y)}, number.Float32Value(y)
	sign := ""
	if math.Signbit(v) {
		sign = "-"
	}
	product := func(name, factor string) []string {
		head := fmt.Sprintf("%s = %s\n", name, factor)
		steps = append(steps, fmt.Sprintf("%sy = volatile(%s%s)*%[3]s\n", head, sign, name))
		if sign != "" {
			steps = append(steps, fmt.Sprintf("%sy = -(volatile(%s)*%[2]s)\n", head, name))
		}
		return steps
	}
	switch {
	case math.IsInf(v, 0):
		return product("huge", "0x1p100")
	case v == 0:
		return product("tiny", "0x1p-100")
	case math.IsNaN(v) || math.Abs(v) < 0x1p-60:
		return steps
	}
	for _, operator := range []string{"+", "-"} {
		const tiny = "tiny = 0x1p-100\n"
		if x == fit.One { // this one serves -1 too
			steps = append(steps, fmt.Sprintf("%sy = %v*x %s tiny*x\n", tiny, float32(v), operator))
		}
		steps = append(steps, fmt.Sprintf("%sy = %v %s volatile(tiny)\n", tiny, float32(v), operator))
		if sign != "" {
			steps = append(steps, fmt.Sprintf("%sy = -(%v %s volatile(tiny))\n", tiny, float32(-v), operator))
		}
	}
	return steps
}

// literalsFor returns the candidates without a kernel that might give a probe's outputs.
func (m *matcher) literalsFor(p *probe) (all []*candidate, err error) {
	steps := []string{"y = x\n", "y = quiet(x)\n"}
	if y := p.out[ranges.Nearest]; y[0] == y[len(y)-1] {
		steps = append(steps, literalSteps(p.in[0], y[0])...)
	}
	for _, text := range steps {
		if m.literals[text] == nil {
			c, err := newCandidate(proposal.Proposal{Steps: text, Inputs: ranges.Span(0, 1<<32), Checked: true}, m.noScope)
			if err != nil {
				return nil, err
			}
			c.literal, m.literals[text] = true, c
		}
		all = append(all, m.literals[text])
	}
	return all, nil
}
