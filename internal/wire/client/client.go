// Package client is everyfloat's end of the protocol: a session on a worker process.
package client

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

type worker struct {
	name       string
	process    *child.Process
	frames     *wire.Reader
	silence    *silence
	offer      wire.Offer
	spec       suites.Spec
	resultBits int
	request    []byte
	shared     *wire.Shared // nil if answers come through the pipe
	inShared   *stream      // the stream whose answers are there
	padding    *padding     // nil unless it takes vectors of a small format
	ahead
}

// Open starts a worker with env added to its environment, and returns it as the session of the source called name.
func Open(ctx context.Context, name string, argv []string, request *session.Request, env ...string) (session.Session, error) {
	w, err := start(ctx, name, argv, request, Own{Env: env}, false)
	if errors.Is(err, syscall.ENOEXEC) {
		err = fmt.Errorf("%w; a program for another system needs wine or qemu before it, and a script needs its interpreter", err)
	} else if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%w; check the program's path", err)
	}
	if err != nil {
		return nil, err
	}
	if err := w.completeOrigin(argv); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// OpenInterpreter is [Open] for a worker of ours that runs in an interpreter on this machine. The details that are not
// empty are added to its origin.
func OpenInterpreter(ctx context.Context, name string, argv []string, request *session.Request, env []string, details map[string]string) (session.Session, error) {
	w, err := start(ctx, name, argv, request, Own{Env: env}, false)
	if err != nil {
		return nil, err
	}
	if err := w.completeInterpreted(env, details); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Own is what a worker is given that is a copy of this program.
type Own struct {
	Env []string
	// File, if set, becomes its descriptor [OwnDescriptor].
	File *os.File
}

// OwnDescriptor follows the standard streams and the shared memory.
const OwnDescriptor = 4

// OpenOwn is [Open] for a copy of this program, which may print as it starts, and knows its whole origin.
func OpenOwn(ctx context.Context, name string, argv []string, request *session.Request, own Own) (session.Session, error) {
	w, err := start(ctx, name, argv, request, own, true)
	if err != nil {
		return nil, err
	}
	return w, nil
}

func start(ctx context.Context, name string, argv []string, request *session.Request, own Own, isCopy bool) (*worker, error) {
	off, err := features.Lookup(request.Without)
	if err != nil {
		return nil, err
	}
	env, launch, order := append(features.Environment(off), own.Env...), child.Start, wire.Order{Request: request}
	if isCopy {
		launch = child.StartCopy
	}
	shared, err := wire.NewShared()
	if err != nil {
		return nil, err
	}
	var inherited []*os.File
	if shared != nil {
		inherited, order.Memory = []*os.File{shared.File, own.File}, shared.Token
		defer shared.File.Close()
	}
	opening, err := order.Frame()
	if err != nil {
		return nil, err
	}
	p, err := launch(ctx, argv, env, inherited...)
	if err != nil {
		return nil, err
	}
	w := &worker{name: name, process: p, silence: watchSilence(p), spec: order.Suite.Spec()}
	w.frames, w.resultBits = wire.NewReader(w.silence), session.ResultBits(w.spec)
	if isCopy {
		w.frames.SkipToGreeting()
	}
	if err := w.shakeHands(order, opening); err != nil {
		if ctx.Err() != nil {
			err = &session.UnreadyError{Source: name, Detail: fmt.Sprintf("it had not written and flushed its greeting and INFO (%s)", p.Explain())}
		}
		return nil, errors.Join(err, w.Close())
	}
	if w.offer.Side.Source = name; w.offer.Shared {
		w.shared = shared
	}
	if w.ahead = newAhead(order.Request, w.offer.Lanes); w.offer.Lanes > 1 && session.SmallType(w.spec) != "" {
		w.padding = &padding{copies: block.NewOutputsFor(vectorBody)}
	}
	return w, nil
}

func (w *worker) shakeHands(order wire.Order, opening []byte) error {
	if err := w.frames.Greeting(); err != nil {
		if _, broken := errors.AsType[wire.ViolationError](err); !broken {
			return fmt.Errorf("%s ended before it greeted as a worker: %s", w.name, w.process.Explain())
		}
		return w.explain(err)
	}
	length, _, err := w.ask(opening, wire.Info)
	if err != nil {
		return err
	}
	text, err := w.frames.Bytes(wire.Info, length)
	if w.silence.allow(); err != nil {
		return w.explain(err)
	}
	if w.offer, err = order.Accept(text); err != nil {
		return fmt.Errorf("%s: %w", w.name, err)
	}
	return nil
}

// ask sends a frame, and reads the header of the answer. A complaint in its place becomes an error.
func (w *worker) ask(frame []byte, wanted ...wire.Tag) (int64, wire.Tag, error) {
	// A worker that is gone may have said why, so the answer is read even if the question could not be sent.
	_, _ = w.process.Write(frame)
	tag, length, err := w.frames.Header(append(wanted, wire.Lacks, wire.Failed, wire.Control, wire.Aborted)...)
	if err != nil {
		return 0, "", w.explain(err)
	}
	if w.silence.forbid(); slices.Contains(wanted, tag) {
		return length, tag, nil
	}
	said, err := w.frames.Bytes(tag, length)
	if err != nil {
		return 0, "", w.explain(err)
	}
	text := strings.TrimSpace(strings.ToValidUTF8(string(said[:min(len(said), 2000)]), "?"))
	switch {
	case tag == wire.Lacks:
		err = fmt.Errorf("%w: %s", session.ErrLacks, text)
	case tag == wire.Failed && wanted[0] == wire.Info && strings.HasPrefix(text, "unknown function "):
		// A worker in Go looks for the suite before the function.
		err = fmt.Errorf("%w: %s was built with a release of everyfloat that does not know it; build it again with this release", session.ErrLacks, w.name)
	case tag == wire.Control:
		err = &results.Fault{Kind: results.ControlRegister, Detail: text}
	case tag == wire.Aborted:
		err = &results.Fault{Kind: results.Panic, Detail: text}
	default:
		err = fmt.Errorf("%s: %s", w.name, text)
	}
	return 0, "", err
}

// explain ends a worker that could not be read, and adds its status and standard error to the reason.
func (w *worker) explain(err error) error {
	violation, broken := errors.AsType[wire.ViolationError](err)
	if w.silence.broken.Load() {
		violation, broken = "it answered short: a frame stopped before the length that it gave", true
	}
	if broken {
		return fmt.Errorf("%s broke the protocol: %w (%s)", w.name, violation, w.process.Explain())
	}
	detail := w.process.Explain()
	if w.silence.forbidden.Load() {
		detail = "it answered short; " + detail
	}
	return &results.Fault{Kind: results.Crash, Detail: detail}
}

// fetch asks for a block, which may be longer than [block.Size].
func (w *worker) fetch(b *block.Block, modes wire.Modes, s *stream) error {
	// Answers are read where the worker left them, unless another request comes first.
	if last := w.inShared; last != nil && last != s && last.used < last.Count {
		last.own = append(last.own[:0], last.Payload...)
		last.Payload = last.own
	}
	w.inShared = nil
	w.request = wire.AppendRequest(w.request[:0], b, modes, w.spec.Args, w.offer.Indexes)
	length, tag, err := w.ask(w.request, wire.Outputs, wire.Twins)
	if err != nil {
		return err
	}
	s.Answer = wire.Answer{Modes: modes, Count: b.N, Flags: w.offer.Flags, Twins: tag == wire.Twins}
	due := int64(s.Size())
	if w.shared != nil {
		due = 0
	}
	if length != due {
		how := map[bool]string{true: "short", false: "long"}[length < due]
		return w.explain(wire.Violation("it answered %s, with %d bytes where %d were due", how, length, due))
	}
	s.own = slices.Grow(s.own[:0], int(length))[:length]
	if err := w.frames.Payload(tag, s.own); err != nil {
		return w.explain(err)
	}
	w.silence.allow()
	if s.Payload = s.own; w.shared != nil {
		s.Payload, w.inShared = w.shared.Memory[:s.Size()], s
	}
	return nil
}

// checkWidth refuses outputs that have more bits than the result's type, as those of float32 code would.
func (w *worker) checkWidth(modes []ranges.Mode, out *block.Outputs) error {
	for _, m := range modes {
		if block.Trim(out.Bits[m], w.resultBits) || out.HasMoved && block.Trim(out.Moved[m], w.resultBits) {
			return w.explain(wire.Violation("an output has more than the %d bits of a %s", w.resultBits, w.spec.Result))
		}
	}
	return nil
}

// SwitchOff stands by what the worker confirmed.
func (w *worker) SwitchOff(f features.Feature) error {
	if !slices.Contains(w.offer.Side.Origin.Disabled, f.Name) {
		return fmt.Errorf("%s was not told to", w.name)
	}
	return nil
}

func (w *worker) Info() session.Info { return w.offer.Info }

func (w *worker) Close() error {
	w.silence.stop()
	return w.process.Close()
}
