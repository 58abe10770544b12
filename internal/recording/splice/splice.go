// Package splice joins and compares recordings chunk by chunk, without decoding them.
package splice

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Stream is a recording's chunks in order.
type Stream struct {
	Name   string
	Header refdata.Header
	Next   func() (chunk.Chunk, error) // io.EOF after the last
}

// Read returns a recording as [Merge] takes it.
func Read(r *refdata.Recording) Stream {
	file := sealed.Of(r)
	left := file.Chunks
	return Stream{Name: file.Name, Header: r.Header(), Next: func() (chunk.Chunk, error) {
		if len(left) == 0 {
			return chunk.Chunk{}, io.EOF
		}
		stored := left[0]
		left = left[1:]
		c := chunk.Chunk{Inputs: stored.Inputs}
		for i := range stored.Parts {
			part, err := file.WithPayload(&stored.Parts[i], nil)
			if err != nil {
				return c, file.Damaged(err)
			}
			c.Parts = append(c.Parts, part)
		}
		return c, nil
	}}
}

// SameRun returns an error unless two headers are of parts of one recording: the same plan, on the same code.
func SameRun(h, other refdata.Header) error {
	plan := func(h refdata.Header) results.Plan {
		return results.Plan{Suite: h.Suite, Ranges: h.Ranges, Depth: h.Depth, Sampling: h.Sampling, Modes: h.Modes, Environment: h.Environment}
	}
	changes := plan(h).Changes(plan(other))
	if h.DigestsOnly != other.DigestsOnly || h.NaNsAlike != other.NaNsAlike {
		changes = append(changes, "digests")
	}
	if len(changes) > 0 {
		return fmt.Errorf("the plans differ in their %s", strings.Join(changes, ", "))
	}
	if changes := h.Origin.CodeChanges(other.Origin); len(changes) > 0 {
		return fmt.Errorf("the candidates differ: %s", strings.Join(changes, "; "))
	}
	return nil
}

// Merge joins the shards of one recording, given in any order, into the bytes that one run would have written. It
// refuses a gap, an overlap, and shards of different plans or code. After an error, what it wrote cannot be opened.
func Merge(to io.Writer, parts ...Stream) error {
	named := make([]merging.Part, len(parts))
	// Two shards may each agree with one that lists no dependencies, and not with each other.
	fullest := max(0, slices.IndexFunc(parts, func(p Stream) bool { return len(p.Header.Origin.Dependencies) > 0 }))
	for i, p := range parts {
		named[i] = merging.Part{Name: p.Name, Index: p.Header.Shard.Index, Count: p.Header.Shard.Count}
		if err := SameRun(parts[fullest].Header, p.Header); err != nil {
			return fmt.Errorf("%s and %s are not of one recording: %w", parts[fullest].Name, p.Name, err)
		}
	}
	order, err := merging.Order(named)
	if err != nil {
		return err
	}
	header := parts[order[0]].Header
	header.Shard = results.Shard{}
	suite, err := suites.FromSpec(header.Suite)
	if err != nil {
		return err
	}
	w, err := efr.NewWriter(to, header, len(header.Modes))
	if err != nil {
		return err
	}
	var covered ranges.Set
	err = interleave(parts, func(c chunk.Chunk) error {
		covered = append(covered, c.Inputs...)
		return w.Add(c)
	})
	if err != nil {
		return err
	}
	planned, got := suite.InputsOf(header.Depth, header.Sampling, header.Ranges), ranges.NewSet(covered...)
	if !slices.Equal(planned, got) {
		return fmt.Errorf("there is a gap: the shards hold %s, and their plan has %s; name the file of every shard", got, planned)
	}
	return w.Close()
}

// interleave passes on the chunks of all streams in order of input, holding one of each at a time.
func interleave(streams []Stream, use func(chunk.Chunk) error) error {
	type head struct {
		chunk.Chunk
		from *Stream
	}
	var heads []head // sorted, with the lowest last
	advance := func(s *Stream) error {
		c, err := s.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			at := len(heads)
			if lower := slices.IndexFunc(heads, func(h head) bool { return h.Inputs[0].Lo < c.Inputs[0].Lo }); lower >= 0 {
				at = lower
			}
			heads = slices.Insert(heads, at, head{c, s})
		}
		return err
	}
	for i := range streams {
		if err := advance(&streams[i]); err != nil {
			return err
		}
	}
	for len(heads) > 0 {
		lowest := heads[len(heads)-1]
		heads = heads[:len(heads)-1]
		if err := use(lowest.Chunk); err != nil {
			return err
		}
		if err := advance(lowest.from); err != nil {
			return err
		}
	}
	return nil
}

// Unlike returns the bounds of r's blocks that other does not store in exactly the same way. Outside them the two hold
// equal outputs, which it tells without decoding any.
func Unlike(r, other *refdata.Recording) (ranges.Set, error) {
	h, o := r.Header(), other.Header()
	if !h.Suite.SameInputs(o.Suite) || !slices.Equal(h.Modes, o.Modes) || h.NaNsAlike != o.NaNsAlike {
		return ranges.NewSet(r.Blocks()...), nil
	}
	var unlike ranges.Set
	mine, theirs := Read(r), Read(other)
	b, errTheirs := theirs.Next()
	for {
		a, err := mine.Next()
		if errors.Is(err, io.EOF) {
			return ranges.NewSet(unlike...), nil
		}
		for err == nil && errTheirs == nil && b.Inputs[0].Lo < a.Inputs[0].Lo {
			b, errTheirs = theirs.Next()
		}
		if err == nil && !errors.Is(errTheirs, io.EOF) {
			err = errTheirs
		}
		if err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(a, b) {
			unlike = append(unlike, a.Inputs.Bounds())
		}
	}
}
