// Package refdata reads recordings: a function's outputs, compressed, with their origin and checksums, or
// only the digests of their blocks. Package runner makes them, and docs/recordings.md gives the format.
package refdata

import (
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Header says what a recording holds.
type Header struct {
	Suite       suites.Spec         `json:"suite"`
	Modes       []ranges.Mode       `json:"modes"`
	Environment results.Environment `json:"environment"`
	Source      string              `json:"source"`
	Origin      results.Origin      `json:"origin"`

	// What was asked for. [Recording.Coverage] gives the inputs that this came to.
	Ranges   ranges.Set      `json:"ranges"`
	Depth    suites.Depth    `json:"depth"`
	Sampling suites.Sampling `json:"sampling,omitzero"`
	Shard    results.Shard   `json:"shard,omitzero"`

	DigestsOnly bool `json:"digests_only"`
	NaNsAlike   bool `json:"nans_alike"` // every NaN was made its format's quiet one, such as 7fc00000, before hashing
}
