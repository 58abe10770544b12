package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/ranges"
)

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
	Undecided   uint64 `json:"undecided,omitempty"` // inputs whose right result a formula's oracle could not tell from another
	Excused     uint64 `json:"excused,omitempty"`   // results beyond the limit that a profile's standard allows
	Mixed       uint64 `json:"mixed,omitempty"`     // inputs that were also run beside unlike values, in every lane

	// MaxError is the largest finite error: in ULP from the true value against the oracle, and otherwise in steps.
	MaxError   float64 `json:"max_error_ulp"`
	WorstInput string  `json:"worst_input"` // empty if no error was measured
	WorstIndex Index   `json:"worst_index"`
	OtherUnits
}

// Add counts other's inputs too. Of equal errors, the lowest input stands.
func (c *Counts) Add(other Counts) {
	c.addOtherUnits(&other)
	c.Inputs += other.Inputs
	c.Mismatches += other.Mismatches
	c.Differences += other.Differences
	c.Misrounded += other.Misrounded
	c.NonFinite += other.NonFinite
	c.Accepted += other.Accepted
	c.Unjudged += other.Unjudged
	c.Undecided += other.Undecided
	c.Excused += other.Excused
	c.Mixed += other.Mixed
	if other.isWorseThan(c) {
		c.MaxError, c.WorstInput, c.WorstIndex = other.MaxError, other.WorstInput, other.WorstIndex
	}
}

func (c *Counts) isWorseThan(other *Counts) bool {
	return peak{c.MaxError, c.WorstInput, c.WorstIndex}.exceeds(peak{other.MaxError, other.WorstInput, other.WorstIndex})
}

// Mode is the tally of one rounding mode.
type Mode struct {
	Mode ranges.Mode `json:"mode"`
	Counts
	Ranges   []Range    `json:"ranges"`
	Kinds    []Finding  `json:"kinds,omitempty"`
	Remarks  []Finding  `json:"remarks,omitempty"`          // on results that pass
	Blocks   ranges.Set `json:"differing_blocks,omitempty"` // against digests
	Symmetry Symmetry   `json:"symmetry"`

	// Histogram has the bins that are not empty. It leaves out the inputs that are NonFinite, Unjudged or Excused.
	Histogram []Bin  `json:"histogram,omitempty"`
	Worst     []Case `json:"worst,omitempty"` // as many as the plan asks for, with the largest error first
	// WorstMismatch is the result with the largest finite error, if that is a mismatch.
	WorstMismatch *Example `json:"worst_mismatch,omitempty"`
	// OtherAnswers is a digest of all that vector code gave at other places and not in order. It is 0 if there is none.
	OtherAnswers Index `json:"other_answers_digest,omitzero"`
	// ByKnown is how many mismatches each of the policy's known faults covers.
	ByKnown []uint64 `json:"covered_by_known,omitempty"`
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

// Finding is the mismatches of one kind. Its examples are the few with the lowest inputs.
type Finding struct {
	Kind     Kind      `json:"kind"`
	Count    uint64    `json:"count"`
	Cells    []Cell    `json:"intervals"`
	Examples []Example `json:"examples"`
	Regions  []Region  `json:"regions,omitempty"` // for a function of several arguments
}

// Cell is the first and last mismatch in one cell of a fixed grid, and their number. For a function of one float32, a
// cell is a binade.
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
	// Undecided says that Want is only the least that the correct result may be.
	Undecided bool `json:"undecided,omitempty"`
	// For vector code: the arguments of each lane, parted by spaces, with which it gave Got; the input's lane, from 0; and
	// what it gave at another place.
	Vector string `json:"vector,omitempty"`
	Lane   int    `json:"lane,omitempty"`
	Other  string `json:"other,omitempty"`
	// Rerun is the inputs that must be run to see it again.
	Rerun ranges.Interval `json:"rerun"`
}

// Range returns the counts of a range, which are zero if none of its inputs was run.
func (m Mode) Range(name string) Counts {
	if at := m.findRange(name); at >= 0 {
		return m.Ranges[at].Counts
	}
	return Counts{}
}

// Finding returns the mismatches of a kind. Its count is zero if there are none.
func (m Mode) Finding(kind Kind) Finding {
	if at := m.findKind(kind); at >= 0 {
		return m.Kinds[at]
	}
	return Finding{Kind: kind}
}

func (m *Mode) findRange(name string) int {
	return slices.IndexFunc(m.Ranges, func(r Range) bool { return r.Name == name })
}

func (m *Mode) findKind(kind Kind) int {
	return slices.IndexFunc(m.Kinds, func(f Finding) bool { return f.Kind == kind })
}

// Add merges in the tally of other inputs of a suite that has size indexes.
func (m *Mode) Add(other Mode, size uint64) {
	if other.isWorseThan(&m.Counts) {
		m.WorstMismatch = other.WorstMismatch
	}
	m.Counts.Add(other.Counts)
	m.OtherAnswers += other.OtherAnswers
	m.Histogram, m.Worst = addBins(m.Histogram, other.Histogram), addWorst(m.Worst, other.Worst)
	for i, count := range other.ByKnown {
		if i == len(m.ByKnown) {
			m.ByKnown = append(m.ByKnown, 0)
		}
		m.ByKnown[i] += count
	}
	for _, r := range other.Ranges {
		at := m.findRange(r.Name)
		if at < 0 {
			at, m.Ranges = len(m.Ranges), append(m.Ranges, Range{Name: r.Name})
		}
		m.Ranges[at].Add(r.Counts)
	}
	m.Kinds, m.Remarks = addFindings(m.Kinds, other.Kinds, size), addFindings(m.Remarks, other.Remarks, size)
	if len(other.Blocks) > 0 {
		m.Blocks = m.Blocks.Union(other.Blocks)
		m.Blocks = m.Blocks[:min(len(m.Blocks), merging.MaxBlocks)]
	}
	m.Symmetry.add(other.Symmetry)
}

// trim keeps so many of the worst cases, and drops what tells of only a part of the inputs.
func (m *Mode) trim(worst int) {
	if m.Worst = m.Worst[:min(len(m.Worst), max(worst, 0))]; !m.binsAddUp() {
		m.Histogram = nil
	}
	for _, list := range [][]Finding{m.Kinds, m.Remarks} {
		for i := range list {
			if !list[i].regionsAddUp() {
				list[i].Regions = nil
			}
		}
	}
}

func addFindings(list, more []Finding, size uint64) []Finding {
	for _, f := range more {
		at := slices.IndexFunc(list, func(old Finding) bool { return old.Kind == f.Kind })
		if at < 0 {
			at, _ = slices.BinarySearchFunc(list, slices.Index(kinds, f.Kind), func(f Finding, rank int) int {
				return cmp.Compare(slices.Index(kinds, f.Kind), rank)
			})
			list = slices.Insert(list, at, Finding{Kind: f.Kind})
		}
		list[at].add(f, merging.CellSize(size))
	}
	return list
}

func (s *Symmetry) add(other Symmetry) {
	if other.Asymmetric > 0 && (s.Asymmetric == 0 || other.First < s.First) {
		s.First = other.First
	}
	s.Checked += other.Checked
	s.Asymmetric += other.Asymmetric
}

func (f *Finding) add(other Finding, cellSize uint64) {
	f.Count, f.Regions = f.Count+other.Count, addRegions(f.Regions, other.Regions)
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
		f.Examples = f.Examples[:min(len(f.Examples), merging.MaxExamples)]
	}
}
