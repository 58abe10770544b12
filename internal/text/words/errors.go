package words

import (
	"fmt"
	"math"
)

// Unit returns a result's unit of error as prose has it, or "" if it measures none.
func Unit(errorUnit string) string {
	return map[string]string{"ulp": "ULP", "steps": "steps"}[errorUnit]
}

// Error formats an error in a result's unit.
func Error[Size ~float64](size Size, errorUnit string) string {
	switch {
	case math.IsInf(float64(size), 0):
		return "not finite"
	case errorUnit == "steps":
		return Count(uint64(size))
	case size >= 1e4:
		return fmt.Sprintf("%.5g", size)
	}
	return fmt.Sprintf("%.6f", size)
}

// Largest formats the largest absolute or relative error, which was at an input if there was any. A + says that some
// wrong results could not be measured.
func Largest(size float64, input string, unmeasured uint64) string {
	text := "-"
	if input != "" {
		text = fmt.Sprintf("%.6g", size)
	}
	if unmeasured > 0 {
		text += "+"
	}
	return text
}
