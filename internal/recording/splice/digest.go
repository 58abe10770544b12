package splice

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/refdata"
)

// Digest returns a hash of a recording's inputs, modes and outputs, and of nothing else. It reads only the index, which
// has a checksum of every output. A recording of digests has another hash than a full one of the same outputs.
func Digest(r *refdata.Recording) string {
	hash := xxh3.New()
	fmt.Fprintf(hash, "%d", r.Header().Modes)
	for _, c := range sealed.Of(r).Chunks {
		fmt.Fprintf(hash, "\n%d", c.Inputs)
		for _, p := range c.Parts {
			switch p.Predictor {
			case chunk.Digest:
				fmt.Fprintf(hash, " %x", p.Digest)
			case chunk.Ramp:
				fmt.Fprintf(hash, " %x+%x", p.First, p.Step)
			default: // how they were compressed does not matter
				fmt.Fprintf(hash, " %x", p.Checksums)
			}
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
