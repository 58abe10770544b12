// Package child starts processes that talk on their standard streams, explains their deaths, and lets none outlive
// this one.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a process has to end by itself once its input is closed.
const grace = 2 * time.Second

// ShutdownGrace is how long an abandoned call gets to end and clean up. A child must not wait longer for its own.
const ShutdownGrace = grace / 4

// Process is a running child. Read and Write use its standard output and input.
type Process struct {
	io.Reader
	io.Writer

	command *exec.Cmd
	family  *family
	input   io.Closer
	output  io.Closer
	stderr  digest
	exited  chan struct{}
	stop    sync.Once
	release func() bool
}

// Start runs argv with env added to the environment, and any files as its descriptors from 3 up, which Windows cannot do.
// The process and its descendants are killed when ctx ends.
func Start(ctx context.Context, argv, env []string, files ...*os.File) (*Process, error) {
	if len(argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	p := &Process{command: exec.Command(argv[0], argv[1:]...), exited: make(chan struct{})}
	p.command.Env, p.command.ExtraFiles = append(os.Environ(), env...), files
	p.command.Stderr, p.command.WaitDelay = &p.stderr, grace/4
	input, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Unlike StdoutPipe's, this pipe can still be read after the process has ended.
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer theirs.Close()
	p.command.Stdout = theirs
	widen(theirs)
	if p.family, err = startFamily(p.command); err != nil {
		input.Close()
		output.Close()
		return nil, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	p.Reader, p.Writer, p.input, p.output = output, input, input, output
	go func() {
		_ = p.command.Wait() // Explain reports the status
		// What it left behind may hold its output open, and would hide its death from a reader.
		p.family.kill()
		_ = output.SetReadDeadline(time.Now().Add(grace)) // a daemon escapes that kill; Windows has neither
		close(p.exited)
	}()
	p.release = context.AfterFunc(ctx, func() { p.end(0) })
	return p, nil
}

func (p *Process) end(patience time.Duration) {
	p.stop.Do(func() {
		p.input.Close()
		select {
		case <-p.exited:
		case <-time.After(patience):
		}
		p.family.kill()
		<-p.exited
		p.output.Close()
	})
}

// Close ends the process, by force if closing its input is not enough.
func (p *Process) Close() error {
	p.release()
	p.end(grace)
	return nil
}

// Explain ends the process, and returns its status with the most telling lines of its standard error.
func (p *Process) Explain() string {
	p.release()
	p.end(grace)
	if said := p.stderr.String(); said != "" {
		return fmt.Sprintf("%s; it said: %s", p.command.ProcessState, said)
	}
	return p.command.ProcessState.String()
}
