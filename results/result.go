// Package results holds what a sweep found, merges it, and prints it. It knows nothing of running.
package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	formatVersion = 1
	maxJSONMiB    = 256
)

// Result is what a sweep found. Shards, resumed runs and any number of jobs give the same result, Seconds aside.
type Result struct {
	Version  int    `json:"format_version"`
	Function string `json:"function"`
	// Complete says that every planned input was run.
	Complete bool `json:"complete"`
	// Exhaustive says that those were all the inputs that the function has, in the modes run, and that all were judged.
	Exhaustive bool `json:"exhaustive"`

	Planned     uint64 `json:"planned_inputs"` // like Inputs, one for each input and mode
	Inputs      uint64 `json:"inputs"`
	Mismatches  uint64 `json:"mismatches"`
	Differences uint64 `json:"differences"`
	// Counted is "inputs", or "blocks" against digests, where mismatches and differences count blocks that differ.
	Counted string `json:"mismatches_count"`
	// ErrorUnit is "ulp" when errors are measured from the true value, "steps" when from the reference's result, and
	// "none" against digests.
	ErrorUnit string `json:"error_unit"`

	Modes       []Mode        `json:"modes"`
	ModesNotRun []ranges.Mode `json:"modes_not_run,omitempty"`
	Notes       []string      `json:"notes,omitempty"` // what was not judged, and warnings
	Fault       *Fault        `json:"fault,omitempty"`

	Candidate Side  `json:"candidate"`
	Reference Side  `json:"reference"`
	Plan      Plan  `json:"plan"`
	Shard     Shard `json:"shard,omitzero"`
	// TasksDone is how far an unfinished run got, so that it can go on.
	TasksDone int `json:"tasks_done,omitempty"`
	// SearchState is what an unfinished search needs besides.
	SearchState []byte `json:"search_state,omitempty"`

	// Command is the sweep's command line without its modes and ranges. Reproduce adds those of the worst mismatch.
	Command   []string `json:"command,omitempty"`
	Reproduce string   `json:"reproduce,omitempty"`
	Seconds   float64  `json:"seconds"`
}

// Fault is a source that crashed, exited, hung, panicked or changed the control register. It ends a sweep.
type Fault struct {
	Kind   string `json:"kind"` // "crash", "hang", "panic" or "control-register"
	Detail string `json:"detail,omitempty"`
	Source string `json:"source,omitempty"`
	// Where it happened, as far as running it again could tell. Mode and Input are set if one input is enough.
	Within ranges.Interval `json:"within,omitzero"`
	Mode   string          `json:"mode,omitempty"`
	Input  string          `json:"input,omitempty"`
}

// The kinds of fault.
const (
	Crash           = "crash"
	Hang            = "hang"
	Panic           = "panic"
	ControlRegister = "control-register"
)

func (f *Fault) Error() string {
	did := map[string]string{
		Crash: "died", Hang: "hung", Panic: "panicked", ControlRegister: "left the floating-point control register changed",
	}[f.Kind]
	text := strings.TrimSpace(f.Source + " " + did)
	switch {
	case f.Input != "":
		text += fmt.Sprintf(" on input %s in mode %s", f.Input, f.Mode)
	case f.Within.Count() > 0:
		text += fmt.Sprintf(" within inputs %s, but on none of them alone", f.Within)
	}
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	return text
}

// Conforms reports whether every planned input was run and none broke the policy.
func (r *Result) Conforms() bool { return r.Complete && r.Mismatches == 0 }

// Add merges in tallies of further inputs, and brings the totals up to date.
func (r *Result) Add(tallies []Mode) {
	for _, t := range tallies {
		at := slices.IndexFunc(r.Modes, func(m Mode) bool { return m.Mode == t.Mode })
		if at < 0 {
			at, r.Modes = len(r.Modes), append(r.Modes, Mode{Mode: t.Mode, Ranges: []Range{}})
		}
		r.Modes[at].Add(t, r.Plan.Suite.Size)
		if r.isSearch() && len(t.Worst) > 0 {
			r.Modes[at].Worst = withoutRepeats(r.Modes[at].Worst)
		}
		r.Modes[at].trim(r.Plan.Worst)
	}
	r.Version, r.Function = formatVersion, r.Plan.Suite.Function
	r.Inputs, r.Mismatches, r.Differences = 0, 0, 0
	for _, m := range r.Modes {
		r.Inputs += m.Inputs
		r.Mismatches += m.Mismatches
		r.Differences += m.Differences
	}
	r.Complete = r.Inputs == r.Planned && r.Fault == nil
	r.Exhaustive = r.Complete && !r.Plan.Suite.Sampled && r.Plan.Suite.Mapping != block.Fixed && r.Plan.Depth == suites.Full &&
		r.Inputs == r.Plan.Suite.Size*uint64(len(r.Modes)) && !slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Unjudged+m.Undecided > 0 })
	if r.Complete {
		r.TasksDone, r.SearchState = 0, nil
	}
	r.Reproduce = r.reproduce()
}

// SameSweep returns an error unless other is a part of the same sweep: the same plan, on the same code.
func (r *Result) SameSweep(other *Result) error {
	if changes := r.Plan.Changes(other.Plan); len(changes) > 0 {
		return fmt.Errorf("the plans differ in their %s", strings.Join(changes, ", "))
	}
	if changes := r.Candidate.CodeChanges(other.Candidate); len(changes) > 0 {
		return fmt.Errorf("the candidates differ: %s", strings.Join(changes, "; "))
	}
	if changes := r.Reference.CodeChanges(other.Reference); len(changes) > 0 {
		return fmt.Errorf("the references differ: %s", strings.Join(changes, "; "))
	}
	return nil
}

// WriteJSON writes the result as indented JSON.
func (r *Result) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}

// ReadJSON reads a result of at most 256 MiB, in UTF-8 or as Windows shells save it. It refuses one whose counts do not
// add up.
func ReadJSON(from io.Reader) (*Result, error) {
	decoded, err := textfile.ReadFrom(from, "the result", maxJSONMiB)
	if err != nil {
		return nil, err
	}
	text := []byte(decoded)
	var head struct {
		Version int `json:"format_version"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, fmt.Errorf("not an everyfloat result: %w", err)
	}
	if err := checkVersion(head.Version); err != nil {
		return nil, err
	}
	r := new(Result)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("the result is damaged: %w", err)
	}
	if err := r.Check(); err != nil {
		return nil, err
	}
	return r, nil
}

func checkVersion(version int) error {
	switch {
	case version < 1:
		return errors.New("not an everyfloat result: it has no format_version; write one with --format json")
	case version > formatVersion:
		return fmt.Errorf("the result has format %d, and this release reads up to %d; upgrade everyfloat", version, formatVersion)
	}
	return nil
}

// Check returns what [ReadJSON] would refuse a result for, if it was decoded as part of other JSON.
func (r *Result) Check() error {
	if err := checkVersion(r.Version); err != nil || r.addsUp() {
		return err
	}
	return errors.New("the result is damaged: its counts do not add up; run the sweep again")
}

func (r *Result) addsUp() bool {
	same := func(a, b Counts) bool {
		return a.Inputs == b.Inputs && a.Mismatches == b.Mismatches && a.Differences == b.Differences
	}
	var total Counts
	var modes []ranges.Mode
	for _, m := range r.Modes {
		var sum Counts
		for _, part := range m.Ranges {
			sum.Add(part.Counts)
		}
		if !same(sum, m.Counts) || (m.Mismatches > 0) != (len(m.Kinds) > 0) {
			return false
		}
		total.Add(sum)
		modes = append(modes, m.Mode)
	}
	return same(total, Counts{Inputs: r.Inputs, Mismatches: r.Mismatches, Differences: r.Differences}) &&
		slices.Equal(modes, r.Plan.Modes) && len(modes) > 0 && r.Inputs <= r.Planned &&
		r.Complete == (r.Inputs == r.Planned && r.Fault == nil)
}
