package oracle_test

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

func ExampleUnary_Round() {
	for _, mode := range ranges.AllModes() {
		fmt.Printf("%08x %s\n", math.Float32bits(oracle.Asin.Round(1, mode)), mode)
	}
	// Output:
	// 3fc90fdb nearest
	// 3fc90fda zero
	// 3fc90fdb up
	// 3fc90fda down
}

func ExampleUnary_Fill() {
	nearest, residual := make([]uint32, 3), make([]float32, 3)
	oracle.Sqrt.Fill(math.Float32bits(9), nearest, residual)
	fmt.Printf("%08x %+.3f\n", nearest, residual)
	// Output: [40400000 40400001 40400001] [+0.000 -0.333 +0.333]
}

func ExampleUnary_Value() {
	fmt.Printf("%.30f\n", oracle.Exp.Value(1, 128))
	// Output: 2.718281828459045235360287471353
}
