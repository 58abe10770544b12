//go:build integration

package match

import (
	"flag"
	"slices"
	"testing"
	"time"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var seeds = flag.Uint64("seeds", 0, "plant every size and order so many times, on four binades")

func TestIntegrationPlantedPolynomials(t *testing.T) {
	for i, p := range plants {
		for variant := range 6 {
			size, fused := 3+variant/2, variant%2 == 1
			if *seeds == 0 && (i+variant)%2 == 0 {
				p.run(t, size, fused, 1, 1<<23)
			}
			for seed := range *seeds {
				p.run(t, size, fused, seed, 4<<23)
			}
		}
	}
}

func TestIntegrationShippedAsinf(t *testing.T) {
	for name, degrees := range map[string][]string{
		"glibc": {"4", "4", "4"},
		"musl":  {"2/1", "2/1"},
	} {
		t.Run(name, func(t *testing.T) {
			core := ranges.Span(0x38800000, 0x3f800000)
			report, err := Recover(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: source.Shipped(name), Ranges: core}, Options{Budget: time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			same := slices.EqualFunc(report.Pieces, degrees, func(p PieceReport, degree string) bool { return p.Degree == degree })
			if report.Mismatches > 0 || report.Inputs != core.Count() || !same {
				t.Error(report.Text())
			}
		})
	}
}
