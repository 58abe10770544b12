package results

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"everyfloat.example/everyfloat/ranges"
)

// The size of a tally is bounded by rule, not by order of arrival, so that merging in any order gives the same tally.
const (
	// MaxExamples is how many examples a kind keeps: those with the lowest inputs.
	MaxExamples = 3
	// maxBlocks is how many intervals of differing blocks a mode keeps: the lowest.
	maxBlocks = 4096
	cellBits  = 9
)

// CellSize returns the width of the cells in which the places of mismatches are kept, for a suite with size indexes.
// For a function of one float32, a cell is a binade.
func CellSize(size uint64) uint64 { return 1 << max(bits.Len64(size-1)-cellBits, 12) }

// Index is the index of an input. JSON shows it in hex.
type Index uint64

func (i Index) String() string { return fmt.Sprintf("%08x", uint64(i)) }

// MarshalText returns at least 8 hex digits.
func (i Index) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText reads hex digits.
func (i *Index) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*i = Index(n)
	return err
}

// Counts is what is counted for a mode and for each of its ranges.
type Counts struct {
	Inputs      uint64 `json:"inputs"`
	Mismatches  uint64 `json:"mismatches"`  // inputs that break the policy
	Differences uint64 `json:"differences"` // inputs with unequal bits
	Misrounded  uint64 `json:"misrounded"`  // the differences, less those between two NaNs
	NonFinite   uint64 `json:"non_finite"`  // wrong results whose error is infinite or NaN
	Accepted    uint64 `json:"accepted,omitempty"`
	Unjudged    uint64 `json:"unjudged,omitempty"`

	// MaxError is the largest finite error: in ULP from the true value against the oracle, and otherwise in steps.
	MaxError   float64 `json:"max_error_ulp"`
	WorstInput string  `json:"worst_input"` // empty if no error was measured
	WorstIndex Index   `json:"worst_index"`
}

// Add counts other's inputs too. Of equal errors, the lowest input stands.
func (c *Counts) Add(other Counts) {
	c.Inputs += other.Inputs
	c.Mismatches += other.Mismatches
	c.Differences += other.Differences
	c.Misrounded += other.Misrounded
	c.NonFinite += other.NonFinite
	c.Accepted += other.Accepted
	c.Unjudged += other.Unjudged
	worse := cmp.Or(cmp.Compare(other.MaxError, c.MaxError), cmp.Compare(c.WorstIndex, other.WorstIndex)) > 0
	if other.WorstInput != "" && (c.WorstInput == "" || worse) {
		c.MaxError, c.WorstInput, c.WorstIndex = other.MaxError, other.WorstInput, other.WorstIndex
	}
}

// Mode is the tally of one rounding mode.
type Mode struct {
	Mode ranges.Mode `json:"mode"`
	Counts
	Ranges   []Range    `json:"ranges"`
	Kinds    []Finding  `json:"kinds,omitempty"`
	Blocks   ranges.Set `json:"differing_blocks,omitempty"` // against digests
	Symmetry Symmetry   `json:"symmetry"`
}

// Range is the tally of one range in one mode.
type Range struct {
	Name string `json:"name"`
	Counts
}

// Symmetry is the tally of f(-x) against the candidate's own f(x) in the mirrored mode. It is not part of the verdict.
type Symmetry struct {
	Checked    uint64 `json:"checked"`
	Asymmetric uint64 `json:"asymmetric"`
	First      Index  `json:"first,omitempty"` // the lowest asymmetric -x
}

// Finding is the mismatches of one kind.
type Finding struct {
	Kind     Kind      `json:"kind"`
	Count    uint64    `json:"count"`
	Cells    []Cell    `json:"intervals"`
	Examples []Example `json:"examples"`
}

// Cell is the first and last mismatch in one cell of the grid, and their number.
type Cell struct {
	First Index  `json:"first"`
	Last  Index  `json:"last"`
	Count uint64 `json:"count"`
}

// Example is one mismatch. Values are in hex bits, with their decimals beside them.
type Example struct {
	Index        Index  `json:"index"`
	Input        string `json:"input"`
	InputDecimal string `json:"input_decimal,omitempty"`
	Got          string `json:"got"`
	GotDecimal   string `json:"got_decimal,omitempty"`
	Want         string `json:"want"`
	WantDecimal  string `json:"want_decimal,omitempty"`
	Note         string `json:"note,omitempty"`
	// Rerun is the inputs that must be run to see it again.
	Rerun ranges.Interval `json:"rerun"`
}

// Add merges in the tally of other inputs. Cells are cellSize wide.
func (m *Mode) Add(other Mode, cellSize uint64) {
	m.Counts.Add(other.Counts)
	for _, r := range other.Ranges {
		m.Range(r.Name).Add(r.Counts)
	}
	for _, f := range other.Kinds {
		m.Finding(f.Kind).Add(f, cellSize)
	}
	if len(other.Blocks) > 0 {
		m.Blocks = m.Blocks.Union(other.Blocks)
		m.Blocks = m.Blocks[:min(len(m.Blocks), maxBlocks)]
	}
	m.Symmetry.Add(other.Symmetry)
}

// Add counts other's inputs too.
func (s *Symmetry) Add(other Symmetry) {
	if other.Asymmetric > 0 && (s.Asymmetric == 0 || other.First < s.First) {
		s.First = other.First
	}
	s.Checked += other.Checked
	s.Asymmetric += other.Asymmetric
}

// Range returns the tally of a range, and starts one if there is none.
func (m *Mode) Range(name string) *Range {
	at := slices.IndexFunc(m.Ranges, func(r Range) bool { return r.Name == name })
	if at < 0 {
		at, m.Ranges = len(m.Ranges), append(m.Ranges, Range{Name: name})
	}
	return &m.Ranges[at]
}

// Finding returns the mismatches of a kind, and starts a list if there is none.
func (m *Mode) Finding(kind Kind) *Finding {
	at := slices.IndexFunc(m.Kinds, func(f Finding) bool { return f.Kind == kind })
	if at < 0 {
		at, _ = slices.BinarySearchFunc(m.Kinds, slices.Index(kinds, kind), func(f Finding, rank int) int {
			return cmp.Compare(slices.Index(kinds, f.Kind), rank)
		})
		m.Kinds = slices.Insert(m.Kinds, at, Finding{Kind: kind})
	}
	return &m.Kinds[at]
}

// Add merges in mismatches of the same kind at other inputs.
func (f *Finding) Add(other Finding, cellSize uint64) {
	f.Count += other.Count
	for _, c := range other.Cells {
		at, found := slices.BinarySearchFunc(f.Cells, c, func(a, b Cell) int {
			return cmp.Compare(uint64(a.First)/cellSize, uint64(b.First)/cellSize)
		})
		if !found {
			f.Cells = slices.Insert(f.Cells, at, c)
			continue
		}
		mine := &f.Cells[at]
		*mine = Cell{min(mine.First, c.First), max(mine.Last, c.Last), mine.Count + c.Count}
	}
	if len(other.Examples) > 0 {
		f.Examples = slices.Concat(f.Examples, other.Examples)
		slices.SortFunc(f.Examples, func(a, b Example) int { return cmp.Compare(a.Index, b.Index) })
		f.Examples = f.Examples[:min(len(f.Examples), MaxExamples)]
	}
}
