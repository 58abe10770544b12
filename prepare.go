package everyfloat

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// prepare updates the recording if asked, and checks that every source can be opened, so that a mistake is told once. If the
// reference holds digests of blocks that a sample would only graze, it returns the blocks.
func (c *config) prepare(ctx context.Context) ([]ranges.Interval, error) {
	if c.update {
		if err := c.updateRecording(ctx); err != nil {
			return nil, err
		}
	}
	switch {
	case c.golden && !files.Exists(c.path):
		return nil, fmt.Errorf("the recording %s is missing; run the test once with update set, and commit the file", c.path)
	case c.golden:
		c.plan.Reference = source.File(c.path)
	case c.noWorse && files.Exists(c.path):
		c.base = source.File(c.path)
	}
	infos := make([]session.Info, 3)
	sides := []source.Source{c.plan.Candidate, c.plan.Reference, c.base}
	for i, side := range sides {
		if side == nil {
			continue
		}
		var err error
		alone := c.plan
		alone.Candidate = side
		if infos[i], err = engine.Inspect(ctx, alone); err != nil {
			return nil, err
		}
	}
	reference := infos[1]
	sampledDigests := reference.Digests != nil && reference.Sampling != nil
	if sampledDigests && c.plan.Depth == suites.Short {
		c.plan.Depth = suites.Quick // each digest is of a part of that sample
	}
	// Every subtest runs its own part of one sample, so that is chosen here.
	sampling, note := engine.Sample(c.plan, infos...)
	c.plan.Sampling = &sampling
	c.note(note)
	for i := 1; i < len(sides); i++ {
		if err := infos[i].Check(engine.Inputs(c.plan), c.plan.Modes); err != nil && sides[i] != nil {
			return nil, c.tooShallow(session.TraitsOf(sides[i]).File, err)
		}
	}
	if sampledDigests {
		return nil, nil
	}
	return slices.DeleteFunc(reference.Digests, func(b ranges.Interval) bool { return len(ranges.Set{b}.Minus(reference.Coverage)) > 0 }), nil
}

// tooShallow explains why a recording lacks inputs, if that is its depth.
func (c *config) tooShallow(path string, lacks error) error {
	r, err := refdata.Open(path)
	if err != nil {
		return lacks
	}
	defer r.Close()
	depths := []suites.Depth{suites.Short, suites.Quick, suites.Full}
	if depth := r.Header().Depth; slices.Index(depths, depth) < slices.Index(depths, c.plan.Depth) {
		return fmt.Errorf("%s was recorded at depth %s, so it does not cover depth %s; run with %s=%[2]s, or update it with %[4]s=%[3]s",
			path, depth, c.plan.Depth, depthVariable)
	}
	return lacks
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
