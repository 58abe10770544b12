package source_test

import (
	"context"
	"fmt"
	"log"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Any source can stand on either side. For the smallest inputs, musl's asinf returns its argument.
func ExampleFunc() {
	result, err := runner.Sweep(context.Background(), runner.Plan{
		Suite:     suites.Asin,
		Candidate: source.Func(func(x float32) float32 { return x }),
		Reference: source.Shipped("musl"),
		Ranges:    ranges.Span(0x30000000, 0x30001000),
		Modes:     []ranges.Mode{ranges.Nearest},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Inputs, result.Mismatches)
	// Output: 4096 0
}
