package drift

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// String gives the time in the unit that suits it.
func (m Moment) String() string {
	switch s := m.Seconds; {
	case s >= 2*86400:
		return fmt.Sprintf("%.2f days", s/86400)
	case s >= 3600:
		return fmt.Sprintf("%.2f hours", s/3600)
	case s >= 120:
		return fmt.Sprintf("%.2f minutes", s/60)
	}
	return fmt.Sprintf("%.4g s", m.Seconds)
}

// gainOfCycle shows a steady rate as the fraction that it exactly is, if that is short.
func (s Stretch) gainOfCycle() string {
	if !s.Steady {
		return fmt.Sprintf("mean %.4g", s.PerCycle)
	}
	if exact := new(big.Rat).SetFloat64(s.PerCycle).RatString(); len(exact) <= 16 {
		return exact
	}
	return fmt.Sprintf("%.6g", s.PerCycle)
}

// WriteText writes the result for a person.
func (r *Result) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s against %s, from %g: %s of %s, %s\n\n", r.Candidate, r.Reference, r.Cycles[0].Candidate,
		words.Plural(r.End.Step/r.Period, "cycle"), words.Plural(r.Period, "step"), r.End)
	if p := r.Parted; p == nil {
		text.WriteString("They never part: there is no drift.\n")
	} else {
		fmt.Fprintf(&text, "They part at step %s (%s): %g against %g.\n", words.Count(p.Step), p, p.Candidate, p.Reference)
	}
	if r.Parted != nil && len(r.Stretches) > 0 {
		rows := [][]string{{"from", "cycle", "value", "drift a cycle", "drift an hour"}}
		for _, s := range r.Stretches {
			rows = append(rows, []string{
				s.From.String(), words.Count(s.From.Step / r.Period), fmt.Sprint(s.From.Candidate), s.gainOfCycle(), fmt.Sprintf("%.6g", s.PerHour),
			})
		}
		fmt.Fprintf(&text, "\n%s\n", words.Table(rows))
	}
	fmt.Fprintf(&text, "After %s, %s is at %g and %s at %g: a drift of %.7g.\n", r.End, r.Candidate, r.End.Candidate, r.Reference, r.End.Reference, r.Drift)
	for _, a := range r.Arrivals {
		fmt.Fprintf(&text, "%g is %s, and %s.\n", a.Value, reached(r.Candidate, a.Candidate), reached(r.Reference, a.Reference))
	}
	if !r.Complete {
		text.WriteString("INCOMPLETE: the run stopped early.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func reached(name string, when *Moment) string {
	if when == nil {
		return "not reached by " + name + " in this run"
	}
	return fmt.Sprintf("reached by %s after %s (step %s)", name, when, words.Count(when.Step))
}

// WriteCSV writes a heading, a row for the start, and one for the end of each cycle.
func (r *Result) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "cycle,step,seconds,candidate,reference,drift,drift_in_cycle")
	for n := range r.Cycles {
		m, gain := r.afterCycle(n), 0.0
		if n > 0 {
			gain = r.gain(n - 1)
		}
		fmt.Fprintf(out, "%d,%d,%.12g,%g,%g,%g,%g\n", n, m.Step, m.Seconds, m.Candidate, m.Reference, m.Drift(), gain)
	}
	return out.Flush()
}
