package shipped_test

import (
	"fmt"
	"log"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata/shipped"
)

func ExampleOpen() {
	recording, err := shipped.Open("glibc-2.36", "asinf")
	if err != nil {
		log.Fatal(err)
	}
	defer recording.Close()
	outputs := make([]uint32, 1)
	if err := recording.Read(outputs, 0x3f000000, ranges.Nearest); err != nil {
		log.Print(err)
	}
	fmt.Printf("asinf(0.5) is %08x in %s\n", outputs[0], recording.Header().Origin.Version)
	// Output: asinf(0.5) is 3f060a92 in glibc 2.36
}
