// Package everyfloat tests a float32 function from go test, on every input if you like.
//
//	func TestAsin(t *testing.T) {
//		everyfloat.Test(t, suites.Asin, mymath.Asin, everyfloat.MaxULP(1))
//	}
//
// With -short it runs the edges of the function's ranges, powers of two and their neighbours, and the inputs that are
// hardest to round. By default it adds everyday values and a fixed sample, and takes under a second. With EVERYFLOAT=full in the
// environment it runs everything. [TestAll] does the same for a whole package.
//
// A function of float16 or bfloat16, such as "asinf16" in a [Table], takes its bits in a uint16. If it has one argument, it is
// always run on every input.
package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const depthVariable = "EVERYFLOAT"

// Test compares candidate with the correctly rounded result, bit for bit and in nearest, unless options say otherwise.
// The candidate is a Go function, as [source.Func] describes, or any [source.Source]. There is a subtest for each mode
// and range, such as TestAsin/nearest/core. A function with [suites.Suite.Parts] has those above the modes, as in
// TestSincos/cos/nearest/core, and a recording for each, with the part's name before the extension.
func Test(t *testing.T, suite *suites.Suite, candidate any, options ...Option) {
	t.Helper()
	parts := partsFor(suite, candidate)
	if len(parts) < 2 {
		testPart(t, suite, candidate, options)
		return
	}
	for _, part := range parts {
		t.Run(partName(part), func(t *testing.T) {
			t.Helper()
			testPart(t, part, candidate, append(slices.Clone(options), ownRecording))
		})
	}
}

func testPart(t *testing.T, suite *suites.Suite, candidate any, options []Option) {
	t.Helper()
	c, err := configure(t.Context(), suite, candidate, nil, options)
	if err != nil {
		t.Fatal("everyfloat:", err)
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	blocks, err := c.prepare(ctx)
	if err != nil {
		t.Fatal("everyfloat:", err)
	}
	defer func() {
		t.Helper()
		for _, note := range append(c.remarks(), c.absentFaults()...) {
			t.Logf("everyfloat: note: %s", note)
		}
		t.Log(c.coverage())
	}()
	for _, mode := range c.plan.Modes {
		t.Run(mode.String(), func(t *testing.T) {
			t.Helper()
			c.testMode(ctx, t, mode, blocks)
		})
	}
	if !t.Failed() && c.covered > 0 && c.unjudged == c.covered {
		t.Error("everyfloat:", merging.NothingJudged(c.plan.Policy.Profile, suite.Name()))
	}
}

// testMode has a subtest for each range. One that judges nothing is skipped, since the other ranges may be judged.
func (c *config) testMode(ctx context.Context, t *testing.T, mode ranges.Mode, blocks []ranges.Interval) {
	t.Helper()
	classes := c.suite.Ranges()
	if engine.IsSearch(c.suite) {
		classes = []ranges.Range{{Name: "search", Set: c.plan.Ranges}}
	}
	var ran, skipped int
	for _, class := range classes {
		plan, ok := c.part(mode, class, blocks)
		if !ok {
			continue
		}
		t.Run(class.Name, func(t *testing.T) {
			t.Helper()
			found := c.run(ctx, plan)
			c.add(found)
			ran++
			if found.judgedNothing() {
				skipped++
				t.Skip("no input of this range was judged")
			}
			if !found.passed() {
				t.Errorf("%s\nrerun: %s", found.failure(), rerun(t.Name(), c.plan.Depth))
			}
		})
	}
	if ran > 0 && skipped == ran {
		t.Skip("no input was judged in this mode")
	}
}

// part returns the plan of one subtest, unless it has no inputs. Digests can only judge whole blocks, so a few of those
// stand in for a sample.
func (c *config) part(mode ranges.Mode, class ranges.Range, blocks []ranges.Interval) (runner.Plan, bool) {
	plan := c.plan
	plan.Modes, plan.Ranges = []ranges.Mode{mode}, class.Set.Intersect(c.plan.Ranges)
	if len(plan.Ranges) == 0 || len(engine.Inputs(plan)) == 0 {
		return plan, false
	}
	if few := fewBlocks(blocks, plan.Ranges, plan.Depth); len(few) > 0 {
		plan.Ranges, plan.Depth = few, suites.Full
	}
	return plan, true
}

// chosenDepth is read inside the test, where go test's cache notices the variable.
func chosenDepth() (suites.Depth, error) {
	switch depth := suites.Depth(strings.ToLower(os.Getenv(depthVariable))); {
	case depth == suites.Full || depth == suites.Quick || depth == suites.Short:
		return depth, nil
	case depth != "":
		return "", fmt.Errorf("%s is %q; it may be full, quick or short", depthVariable, depth)
	case testing.Short():
		return suites.Short, nil
	}
	return suites.Quick, nil
}

// beforeDeadline ends a little before go test would kill the process, so that what was covered is still reported.
func beforeDeadline(t *testing.T) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	margin := min(time.Until(deadline)/2, 5*time.Second)
	return context.WithDeadlineCause(t.Context(), deadline.Add(-margin),
		errors.New("stopped before go test's timeout; give it longer, as with -timeout 0"))
}

func (c *config) coverage() string {
	spec := c.plan.Suite.Spec()
	var counts string
	if c.undecided > 0 {
		counts += fmt.Sprintf("; %s undecided", words.Count(c.undecided))
	}
	if c.unjudged > 0 {
		counts += fmt.Sprintf("; %s not judged", words.Count(c.unjudged))
	}
	if engine.IsSearch(c.plan.Suite) {
		return fmt.Sprintf("everyfloat: %s: ran %s inputs in %s%s", spec, words.Count(c.covered), words.List(c.plan.Modes), counts)
	}
	all := spec.Size * uint64(len(c.plan.Modes))
	text := fmt.Sprintf("everyfloat: %s: ran %s of %s inputs (%.3g%%%s) in %s",
		spec, words.Count(c.covered), words.Count(all), 100*float64(c.covered)/float64(all), counts, words.List(c.plan.Modes))
	if c.plan.Depth != suites.Full {
		text += fmt.Sprintf(" at depth %s; %s=full runs them all", c.plan.Depth, depthVariable)
	}
	return text
}

func rerun(test string, depth suites.Depth) string {
	parts := strings.Split(test, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return fmt.Sprintf("%s=%s go test -run '%s'", depthVariable, depth, strings.ReplaceAll(strings.Join(parts, "/"), "'", `'\''`))
}
