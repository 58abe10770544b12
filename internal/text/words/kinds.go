package words

import "fmt"

// GrossSteps is the distance from which text shows all kinds of mismatch as one, GrossKind.
const (
	GrossSteps = 1024
	GrossKind  = "1024-ulp-or-more"
)

// Kind returns the name by which text shows a kind of mismatch.
func Kind(name string) string {
	var least uint64
	if _, err := fmt.Sscanf(name, "%d-", &least); err == nil && least >= GrossSteps {
		return GrossKind
	}
	return name
}
