package wasm_test

import (
	"context"
	"fmt"

	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source/wasm"
	"everyfloat.example/everyfloat/suites"
)

// The module exports the instruction f32.sqrt as sqrtf.
func ExampleOpen() {
	plan := runner.Plan{Suite: suites.Sqrt, Candidate: wasm.Open("testdata/sqrt.wasm", ""), Depth: suites.Quick}
	result, err := runner.Sweep(context.Background(), plan)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%t %v\n", result.Conforms(), result.ModesNotRun)
	// Output: true [zero up down]
}
