package nightly

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// Merge joins the finished shards, compares them with the baselines, and stores the night. Until that is done, the
// shards stay as they are. It builds only if the plan cannot be read without that, as in a fresh checkout.
func (p *Plan) Merge(ctx context.Context, log io.Writer) (*Night, error) {
	release, err := p.take(ctx, false)
	if err != nil {
		return nil, err
	}
	defer release()
	if n := p.failedBuild(); n != nil {
		return n, p.storeFailedBuild(n)
	}
	if len(p.Build) > 0 && p.IsUnderWay() && p.readChecks(ctx) != nil {
		p.made.Revision, _ = p.checkout(ctx)
		if err := p.build(ctx, log); err != nil {
			return nil, p.endedBy(err)
		}
		if err := p.readChecks(ctx); err != nil {
			return nil, err
		}
	}
	return p.merge(ctx)
}

// Unfinished returns the night of a run that err has stopped.
func (p *Plan) Unfinished(err error) *Night {
	n := p.newNight()
	n.Unfinished, n.Finished, n.Status = err.Error(), n.Started, Error
	if n.Revision = p.made.Revision; !p.made.Built.IsZero() {
		n.Started = p.made.Built
	}
	return n
}

func (p *Plan) newNight() *Night {
	return &Night{Version: formatVersion, Plan: filepath.Base(p.File), Started: time.Now().UTC(), Checks: []Outcome{}}
}

// states returns the state of each of count shards, and the indexes of those that are not done.
func (p *Plan) states(count int) (states []shardState, missing []int, err error) {
	fingerprint, policies := p.fingerprint(), p.policies()
	for index := 1; index <= count; index++ {
		s := results.Shard{Index: index, Count: count}
		state := p.state(s, fingerprint)
		if state.Fingerprint != fingerprint {
			return nil, nil, errPlanChanged
		}
		if state.Done && state.Policies != "" && state.Policies != policies {
			return nil, nil, profileChanged(s)
		}
		if states = append(states, state); !state.Done {
			missing = append(missing, index)
		}
	}
	return states, missing, nil
}

func (p *Plan) finishedShards(ctx context.Context) ([]shardState, error) {
	begun := p.begun()
	if len(begun) == 0 {
		return nil, fmt.Errorf("there is no shard to merge in %s; run everyfloat nightly --shard I/N for each first", p.path(workFolder))
	}
	count := begun[0].Count
	if err := p.clearOtherSplits(ctx, count, Resume); err != nil {
		return nil, err
	}
	states, missing, err := p.states(count)
	if len(missing) > 0 {
		err = fmt.Errorf("there is a gap: missing %s; run each with --shard, and merge again", merging.NameShards(missing, count))
	}
	return states, err
}

func (p *Plan) merge(ctx context.Context) (*Night, error) {
	states, err := p.finishedShards(ctx)
	if err != nil {
		return nil, err
	}
	n, staging := p.newNight(), p.path(workFolder, latestFolder)
	if err := os.RemoveAll(staging); err != nil {
		return nil, err
	}
	if err := p.nameRevision(n, states); err != nil {
		return nil, err
	}
	var machines []merging.Machine
	for _, state := range states {
		if machines = append(machines, state.Machine); state.Started.Before(n.Started) {
			n.Started = state.Started
		}
	}
	if warning := merging.MixedCPUs(machines); warning != "" {
		n.Notes = append(n.Notes, warning)
	}
	for checks := p.Checks; len(checks) > 0; {
		end := slices.IndexFunc(checks, func(c Check) bool { return c.Name != checks[0].Name })
		if end < 0 {
			end = len(checks)
		}
		if err := p.mergeEntry(ctx, n, checks[:end], states, staging); err != nil {
			return nil, err
		}
		checks = checks[end:]
	}
	n.Skipped, n.Notes = p.skipped, append(n.Notes, n.Suggestions.Notes()...)
	n.Finished, n.Status = time.Now().UTC(), n.status()
	if err := p.store(n, staging); err != nil {
		return nil, err
	}
	return n, p.discard(p.path(workFolder))
}

// store can be cut off at any step: the shards go after it, and merging them again writes the same files.
func (p *Plan) store(n *Night, staging string) error {
	history := p.path(nightsFolder, n.Started.Format("2006-01-02T150405.000Z")+".json")
	for _, path := range []string{filepath.Join(staging, nightFile), history} {
		if err := write(path, n.WriteJSON); err != nil {
			return err
		}
	}
	if err := p.discard(p.path(latestFolder)); err != nil {
		return err
	}
	return os.Rename(staging, p.path(latestFolder))
}

func (p *Plan) mergeEntry(ctx context.Context, n *Night, checks []Check, states []shardState, staging string) error {
	// If a source has none of the functions, leaving them all out would pass it untested.
	hasAny := slices.ContainsFunc(checks, func(c Check) bool { return !p.leftOutOfAll(c, states) })
	var lacking []string
	for _, c := range checks {
		hasPart := slices.ContainsFunc(checks, func(part Check) bool {
			return part.Plan.Suite.Spec().CName() == c.Plan.Suite.Spec().CName() && !p.leftOutOfAll(part, states)
		})
		if hasAny && !hasPart {
			lacking, n.Missing = append(lacking, c.Plan.Suite.Name()), append(n.Missing, c.id())
			n.Suggestions.Add(c.id(), states[0].Failures[c.id()].Message)
			continue
		}
		o := Outcome{Name: c.Name, Function: c.Plan.Suite.Name(), Gate: c.Gate}
		if !p.noteFailure(&o, c, states) {
			if err := p.mergeCheck(ctx, &o, c, states, staging); err != nil {
				return fmt.Errorf("%s: %w", c.id(), err)
			}
		}
		if o.Changed() || o.BreaksBaseline() {
			if err := p.addCommands(n, o, c); err != nil {
				return fmt.Errorf("%s: %w", c.id(), err)
			}
		}
		if o.Result != nil {
			o.Result.Command = c.Command
			o.Result.Add(nil)
		}
		o.Status = o.status()
		n.Checks = append(n.Checks, o)
	}
	if len(lacking) > 0 {
		n.Notes = append(n.Notes, fmt.Sprintf("%s was not run on %s, which a source lacks", checks[0].Name, words.List(lacking)))
	}
	return nil
}

func (p *Plan) leftOutOfAll(c Check, states []shardState) bool {
	return !slices.ContainsFunc(states, func(s shardState) bool { return !p.isLeftOut(c, s.Failures[c.id()]) })
}

// noteFailure gives the outcome the failure of the first shard that had one, and reports whether any had.
func (p *Plan) noteFailure(o *Outcome, c Check, states []shardState) bool {
	for i, state := range states {
		f, failed := state.Failures[c.id()]
		if !failed {
			continue
		}
		if o.Error = f.Message; len(states) > 1 {
			o.Error += ", on " + state.Machine.Name
		}
		if f.Fault != nil || f.Started {
			// There is no result if the source died as it started.
			if r, err := checkpoint.ReadSweep(p.checkpointOf(c, results.Shard{Index: i + 1, Count: len(states)})); err == nil {
				r.Fault, o.Result = f.Fault, r
			}
		}
		return true
	}
	return false
}

func (p *Plan) mergeCheck(ctx context.Context, o *Outcome, c Check, states []shardState, staging string) (err error) {
	parts, paths := make([]*results.Result, len(states)), make([]string, len(states))
	for i, state := range states {
		s := results.Shard{Index: i + 1, Count: len(states)}
		paths[i] = p.checkpointOf(c, s)
		if parts[i], err = checkpoint.ReadSweep(paths[i]); err != nil || !parts[i].Complete {
			state.Done = false // so that it is run again
			return errors.Join(fmt.Errorf("there is a gap: the checkpoint of shard %s is lost or torn; run that shard again", s), p.setState(s, state))
		}
		if !c.judgedAlike(parts[i].Plan) {
			return profileChanged(s)
		}
		if err := parts[0].SameSweep(parts[i]); err != nil {
			return fmt.Errorf("%w: shards 1/%d and %s are not of one sweep: %w", runner.ErrCannotResume, s.Count, s, err)
		}
	}
	if o.Result, err = results.Merge(parts...); err != nil || c.Keep == checkpoint.KeepNothing {
		return err
	}
	streams := make([]splice.Stream, len(parts))
	for i, part := range parts {
		var file io.Closer
		if streams[i], file, err = checkpoint.OpenKept(paths[i], part, c.Keep); err != nil {
			return err
		}
		defer file.Close()
	}
	path := c.fileIn(staging, recordingExtension)
	if err := write(path, func(w io.Writer) error { return splice.Merge(w, streams...) }); err != nil {
		return err
	}
	tonight, err := refdata.Open(path)
	if err != nil {
		return err
	}
	defer tonight.Close()
	o.Recording, o.Outputs, o.DigestsOnly = tonight.Checksum(), outputsDigest(splice.Digest(tonight), o.Result), tonight.Header().DigestsOnly
	if err := compareWithBaseline(ctx, o, c, opened{tonight, path}, p.Baselines); err != nil {
		o.Change, o.Error = nil, "cannot compare with the baseline: "+err.Error()
	} else if err := o.undecided(); err != nil {
		o.Error = err.Error()
	}
	return context.Cause(ctx)
}
