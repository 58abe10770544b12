package source

import (
	"context"
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// File returns a recording, a file of digests or a raw dump as a source.
//
// A raw dump is little-endian outputs, each as wide as its type, and nothing else. Its name says what it covers, as in
// asinf-38800000-3f800000-wine.dat; under any other name it must cover exactly the inputs asked for. It is in nearest
// unless exactly one mode is asked for.
func File(path string) Source { return file(path) }

type file string

func (f file) String() string { return "file:" + string(f) }

func (f file) Traits() session.Traits {
	return session.Traits{Named: true, File: string(f), Stored: true}
}

func (f file) Open(_ context.Context, request *session.Request) (session.Session, error) {
	r, err := refdata.Open(string(f))
	if errors.Is(err, refdata.ErrNotRecording) {
		return openDump(f, request)
	}
	if err != nil {
		return nil, err
	}
	return replay(f, r, request)
}

// Shipped returns one of the references that come with everyfloat: "exact", "glibc", "musl" and so on.
func Shipped(name string) Source { return shippedFile(name) }

type shippedFile string

func (s shippedFile) String() string { return "shipped:" + string(s) }

func (s shippedFile) Traits() session.Traits {
	return session.Traits{Named: true, Correct: s == "exact", Stored: true}
}

func (s shippedFile) Open(_ context.Context, request *session.Request) (session.Session, error) {
	r, err := shipped.Open(string(s), request.Suite.Name())
	if err != nil {
		return nil, err
	}
	return replay(s, r, request)
}

type recorded struct {
	*refdata.Recording
	info session.Info
}

func replay(source Source, r *refdata.Recording, request *session.Request) (session.Session, error) {
	h := r.Header()
	if wanted := request.Suite.Spec(); !h.Suite.SameInputs(wanted) {
		r.Close()
		if h.Suite.Own && !wanted.Own && h.Suite.Function == wanted.Function {
			return nil, fmt.Errorf("%s is a recording of %s as a function of your own; give --own to use it, or record it again", source, h.Suite)
		}
		return nil, fmt.Errorf("%s is a recording of %s, not of %s; name that function, or another recording", source, h.Suite, wanted)
	}
	// Tininess is not set but only judged, so a recording serves for either.
	if h.Environment.Tininess = request.Environment.Tininess; h.Environment != request.Environment {
		r.Close()
		return nil, fmt.Errorf("%s was recorded with %s, not with %s; ask for the state that it has, or record it again", source, h.Environment, request.Environment)
	}
	info := session.Info{
		Side:  results.Side{Source: source.String(), Origin: h.Origin, Recording: r.Checksum()},
		Modes: h.Modes, Coverage: r.Coverage(), NaNsAlike: h.NaNsAlike,
	}
	if len(info.Coverage) == 0 {
		r.Close()
		return nil, fmt.Errorf("%s holds no input; record it again", source)
	}
	if h.Depth == suites.Quick {
		info.Sampling = &h.Sampling
	}
	if h.DigestsOnly {
		info.Digests = r.Blocks()
	}
	return &recorded{r, info}, nil
}

func (r *recorded) Info() session.Info { return r.info }

func (r *recorded) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	for _, m := range modes {
		err := eachRun(b, out.Bits[m], func(dst []uint32, first uint64) error { return r.Read(dst, first, m) })
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRun fills out by reading runs of consecutive indexes.
func eachRun(b *block.Block, out []uint32, read func(dst []uint32, first uint64) error) error {
	if b.Indexes == nil {
		return read(out, b.First)
	}
	for i, index := range b.Indexes {
		if err := read(out[i:i+1], index); err != nil {
			return err
		}
	}
	return nil
}
