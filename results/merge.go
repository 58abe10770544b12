package results

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/suites"
)

// Merge joins the shards of one sweep, given in any order, into the result that one run would have given, Seconds
// aside. It refuses a gap, an overlap, an unfinished shard, and shards of different plans or code. If their machines
// differed in CPU features, it adds a note.
func Merge(parts ...*Result) (*Result, error) {
	named := make([]merging.Part, len(parts))
	// Two shards may each agree with one that lists no dependencies, and not with each other.
	lists := func(p *Result) bool {
		return len(p.Candidate.Origin.Dependencies)+len(p.Reference.Origin.Dependencies) > 0
	}
	fullest := max(0, slices.IndexFunc(parts, lists))
	for i, p := range parts {
		named[i] = merging.Part{Name: fmt.Sprintf("result %d", i+1), Index: p.Shard.Index, Count: p.Shard.Count}
		if err := parts[fullest].SameSweep(p); err != nil {
			return nil, fmt.Errorf("results %d and %d are not of one sweep: %w; merge joins only the shards of one command, and report shows any results together", fullest+1, i+1, err)
		}
		if p.Fault != nil {
			return nil, fmt.Errorf("result %d is unfinished: %w", i+1, p.Fault)
		}
		if !p.Complete {
			return nil, fmt.Errorf("result %d is unfinished, which leaves a gap: it has %d of its %d inputs; run that shard to its end", i+1, p.Inputs, p.Planned)
		}
	}
	order, err := merging.Order(named)
	if err != nil {
		return nil, err
	}
	whole := *parts[order[0]]
	whole.Shard, whole.Modes, whole.Notes, whole.Seconds = Shard{}, nil, nil, 0
	suite, err := suites.FromSpec(whole.Plan.Suite)
	if err != nil {
		return nil, err
	}
	whole.Planned = suite.InputsOf(whole.Plan.Depth, whole.Plan.Sampling, whole.Plan.Ranges).Count() * uint64(len(whole.Plan.Modes))
	var candidates, references []merging.Machine
	for _, at := range order {
		p := parts[at]
		whole.Add(p.Modes)
		whole.Seconds = math.Round((whole.Seconds+p.Seconds)*1e3) / 1e3
		if whole.note(p.Notes...); lists(parts[fullest]) && !lists(p) {
			whole.note(merging.FirstRelease)
		}
		name := "shard " + p.Shard.String()
		candidates = append(candidates, merging.Machine{Name: name, Features: p.Candidate.Origin.Features})
		references = append(references, merging.Machine{Name: name, Features: p.Reference.Origin.Features})
	}
	whole.note(merging.MixedCPUs(candidates), merging.MixedCPUs(references))
	if !whole.Complete {
		return nil, fmt.Errorf("the shards overlap or leave a gap: they hold %d inputs, and their plan has %d; run the shards again with one command", whole.Inputs, whole.Planned)
	}
	if profile := whole.Plan.Policy.Profile; (profile != "" || whole.Plan.Suite.Formula != "") &&
		!slices.ContainsFunc(whole.Modes, func(m Mode) bool { return m.Unjudged < m.Inputs }) {
		return nil, merging.NothingJudged(profile, whole.Function)
	}
	return &whole, nil
}

func (r *Result) note(notes ...string) {
	for _, note := range notes {
		if note != "" && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}
