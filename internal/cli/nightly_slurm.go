package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/nightly/slurm"
	"everyfloat.example/everyfloat/internal/wire/child"
)

// slurmFlags send a plan to a cluster. Those that are set replace the keys of the plan's [slurm].
type slurmFlags struct {
	slurm.Options
	submit, wait bool
}

func (f *slurmFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.submit, "slurm", false, "submit the unfinished shards as a job array, and a merge to run after them")
	flags.BoolVar(&f.wait, "wait", false, "wait for the jobs: show progress, resubmit lost shards, and print the report")
	flags.IntVar(&f.Tasks, "tasks", 0, "split the night into `N` shards (default: what the plan says, or 16)")
	flags.StringVar(&f.Partition, "partition", "", "submit to the partition with this `NAME`")
	flags.StringVar(&f.Time, "time", "", "limit each job to this `TIME`, such as 2:00:00 or 2h")
	flags.StringVar(&f.Account, "account", "", "charge the account with this `NAME`")
}

func (f *slurmFlags) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case f.submit && given("shard"):
		return errors.New("--slurm runs every shard, so it cannot go with --shard; --tasks gives their number")
	case given("tasks") && (f.Tasks < 1 || f.Tasks > slurm.MaxTasks):
		return fmt.Errorf("--tasks must be from 1 to %d", slurm.MaxTasks)
	case !f.submit:
		options := []string{"wait", "tasks", "partition", "time", "account"}
		if at := slices.IndexFunc(options, given); at >= 0 {
			return fmt.Errorf("--%s needs --slurm", options[at])
		}
	}
	return nil
}

func (c *nightlyCommand) cluster(cmd *cobra.Command, plan *nightly.Plan) (*nightly.Cluster, error) {
	o := plan.Slurm
	o.Partition, o.Time, o.Account = cmp.Or(c.slurm.Partition, o.Partition), cmp.Or(c.slurm.Time, o.Time), cmp.Or(c.slurm.Account, o.Account)
	o.Tasks, o.CPUs = cmp.Or(c.slurm.Tasks, o.Tasks), cmp.Or(c.jobs, o.CPUs)
	shard, err := child.Self("nightly", "--plan", plan.File, "--jobs", fmt.Sprint(o.CPUs))
	if err != nil {
		return nil, err
	}
	merge := slices.Insert(slices.Clone(shard), 2, "merge")
	if !c.slurm.wait {
		merge = append(merge, c.reports.arguments()...)
	}
	if c.part.limit > 0 {
		shard = append(shard, "--for", c.part.limit.String())
	}
	// With --restart=all the work is discarded here, or a task that Slurm requeues would lose its own.
	if nightly.Restart(c.restart) == nightly.RestartStale {
		shard = append(shard, "--restart=stale")
	}
	return &nightly.Cluster{Plan: plan, Options: o, ShardCommand: shard, MergeCommand: merge, Log: cmd.ErrOrStderr()}, nil
}
