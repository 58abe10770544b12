package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"everyfloat.example/everyfloat/internal/text/terminal"
)

// progressOn returns showProgress for one command, as other packages take it.
func progressOn(cmd *cobra.Command) func(label string) (update func(done, total uint64), wipe func()) {
	return func(label string) (func(done, total uint64), func()) { return showProgress(cmd, label) }
}

// showProgress returns a plan's Progress, which draws a bar with the rate and the time left if standard error is a
// terminal, and a function that wipes the bar.
func showProgress(cmd *cobra.Command, label string) (update func(done, total uint64), wipe func()) {
	stderr, ok := terminal.Raw(cmd.ErrOrStderr()).(*os.File)
	if !ok || !term.IsTerminal(int(stderr.Fd())) {
		return nil, func() {}
	}
	// The bar counts millions, and a failure to draw it is no reason to stop.
	const million = 1e6
	var bar *progressbar.ProgressBar
	update = func(done, total uint64) {
		if bar == nil {
			bar = progressbar.NewOptions64(int64(total/million)+1,
				progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(terminal.Escape(label)), progressbar.OptionSetWidth(24),
				progressbar.OptionShowIts(), progressbar.OptionSetItsString("M inputs"), progressbar.OptionSetPredictTime(true),
				progressbar.OptionThrottle(200*time.Millisecond))
		}
		_ = bar.Set64(int64(done / million))
	}
	return update, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
