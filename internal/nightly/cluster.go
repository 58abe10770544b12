package nightly

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/nightly/slurm"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

const (
	// Slurm is asked again after a tenth of the time waited so far, within these bounds.
	shortestPoll, longestPoll = 250 * time.Millisecond, 30 * time.Second
	// mostSilences is how many times in a row squeue may fail, as it does while a controller restarts.
	mostSilences = 5
	// endingPatience is above Slurm's usual KillWait of 30 seconds.
	endingPatience = 2 * time.Minute
)

// Cluster runs a plan as a Slurm job array and a merge that depends on it. All nodes must see the plan's folder.
type Cluster struct {
	Plan                       *Plan
	Options                    slurm.Options
	ShardCommand, MergeCommand []string
	Log                        io.Writer
}

func (c *Cluster) jobs() slurm.Jobs {
	folder, err := filepath.EvalSymlinks(c.Plan.Folder)
	if err != nil {
		folder = c.Plan.Folder
	}
	sum := sha256.Sum256([]byte(folder))
	return slurm.Jobs{Options: c.Options, Name: fmt.Sprintf("everyfloat-%x", sum[:6]), Logs: c.Plan.path(logsFolder)}
}

// Submit submits the shards that are neither finished nor in the queue, and a merge after them.
func (c *Cluster) Submit(ctx context.Context, restart Restart) error {
	if err := c.Plan.claim(); err != nil {
		return err
	}
	release, err := c.Plan.lock(ctx, "submit", false)
	if err != nil {
		return err
	}
	defer release()
	q, err := c.stableQueue(ctx, restart)
	if err != nil {
		return err
	}
	missing, err := c.prepare(ctx, q, restart)
	switch {
	case err != nil:
		return err
	case len(missing) == 0 && len(q.Merges) > 0:
		fmt.Fprintf(c.Log, "Nothing is missing: job %s merges the night.\n", q.Merges[0])
		return nil
	}
	// A merge that waits only for the earlier arrays would find a gap.
	jobs := c.jobs()
	if err := jobs.Cancel(ctx, q.Merges); err != nil {
		return err
	}
	if len(missing) > 0 {
		number, err := jobs.SubmitTasks(ctx, q.Arrays, missing, c.ShardCommand)
		if err != nil {
			return err
		}
		q.Arrays = append(q.Arrays, number)
		what := merging.NameShards(missing, jobs.Tasks)
		if len(missing) == jobs.Tasks {
			what = words.Plural(uint64(jobs.Tasks), "shard")
		}
		fmt.Fprintf(c.Log, "Submitted %s as job %s.\n", what, number)
	}
	number, err := jobs.SubmitMerge(ctx, q.Arrays, c.MergeCommand)
	if err == nil {
		fmt.Fprintf(c.Log, "Submitted the merge as job %s. Logs go to %s.\n", number, jobs.Logs)
	}
	return err
}

// stableQueue returns the queue once no job is halfway through ending. A restart first cancels them all.
func (c *Cluster) stableQueue(ctx context.Context, restart Restart) (slurm.Queue, error) {
	if restart != Resume {
		q, err := c.jobs().Queue(ctx)
		if err == nil {
			err = c.jobs().Cancel(ctx, slices.Concat(q.Merges, q.Arrays))
		}
		if err != nil {
			return q, err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, endingPatience, fmt.Errorf("earlier jobs named %s do not end; cancel them with scancel, and submit again", c.jobs().Name))
	defer cancel()
	return c.poll(ctx, func(q slurm.Queue) bool { return q.Empty() || restart == Resume && !q.Ending })
}

// prepare readies the folder, and returns the shards to submit. The queue was read before, so a shard that has finished
// since is not taken for a lost one.
func (c *Cluster) prepare(ctx context.Context, q slurm.Queue, restart Restart) (missing []int, err error) {
	p, count := c.Plan, c.Options.Tasks
	if q.Merging {
		return nil, nil
	}
	release, err := p.take(ctx, restart == Resume)
	if err != nil {
		return nil, err
	}
	defer release()
	if len(q.Merges) > 0 && !p.IsUnderWay() { // the merge has just been done
		return nil, nil
	}
	if err := p.clearOtherSplits(ctx, count, restart); err != nil {
		return nil, err
	}
	first, begun := results.Shard{Index: 1, Count: count}, p.begun()
	releaseBuild, err := p.ready(ctx, first, restart, restart != Resume, c.Log)
	if err != nil {
		return nil, p.endedBy(err)
	}
	defer releaseBuild()
	var reopened []results.Shard
	if len(begun) == 0 {
		reopened = []results.Shard{first} // to pin the plan and the number of shards
	} else if restart != Resume {
		reopened = begun
	}
	for _, s := range reopened {
		if _, err := p.reopen(s, p.fingerprint(), restart); err != nil {
			return nil, err
		}
	}
	if _, missing, err = p.states(count); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(missing, func(index int) bool { return q.Tasks[index] != "" }), os.MkdirAll(p.path(logsFolder), 0o777)
}

func (c *Cluster) poll(ctx context.Context, enough func(slurm.Queue) bool) (slurm.Queue, error) {
	for began, silences, answered := time.Now(), 0, false; ; {
		q, err := c.jobs().Queue(ctx)
		if err == nil {
			if silences, answered = 0, true; enough(q) {
				return q, nil
			}
		} else if silences++; !answered || silences > mostSilences {
			return q, err
		}
		select {
		case <-ctx.Done():
			return q, context.Cause(ctx)
		case <-time.After(min(max(time.Since(began)/10, shortestPoll), longestPoll)):
		}
	}
}

// Run submits the plan, shows its progress, resubmits what goes missing, and returns the night.
func (c *Cluster) Run(ctx context.Context, restart Restart) (*Night, error) {
	var before time.Time
	if n, err := c.Plan.Latest(); err == nil {
		before = n.Finished
	}
	for range c.Options.Retries + 1 {
		if err := c.Submit(ctx, restart); err != nil {
			return nil, err
		}
		restart = Resume
		var shown string
		_, err := c.poll(ctx, func(q slurm.Queue) bool {
			if progress := c.progress(q); progress != shown && !q.Empty() {
				shown = progress
				fmt.Fprintln(c.Log, progress)
			}
			return q.Empty()
		})
		if err != nil {
			return nil, fmt.Errorf("stopped waiting, while the jobs go on: %w", err)
		}
		if n, err := c.Plan.Latest(); err == nil && !n.Finished.Equal(before) {
			return n, nil
		}
	}
	return nil, c.whyUnfinished()
}

func (c *Cluster) progress(q slurm.Queue) string {
	_, missing, err := c.Plan.states(c.Options.Tasks)
	if q.Merging || len(q.Tasks) == 0 && len(q.Merges) > 0 {
		return "The shards have ended; merging."
	} else if err != nil {
		return err.Error()
	}
	counts := map[string]int{}
	for _, index := range missing {
		counts[q.Tasks[index]]++
	}
	waiting, lost := counts["PENDING"], counts[""]
	return fmt.Sprintf("%d of %d shards finished, %d running, %d waiting, %d ended unfinished.",
		c.Options.Tasks-len(missing), c.Options.Tasks, len(missing)-waiting-lost, waiting, lost)
}

func (c *Cluster) whyUnfinished() error {
	_, missing, err := c.Plan.states(c.Options.Tasks)
	if err != nil {
		return err
	}
	what, log := "the merge", slurm.MergeLog
	if len(missing) > 0 {
		what, log = merging.NameShards(missing, c.Options.Tasks), slurm.TaskLog(missing[0])
	}
	log = c.Plan.path(logsFolder, log)
	text, err := files.Tail(log)
	if err != nil {
		return fmt.Errorf("%s did not finish, and left no log in %s; every node must see that folder", what, filepath.Dir(log))
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return fmt.Errorf("%s did not finish; %s ends: %s", what, log, lines[len(lines)-1])
}
