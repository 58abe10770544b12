// Package cli is the everyfloat command. Each subcommand has a file, and a place in groups.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/text/terminal"
)

// The exit statuses.
const (
	exitConforms   = 0
	exitMismatch   = 1
	exitCannotTell = 2
)

var (
	// errMismatch is how a command that has printed its findings asks for status 1.
	errMismatch    = errors.New("the candidate does not conform")
	errInterrupted = errors.New("interrupted")
)

// version is set for a release with -ldflags "-X .../internal/cli.version=...".
var version string

// Main runs the command with the given arguments, and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := interruptible()
	defer stop()
	root := newRoot()
	root.SetArgs(shieldNegativeNumbers(args))
	// A command that prints anything but text writes to terminal.Raw of these.
	stdout, stderr = terminal.Escaping(stdout), terminal.Escaping(stderr)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitConforms
	case errors.Is(err, errMismatch):
		return exitMismatch
	}
	fmt.Fprintln(stderr, "everyfloat:", withNextStep(cmd, args, nameFlag(cmd, err)))
	return exitCannotTell
}

// interruptible returns a context that the first Ctrl-C ends. A second one ends the process.
func interruptible() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		select {
		case <-signals:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "everyfloat",
		Short: "Test float32 functions on every input, in every rounding mode",
		Long: `everyfloat runs a float32 function on all 2^32 inputs in each rounding mode. It compares each output
with the correctly rounded result, a recording or another implementation. It does the same for
float16, bfloat16 and fp8.

Exit status: 0 if the implementation passes, 1 if it fails, and 2 if everyfloat could not tell.`,
		Example: `  # Check a C file, then a whole library. Leave out --quick to run every input.
  everyfloat sweep expf --impl compile:mine.c#my_expf --max-ulp 1 --mode nearest --quick
  everyfloat sweep all --impl lib:./libmine.so --max-ulp 1 --mode nearest --quick

  # Check NumPy.
  everyfloat sweep all --impl python:numpy --max-ulp 4 --mode nearest --quick

  # Check that a new build is no worse than the old one.
  everyfloat compare all --base lib:old/libmine.so --impl lib:./libmine.so --quick

  # Write a plan, then run it each night to learn whether any output changed.
  everyfloat nightly init
  everyfloat nightly

  # Record one platform, then check that another gives the same bits.
  everyfloat record asinf --impl libm -o asinf.efr
  everyfloat sweep asinf --impl libm --ref file:asinf.efr`,
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetUsageFunc(writeUsage)
	root.SetFlagErrorFunc(explainFlagError)
	addCommands(root)
	return root
}

func describeVersion() string {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = build.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// shieldNegativeNumbers keeps eval's -0.5 from being read as flags. Values are trimmed when they are parsed.
func shieldNegativeNumbers(args []string) []string {
	shielded := append([]string{}, args...) // never nil, which cobra takes to mean os.Args
	for i, arg := range args {
		if slices.Index(args, "eval") == 0 && isNegativeNumber(arg) {
			shielded[i] = " " + arg
		}
	}
	return shielded
}
