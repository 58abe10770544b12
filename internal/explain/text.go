package explain

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const lineWidth = 110

// page is text in sections of wrapped sentences.
type page struct{ strings.Builder }

func (p *page) heading(format string, args ...any) { fmt.Fprintf(p, "\n"+format+"\n", args...) }

func (p *page) say(format string, args ...any) {
	line := " "
	for word := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		if len(line)+len(word) >= lineWidth {
			fmt.Fprintln(p, line)
			line = "   "
		}
		line += " " + word
	}
	fmt.Fprintln(p, line)
}

// valueText returns an input as people write it.
func valueText(index uint64) string {
	x := number.Float32Value(uint32(index))
	if fraction, exponent := math.Frexp(math.Abs(x)); fraction == 0.5 && (exponent < -3 || exponent > 11) {
		return fmt.Sprintf("%s2^%d", strings.Repeat("-", int(count(x < 0))), exponent-1)
	}
	return suites.Float32.Decimal(uint64(uint32(index)))
}

func spanText(v ranges.Interval) string {
	end := v.Hi
	if end%number.SignBit == 0 || !number.Float32.IsFinite(uint32(end)) {
		end--
	}
	return fmt.Sprintf("%s to %s (%s)", valueText(v.Lo), valueText(end), v)
}

// WriteText writes the explanation in sentences.
func (e *Explanation) WriteText(w io.Writer) error {
	var p page
	fmt.Fprintf(&p, "%s of %s, on %s in mode %s\n  %s\n", e.Function, e.Candidate.Source, e.Ranges, words.List(e.Modes), e.Candidate.Origin)
	p.heading("Accuracy")
	if e.Misrounded == 0 {
		p.say("All %s are correctly rounded, so they hold no trace of the method.", words.Plural(e.Inputs, "result"))
	} else {
		p.say("%s of %s are not correctly rounded.", words.Count(e.Misrounded), words.Plural(e.Inputs, "result"))
		if e.Wild > 0 {
			p.say("%s of them are nowhere near the true value, and nothing is inferred from those; a sweep lists them.", words.Count(e.Wild))
		}
		e.writeSplits(&p)
	}
	for _, piece := range e.Pieces {
		p.heading("From %s", spanText(piece.Inputs))
		piece.write(&p)
	}
	e.writeRounding(&p)
	e.writeSymmetry(&p)
	if e.Difference != nil {
		e.Difference.write(&p)
	}
	e.writeShipped(&p)
	_, err := io.WriteString(w, p.String())
	return err
}

func (e *Explanation) writeSplits(p *page) {
	p.heading("Changes of method")
	for _, s := range e.Splits {
		place := fmt.Sprintf("At %s (%s)", valueText(uint64(s.At)), s.At)
		if s.Kind == Tiny {
			place += ", the tiny threshold"
		} else if s.Within.Count() > 1 {
			place += fmt.Sprintf(", the roundest input in %s", s.Within)
		}
		p.say("%s: %s.", place, s.Evidence)
	}
	for _, d := range e.Doubts {
		p.say("Cannot tell whether the method changes between %s and %s (%s): %s, but an intermediate result that crosses a power of two can do that.",
			valueText(d.Within.Lo), valueText(d.Within.Hi), d.Within, d.Evidence)
	}
	for _, c := range e.Combs {
		p.say("From %s the error jumps %d times, as it does with a table or a range reduction: cannot tell which jumps are changes of method.",
			spanText(c.Inputs), c.Jumps)
	}
	if len(e.Searched) == 0 {
		p.say("Cannot tell whether the error jumps: too few results can be averaged.")
		return
	}
	for _, sign := range []uint64{0, number.SignBit} {
		if part := e.Searched.Intersect(ranges.Span(sign, sign+number.SignBit)); len(part) > 0 {
			other := strings.Repeat("other ", int(count(len(e.Splits)+len(e.Doubts)+len(e.Combs) > 0)))
			p.say("No %sjump shows from %s. Outside that, or where two methods err alike, cannot tell.", other, spanText(part.Bounds()))
		}
	}
}

func (piece Piece) write(p *page) {
	if last := piece.Last; last.Operation == "" {
		p.say("Cannot tell the last operation: %s.", last.Evidence)
	} else {
		p.say("The last operation is %s: %s.", last.Operation.Words(), last.Evidence)
	}
	if smooth := piece.Smooth; smooth.Shape != "" {
		p.say("Smooth error: %s.", smooth.Evidence)
	} else {
		p.say("Cannot tell the degree from the smooth error: %s.", smooth.Evidence)
	}
}

func (r Rounding) sentence() string {
	var like []string
	for _, m := range r.Like {
		like = append(like, m.String())
	}
	verdict := map[string]string{
		Follows:  "It follows the rounding mode",
		Reverses: "It follows the rounding mode with up and down swapped",
		Ignores:  "It ignores the rounding mode, or sets nearest itself, which outputs cannot tell apart",
		SetsOwn:  "It sets its own rounding, " + strings.Join(like, " or "),
		Fixed:    "It ignores the rounding mode or sets its own, and cannot tell which",
		"":       "Cannot tell whether it follows the rounding mode",
	}[r.Verdict]
	return fmt.Sprintf("%s: %s.", verdict, r.Evidence)
}

func (e *Explanation) writeRounding(p *page) {
	p.heading("Rounding mode")
	if !slices.ContainsFunc(e.Pieces, func(piece Piece) bool {
		return piece.Rounding.Verdict != "" && piece.Rounding.Verdict != e.Rounding.Verdict
	}) {
		p.say("%s", e.Rounding.sentence())
		return
	}
	for _, piece := range e.Pieces {
		p.say("From %s: %s", spanText(piece.Inputs), piece.Rounding.sentence())
	}
}

func (e *Explanation) writeSymmetry(p *page) {
	p.heading("Symmetry")
	s := e.Symmetry
	if s == nil {
		p.say("Cannot tell: the function has none, or the source lacks the negatives of these inputs or the mirrored mode.")
		return
	}
	var counts []string
	for _, m := range e.Modes {
		if n := s.Asymmetric[m]; n > 0 {
			counts = append(counts, fmt.Sprintf("%s in mode %s", words.Count(n), m))
		}
	}
	pairs := words.Plural(s.Pairs, "pair")
	switch s.Holds {
	case Always:
		mirror := strings.Repeat(", with up mirroring down", int(count(s.Kind == suites.Odd && slices.Contains(e.Modes, ranges.Up))))
		p.say("It is %s on all %s of x and -x%s.", s.Kind, pairs, mirror)
	case SameMode:
		p.say("It is odd within each mode on all %s, as when the sign is put back last. Correct rounding would have up mirror down.", pairs)
	default:
		verdict := map[string]string{InNearest: "It is %s only in mode nearest", Broken: "It is not %s"}[s.Holds]
		p.say(verdict+": of %s, those that break it are %s, the first at %s.", s.Kind, pairs, words.List(counts), s.First)
	}
}

func (g *Gap) direction() string {
	text := fmt.Sprintf("higher on %s and lower on %s, by at most %s", words.Count(g.Higher), words.Count(g.Lower), words.Plural(g.MostSteps, "step"))
	if nans := g.Count - g.Higher - g.Lower; nans > 0 {
		text += fmt.Sprintf(", and one of the two is a NaN on %s", words.Count(nans))
	}
	return text
}

func (d *Difference) write(p *page) {
	const mostStretches = 6
	p.heading("Against %s", d.Reference.Source)
	for _, m := range d.Modes {
		if m.Count == 0 {
			p.say("In mode %s they agree on all %s.", m.Mode, words.Plural(d.Inputs, "input"))
			continue
		}
		p.say("In mode %s they differ on %s, from %s. The candidate is %s. It is correctly rounded on %s of them, and the reference on %s.",
			m.Mode, words.Plural(m.Count, "input"), spanText(m.Within), m.direction(), words.Count(m.CandidateCorrect), words.Count(m.ReferenceCorrect))
		if len(m.Stretches) < 2 || m.Mode != d.Modes[0].Mode {
			continue
		}
		for _, g := range m.Stretches[:min(len(m.Stretches), mostStretches)] {
			p.say("- From %s: %s.", spanText(g.Within), g.direction())
		}
		if more := len(m.Stretches) - mostStretches; more > 0 {
			p.say("- The JSON has %d more.", more)
		}
	}
}

func (e *Explanation) writeShipped(p *page) {
	p.heading("Shipped recordings")
	var others []string
	for _, m := range e.Shipped {
		if m.Equal {
			p.say("It equals shipped:%s on all %s compared, in mode %s.", m.Name, words.Plural(m.Inputs.Count(), "input"), words.List(m.Modes))
		} else {
			others = append(others, "shipped:"+m.Name)
		}
	}
	if len(others) > 0 {
		p.say("It differs from %s.", words.List(others))
	} else if len(e.Shipped) == 0 {
		p.say("No recording of a library has these inputs and modes.")
	}
}
