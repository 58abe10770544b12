package child

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// Run runs a command to its end, and leaves none of its descendants. When ctx ends they are asked to stop before they are
// killed, so that a tool such as make can remove a half-written file.
func Run(ctx context.Context, command *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	command.WaitDelay = grace / 4
	f, err := startFamily(command)
	if err != nil {
		return err
	}
	defer f.kill()
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	select {
	case err := <-exited:
		if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, and something that it left behind holds its output open
			return nil
		}
		return err
	case <-ctx.Done():
	}
	f.askToStop()
	time.Sleep(ShutdownGrace) // a shell ends at once, before the tools that it started
	f.kill()
	<-exited
	return context.Cause(ctx)
}
