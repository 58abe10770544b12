package worker_test

import (
	"math"

	"everyfloat.example/everyfloat/worker"
)

// With this as a program's main function, sweep it by: everyfloat sweep asinf --impl exec:./program
func ExampleMain() {
	worker.Main(worker.Functions{
		"asinf": func(x float32) float32 { return float32(math.Asin(float64(x))) },
		"sqrtf": func(x float32) float32 { return float32(math.Sqrt(float64(x))) },
	})
}
