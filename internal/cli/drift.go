package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/drift"
	"everyfloat.example/everyfloat/internal/explain/platform"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/render/driftplot"
	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/wire/child"
)

// longestWait is how long a run looks for a value, unless the user says.
const longestWait = "100d"

type driftCommand struct {
	plan                drift.Plan
	impl, ref           string
	mode, refMode       string
	amplitude           float64
	time                string
	timeout             time.Duration
	csv, output, format string
}

func newDrift() *cobra.Command {
	var c driftCommand
	cmd := &cobra.Command{
		Use:   "drift",
		Short: "Show how far two float64-to-float32 conversions drift apart over time",
		Long: `Drift simulates the bobbing platform of Super Mario 64, whose height changes in each frame as
  y = convert(float64(y) - float64(sine(t)) * amplitude)
It runs this twice, with two conversions from float64 to float32. Each is a source of f64_to_f32 in
a rounding mode. The arithmetic in float64 always rounds to nearest.

It prints the first step at which the two differ, the drift in each cycle and hour, where that rate
changes, and the time to reach a height. It gives no verdict. The Go package drift does the same for
any recurrence.`,
		Example: `  everyfloat drift --csv platform.csv -o platform.png
  everyfloat drift --reach -2048 --reach -1024
  everyfloat drift --impl lib:./libemu.so#narrow --time 1h`,
		Args: needs(0, 0, "no arguments"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.impl, "impl", "truncate", "the candidate: the `SRC` of the conversion under test")
	flags.StringVar(&c.ref, "ref", "exact", "the reference: the `SRC` of the conversion to compare with")
	flags.StringVar(&c.mode, "mode", "nearest", "run the candidate in this rounding `MODE`")
	flags.StringVar(&c.refMode, "ref-mode", "nearest", "run the reference in this rounding `MODE`")
	flags.Float32Var(&c.plan.Start, "start", -3065, "start the platform at height `X`")
	flags.Float64Var(&c.amplitude, "amplitude", 0.58, "move it by at most `X` in one frame")
	flags.Uint64Var(&c.plan.Period, "period", 256, "a cycle has `N` frames")
	flags.Float64Var(&c.plan.StepsPerSecond, "frame-rate", 30, "a second has `N` frames")
	flags.StringVar(&c.time, "time", "", "simulate this much game `TIME`, such as 90m, 12h or 30d (default: 8d; with --reach, until that height is reached, for at most "+longestWait+")")
	flags.Uint64Var(&c.plan.Cycles, "cycles", 0, "simulate `N` cycles, in place of --time")
	flags.Float64SliceVar(&c.plan.Reach, "reach", nil, "print the time to reach height `X`; repeatable")
	flags.DurationVar(&c.timeout, "timeout", 20*time.Second, "count a source as hung if one conversion takes more than this `TIME`")
	flags.StringVar(&c.csv, "csv", "", "write a row for each cycle to `FILE`")
	flags.StringVarP(&c.output, "output", "o", "", "draw a plot in `FILE`, which ends in .png or .svg")
	for side, mode := range map[string]string{"impl": "mode", "ref": "ref-mode"} {
		mustRegister(cmd.RegisterFlagCompletionFunc(side, completeSources))
		completeWith(cmd, mode, "nearest", "zero", "up", "down")
	}
	addTextOrJSON(cmd, &c.format)
	return cmd
}

func (c *driftCommand) run(cmd *cobra.Command, _ []string) (err error) {
	var plotFormat string
	if c.output != "" {
		if plotFormat, err = plot.Format(c.output); err != nil {
			return err
		}
	}
	if c.output != "" && c.output == c.csv {
		return fmt.Errorf("the plot and the CSV cannot both be %s; give each its own file", c.csv)
	}
	if !cmd.Flags().Changed("cycles") {
		if err := c.countCycles(); err != nil {
			return err
		}
	} else if cmd.Flags().Changed("time") {
		return errors.New("--time and --cycles both say how long to run; give only one")
	}
	result, stopped := c.simulate(cmd)
	if result == nil {
		return stopped
	}
	err = printAs(cmd, c.format, result, result.WriteText)
	// An interrupted run must not replace the files of a whole one.
	if _, ended := errors.AsType[*drift.NotFiniteError](stopped); stopped == nil || ended {
		err = errors.Join(err, c.writeFiles(result, plotFormat))
	}
	return errors.Join(stopped, err)
}

// countCycles turns the time into whole cycles, rounding up.
func (c *driftCommand) countCycles() error {
	if c.time == "" && len(c.plan.Reach) > 0 {
		c.time, c.plan.StopOnceReached = longestWait, true
	}
	seconds, err := parseGameTime(cmp.Or(c.time, "8d"))
	if err != nil {
		return err
	}
	if !(c.plan.StepsPerSecond > 0) || math.IsInf(c.plan.StepsPerSecond, 0) {
		return fmt.Errorf("--frame-rate must be positive and finite, not %g", c.plan.StepsPerSecond)
	}
	most := float64(1 << 62)
	if c.plan.StopOnceReached {
		most = drift.MaxCycles
	}
	c.plan.Cycles = uint64(min(math.Ceil(seconds*c.plan.StepsPerSecond/float64(c.plan.Period)), most))
	return nil
}

func parseGameTime(text string) (seconds float64, err error) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		seconds, err = strconv.ParseFloat(days, 64)
		seconds *= 86400
	} else {
		var d time.Duration
		d, err = time.ParseDuration(text)
		seconds = d.Seconds()
	}
	if err != nil || !(seconds > 0) || math.IsInf(seconds, 0) {
		return 0, fmt.Errorf("--time must be positive and have a unit, as in 90m, 12h or 30d, not %q", text)
	}
	return seconds, nil
}

func (c *driftCommand) simulate(cmd *cobra.Command) (*drift.Result, error) {
	r := platform.Request{Plan: c.plan, Amplitude: c.amplitude, Timeout: c.timeout}
	var errs [3]error
	r.Candidate, errs[0] = parseConversion(c.impl, c.mode)
	r.Reference, errs[1] = parseConversion(c.ref, c.refMode)
	r.Supervisor, errs[2] = child.Self("supervised")
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	var wipe func()
	r.Plan.Progress, wipe = showProgress(cmd, "drift")
	defer wipe()
	return platform.Run(cmd.Context(), r)
}

func parseConversion(name, mode string) (side platform.Side, err error) {
	if err = side.Mode.UnmarshalText([]byte(mode)); err == nil {
		side.Source, err = sources.Parse(name)
	}
	return side, err
}

func (c *driftCommand) writeFiles(result *drift.Result, plotFormat string) error {
	if c.csv != "" {
		if err := files.Write(c.csv, result.WriteCSV); err != nil {
			return err
		}
	}
	if c.output == "" {
		return nil
	}
	picture, err := driftplot.Draw(result, plotFormat)
	if err != nil {
		return err
	}
	return files.WriteBytes(c.output, picture)
}
