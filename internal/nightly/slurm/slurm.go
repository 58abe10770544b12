// Package slurm submits and watches a job array and the job that follows it, through Slurm's own commands.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxTasks is the most tasks of an array. A site's own limit, MaxArraySize, is often 1,000.
const MaxTasks = 10000

// Options are what a user chooses of the jobs.
type Options struct {
	Partition, Account string
	Time               string   // as sbatch takes it, or as a duration such as 6h
	Tasks, CPUs        int      // in the array, and for each job
	Retries            int      // how often a run that waits resubmits what is missing
	Extra              []string // further arguments of sbatch
}

// Defaults returns the options of a plan that gives none.
func Defaults() Options { return Options{Tasks: 16, CPUs: 1, Retries: 2} }

// Jobs is an array and its merge. They are found again by name and cluster, so no stored job number can go stale.
type Jobs struct {
	Options
	Name string
	Logs string // a folder
}

// MergeLog is the name of the merge's log.
const MergeLog = "merge.log"

// TaskLog returns the name of a task's log.
func TaskLog(index int) string { return fmt.Sprintf("shard-%d.log", index) }

func (j Jobs) mergeName() string { return j.Name + "-merge" }

func run(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var said strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &said
	// A user's settings for these commands could hide jobs, or make sbatch wait.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH; --slurm needs a machine that can submit Slurm jobs", program)
	case err != nil:
		return "", fmt.Errorf("%s failed (%w): %s", program, err, strings.TrimSpace(said.String()))
	}
	return string(output), nil
}

// script returns a shell script that runs argv, followed by tail, which alone the shell expands.
func script(argv []string, tail string) string {
	text := "#!/bin/sh\nexec"
	for _, word := range argv {
		text += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return text + tail + "\n"
}

var jobNumber = regexp.MustCompile(`(?m)^(\d+)(?:;(.*))?$`)

// submit keeps a job on the cluster of the queued arrays, since a dependency cannot cross to another.
func (j Jobs) submit(ctx context.Context, queued []string, script, logPattern string, own ...string) (string, error) {
	// Slurm expands % in the whole path of a log, the working folder included, and a backslash turns all patterns off.
	if strings.Contains(j.Logs, `\`) {
		return "", fmt.Errorf("%s has a backslash, so Slurm cannot write logs there; give the plan another folder", j.Logs)
	}
	own = append(own, "--output="+strings.ReplaceAll(j.Logs, "%", "%%")+"/"+logPattern)
	var cluster string
	if len(queued) > 0 {
		cluster = j.cluster()
	}
	limit := j.Time
	if d, err := time.ParseDuration(limit); err == nil {
		limit = fmt.Sprint(int64((d + time.Minute - 1) / time.Minute))
	}
	args := []string{"--nodes=1", "--ntasks=1", fmt.Sprint("--cpus-per-task=", j.CPUs)}
	for _, option := range []string{"--partition=" + j.Partition, "--time=" + limit, "--account=" + j.Account} {
		if !strings.HasSuffix(option, "=") {
			args = append(args, option)
		}
	}
	output, err := run(ctx, script, "sbatch", slices.Concat(args, j.Extra, on(cluster), own, []string{"--parsable", "--chdir=" + j.Logs})...)
	if err != nil {
		return "", err
	}
	found := jobNumber.FindStringSubmatch(output)
	if found == nil {
		return "", fmt.Errorf("sbatch gave no job number: %q", output)
	}
	number, given := found[1], found[2]
	if len(queued) == 0 {
		err = j.keepCluster(given)
	} else if given != cluster {
		err = fmt.Errorf("sbatch chose the cluster %q, which is not that of job %s; let that end first, or use --restart", given, queued[0])
	}
	if err != nil { // the job could not be found again
		return "", errors.Join(err, cancel(ctx, given, []string{number}))
	}
	return number, nil
}

// SubmitTasks submits an array with the given rising indexes beside the queued arrays, and returns its number. Each task
// runs argv with --shard I/N.
func (j Jobs) SubmitTasks(ctx context.Context, queued []string, indexes []int, argv []string) (string, error) {
	shard := fmt.Sprintf(` --shard "$SLURM_ARRAY_TASK_ID/%d"`, j.Tasks)
	return j.submit(ctx, queued, script(argv, shard), "shard-%a.log", "--job-name="+j.Name, "--array="+arrayOf(indexes))
}

// SubmitMerge submits a job that runs argv once the given arrays have ended in any way, and returns its number.
func (j Jobs) SubmitMerge(ctx context.Context, after, argv []string) (string, error) {
	own := []string{"--job-name=" + j.mergeName()}
	if len(after) > 0 {
		own = append(own, "--dependency=afterany:"+strings.Join(after, ":"))
	}
	return j.submit(ctx, after, script(argv, ""), MergeLog, own...)
}

// arrayOf writes rising indexes as --array takes them: 1-3,7.
func arrayOf(indexes []int) string {
	var parts []string
	for len(indexes) > 0 {
		last := 0
		for last+1 < len(indexes) && indexes[last+1] == indexes[last]+1 {
			last++
		}
		if parts = append(parts, strconv.Itoa(indexes[0])); last > 0 {
			parts[len(parts)-1] += fmt.Sprint("-", indexes[last])
		}
		indexes = indexes[last+1:]
	}
	return strings.Join(parts, ",")
}

// Queue is the jobs that have not ended.
type Queue struct {
	Tasks          map[int]string // the state of each, by its index
	Arrays, Merges []string       // job numbers
	Merging        bool           // a merge has started
	Ending         bool           // a job is being cleaned up
}

// Empty reports whether all jobs have ended.
func (q Queue) Empty() bool { return len(q.Arrays)+len(q.Merges) == 0 }

// Queue asks Slurm for the jobs that have not ended.
func (j Jobs) Queue(ctx context.Context) (Queue, error) {
	cluster := j.cluster()
	args := append(on(cluster), "--all", "--noheader", "--array", "--name="+j.Name+","+j.mergeName(), "--format=%j %F %K %T")
	output, err := run(ctx, "", "squeue", args...)
	if err != nil && cluster != "" && ctx.Err() == nil {
		err = fmt.Errorf("%w; the last jobs went to the cluster %s, and if that is gone, remove %s", err, cluster, j.clusterFile())
	}
	if err != nil {
		return Queue{}, err
	}
	q := Queue{Tasks: map[int]string{}}
	for line := range strings.Lines(output) {
		var name, number, task, state string
		_, err := fmt.Sscan(line, &name, &number, &task, &state)
		index, notTask := strconv.Atoi(task)
		switch q.Ending = q.Ending || state == "COMPLETING"; {
		case name == "CLUSTER:" || name == "": // some releases head each cluster's jobs in spite of --noheader
		case err == nil && name == j.mergeName():
			q.Merges, q.Merging = append(q.Merges, number), q.Merging || state != "PENDING"
		case err == nil && notTask == nil:
			if q.Tasks[index] = state; !slices.Contains(q.Arrays, number) {
				q.Arrays = append(q.Arrays, number)
			}
		default:
			return q, fmt.Errorf("cannot read squeue's line %q", line)
		}
	}
	return q, nil
}

// Cancel ends the jobs with the given numbers, if there are any.
func (j Jobs) Cancel(ctx context.Context, numbers []string) error {
	return cancel(ctx, j.cluster(), numbers)
}

func cancel(ctx context.Context, cluster string, numbers []string) (err error) {
	if len(numbers) > 0 {
		_, err = run(ctx, "", "scancel", slices.Concat(on(cluster), []string{"--quiet"}, numbers)...)
	}
	return err
}
