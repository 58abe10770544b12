// Package nightly runs a plan of many sweeps, keeps what each night found, and compares it with accepted baselines.
package nightly

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

const (
	formatVersion = 1
	maxNightMiB   = 1024
)

// Status is how a check, or a whole night, ended.
type Status string

// The statuses, which give exit statuses 0, 1 and 2.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
)

// Night is the stored result of one run of a plan.
type Night struct {
	Version  int       `json:"night_format_version"`
	Plan     string    `json:"plan"` // the file's name
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
	Status   Status    `json:"status"`
	// Unfinished says why the run stopped before its end. Such a night has no checks, and is stored only if its build
	// failed. Any lines after the first are details, such as the end of the build's output.
	Unfinished string    `json:"unfinished,omitempty"`
	Notes      []string  `json:"notes,omitempty"`
	Checks     []Outcome `json:"checks"`
	Revision   *Revision `json:"revision,omitempty"` // nil outside a git repository

	// What "all" left out, named as checks are: the functions that a source lacks, and those that the options do not apply to.
	Missing     []string            `json:"missing,omitempty"`
	Skipped     []string            `json:"skipped,omitempty"`
	Suggestions symbols.Suggestions `json:"suggestions,omitempty"`
}

// Revision is the commit that was checked out when a night was built and swept.
type Revision struct {
	Commit   string `json:"commit"`
	Subject  string `json:"subject"`
	Modified bool   `json:"modified,omitempty"` // tracked files differed from it
}

// Outcome is what a night found of one function of one entry of the plan.
type Outcome struct {
	Name     string `json:"name"` // the entry's
	Function string `json:"function"`
	Gate     Gate   `json:"gate"`
	Status   Status `json:"status"`
	Error    string `json:"error,omitempty"`

	// Result is the sweep against the reference. It is nil if that could not start, and incomplete after a fault.
	Result *results.Result `json:"result,omitempty"`
	// Recording is the checksum of the night's outputs, if they were kept.
	Recording string `json:"recording_sha256,omitempty"`
	// Outputs is a digest of those outputs alone, so two nights on the same inputs have the same one unless a bit changed.
	Outputs string `json:"outputs_digest,omitempty"`
	// DigestsOnly says that only digests of the outputs were kept, which gives Outputs another value.
	DigestsOnly bool `json:"digests_only,omitempty"`
	// Change is nil if there was no baseline to compare with.
	Change *Change  `json:"change,omitempty"`
	Notes  []string `json:"notes,omitempty"` // as sentences without their full stop
}

// Change is how a night's outputs differ from the baseline's.
type Change struct {
	Compared uint64 `json:"compared"` // one for each input and mode; fewer than the result's if the baseline lacks some
	Changed  uint64 `json:"changed"`
	// Counted is "inputs", or "blocks" if either side has only digests. It is the unit of Changed.
	Counted string        `json:"changed_count"`
	Modes   []moved.Tally `json:"modes,omitempty"` // only those with a change
	// Lanes is for how many inputs, at least, the answers in other lanes or beside other values have changed.
	Lanes  uint64  `json:"lane_changes,omitempty"`
	Faults *Faults `json:"faults,omitempty"`
	// Better and Worse count inputs as everyfloat compare does. Unless Rated is set, there may be more of either.
	Better uint64 `json:"better"`
	Worse  uint64 `json:"worse"`
	Rated  bool   `json:"rated"`
	// WasError is the baseline's largest error as text, if its result was kept and is of the same inputs.
	WasError string `json:"largest_error_before,omitempty"`
	// Origin lists, in words, how the candidate's origin differs from the baseline's.
	Origin []string `json:"origin_changes,omitempty"`
	// Reproduce is a command that fails while one of the changes stands. Bisect is the one that finds its commit.
	Reproduce string `json:"reproduce,omitempty"`
	Bisect    string `json:"bisect,omitempty"`
}

// Faults sorts mismatches by whether the baseline had them.
type Faults struct {
	New       uint64 `json:"new"`
	Fixed     uint64 `json:"fixed"`
	Unchanged uint64 `json:"unchanged"`
	// ByInput is false if some come from comparing counts, where a new fault and a fixed one nearby cancel.
	ByInput bool `json:"by_input"`
}

// ID names the check, as in "glibc/asinf".
func (o Outcome) ID() string { return o.Name + "/" + o.Function }

// Changed reports whether any bit differs from the baseline.
func (o Outcome) Changed() bool { return o.Change != nil && o.Change.Changed+o.Change.Lanes > 0 }

// Broken reports whether any result breaks the policy.
func (o Outcome) Broken() bool { return o.Result != nil && o.Result.Mismatches > 0 }

func (n *Night) status() Status {
	worst := Pass
	for _, o := range n.Checks {
		if o.Status != Pass && worst != Error {
			worst = o.Status
		}
	}
	if n.Unfinished != "" || len(n.Checks) == 0 {
		return Error
	}
	return worst
}

// Verdict says in one line how the night ended.
func (n *Night) Verdict() string {
	if n.Unfinished != "" {
		return "INCOMPLETE: " + firstLine(n.Unfinished)
	}
	count := func(of func(Outcome) bool) (found uint64) {
		for _, o := range n.Checks {
			if of(o) {
				found++
			}
		}
		return found
	}
	passed := count(func(o Outcome) bool { return o.Status == Pass })
	checks := words.Plural(uint64(len(n.Checks)), "check")
	text := fmt.Sprintf("%s: %d of %s passed", strings.ToUpper(string(n.Status)), passed, checks)
	if n.Status == Fail {
		text = fmt.Sprintf("FAIL: %d of %s failed", uint64(len(n.Checks))-passed, checks)
	}
	for _, group := range []struct {
		what string
		of   func(Outcome) bool
	}{
		{"with an error", func(o Outcome) bool { return o.Status == Error }},
		{"with worse results", func(o Outcome) bool { return o.Gate == GateNoWorse && o.Worse() }},
		{"with changed bits", Outcome.Changed},
		{"with a broken policy", Outcome.Broken},
		{"with no baseline", func(o Outcome) bool { return o.Recording != "" && o.Change == nil }},
		{"with a partial baseline", func(o Outcome) bool { return o.Change != nil && o.Change.Compared < o.Result.Inputs }},
	} {
		if found := count(group.of); found > 0 {
			text += fmt.Sprintf("; %d %s", found, group.what)
		}
	}
	var all []*results.Result
	for _, o := range n.Checks {
		all = append(all, o.Result)
	}
	return text + survey.Shortfalls(all) + words.Skipped(len(n.Missing), n.Suggestions.Found(), len(n.Skipped))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Details returns the lines of Unfinished that the verdict leaves out.
func (n *Night) Details() string {
	_, rest, _ := strings.Cut(n.Unfinished, "\n")
	return rest
}

// WriteJSON writes the night as it is stored.
func (n *Night) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(n)
}

// ReadNight reads a stored night of at most 1 GiB.
func ReadNight(path string) (*Night, error) {
	text, err := textfile.ReadResult(path, maxNightMiB)
	if err != nil {
		return nil, err
	}
	n, err := ParseNight([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// ErrNotNight is the error of JSON that may be a sweep's.
var ErrNotNight = errors.New("it is not the result of a night; name a file in the plan's nights folder, or use everyfloat report for a sweep")

func versionOf(text []byte) int {
	var head struct {
		Version int `json:"night_format_version"`
	}
	if json.Unmarshal(text, &head) != nil {
		return 0
	}
	return head.Version
}

// ParseNight reads a night's JSON. It refuses one whose statuses do not follow from its results.
func ParseNight(text []byte) (*Night, error) {
	n := new(Night)
	damage := json.Unmarshal(text, n)
	if damage != nil {
		n.Version = versionOf(text)
	}
	switch {
	case n.Version < 1:
		return nil, ErrNotNight
	case n.Version > formatVersion:
		return nil, fmt.Errorf("the night has format %d, and this release reads up to %d; upgrade everyfloat", n.Version, formatVersion)
	case damage != nil:
		return nil, fmt.Errorf("the night is damaged: %w", damage)
	}
	for _, o := range n.Checks {
		if o.Result != nil {
			if err := o.Result.Check(); err != nil {
				return nil, fmt.Errorf("%s: %w", o.ID(), err)
			}
		}
		if o.Status != o.status() || o.Change != nil && o.Result == nil {
			return nil, fmt.Errorf("the night is damaged: the status of %s does not follow from its result", o.ID())
		}
	}
	if n.Status != n.status() {
		return nil, errors.New("the night is damaged: its status does not follow from its checks")
	}
	return n, nil
}
