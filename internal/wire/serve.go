package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

type frame struct {
	tag     Tag
	payload []byte
}

// Serve is a worker for the source that pick gives for a function. It returns once in ends, even if the source hangs,
// and the program should then exit. What goes wrong with the source is told to the other end, and not returned.
func Serve(in io.Reader, out io.Writer, pick func(function string) (source.Source, error)) error {
	if err := Greet(out); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	frames, read, worked := make(chan frame), make(chan error, 1), make(chan error, 1)
	go func() { read <- readFrames(ctx, NewReader(in), frames) }()
	go func() {
		s := &server{out: out}
		err := errors.New("the function ended its goroutine")
		defer func() { worked <- err }()
		if err = s.work(ctx, frames, pick); err != nil {
			_, err = out.Write(complaint(err))
		}
	}()
	select {
	case err := <-worked:
		if cancel(); err != nil {
			return err
		}
		select {
		case err = <-read:
		default:
		}
		return err
	case err := <-read:
		select {
		case <-worked:
		case <-time.After(child.ShutdownGrace):
		}
		return err
	}
}

// readFrames closes frames only at a clean end, so that the error of any other is what Serve sees first.
func readFrames(ctx context.Context, r *Reader, frames chan<- frame) error {
	for allowed := []Tag{Open}; ; allowed = []Tag{Span, List} {
		tag, length, err := r.Header(allowed...)
		if errors.Is(err, io.EOF) {
			close(frames)
			return nil
		}
		var payload []byte
		if err == nil {
			payload, err = r.Bytes(tag, length)
		}
		if err != nil {
			return errors.New("standard input is not everyfloat's protocol; a worker is run by everyfloat, as --impl 'exec:COMMAND'")
		}
		select {
		case frames <- frame{tag, payload}:
		case <-ctx.Done():
			return nil
		}
	}
}

// complaint returns the frame that stands for an error.
func complaint(err error) []byte {
	fault, isFault := errors.AsType[*results.Fault](err)
	switch {
	case isFault && fault.Kind == results.ControlRegister:
		return TextFrame(Control, fault.Detail)
	case isFault:
		return TextFrame(Aborted, fault.Detail)
	case errors.Is(err, session.ErrLacks):
		return TextFrame(Lacks, strings.TrimPrefix(err.Error(), session.ErrLacks.Error()+": "))
	}
	return TextFrame(Failed, err.Error())
}

// sharedBatch is for answers in shared memory, where round trips are most of what is left to pay. A larger one would
// leave the second-level cache.
const sharedBatch = 1 << 18

type server struct {
	blockSize int
	out       io.Writer
	session   session.Session
	offer     Offer
	function  *block.Function
	args      []block.Args
	outputs   *block.Outputs
	reply     []byte
	shared    *Shared
}

func (s *server) work(ctx context.Context, frames <-chan frame, pick func(string) (source.Source, error)) error {
	opening, ok := <-frames
	if !ok {
		return nil
	}
	order, err := parseOrder(opening.payload)
	if err != nil {
		return err
	}
	order.Disposable, s.shared = true, inheritedShared(order.Memory)
	from, err := pick(order.Suite.Spec().CName())
	if err != nil {
		return err
	}
	if s.session, err = from.Open(ctx, order.Request); err != nil {
		return err
	}
	defer s.session.Close()
	if err := features.SwitchOff(s.session, order.Without); err != nil {
		return err
	}
	info := s.session.Info()
	if info.Digests != nil {
		return fmt.Errorf("%s holds only digests, not outputs; record it without --digest-only", from)
	}
	s.offer = Offer{Info: info, Indexes: !info.Live, Batch: info.LongestBlock, Shared: s.shared != nil}
	if s.offer.Shared {
		s.offer.Batch = max(s.offer.Batch, sharedBatch)
	}
	s.blockSize = max(block.Size, info.LongestBlock)
	s.outputs, s.function = block.NewOutputsFor(s.blockSize), sealed.Of(order.Suite)
	if isOfPairs(order.Suite.Spec()) {
		s.args = make([]block.Args, s.blockSize)
	}
	if _, err := s.out.Write(s.offer.frame(order)); err != nil {
		return err
	}
	r := request{batch: s.offer.Batch}
	for f := range frames {
		if err := r.parse(f.tag, f.payload, order.Suite.Spec(), s.offer.Indexes); err != nil {
			return err
		}
		if err := s.answer(&r); err != nil {
			return err
		}
	}
	return nil
}

// beginReply makes the frame of an answer, and returns where its payload goes.
func (s *server) beginReply(tag Tag, size int) []byte {
	if s.shared != nil {
		s.reply = TextFrame(tag, "")
		return s.shared.Memory[:size]
	}
	const header = 8
	s.reply = AppendFrame(s.reply[:0], tag, func(dst []byte) []byte { return slices.Grow(dst, size)[:header+size] })
	return s.reply[header : header+size]
}

func (s *server) answer(r *request) error {
	a, modes, tag := Answer{Modes: r.modes, Count: r.N, Flags: s.offer.Flags}, r.modes.list(), Outputs
	if err := s.offer.Check(nil, modes); err != nil {
		return err
	}
	for at := 0; at < r.N; at += s.blockSize {
		b := r.part(at, s.blockSize)
		if b.Args == nil {
			s.function.Prepare(b, s.args)
		}
		s.outputs.Reset(b.N)
		if err := s.session.Fill(b, modes, s.outputs); err != nil {
			return err
		}
		if at == 0 {
			if a.Twins = s.outputs.HasMoved; a.Twins {
				tag = Twins
			}
			a.Payload = s.beginReply(tag, a.Size())
		}
		a.put(at, s.outputs)
	}
	_, err := s.out.Write(s.reply)
	return err
}
