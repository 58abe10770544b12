package kernel

import (
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
)

func TestShuffledRunIsTheShuffleOfARun(t *testing.T) {
	for _, first := range []uint32{0, 0x3f7ff001, 0xfffff000} {
		var run, want, fast, slow, back [block.Size]uint32
		Steps(run[:], first, 1)
		block.Shuffle(want[:], run[:])
		ShuffledRun(&fast, first)
		shuffledPlain(&slow, first)
		block.Unshuffle(back[:], want[:])
		if fast != want || slow != want || back != run || !slices.Equal(want[:3], []uint32{first + 1, first + 908, first + 1815}) {
			t.Errorf("from %08x: got %x, the twin %x, want %x, and undone %x", first, fast[:9], slow[:9], want[:9], back[:9])
		}
	}
}

func TestIsShuffledSeesEveryPlace(t *testing.T) {
	var ordered, shuffled [block.Size]uint32
	Steps(ordered[:], 7, 0x9e3779b9)
	block.Shuffle(shuffled[:], ordered[:])
	if !IsShuffled(&shuffled, &ordered) || !isShuffledPlain(&shuffled, &ordered) {
		t.Fatal("a shuffle is not taken for one")
	}
	for i := range shuffled {
		shuffled[i] ^= 1 << (i % 31)
		if IsShuffled(&shuffled, &ordered) || isShuffledPlain(&shuffled, &ordered) {
			t.Fatalf("place %d is overlooked", i)
		}
		shuffled[i] ^= 1 << (i % 31)
	}
}
