// Dump reads lines of the form LO:HI, and writes the results of Asin on each range, as everyfloat dump does.
package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"

	fitted "everyfloat.example/everyfloat/examples/fitted-asinf"
)

func main() {
	results := make([]byte, 0, 1<<16)
	for {
		var lo, hi uint64
		if _, err := fmt.Scanf("%x:%x\n", &lo, &hi); err != nil {
			return
		}
		for lo < hi {
			for results = results[:0]; len(results) < cap(results) && lo < hi; lo++ {
				results = binary.LittleEndian.AppendUint32(results, math.Float32bits(fitted.Asin(math.Float32frombits(uint32(lo)))))
			}
			if _, err := os.Stdout.Write(results); err != nil {
				os.Exit(1)
			}
		}
	}
}
