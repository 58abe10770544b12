package nightly

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Recheck builds, runs a part of one check, and compares its bits with the baseline's. It stores no night.
func (p *Plan) Recheck(ctx context.Context, id string, part Part, log io.Writer) (Outcome, error) {
	only, err := p.only(id)
	if err != nil {
		return Outcome{}, err
	}
	if len(p.Build) > 0 {
		release, err := p.take(ctx, false)
		if err != nil {
			return Outcome{}, err
		}
		defer release()
		if err := p.build(ctx, log); err != nil {
			return Outcome{}, err
		}
	}
	return only.recheck(ctx, id, part)
}

// only returns a copy of the plan with just the entry of a check that has a baseline.
func (p *Plan) only(id string) (*Plan, error) {
	var names []string
	for _, e := range p.file.Entries {
		if function, ok := strings.CutPrefix(id, e.Name+"/"); ok && !strings.Contains(function, "/") {
			if !files.Exists(fileIn(p.Baselines, e.Name, function, recordingExtension)) {
				return nil, fmt.Errorf("%s has no baseline in %s; run everyfloat nightly, then everyfloat nightly accept", id, p.Baselines)
			}
			only, f := *p, *p.file
			only.file, f.Entries = &f, []Entry{e}
			return &only, nil
		}
		names = append(names, e.Name+"/"+e.Functions[0].Text)
	}
	return nil, fmt.Errorf("%w; write NAME/FUNC", words.Unknown("check", id, names))
}

// recheck runs a night of that part alone in a temporary folder, so it compares exactly as a night does.
func (p Plan) recheck(ctx context.Context, id string, part Part) (o Outcome, err error) {
	if err := p.readChecks(ctx); err != nil {
		return o, err
	}
	var ids []string
	for _, c := range p.Checks {
		ids = append(ids, c.id())
	}
	at := slices.Index(ids, id)
	if at < 0 {
		return o, words.Unknown("check", id, ids)
	}
	c, err := p.narrow(p.Checks[at], part)
	if err != nil {
		return o, err
	}
	if p.Folder, err = os.MkdirTemp("", "everyfloat-recheck-"); err != nil {
		return o, err
	}
	defer os.RemoveAll(p.Folder)
	p.Checks, p.made = []Check{c}, made{}
	quiet := Options{Log: io.Discard, Progress: func(string) (func(_, _ uint64), func()) { return nil, func() {} }}
	if _, err := p.sweepShard(ctx, results.Shard{Index: 1, Count: 1}, quiet); err != nil {
		return o, err
	}
	n, err := p.merge(ctx)
	if err != nil {
		return o, err
	}
	if o = n.Checks[0]; o.Status == Error {
		return o, errors.New(o.Error)
	}
	return o, nil
}

func (p *Plan) narrow(c Check, part Part) (Check, error) {
	if c.Keep == checkpoint.KeepNothing {
		return c, fmt.Errorf(`%s has baseline = "none", so its bits are not compared`, c.id())
	}
	baseline, err := refdata.Open(c.fileIn(p.Baselines, recordingExtension))
	if err != nil {
		return c, err
	}
	defer baseline.Close()
	if c.Gate = GateBits; part.Mode != "" {
		if c.Plan.Modes, err = ranges.ParseModes(part.Mode); err != nil {
			return c, err
		}
	}
	if len(part.Ranges) == 0 {
		return c, nil
	}
	whole := c.Plan.Ranges
	c.Plan.Ranges, c.Plan.Policy.Profile = nil, "" // a sweep refuses a named profile that judges none of its inputs
	for _, text := range part.Ranges {
		set, err := c.Plan.Suite.ParseRange(text)
		if err != nil {
			return c, err
		}
		c.Plan.Ranges = c.Plan.Ranges.Union(set)
	}
	if h := baseline.Header(); h.Depth == suites.Quick && c.Plan.Depth == suites.Quick {
		c.Plan.Sampling = &h.Sampling
	} else if c.Plan.Depth == suites.Quick { // the sample of the whole check, not a new one of the part
		sampling := c.Plan.Suite.SamplingOf(suites.Quick, whole)
		c.Plan.Sampling = &sampling
	}
	return c, nil
}
