package half_test

import (
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/x448/float16"
)

// plants are faults that conversions have had. Each changes the argument before the package rounds it.
var plants = map[string]struct {
	change func(bits uint32) uint32
	shown  string
}{
	"truncates": {func(bits uint32) uint32 {
		if bits<<1 < 0xff000000 {
			return bits &^ 0x1fff
		}
		return bits
	}, "1-ulp"},
	"one tie away": {func(bits uint32) uint32 {
		if bits == 0x44021000 {
			return bits + 1
		}
		return bits
	}, "44021000 (520.25) gave 6011"},
	"overflows early": {func(bits uint32) uint32 {
		if math.Float32frombits(bits) > 65504 {
			return 0x7f800000
		}
		return bits
	}, "infinity-for-number"},
}

func init() {
	if plant, ok := plants[os.Getenv("PLANT")]; ok {
		conversions["f32_to_f16"] = func(x float32) float16.Float16 {
			return float16.Fromfloat32(math.Float32frombits(plant.change(math.Float32bits(x))))
		}
	}
}

func TestTheDefaultDepthFindsEachPlantedFault(t *testing.T) {
	for name, plant := range plants {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestConversions")
		cmd.Env = append(os.Environ(), "EVERYFLOAT=", "PLANT="+name)
		if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), plant.shown) {
			t.Errorf("%s: %v, and no %q in\n%s", name, err, plant.shown, said)
		}
	}
}
