// Package cli is the everyfloat command. Each file holds one subcommand, which it registers.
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

var commands []func() *cobra.Command

// register adds a subcommand. Call it from an init function.
func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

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
	fmt.Fprintln(stderr, "everyfloat:", nameFlag(cmd, err))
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
		Long: `everyfloat runs a float32 function on all 2^32 inputs in each rounding mode, and compares it bit for bit
with the correctly rounded result, a recording or another implementation. It does the same for float16,
bfloat16 and fp8: name a function such as asinf16 or f32_to_e4m3, or give --type.

Exit status: 0 conforms, 1 does not, 2 could not tell.`,
		Example: `  everyfloat sweep asinf --impl libm --range core
  everyfloat record asinf --impl libm -o asinf.efr
  everyfloat eval asinf 0.5 --impl libm`,
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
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

// needs checks the number of arguments, and names them if it is wrong. A negative most means no limit.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, and got %d argument(s); see %s --help", cmd.Name(), what, len(args), cmd.CommandPath())
		}
		return nil
	}
}
