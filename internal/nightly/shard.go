package nightly

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// Restart says which unfinished work is thrown away.
type Restart string

// The choices.
const (
	Resume       Restart = ""
	RestartStale Restart = "stale" // only what would be refused
	RestartAll   Restart = "all"
)

// Options say how a plan is run.
type Options struct {
	Restart Restart
	Budget  *checkpoint.Budget
	Log     io.Writer // for a line on each step
	// Progress returns a plan's Progress, and a function to call at its end.
	Progress func(label string) (update func(done, total uint64), wipe func())
}

// shardState is what a shard's folder holds besides checkpoints.
type shardState struct {
	Version     int                `json:"format_version"`
	Fingerprint string             `json:"plan_sha256"`
	Policies    string             `json:"policies_sha256,omitempty"` // the first release stored none
	Started     time.Time          `json:"started"`
	Done        bool               `json:"done"`
	Machine     merging.Machine    `json:"machine"`
	Failures    map[string]failure `json:"failures,omitempty"` // by check
	made
	// FailedBuild is the night that a merge reports. A shard that has never got past its build has no fingerprint.
	FailedBuild *Night `json:"failed_build,omitempty"`
}

// failure is why a check has no finished checkpoint.
type failure struct {
	Message string         `json:"message"`
	Lacks   bool           `json:"lacks,omitempty"`
	Started bool           `json:"started,omitempty"` // its checkpoint has the tallies so far
	Fault   *results.Fault `json:"fault,omitempty"`
}

const stateFile = "shard.json"

var errPlanChanged = fmt.Errorf("%w: the plan has changed since its unfinished night began", runner.ErrCannotResume)

func shardName(s results.Shard) string { return fmt.Sprintf("%d-of-%d", s.Index, s.Count) }

func (p *Plan) shardFolder(s results.Shard) string { return p.path(workFolder, shardName(s)) }

// begun returns the shards that have a folder.
func (p *Plan) begun() (found []results.Shard) {
	entries, _ := os.ReadDir(p.path(workFolder)) // there may be none
	for _, e := range entries {
		var s results.Shard
		if s.UnmarshalText([]byte(strings.Replace(e.Name(), "-of-", "/", 1))) == nil {
			found = append(found, s)
		}
	}
	return found
}

// IsUnderWay reports whether a night has been begun and not finished.
func (p *Plan) IsUnderWay() bool { return len(p.begun()) > 0 }

// state reads a shard's state. One that cannot be read is begun afresh: each checkpoint vouches for itself.
func (p *Plan) state(s results.Shard, fingerprint string) (state shardState) {
	text, err := textfile.ReadResult(filepath.Join(p.shardFolder(s), stateFile), maxNightMiB)
	if err != nil || json.Unmarshal([]byte(text), &state) != nil || state.Version != formatVersion {
		return shardState{Version: formatVersion, Fingerprint: fingerprint, Started: time.Now().UTC()}
	}
	state.Fingerprint = cmp.Or(state.Fingerprint, fingerprint)
	return state
}

func (p *Plan) setState(s results.Shard, state shardState) error {
	return writeJSON(filepath.Join(p.shardFolder(s), stateFile), state)
}

// clearOtherSplits refuses, or discards, work that was cut into another number of shards.
func (p *Plan) clearOtherSplits(ctx context.Context, count int, restart Restart) error {
	for _, other := range p.begun() {
		if other.Count == count {
			continue
		}
		if restart == Resume {
			return fmt.Errorf("%w: the unfinished night in %s has %s, not %d", runner.ErrCannotResume,
				p.Folder, words.Plural(uint64(other.Count), "shard"), count)
		}
		release, err := p.lock(ctx, shardName(other), false)
		if err != nil {
			return err
		}
		err = os.RemoveAll(p.shardFolder(other))
		if release(); err != nil {
			return err
		}
	}
	return nil
}

// reopen marks a shard as unfinished work on the present plan.
func (p *Plan) reopen(s results.Shard, fingerprint string, restart Restart) (shardState, error) {
	if restart == RestartAll {
		if err := os.RemoveAll(p.shardFolder(s)); err != nil {
			return shardState{}, err
		}
	}
	state := p.state(s, fingerprint)
	if state.Fingerprint != fingerprint && restart == Resume {
		return state, errPlanChanged
	}
	state.Fingerprint, state.Policies, state.Done, state.Failures = fingerprint, p.policies(), false, map[string]failure{}
	state.made, state.FailedBuild = p.made, nil
	return state, p.setState(s, state)
}

// Run runs the whole plan, or what is left of it, and stores the night.
func (p *Plan) Run(ctx context.Context, o Options) (*Night, error) {
	release, err := p.take(ctx, false)
	if err != nil {
		return nil, err
	}
	defer release()
	if _, err := p.runShard(ctx, results.Shard{Index: 1, Count: 1}, true, o); err != nil {
		return nil, p.endedBy(err)
	}
	return p.merge(ctx)
}

// RunShard runs one shard for [Plan.Merge] to join. The status tells only of errors and of the policy, since bits are
// compared in merging.
func (p *Plan) RunShard(ctx context.Context, s results.Shard, o Options) (Status, error) {
	release, err := p.take(ctx, true)
	if err != nil {
		return Error, err
	}
	defer release()
	releaseShard, err := p.lock(ctx, shardName(s), false)
	if err != nil {
		return Error, fmt.Errorf("shard %s: %w", s, err)
	}
	defer releaseShard()
	return p.runShard(ctx, s, false, o)
}

// runShard always builds if it is alone, since no other shard then relies on the last build.
func (p *Plan) runShard(ctx context.Context, s results.Shard, alone bool, o Options) (Status, error) {
	if err := p.clearOtherSplits(ctx, s.Count, o.Restart); err != nil {
		return Error, err
	}
	release, err := p.ready(ctx, s, o.Restart, alone, o.Log)
	if err != nil {
		return Error, err
	}
	defer release()
	return p.sweepShard(ctx, s, o)
}

func (p *Plan) sweepShard(ctx context.Context, s results.Shard, o Options) (Status, error) {
	state, err := p.reopen(s, p.fingerprint(), o.Restart)
	if err != nil {
		return Error, err
	}
	status := Pass
	for i, c := range p.Checks {
		result, err := p.runCheck(ctx, c, s, o)
		// A signal to the whole job also ends the candidate, which is no fault of its own.
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		step := fmt.Sprintf("%s (%d of %d)", c.id(), i+1, len(p.Checks))
		switch {
		case errors.Is(err, runner.ErrCannotResume):
			return Error, err
		case ctx.Err() != nil, errors.Is(err, engine.ErrOutOfTime), errors.Is(err, checkpoint.ErrStorage):
			return Error, fmt.Errorf("stopped at %s: %w", step, err)
		case err != nil:
			f := failure{Message: err.Error(), Lacks: result == nil && errors.Is(err, session.ErrLacks), Started: result != nil}
			f.Fault, _ = errors.AsType[*results.Fault](err)
			if state.Failures[c.id()] = f; !p.isLeftOut(c, f) {
				status = Error
				fmt.Fprintf(o.Log, "%s: %v\n", step, err)
			}
		default:
			if result.Mismatches > 0 && c.Gate.needsPolicy() && status == Pass {
				status = Fail
			}
			fmt.Fprintf(o.Log, "%s: %s in %.1f s\n", step, words.Plural(result.Inputs, "input"), result.Seconds)
		}
	}
	host, _ := os.Hostname() // only a label
	state.Done, state.Machine = true, merging.Machine{Name: fmt.Sprintf("%s (shard %s)", host, s), Features: session.Host().Features}
	return status, p.setState(s, state)
}

// isLeftOut reports whether a failed check is only a function that "all" took in, and that the source never had.
func (p *Plan) isLeftOut(c Check, f failure) bool {
	return c.Optional && f.Lacks && !files.Exists(c.fileIn(p.Baselines, recordingExtension)) && !set.Holds(c.Plan.Reference, c.Plan.Suite.Name())
}

func (p *Plan) checkpointOf(c Check, s results.Shard) string {
	return c.fileIn(p.shardFolder(s), ".sweep")
}

func (p *Plan) runCheck(ctx context.Context, c Check, s results.Shard, o Options) (*results.Result, error) {
	plan, path := c.withSampleOf(p.Baselines), p.checkpointOf(c, s)
	if s.Count > 1 {
		// Each check deals its first block to another shard, or many small checks would all fall to shard 1.
		turn := int(xxh3.HashString(c.id()) % uint64(s.Count))
		plan.Shard = results.Shard{Index: (s.Index+turn)%s.Count + 1, Count: s.Count}
	}
	var wipe func()
	plan.Progress, wipe = o.Progress(c.id())
	defer wipe()
	result, err := checkpoint.Sweep(ctx, plan, c.Keep, path, o.Budget)
	if errors.Is(err, runner.ErrCannotResume) && o.Restart != Resume {
		fmt.Fprintf(o.Log, "%s starts again: %v\n", c.id(), err)
		if err := os.Remove(path); err != nil {
			return nil, err
		}
		return checkpoint.Sweep(ctx, plan, c.Keep, path, o.Budget)
	}
	return result, err
}
