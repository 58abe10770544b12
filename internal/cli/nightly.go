package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/runner"
)

type nightlyCommand struct {
	planFile string
	jobs     int
	restart  string
	part     partFlags
	slurm    slurmFlags
	reports  reportFlags
}

func newNightly() *cobra.Command {
	var c nightlyCommand
	cmd := &cobra.Command{
		Use:   "nightly",
		Short: "Run a plan of sweeps, and report what changed since the baseline",
		Long: `Nightly runs the build and every sweep that a plan lists, and stores the result as a night. It
compares every output with the baseline, which is the outputs that you last accepted. If the run is
stopped, by a kill, a reboot or --for, running the same command again resumes it.

Exit status: 0 if every check passes, and 1 for a changed output or a mismatch. It is 2 if the build
failed, a check could not be run, or the night is unfinished.`,
		Example: `  everyfloat nightly init
  everyfloat nightly
  everyfloat nightly accept
  everyfloat nightly --for 6h --junit report.xml
  everyfloat nightly --slurm --tasks 64 --wait`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if cmd.Flags().Changed("restart") && (args[0] == string(nightly.RestartAll) || args[0] == string(nightly.RestartStale)) {
				return fmt.Errorf("write --restart=%s, with the = and no space", args[0])
			}
			err := words.Unknown("nightly command", args[0], []string{"init", "accept", "merge", "show", "recheck", "bisect"})
			return fmt.Errorf("%w; --plan FILE names a plan", err)
		},
		RunE: c.run,
	}
	cmd.PersistentFlags().StringVar(&c.planFile, "plan", nightly.DefaultPlan, "the plan is in `FILE`")
	cmd.Flags().StringVar(&c.restart, "restart", "", "discard unfinished work; `WHICH` is all (the default), or stale for only the work whose plan or library has changed")
	cmd.Flags().Lookup("restart").NoOptDefVal = string(nightly.RestartAll)
	completeWith(cmd, "restart", string(nightly.RestartAll), string(nightly.RestartStale))
	c.part.addTo(cmd)
	c.slurm.addTo(cmd)
	merge, show := c.newMerge(), c.newShow()
	recheck, bisect := c.newRecheck(), c.newBisect()
	for _, runs := range []*cobra.Command{cmd, merge, recheck, bisect} {
		runs.Flags().IntVar(&c.jobs, "jobs", 0, "run `N` jobs at once (default: what the plan says, or one for each core)")
	}
	for _, reports := range []*cobra.Command{cmd, merge, show} {
		c.reports.addTo(reports)
	}
	cmd.AddCommand(c.newInit(), c.newAccept(), show, recheck, bisect, merge)
	return cmd
}

func (c *nightlyCommand) newInit() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a plan to start from",
		Long:    "Init writes a small plan, with comments that explain its keys. It never replaces a file.",
		Example: "  everyfloat nightly init",
		Args:    needs(0, 0, "no arguments"),
		RunE:    c.init,
	}
}

func (c *nightlyCommand) newAccept() *cobra.Command {
	return &cobra.Command{
		Use:   "accept [NAME | NAME/FUNC]...",
		Short: "Make the last finished night the baseline",
		Long: `Accept makes the outputs of the last finished night the baseline, with which later nights are
compared. With arguments it accepts only some checks: NAME is an entry [sweep.NAME] of the plan, and
NAME/FUNC is one function of that entry.`,
		Example: "  everyfloat nightly accept\n  everyfloat nightly accept mine/sinf",
		RunE:    c.accept,
	}
}

func (c *nightlyCommand) newShow() *cobra.Command {
	return &cobra.Command{
		Use:     "show [FILE]",
		Short:   "Print the report of a night again",
		Long:    "Show prints the report of the last finished night, or of the night that is stored in FILE.",
		Example: "  everyfloat nightly show\n  everyfloat nightly show --html night.html",
		Args:    needs(0, 1, "at most one file"),
		RunE:    c.show,
	}
}

func (c *nightlyCommand) newMerge() *cobra.Command {
	return &cobra.Command{
		Use:   "merge",
		Short: "Join the finished shards into a night, and report it",
		Long: `Merge joins the shards that "everyfloat nightly --shard" left in the plan's folder. It stores and
reports the night, and exits as one run of the whole plan would have.`,
		Example: "  everyfloat nightly merge --junit report.xml",
		Args:    needs(0, 0, "no arguments"),
		RunE:    c.merge,
	}
}

// withPlan reads the plan, and calls use in the plan's folder.
func (c *nightlyCommand) withPlan(cmd *cobra.Command, use func(*nightly.Plan) error) error {
	if cmd.Flags().Changed("jobs") && c.jobs < 1 {
		return errors.New("--jobs must be at least 1")
	}
	if err := c.reports.check(); err != nil {
		return err
	}
	supervisor, err := child.Self("supervised")
	if err != nil {
		return err
	}
	plan, err := nightly.Load(cmd.Context(), c.planFile, c.jobs, supervisor)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s; everyfloat nightly init writes one, and --plan names another", c.planFile)
	} else if err != nil {
		return err
	}
	return use(plan)
}

func (c *nightlyCommand) check(cmd *cobra.Command) error {
	if choices := []string{string(nightly.RestartAll), string(nightly.RestartStale)}; c.restart != "" && !slices.Contains(choices, c.restart) {
		return words.Unknown("restart", c.restart, choices)
	}
	if cmd.Flags().Changed("shard") && (len(c.reports.files) > 0 || cmd.Flags().Changed("format")) {
		return errors.New("a shard has no report; ask everyfloat nightly merge for it")
	}
	return cmp.Or(c.part.startClock(cmd), c.slurm.check(cmd))
}

func (c *nightlyCommand) run(cmd *cobra.Command, _ []string) error {
	if err := c.check(cmd); err != nil {
		return err
	}
	ctx := cmd.Context()
	o := nightly.Options{Restart: nightly.Restart(c.restart), Budget: c.part.budget, Log: cmd.ErrOrStderr(), Progress: progressOn(cmd)}
	return c.withPlan(cmd, func(plan *nightly.Plan) error {
		switch {
		case c.slurm.submit:
			cluster, err := c.cluster(cmd, plan)
			if err != nil {
				return err
			}
			if c.slurm.wait {
				return c.finish(cmd, plan)(cluster.Run(ctx, o.Restart))
			}
			if err = cluster.Submit(ctx, o.Restart); errors.Is(err, nightly.ErrBuild) { // no merge will write the reports
				return c.finish(cmd, plan)(nil, err)
			}
			return withAdvice(err)
		case cmd.Flags().Changed("shard"):
			status, err := plan.RunShard(ctx, c.part.shard, o)
			if err != nil {
				return withAdvice(err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Shard %s is finished; everyfloat nightly merge gives the verdict.\n", c.part.shard)
			return statusError(status)
		}
		return c.finish(cmd, plan)(plan.Run(ctx, o))
	})
}

// finish reports a night even if it stopped early, so that an earlier night's report is not taken for this one's.
func (c *nightlyCommand) finish(cmd *cobra.Command, plan *nightly.Plan) func(*nightly.Night, error) error {
	return func(n *nightly.Night, err error) error {
		if errors.Is(err, checkpoint.ErrInUse) { // the reports are the other run's to write
			return err
		}
		if err != nil {
			n = plan.Unfinished(withAdvice(err))
		}
		return c.reports.report(cmd, n)
	}
}

func withAdvice(err error) error {
	switch {
	case errors.Is(err, runner.ErrCannotResume):
		return fmt.Errorf("%w; --restart begins the night again, and --restart=stale keeps what still holds", err)
	case errors.Is(err, engine.ErrOutOfTime), errors.Is(err, checkpoint.ErrStorage), errors.Is(err, errInterrupted):
		return fmt.Errorf("%w; the same command goes on", err)
	}
	return err
}

func (c *nightlyCommand) merge(cmd *cobra.Command, _ []string) error {
	return c.withPlan(cmd, func(plan *nightly.Plan) error {
		return c.finish(cmd, plan)(plan.Merge(cmd.Context(), cmd.ErrOrStderr()))
	})
}

func (c *nightlyCommand) show(cmd *cobra.Command, args []string) error {
	report := func(n *nightly.Night, err error) error {
		if err := cmp.Or(err, c.reports.check()); err != nil {
			return err
		}
		return c.reports.report(cmd, n)
	}
	if len(args) > 0 {
		return report(nightly.ReadNight(args[0]))
	}
	return c.withPlan(cmd, func(plan *nightly.Plan) error {
		warnOfUnfinished(cmd, plan)
		return report(plan.Latest())
	})
}

func (c *nightlyCommand) accept(cmd *cobra.Command, names []string) error {
	return c.withPlan(cmd, func(plan *nightly.Plan) error {
		warnOfUnfinished(cmd, plan)
		return plan.Accept(cmd.Context(), names, cmd.OutOrStdout())
	})
}

func warnOfUnfinished(cmd *cobra.Command, plan *nightly.Plan) {
	if plan.IsUnderWay() {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: the newest night is unfinished, and is not the one used here")
	}
}

func (c *nightlyCommand) init(cmd *cobra.Command, _ []string) error {
	if err := nightly.Init(c.planFile); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Edit it, then run everyfloat nightly.\n", c.planFile)
	return err
}
