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

	"everyfloat.example/everyfloat/internal/block"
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

// updateRecording says what an update accepts, since a recording's bytes do not.
func (c *config) updateRecording(ctx context.Context) error {
	var accepted string
	if c.noWorse {
		earlier := config{}
		if files.Exists(c.path) {
			earlier.base = source.File(c.path)
		}
		found := earlier.run(ctx, c.plan)
		if earlier.base == nil && (found.passed() || found.err != nil) {
			return found.err
		}
		if found.err == nil && found.why() != "" {
			accepted = " (" + found.why() + ")"
		}
	}
	if err := c.record(ctx); err != nil {
		return err
	}
	c.note("recorded " + c.path + accepted)
	return nil
}

func (c *config) record(ctx context.Context) error {
	run, plan := runner.Record, c.plan
	if c.noWorse {
		plan.Candidate = inOrder{plan.Candidate}
	}
	earlier, err := refdata.Open(c.path)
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
	if err := os.MkdirAll(filepath.Dir(c.path), 0o777); err != nil {
		return err
	}
	return files.Write(c.path, func(w io.Writer) error { return run(ctx, plan, w) })
}

func (c *config) mayReplace(h refdata.Header, coverage ranges.Set) error {
	if !h.Suite.SameInputs(c.plan.Suite.Spec()) {
		return fmt.Errorf("%s is a recording of %s", c.path, h.Suite)
	}
	if left := h.Ranges.Minus(c.plan.Ranges); len(left) > 0 && h.Depth == c.plan.Depth {
		return fmt.Errorf("%s holds more than this run would record: the inputs %s, which the test leaves out", c.path, left)
	}
	lostMode := slices.ContainsFunc(h.Modes, func(m ranges.Mode) bool { return !slices.Contains(c.plan.Modes, m) })
	// A sample of other ranges has other inputs, but holds no more than this one, since its ranges lie within these.
	resampled := h.Depth == suites.Quick && c.plan.Depth == suites.Quick
	if lostMode || !resampled && len(coverage.Minus(engine.Inputs(c.plan))) > 0 {
		return fmt.Errorf("%s holds more than this run would record: %s in %s, at depth %s. Update it with those modes and %s=%s",
			c.path, words.Plural(coverage.Count(), "input"), words.List(h.Modes), h.Depth, depthVariable, h.Depth)
	}
	return nil
}

// inOrder hides the answers of vector code at other places, with which it could not be recorded.
type inOrder struct{ source.Source }

func (s inOrder) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	opened, err := s.Source.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	return inOrderSession{opened}, nil
}

type inOrderSession struct{ session.Session }

func (s inOrderSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	err := s.Session.Fill(b, modes, out)
	out.HasMoved = false
	return err
}
