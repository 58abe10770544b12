//go:build mpfr

package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"sync"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	// The stream that is put to MPFR. Its seed is not the one that the tests use.
	samples, seed = 1 << 21, 1
	// spread is the most inputs of a mapping without a stream that are put to MPFR, besides those of its quick depth.
	spread = 1 << 22
	// searchedPairs is how many inputs -hard tries for a function of two arguments.
	searchedPairs = 1 << 34
)

func everyNthBlock(s *suites.Suite, every uint64) ranges.Set {
	var blocks []ranges.Interval
	for first := uint64(0); first < s.Size(); first += every * verify.BlockSize {
		blocks = append(blocks, ranges.Interval{Lo: first, Hi: min(first+verify.BlockSize, s.Size())})
	}
	return ranges.NewSet(blocks...)
}

func checkExact(s *suites.Suite, every uint64) error {
	agreed, err := verify.CheckExact(s, sealed.Of(s).Truth, everyNthBlock(s, every))
	if err == nil {
		fmt.Printf("%-8s agrees on %d inputs, by the CPU or the C library\n", s.Name(), agreed.Total())
	}
	return err
}

var digestsLock sync.Mutex

// checkIndexes is for a suite whose inputs depend on no seed. If it checks them all, it adds their digest to a file.
func checkIndexes(s *suites.Suite, every uint64, digests string) error {
	inputs := everyNthBlock(s, every)
	if !verify.HasScreen(s) {
		inputs = verify.Spread(s, spread/every)
	}
	inputs = inputs.Union(s.Inputs(suites.Quick))
	var digest verify.Digest
	agreed, err := verify.CheckByMPFR(s, digest.Watch(sealed.Of(s).Truth), inputs)
	if err != nil {
		return err
	}
	fmt.Printf("%-8s agrees on %d of %d inputs: %d by float64, %d by MPFR; digest %s\n",
		s.Name(), agreed.Total(), s.Size(), agreed.Libm, agreed.MPFR, &digest)
	if digests == "" || agreed.Total() < s.Size() || s.Spec().Sampled || s.Spec().Own {
		return nil
	}
	digestsLock.Lock()
	defer digestsLock.Unlock()
	return verify.AddDigest(digests, s.Name(), &digest)
}

func checkSeveral(s *suites.Suite, every uint64, hardDir string) error {
	s, err := s.Sample(max(samples/every, 1), seed)
	if err != nil {
		return err
	}
	agreed, err := verify.CheckByMPFR(s, sealed.Of(s).Truth, s.Inputs(suites.Full))
	if err != nil {
		return err
	}
	fmt.Printf("%-8s agrees on a sample of %d inputs, by MPFR\n", s.Name(), agreed.Total())
	search, ok := verify.PairSearches[s.Name()]
	if !ok || hardDir == "" {
		return nil
	}
	pairs, err := search.Hardest(s.Name(), searchedPairs/verify.BlockSize)
	if err != nil {
		return err
	}
	text := bytes.NewBufferString(hardHeading)
	for _, h := range pairs {
		fmt.Fprintf(text, "%08x,%s %s\n", h.Input, s.Spec().Args[1].Hex(h.Second), describe(h.HardCase))
	}
	return files.WriteBytes(filepath.Join(hardDir, s.Name()+".txt"), text.Bytes())
}
