package ranges

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRepeatedIntervalsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, longest := range []uint64{2, 12, 6000} {
		var set Set
		var at uint64
		for range 20 {
			width, gap := 1+random.Uint64N(3), 1+random.Uint64N(3)
			for range 1 + random.Uint64N(longest) {
				set, at = append(set, Interval{at, at + width}), at+width+gap
			}
		}
		var parsed, decoded Set
		for _, text := range set.Texts() {
			part, err := Parse(text, nil)
			if parsed = parsed.Union(part); err != nil {
				t.Fatal(err)
			}
		}
		text, _ := json.Marshal(set)
		if err := json.Unmarshal(text, &decoded); err != nil || !slices.Equal(decoded, set) || !slices.Equal(parsed, set) {
			t.Errorf("%s came back as %s and %s: %v", set, parsed, decoded, err)
		}
		if strings.Contains(string(text), "+") != (len(set) > mostListed) || len(text) > 4000 {
			t.Errorf("%d intervals took %d bytes: %.80s", len(set), len(text), text)
		}
	}
}

func TestBadRepeatsAreRefused(t *testing.T) {
	for text := range strings.FieldsSeq("0:1+ 0:1+2 0:1+0:9 0:2+2:9 5:6+2:3 0:1+2:ffffffffffffffff 0:1+g:9 1:0+2:9") {
		if set, err := Parse(text, nil); err == nil {
			t.Errorf("%s was read as %s", text, set)
		}
	}
}
