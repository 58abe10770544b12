package process_test

import (
	"context"
	"fmt"
	"log"

	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source/process"
	"everyfloat.example/everyfloat/suites"
)

// This sweeps arm64's C library from a machine of any kind.
func ExampleCommand() {
	plan := runner.Plan{Suite: suites.Asin, Candidate: process.Command("qemu-aarch64", "./worker"), Depth: suites.Quick}
	result, err := runner.Sweep(context.Background(), plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict())
}
