// Package session is the contract between a source of outputs and the runner.
package session

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// ErrLacks marks the error of a source that works, but does not have the function asked for.
var ErrLacks = errors.New("no such function")

// UnreadyError is the error of a source whose context ended while it was opening. It lets a hang be told in full.
type UnreadyError struct{ Source, Detail string }

func (e *UnreadyError) Error() string { return fmt.Sprintf("%s was stopped: %s", e.Source, e.Detail) }

// Request is what a source is opened for.
type Request struct {
	Suite       *suites.Suite
	Ranges      ranges.Set    // the inputs that may be asked for
	Modes       []ranges.Mode // the modes that the user named, if any
	Environment results.Environment
	Flags       bool // fill Outputs.Flags, if the source can
	// Without is CPU features to switch off. A worker does so for the source that it serves, which passes them on
	// if it starts a process.
	Without []string
	// Disposable says that the process serves another, which expects it to crash. One library may be loaded in it.
	Disposable bool
	// TakesUndecided says that the caller reads Outputs.Upper. For any other, an undecided result is an error.
	TakesUndecided bool
	// Beat, if set, shows the caller that the source has not hung.
	Beat func()
}

// Building keeps the time until done is called from counting as a hang. It is for a compiler, which may take minutes.
func (r *Request) Building() (done func()) {
	ticker, ended := time.NewTicker(10*time.Millisecond), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for r.Beat != nil {
			select {
			case <-ticker.C:
				r.Beat()
			case <-ended:
				return
			}
		}
	}()
	return func() { close(ended) }
}

// TaskEdges returns where tasks end, besides on their grid. It leaves out the edges of a built-in range that is scattered, as ties are.
func TaskEdges(suite *suites.Suite) []uint64 {
	const mostIntervals = 64
	return block.Edges(slices.DeleteFunc(suite.Ranges(), func(r ranges.Range) bool {
		return len(r.Set) > mostIntervals && !suite.Spec().Own
	}))
}

// State returns the floating-point state to run a mode in.
func (r *Request) State(mode ranges.Mode) fenv.State {
	e := r.Environment
	return fenv.State{Mode: mode, FlushToZero: e.FlushToZero, DenormalsAreZero: e.DenormalsAreZero, X87Precision: e.X87Precision}
}

// Session is an open source. It serves one goroutine; the runner opens one for each job.
type Session interface {
	Info() Info
	// Fill gives the outputs of a prepared block in each of modes, in buffers that are reset to its length.
	// A *results.Fault makes the runner look for the input that caused it, in new sessions.
	Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error
	Close() error
}

// WithInfo returns a session whose origin or notes were completed after it opened.
func WithInfo(s Session, info Info) Session { return withInfo{s, info} }

type withInfo struct {
	Session
	info Info
}

func (s withInfo) Info() Info { return s.info }

// Info is what an open source can do, and what it is.
type Info struct {
	Side     results.Side
	Modes    []ranges.Mode
	Coverage ranges.Set       // nil means every input
	Sampling *suites.Sampling // of a recording at the quick depth
	Notes    []string         // for the result, as sentences without their full stop

	Exact    bool // the oracle
	Measures bool // like the oracle, it gives values between float32s, from which errors are measured in ULP
	Rules    bool // it states what is right, so exception flags can be judged by it as by the oracle
	Live     bool // it runs code that could answer differently a second time
	Flags    bool // it fills in exception flags
	Errno    bool // and errno

	// Lanes is above 1 if a result may depend on the inputs beside it. It is the width of the source's vectors.
	Lanes int

	// LongestBlock is set by a source that wants more than [block.Size] inputs in a call, as a GPU does, up to 2^20.
	// It gets them when it is served as a worker.
	LongestBlock int

	// Directs is set if it gives residuals, and its results in the directed modes are always those of kernel.Direct.
	Directs bool

	// Digests lists the blocks of a source that has only their digests. Its session is a Digester.
	Digests   []ranges.Interval
	NaNsAlike bool // every NaN was made 7fc00000 before hashing
}

// UsualLanes is taken for a source whose vectors, if it has any, are of unknown width. AVX-512 has so many.
const UsualLanes = 16

// Digester is a session that knows the digests of blocks and not their outputs.
type Digester interface {
	// Digest returns the digest of exactly these inputs.
	Digest(inputs ranges.Set, mode ranges.Mode) (uint64, error)
}

// Check returns an error unless the source has these inputs in these modes.
func (i Info) Check(inputs ranges.Set, modes []ranges.Mode) error {
	lacking := slices.DeleteFunc(slices.Clone(modes), func(m ranges.Mode) bool { return slices.Contains(i.Modes, m) })
	if len(lacking) > 0 {
		return fmt.Errorf("%s lacks the mode %s: it has only %s; leave out the other modes", i.Side.Source, words.List(lacking), words.List(i.Modes))
	}
	if missing := inputs.Minus(i.Coverage); i.Coverage != nil && len(missing) > 0 {
		return fmt.Errorf("%s does not cover %s: it covers %s; run only those inputs (--range, --quick), or record the others", i.Side.Source, missing, i.Coverage)
	}
	return nil
}

// ControlFault turns an error of package fenv into the fault that it stands for.
func ControlFault(err error) error {
	if err == nil {
		return nil
	}
	return &results.Fault{Kind: results.ControlRegister, Detail: err.Error()}
}
