package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const mirrorPrefix = "mirror:"

// Windows returns the source that "windows:" followed by rest names. Parse reads the name of the source inside it.
func Windows(rest string, parse func(string) (source.Source, error)) (source.Source, error) {
	rest, mirror := strings.CutPrefix(rest, mirrorPrefix)
	inner, err := parse(rest)
	return windowsRules{inner, mirror}, err
}

var (
	asinCore, asinSign = classes(suites.Asin, "core"), classes(suites.Asin, "sign")
	directed           = []ranges.Mode{ranges.Zero, ranges.Up, ranges.Down}
)

// windowsResults is what ucrtbase.dll is known to return in each range of asinf: the input's bits under keep, with set.
// Only the rule for "one" is established outside nearest.
var windowsResults = map[string]struct{ keep, set uint32 }{
	"nan":    {keep: 0xffffffff, set: number.QuietBit},
	"domain": {set: 0xffc00000},
	"tiny":   {keep: 0xffffffff},
	"one":    {keep: number.SignBit, set: 0x3fc90fdb},
}

func windows(ctx context.Context, plan *runner.Plan) error {
	if !plan.Suite.Spec().SameInputs(suites.Asin.Spec()) {
		return uncovered("its rules are known only for asinf, not for %s", plan.Suite.Spec())
	}
	if plan.Environment.FlushToZero || plan.Environment.DenormalsAreZero {
		return fmt.Errorf("its rules are not established with %s", plan.Environment)
	}
	plan.Policy.NaN = cmp.Or(plan.Policy.NaN, results.NaNBits)
	asked := inputsOr(plan.Ranges, plan.Suite)
	leave := func(modes []ranges.Mode, why string, names ...string) {
		modes = slices.DeleteFunc(slices.Clone(modes), func(m ranges.Mode) bool { return !slices.Contains(modesOr(plan.Modes), m) })
		if len(modes) == 0 {
			return
		}
		// The limit does not depend on the inputs asked for, so that a part of a sweep has the policy of the whole.
		plan.Policy.Limits = append(plan.Policy.Limits, results.Limit{
			Scope: results.Scope{Inputs: classes(plan.Suite, names...), Modes: modes}, Unjudged: true, Where: "where Windows' result is not known",
		})
		names = slices.DeleteFunc(names, func(name string) bool { return len(asked.Intersect(classes(plan.Suite, name))) == 0 })
		if len(names) > 0 {
			plan.Notes = append(plan.Notes, fmt.Sprintf("not judged: %s in %s, since %s", words.List(names), words.List(modes), why))
		}
	}
	const unestablished = "outside nearest only the rule for ±1 is established"
	if plan.Reference == nil {
		plan.Reference = windowsRules{plan.Candidate, true}
		leave(ranges.AllModes(), "only a recording can say what Windows returns there (give one with --ref)", "core")
		leave(directed, unestablished, "nan", "domain", "tiny", "sign")
	} else {
		given := *plan
		given.Candidate, plan.Reference = plan.Reference, windowsRules{inner: plan.Reference}
		info, err := engine.Inspect(ctx, given)
		if err != nil {
			return err
		}
		lacking := slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return slices.Contains(info.Modes, m) })
		leave(lacking, "the reference lacks the mode", "core", "sign")
		if lacksSign(asked, info.Coverage) {
			leave(directed, unestablished, "nan", "domain", "tiny", "sign")
		} else {
			leave(directed, unestablished, "nan", "domain", "tiny")
		}
	}
	plan.Policy.Limits = append(plan.Policy.Limits, results.Limit{}) // so that the policy's text ends with what is required
	if !plan.Policy.Flags && len(asked.Intersect(classes(plan.Suite, "domain"))) > 0 {
		plan.Notes = append(plan.Notes, "not judged: errno, which Windows sets in domain (--flags checks it)")
	}
	return nil
}

// windowsRules is Windows' asinf as a reference. It takes core and sign from inner, and makes sign from core where inner
// lacks it.
type windowsRules struct {
	inner  source.Source
	mirror bool // inner is the candidate itself, so sign is always made from core
}

func (w windowsRules) String() string {
	if w.mirror {
		return "windows:" + mirrorPrefix + w.inner.String()
	}
	return "windows:" + w.inner.String()
}

func (w windowsRules) Traits() session.Traits {
	inner := session.TraitsOf(w.inner)
	return session.Traits{Named: inner.Named, Native: inner.Native, File: inner.File}
}

// lacksSign reports whether a source that covers has, or all if that is nil, lacks any of the asked inputs in sign.
func lacksSign(asked, has ranges.Set) bool {
	return len(inputsOr(asked, suites.Asin).Intersect(asinSign).Minus(inputsOr(has, suites.Asin))) > 0
}

func (w windowsRules) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	if !request.Suite.Spec().SameInputs(suites.Asin.Spec()) {
		return nil, fmt.Errorf("%w: Windows' rules are known only for asinf", session.ErrLacks)
	}
	inner, err := w.inner.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	info := inner.Info()
	if info.Digests != nil {
		return nil, errors.Join(fmt.Errorf("%s holds only digests, and Windows' rules need outputs; record it without --digest-only", w.inner), inner.Close())
	}
	has := inputsOr(info.Coverage, request.Suite)
	s := &windowsSession{
		Session: inner, classes: request.Suite.Ranges(), modes: info.Modes, out: block.NewOutputs(),
		mirrored: w.mirror || lacksSign(request.Ranges, has),
		info:     session.Info{Side: info.Side, Modes: ranges.AllModes(), Notes: info.Notes, Rules: true, Live: info.Live},
	}
	s.info.Side.Source = w.String()
	core, sign := has.Intersect(asinCore), has.Intersect(asinSign)
	if s.mirrored {
		sign = block.Float32Sign.Negated(core)
	}
	s.info.Coverage = ranges.Span(0, request.Suite.Size()).Minus(asinCore.Minus(core)).Minus(asinSign.Minus(sign))
	if w.mirror {
		s.info.Side.Origin, s.info.Notes = results.Origin{Version: "Windows' rules, with minus the candidate's own result for -x in sign"}, nil
	}
	return s, nil
}

type windowsSession struct {
	session.Session
	info     session.Info
	classes  []ranges.Range
	modes    []ranges.Mode // those of the inner source
	mirrored bool

	out     *block.Outputs
	indexes []uint64
	args    [block.Size]block.Args
}

func (s *windowsSession) Info() session.Info { return s.info }

func (s *windowsSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	var to int
	for from := 0; from < b.N; from = to {
		first := b.Index(from)
		class := s.classes[slices.IndexFunc(s.classes, func(r ranges.Range) bool { return r.Set.Contains(first) })]
		end := class.Set.Intersect(ranges.Span(first, 2*number.SignBit))[0].Hi
		for to = b.N; b.Index(to-1) >= end; {
			to--
		}
		rule, known := windowsResults[class.Name]
		if !known {
			if err := s.borrow(b, from, to, modes, out); err != nil {
				return err
			}
			continue
		}
		bits := out.Bits[modes[0]][from:to]
		for i := range bits {
			bits[i] = uint32(b.Index(from+i))&rule.keep | rule.set
		}
		for _, m := range modes[1:] {
			copy(out.Bits[m][from:to], bits)
		}
	}
	return nil
}

// borrow fills a part of a block that lies in core or in sign from the inner source. A mode that it lacks is not judged,
// and gets a copy of one that it has.
func (s *windowsSession) borrow(b *block.Block, from, to int, modes []ranges.Mode, out *block.Outputs) error {
	var flip uint64
	if s.mirrored {
		flip = b.Index(from) & number.SignBit
	}
	part := block.Block{First: b.Index(from) - flip, N: to - from}
	if b.Indexes != nil {
		s.indexes = s.indexes[:0]
		for _, index := range b.Indexes[from:to] {
			s.indexes = append(s.indexes, index-flip)
		}
		part.Indexes = s.indexes
	}
	sealed.Of(suites.Asin).Prepare(&part, s.args[:])
	standIn := func(m ranges.Mode) ranges.Mode {
		if slices.Contains(s.modes, m) {
			return m
		}
		return s.modes[0]
	}
	var asked []ranges.Mode
	for _, m := range modes {
		asked = append(asked, standIn(m))
	}
	slices.Sort(asked)
	s.out.Reset(part.N)
	if err := s.Session.Fill(&part, slices.Compact(asked), s.out); err != nil {
		return err
	}
	for _, m := range modes {
		for i, bits := range s.out.Bits[standIn(m)] {
			out.Bits[m][from+i] = bits ^ uint32(flip)
		}
	}
	return nil
}
