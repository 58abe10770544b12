package sweep

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/ranges"
)

func TestDroppingLeadsEarlyOrStoringThemChangesNoLeader(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var l leaders
	var all []judge.Lead
	for range 3 * mostWaiting / 256 {
		found := make([]judge.Lead, 256)
		for i := range found {
			args := block.Args{random.Uint64N(1 << random.IntN(32)), random.Uint64N(1 << random.IntN(32))}
			found[i] = judge.Lead{Args: args, Result: uint32(args[0] * 0x9e3779b9), Mode: ranges.Mode(random.IntN(4)), Size: float64((args[0] ^ args[1]) % 500)}
		}
		l.add(found)
		all = append(all, found...)
		var err error
		if l, err = decodeLeaders(l.encode()); err != nil {
			t.Fatal(err)
		}
	}
	if l.endRound(); len(l.before) != 4*leadersAtAScale*len(scales) || !slices.Equal(l.before, best(all)) {
		t.Errorf("the %d leaders are not the best of all the leads", len(l.before))
	}
}

func FuzzLeaders(f *testing.F) {
	one := []judge.Lead{{Args: block.Args{1, 2, 3}, Mode: ranges.Up, Size: 0.7}}
	f.Add((&leaders{one, one}).encode())
	f.Add([]byte{1, 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := decodeLeaders(data)
		if err != nil {
			return
		}
		if again, err := decodeLeaders(l.encode()); err != nil || len(l.encode()) != len(data) || !bytes.Equal(again.encode(), l.encode()) {
			t.Errorf("it changed when it was stored again: %v", err)
		}
		l.endRound()
	})
}
