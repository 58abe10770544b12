package suites_test

import (
	"fmt"

	"everyfloat.example/everyfloat/suites"
)

func ExampleSuite_Ranges() {
	for _, r := range suites.Asin.Ranges() {
		fmt.Println(r.Name, r.Set.Count())
	}
	// Output:
	// nan 16777214
	// domain 2147483648
	// tiny 1895825408
	// one 2
	// core 117440512
	// sign 117440512
}
