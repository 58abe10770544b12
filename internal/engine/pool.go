package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Options are what a job needs besides its plan.
type Options struct {
	Others              []source.Source // further sources, beside a reference
	Digests             bool            // a side may have only digests, whose blocks are then the tasks
	ReferenceInAllModes bool            // the job fills the reference in all four, whichever the candidate runs in
	Searches            bool            // the suite may be a search, which the caller runs a [Pool.Round] at a time
	// Backlog is how many parts may wait to be folded, for each worker. The default, 64, is for small parts: it is wide
	// enough that a costly task seldom stalls the others.
	Backlog int
}

// Pool is a plan whose first worker is open, so that what the sources can do is known.
type Pool struct {
	// Plan has its modes. Before any task, a job's caller may resolve its policy.
	Plan                 results.Plan
	Inputs               ranges.Set // of all shards
	Planned              uint64     // of this shard, one for each input and mode
	Candidate, Reference session.Info
	Others               []session.Info
	Notes                []string // on the inputs, for a result

	plan    Plan
	options Options
	sources []source.Source
	opening opening
	infos   []session.Info
	first   *worker
	kept    []*worker // the others, if they stay open between jobs
}

func open(ctx context.Context, plan Plan, options Options) (_ *Pool, err error) {
	p := &Pool{plan: plan, options: options, sources: []source.Source{plan.Candidate}}
	if p.Plan, err = p.plan.stored(); err != nil {
		return nil, err
	}
	if plan.Reference != nil {
		p.sources = slices.Concat(p.sources, []source.Source{plan.Reference}, options.Others)
	}
	p.opening, p.first = opening{Plan: p.Plan, ReferenceInAllModes: options.ReferenceInAllModes}, &worker{pool: p, life: ctx}
	for _, s := range p.sources {
		p.opening.Sources = append(p.opening.Sources, s.String())
	}
	if p.infos, err = p.first.open(ctx); err != nil {
		return nil, err
	}
	for i, info := range p.infos {
		notes, err := session.CheckOverrides(info, p.infos)
		if err != nil {
			p.Close()
			return nil, err
		}
		p.infos[i].Notes = slices.Concat(info.Notes, notes)
	}
	if p.Candidate = p.infos[candidateSide]; plan.Reference != nil {
		p.Reference, p.Others = p.infos[referenceSide], p.infos[referenceSide+1:]
	}
	return p, nil
}

// Inspect returns what the plan's candidate has, whether or not that is enough for the plan.
func Inspect(ctx context.Context, plan Plan) (session.Info, error) {
	p, err := open(ctx, Alone(plan), Options{})
	if err != nil {
		return session.Info{}, err
	}
	p.Close()
	return p.Candidate, nil
}

// Start opens the plan's sources, and checks that they have its inputs and modes. The caller closes the pool.
func Start(ctx context.Context, plan Plan, options Options) (*Pool, error) {
	if IsSearch(plan.Suite) && !options.Searches {
		return nil, ErrOnlySwept
	}
	p, err := open(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	for IsSearch(plan.Suite) && len(p.kept) < p.plan.Jobs-1 {
		p.kept = append(p.kept, &worker{pool: p, life: ctx})
	}
	if err := p.resolve(); err != nil {
		p.Close()
		return nil, err
	}
	for t := range p.Tasks {
		p.Planned += t.Size()
	}
	return p, nil
}

// Only returns the pool for a further job on some of its inputs. The two share their first worker.
func (p *Pool) Only(inputs ranges.Set) *Pool {
	only := *p
	only.Inputs, only.plan.Progress = p.Inputs.Intersect(inputs), nil
	return &only
}

// Close closes the workers that are open.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	for _, w := range p.kept {
		closing.Go(w.close)
	}
	p.first.close()
	closing.Wait()
}

// resolve fills in what was left to the sources.
func (p *Pool) resolve() error {
	if len(p.Plan.Modes) == 0 {
		p.Plan.Modes = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool {
			return slices.ContainsFunc(p.infos, func(i session.Info) bool { return !slices.Contains(i.Modes, m) })
		})
	}
	if len(p.Plan.Modes) == 0 {
		return fmt.Errorf("the sources share no mode: one has %s, and the other %s",
			words.List(p.Candidate.Modes), words.List(p.infos[len(p.infos)-1].Modes))
	}
	sampling, note := Sample(p.plan, p.infos...)
	if p.Plan.Sampling, p.plan.Sampling = sampling, &sampling; note != "" {
		p.Notes = append(p.Notes, note)
	}
	if p.Inputs = Inputs(p.plan); len(p.Inputs) == 0 {
		return fmt.Errorf("the %s sample has no input in %s; widen the range, or run every input", p.Plan.Depth, p.Plan.Ranges)
	}
	for side, info := range p.infos {
		if err := info.Check(p.Inputs, p.opening.modesOf(side, p.Plan.Modes)); err != nil {
			return err
		}
		if info.Digests != nil && !p.options.Digests {
			return fmt.Errorf("%s holds only digests, not outputs; record it without --digest-only", info.Side.Source)
		}
	}
	// One digest covers neighbouring inputs of one sign.
	p.Plan.Symmetry = p.Plan.Symmetry && p.Digests() == nil
	return nil
}

// Digests returns the blocks of a side that has only digests, or nil if all have outputs.
func (p *Pool) Digests() []ranges.Interval {
	for _, info := range p.infos {
		if info.Digests != nil {
			return info.Digests
		}
	}
	return nil
}
