package library_test

import (
	"context"
	"fmt"
	"log"

	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

// Every C library's square root is correctly rounded, in all four modes.
func ExampleHost() {
	result, err := runner.Sweep(context.Background(), runner.Plan{Suite: suites.Sqrt, Candidate: library.Host(), Depth: suites.Short})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Conforms())
	// Output: true
}
