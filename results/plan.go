package results

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Plan is what a sweep set out to do.
type Plan struct {
	Suite       suites.Spec     `json:"suite"`
	Ranges      ranges.Set      `json:"ranges"`
	Depth       suites.Depth    `json:"depth"`
	Sampling    suites.Sampling `json:"sampling,omitzero"`
	Modes       []ranges.Mode   `json:"modes"`
	Environment Environment     `json:"environment"`
	Policy      Policy          `json:"policy"`
	Symmetry    bool            `json:"symmetry"`        // whether f(-x) is compared with f(x)
	Worst       int             `json:"worst,omitempty"` // how many of the worst cases each mode lists
}

// Changes names the parts of the plan in which other differs.
func (p Plan) Changes(other Plan) []string {
	parts := func(p Plan) (byName map[string]json.RawMessage) {
		if text, err := json.Marshal(p); err == nil && json.Unmarshal(text, &byName) == nil {
			return byName
		}
		return map[string]json.RawMessage{"plan": fmt.Append(nil, p)}
	}
	mine, theirs := parts(p), parts(other)
	either := maps.Clone(mine)
	maps.Copy(either, theirs)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool {
		return string(mine[name]) == string(theirs[name])
	})
}

// Environment is the floating-point state besides the rounding mode. The zero value is the default of Go and C.
type Environment struct {
	FlushToZero      bool `json:"flush_to_zero,omitempty"`
	DenormalsAreZero bool `json:"denormals_are_zero,omitempty"`
	X87Precision     int  `json:"x87_precision,omitempty"` // 24, 53 or 64 bits; 0 leaves it as the system has it
	// Tininess is when the candidate detects it, for the underflow flag and for flush-to-zero. Empty lets either way pass.
	Tininess Tininess `json:"tininess,omitempty"`
}

// Tininess is one of IEEE 754's two ways to tell that a result is below the normal range.
type Tininess string

// The two ways.
const (
	BeforeRounding Tininess = "before" // the true value is, as Arm has it
	AfterRounding  Tininess = "after"  // it still is when rounded with no limit on the exponent, as x86 has it
)

func (e Environment) String() string {
	var parts []string
	if e.FlushToZero {
		parts = append(parts, "flush-to-zero")
	}
	if e.DenormalsAreZero {
		parts = append(parts, "denormals-are-zero")
	}
	if e.X87Precision != 0 {
		parts = append(parts, fmt.Sprintf("x87 precision %d", e.X87Precision))
	}
	if e.Tininess != "" {
		parts = append(parts, fmt.Sprintf("tininess %s rounding", e.Tininess))
	}
	if parts == nil {
		return "the default state"
	}
	return strings.Join(parts, ", ")
}

// NaNPolicy says when two NaNs are equal.
type NaNPolicy string

// The NaN policies. With neither, any NaN passes against the oracle, and bits count against anything else.
const (
	AnyNaN  NaNPolicy = "any"
	NaNBits NaNPolicy = "bits"
)

// Policy says which differences are mismatches. The zero value allows none. Equal bits always pass, and a zero of the
// wrong sign never does.
type Policy struct {
	Profile   string       `json:"profile,omitempty"` // the name of the profile that the rest came from
	NaN       NaNPolicy    `json:"nan,omitempty"`
	Limits    []Limit      `json:"limits,omitempty"` // the first that applies holds; with none, bits must be equal
	Known     []KnownFault `json:"known,omitempty"`
	Monotonic bool         `json:"monotonic,omitempty"` // check that results keep the function's order
	Flags     bool         `json:"flags,omitempty"`     // check exception flags and errno against C's Annex F
	NoErrno   bool         `json:"no_errno,omitempty"`  // with Flags, leave errno out
	AllLanes  bool         `json:"all_lanes,omitempty"` // run every input of vector code beside unlike values, not only a share
	AllUnits  bool         `json:"all_units,omitempty"` // measure absolute and relative errors even if no limit has such a bound
}

// Scope is the inputs and modes to which a rule applies. An empty list means all.
type Scope struct {
	Inputs ranges.Set    `json:"inputs,omitempty"`
	Modes  []ranges.Mode `json:"modes,omitempty"`
}

// Applies reports whether the scope takes in an input in a mode.
func (s Scope) Applies(index uint64, mode ranges.Mode) bool {
	return (len(s.Inputs) == 0 || s.Inputs.Contains(index)) && (len(s.Modes) == 0 || slices.Contains(s.Modes, mode))
}

// Limit lets a result pass if its error is at most ULP + ULPPerX·|x| in ULP, or at most Absolute, or at most Relative times
// the true value. x is the first argument. Relative allows nothing where the true value rounds to zero.
type Limit struct {
	Scope
	ULP      float64 `json:"ulp"`
	ULPPerX  float64 `json:"ulp_per_x,omitempty"`
	Absolute float64 `json:"absolute,omitempty"`
	Relative float64 `json:"relative,omitempty"`
	Faithful bool    `json:"faithful,omitempty"` // instead: either float next to the true value passes
	Unjudged bool    `json:"unjudged,omitempty"` // instead: nothing is required
	// Standard, if it is "opencl" or "wgsl", adds that standard's ULP, and what it allows for overflow, subnormals and zeros.
	Standard string `json:"standard,omitempty"`
	// Domain, if set, holds bit patterns for each argument. A call with an argument outside its own is not judged.
	Domain []ranges.Set `json:"domain,omitempty"`
	Where  string       `json:"where,omitempty"` // the scope in words, as in "on special values"
}

func (l Limit) String() string {
	var parts []string
	switch {
	case l.Unjudged:
		return "not judged"
	case l.Faithful:
		return "faithfully rounded"
	case l.Standard != "" && l.ULP == 0 && l.ULPPerX == 0 && l.Absolute == 0 && l.Relative == 0:
		return "correctly rounded"
	case l.ULPPerX != 0:
		parts = append(parts, fmt.Sprintf("%g + %g|x| ULP", l.ULP, l.ULPPerX))
	case l.ULP != 0 || l.Absolute == 0 && l.Relative == 0:
		parts = append(parts, fmt.Sprintf("%g ULP", l.ULP))
	}
	if l.Absolute != 0 {
		parts = append(parts, fmt.Sprintf("%g absolute", l.Absolute))
	}
	if l.Relative != 0 {
		parts = append(parts, fmt.Sprintf("%g relative", l.Relative))
	}
	return "within " + strings.Join(parts, " or ")
}

// KnownFault is mismatches that are counted as accepted instead.
type KnownFault struct {
	Scope
	Kinds  []Kind `json:"kinds,omitempty"` // empty means all
	Reason string `json:"reason,omitempty"`
	// Outside, if set, holds bit patterns for each argument. Only calls with an argument outside its own are accepted.
	Outside []ranges.Set `json:"outside,omitempty"`
}

func (p Policy) String() string {
	text := "bit for bit"
	if len(p.Limits) > 0 {
		var limits []string
		for _, l := range p.Limits {
			limits = append(limits, strings.TrimSpace(l.String()+" "+l.Where))
		}
		text = strings.Join(slices.Compact(limits), "; elsewhere ")
	}
	if p.Profile != "" {
		text = fmt.Sprintf("profile %s: %s", p.Profile, text)
	}
	text += map[NaNPolicy]string{AnyNaN: ", any NaN for a NaN", NaNBits: ", NaN bits count"}[p.NaN]
	if p.Monotonic {
		text += ", monotonic"
	}
	if p.Flags {
		text += ", exception flags"
	}
	if p.NoErrno {
		text += " but not errno"
	}
	if p.AllLanes {
		text += ", all lanes"
	}
	return text
}

// Shard is part Index of Count, counting from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

const maxShards = 1 << 20

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText returns I/N.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	i, n, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(i))
	count, errCount := strconv.Atoi(strings.TrimSpace(n))
	if errIndex != nil || errCount != nil || index < 1 || index > count || count > maxShards {
		return fmt.Errorf("shard %q must be I/N, from 1/N to N/N, with N at most %d", text, maxShards)
	}
	*s = Shard{index, count}
	return nil
}
