package nightly

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// The fingerprint knows a profile only by its name. This file notices a change inside its file.

func profileChanged(s results.Shard) error {
	return fmt.Errorf("%w: a profile has changed since shard %s was run", runner.ErrCannotResume, s)
}

// policies returns a digest of all that profiles decide. Unlike checkpoints, it also covers a check that did not start,
// and tells a NaN policy that was named from the default.
func (p *Plan) policies() string {
	byCheck := map[string]results.Plan{}
	for _, c := range p.Checks {
		byCheck[c.id()] = results.Plan{Policy: c.Plan.Policy, Ranges: c.Plan.Ranges}
	}
	text, _ := json.Marshal(byCheck) // the plans have been checked, so every limit is finite
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// judgedAlike reports whether a stored plan has the check's present policy and inputs. It is all that can
// be asked of a shard whose state has no digest.
func (c Check) judgedAlike(stored results.Plan) bool {
	now := stored
	now.Policy, now.Ranges = c.Plan.Policy, ranges.NewSet(c.Plan.Ranges...)
	now.Policy.NaN = cmp.Or(now.Policy.NaN, stored.Policy.NaN) // the default depends on the sources
	if c.Plan.Ranges == nil {
		now.Ranges = ranges.Span(0, c.Plan.Suite.Size())
	}
	return len(stored.Changes(now)) == 0
}

// notePolicyChange says so if the accepted result, which may be nil, was judged otherwise than tonight's.
func notePolicyChange(o *Outcome, accepted *results.Result) {
	if accepted != nil && slices.Contains(o.Result.Plan.Changes(accepted.Plan), "policy") {
		o.Notes = append(o.Notes, fmt.Sprintf("the baseline was accepted under another policy (%s)", accepted.Plan.Policy))
	}
}
