package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// Match is how a model compared with the source that it was recovered from.
type Match struct {
	Source     string            `toml:"source"`
	Inputs     uint64            `toml:"inputs"`               // swept, in each mode
	Modes      []ranges.Mode     `toml:"modes"`                // in which it matches
	Mismatches map[string]uint64 `toml:"mismatches,omitempty"` // by the name of each mode in which it does not
	Digest     string            `toml:"digest,omitempty"`     // of the model that was swept
}

func (m *Match) check() error {
	for name, count := range m.Mismatches {
		i := slices.IndexFunc(ranges.AllModes(), func(mode ranges.Mode) bool { return mode.String() == name })
		switch {
		case i < 0:
			return fmt.Errorf("match: mismatches are listed under nearest, zero, up or down, not %.40q", name)
		case count > 0 && slices.Contains(m.Modes, ranges.Mode(i)):
			return fmt.Errorf("match: the mode %s both matches and has mismatches; remove it from one of the two", name)
		}
	}
	return nil
}

// Digest returns a hash of all that decides a model's results. It takes no notice of spaces and line ends.
func (m *Model) Digest() string {
	var b strings.Builder
	for _, t := range m.Tables {
		fmt.Fprintln(&b, t.Name, t.Type, t.Values)
	}
	for _, r := range append(slices.Clone(m.Routines), Routine{Pieces: m.Pieces, Exceptions: m.Exceptions}) {
		fmt.Fprintln(&b, r.Name, r.Type, r.Steps)
		for _, p := range r.Pieces {
			fmt.Fprintln(&b, p.Inputs, p.Symmetry, p.Steps)
		}
		for _, e := range r.Exceptions {
			fmt.Fprintln(&b, uint32(e.Input), uint32(e.Result), words.List(e.Modes))
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(b.String()), "")))
	return fmt.Sprintf("%x", sum[:8])
}

// Edited reports whether a model has changed since it was compared with its source.
func (m *Model) Edited() bool {
	return m.Match != nil && m.Match.Digest != "" && m.Match.Digest != m.Digest()
}
