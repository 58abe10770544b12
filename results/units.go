package results

import (
	"encoding/json"
	"slices"
)

// Measure is an error that only some sweeps measure. JSON has it as a number, or not at all.
type Measure struct {
	Size     float64
	Measured bool
}

// MarshalJSON returns the size.
func (m Measure) MarshalJSON() ([]byte, error) { return json.Marshal(m.Size) }

// UnmarshalJSON reads the size.
func (m *Measure) UnmarshalJSON(text []byte) error {
	m.Measured = true
	return json.Unmarshal(text, &m.Size)
}

// OtherUnits is the largest finite absolute and relative errors. They are measured if the policy has a limit in either unit.
// There is no relative error where the true value rounds to zero.
type OtherUnits struct {
	MaxErrorAbs   Measure `json:"max_error_abs,omitzero"`
	WorstInputAbs string  `json:"worst_input_abs,omitempty"` // empty if no input had such an error
	WorstIndexAbs Index   `json:"worst_index_abs,omitzero"`
	MaxErrorRel   Measure `json:"max_error_rel,omitzero"`
	WorstInputRel string  `json:"worst_input_rel,omitempty"`
	WorstIndexRel Index   `json:"worst_index_rel,omitzero"`
	WrongAtZero   uint64  `json:"wrong_at_zero,omitempty"` // wrong numbers that have no relative error
}

// addOtherUnits comes before the inputs are added. If an earlier release ran some of them, no figure would hold for all.
func (c *Counts) addOtherUnits(other *Counts) {
	u, more := &c.OtherUnits, &other.OtherUnits
	switch {
	case other.Inputs == 0:
	case c.Inputs == 0:
		*u = *more
	case !u.MaxErrorAbs.Measured || !more.MaxErrorAbs.Measured:
		*u = OtherUnits{}
	default:
		if (peak{more.MaxErrorAbs.Size, more.WorstInputAbs, more.WorstIndexAbs}).exceeds(peak{u.MaxErrorAbs.Size, u.WorstInputAbs, u.WorstIndexAbs}) {
			u.MaxErrorAbs, u.WorstInputAbs, u.WorstIndexAbs = more.MaxErrorAbs, more.WorstInputAbs, more.WorstIndexAbs
		}
		if (peak{more.MaxErrorRel.Size, more.WorstInputRel, more.WorstIndexRel}).exceeds(peak{u.MaxErrorRel.Size, u.WorstInputRel, u.WorstIndexRel}) {
			u.MaxErrorRel, u.WorstInputRel, u.WorstIndexRel = more.MaxErrorRel, more.WorstInputRel, more.WorstIndexRel
		}
		u.WrongAtZero += more.WrongAtZero
	}
}

// peak is the largest error in some unit.
type peak struct {
	size  float64
	input string
	index Index
}

func (p peak) exceeds(other peak) bool {
	return p.input != "" && (other.input == "" || p.size > other.size || p.size == other.size && p.index < other.index)
}

func hasOtherUnits(modes []Mode) bool {
	return slices.ContainsFunc(modes, func(m Mode) bool { return m.WorstInputAbs != "" })
}
