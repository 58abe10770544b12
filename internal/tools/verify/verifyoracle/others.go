//go:build mpfr

package main

import (
	"bytes"
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	// The stream that is put to MPFR. Its seed is not the one that the tests use.
	samples, seed = 1 << 21, 1
	// searchedPairs is how many inputs -hard tries for a function of two arguments.
	searchedPairs = 1 << 34
)

func checkExact(s *suites.Suite, every uint64) error {
	var blocks []ranges.Interval
	for first := uint64(0); first < s.Size(); first += every * verify.BlockSize {
		blocks = append(blocks, ranges.Interval{Lo: first, Hi: min(first+verify.BlockSize, s.Size())})
	}
	agreed, err := verify.CheckExact(s, sealed.Of(s).Truth, ranges.NewSet(blocks...))
	if err == nil {
		fmt.Printf("%-8s agrees on %d inputs, by the CPU or the C library\n", s.Name(), agreed)
	}
	return err
}

func checkSeveral(s *suites.Suite, every uint64, hardDir string) error {
	s, err := s.Sample(max(samples/every, 1), seed)
	if err != nil {
		return err
	}
	agreed, err := verify.CheckSeveral(s, sealed.Of(s).Truth, s.Inputs(suites.Full))
	if err != nil {
		return err
	}
	fmt.Printf("%-8s agrees on a sample of %d inputs, by MPFR\n", s.Name(), agreed)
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
