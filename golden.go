package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// prepareReference updates the golden recording if asked, and checks that the reference can be opened. If that holds
// digests of blocks that a sample would only graze, it returns the blocks.
func (c *config) prepareReference(ctx context.Context, t *testing.T) ([]ranges.Interval, error) {
	t.Helper()
	if c.update {
		if err := c.record(ctx); err != nil {
			return nil, err
		}
		t.Logf("everyfloat: recorded %s", c.golden)
	}
	if c.golden != "" {
		if _, err := os.Stat(c.golden); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the recording %s is missing; run the test once with update set, and commit the file", c.golden)
		}
		c.plan.Reference = source.File(c.golden)
	}
	// Every subtest runs its own part of one sample, so that is chosen here.
	var infos []session.Info
	for i, side := range []source.Source{c.plan.Candidate, c.plan.Reference} {
		if side == nil || i == 0 && session.TraitsOf(side).File == "" { // only a recording can lack inputs
			continue
		}
		alone := c.plan
		alone.Candidate = side
		info, err := engine.Inspect(ctx, alone)
		if err != nil {
			return nil, err
		}
		infos = append(infos, info)
	}
	var reference session.Info
	if c.plan.Reference != nil {
		reference = infos[len(infos)-1]
	}
	sampledDigests := reference.Digests != nil && reference.Sampling != nil
	if sampledDigests && c.plan.Depth == suites.Short {
		c.plan.Depth = suites.Quick // each digest is of a part of that sample
	}
	sampling, note := engine.Sample(c.plan, infos...)
	c.plan.Sampling = &sampling
	if c.note(note); c.plan.Reference == nil {
		return nil, nil
	}
	if err := reference.Check(engine.Inputs(c.plan), c.plan.Modes); err != nil || sampledDigests {
		return nil, err
	}
	return slices.DeleteFunc(reference.Digests, func(b ranges.Interval) bool { return len(ranges.Set{b}.Minus(reference.Coverage)) > 0 }), nil
}

// fewBlocks picks evenly from the blocks that lie within a range. It picks none at full depth.
func fewBlocks(blocks []ranges.Interval, within ranges.Set, depth suites.Depth) ranges.Set {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b ranges.Interval) bool { return len(ranges.Set{b}.Minus(within)) > 0 })
	// A range's end may leave a block of a few inputs, which would stand for nothing.
	var largest uint64
	for _, b := range blocks {
		largest = max(largest, b.Count())
	}
	blocks = slices.DeleteFunc(blocks, func(b ranges.Interval) bool { return 2*b.Count() < largest })
	count := min(len(blocks), map[suites.Depth]int{suites.Short: 1, suites.Quick: 4}[depth])
	var few []ranges.Interval
	for i := range count {
		few = append(few, blocks[len(blocks)-1-i*(len(blocks)-1)/max(count-1, 1)])
	}
	return ranges.NewSet(few...)
}

func (c *config) record(ctx context.Context) error {
	run := runner.Record
	earlier, err := refdata.Open(c.golden)
	if err == nil {
		h, coverage := earlier.Header(), earlier.Coverage()
		if err := earlier.Close(); err != nil {
			return err
		}
		if h.DigestsOnly {
			run = runner.RecordDigests
		}
		err = c.mayReplace(h, coverage)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; delete the file if you mean to replace it", err)
	}
	if err := os.MkdirAll(filepath.Dir(c.golden), 0o777); err != nil {
		return err
	}
	return files.Write(c.golden, func(w io.Writer) error { return run(ctx, c.plan, w) })
}

func (c *config) mayReplace(h refdata.Header, coverage ranges.Set) error {
	if !h.Suite.SameInputs(c.plan.Suite.Spec()) {
		return fmt.Errorf("%s is a recording of %s", c.golden, h.Suite)
	}
	lostMode := slices.ContainsFunc(h.Modes, func(m ranges.Mode) bool { return !slices.Contains(c.plan.Modes, m) })
	// A sample of other ranges has other inputs, but holds no more than this one if its ranges lie within these.
	resampled := h.Depth == suites.Quick && c.plan.Depth == suites.Quick && len(h.Ranges.Minus(c.plan.Ranges)) == 0
	if lostMode || !resampled && len(coverage.Minus(engine.Inputs(c.plan))) > 0 {
		return fmt.Errorf("%s holds more than this run would record: %s in %s, at depth %s. Update it with those modes and %s=%s",
			c.golden, words.Plural(coverage.Count(), "input"), words.List(h.Modes), h.Depth, depthVariable, h.Depth)
	}
	return nil
}
