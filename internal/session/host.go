package session

import (
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/results"
)

// mathFeatures are the CPU features by which math libraries choose their code.
var mathFeatures = []cpuid.FeatureID{
	cpuid.SSE2, cpuid.SSE4, cpuid.SSE42, cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.FMA4, cpuid.F16C, cpuid.AVX512F,
	cpuid.AVX512DQ, cpuid.ASIMD, cpuid.FPHP, cpuid.SVE,
}

var buildSettings = []string{"GOAMD64", "GOARM64", "GO386", "GOARM", "GOEXPERIMENT", "CGO_ENABLED", "-tags", "-gcflags", "-race"}

// Host returns the origin of code that runs in this process.
func Host() results.Origin {
	o := results.Origin{OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: cpuid.CPU.BrandName, GoVersion: runtime.Version()}
	for _, feature := range mathFeatures {
		if cpuid.CPU.Has(feature) {
			o.Features = append(o.Features, strings.ToLower(feature.String()))
		}
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		o.Build = map[string]string{}
		for _, setting := range build.Settings {
			if slices.Contains(buildSettings, setting.Key) {
				o.Build[setting.Key] = setting.Value
			}
		}
	}
	return o
}

// NoteSetting records in the origin the parts of an environment variable that mention CPU features.
func NoteSetting(o *results.Origin, variable, separator string) {
	parts := slices.DeleteFunc(strings.Split(os.Getenv(variable), separator), func(part string) bool {
		return !strings.Contains(part, "cpu.")
	})
	if len(parts) == 0 {
		return
	}
	if o.Details == nil {
		o.Details = map[string]string{}
	}
	o.Details[variable] = strings.Join(parts, separator)
}
