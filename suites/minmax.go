package suites

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
)

// Fmin is fminf. As C allows, either zero passes for -0 and +0.
var Fmin = several("fminf", &operation{
	about: "the lesser, ignoring a NaN", binary: oracle.Fmin, families: comparisons, eitherZero: true,
	conduct: block.ExactFlags,
})

// Fmax is fmaxf. As C allows, either zero passes for -0 and +0.
var Fmax = several("fmaxf", &operation{
	about: "the greater, ignoring a NaN", binary: oracle.Fmax, families: comparisons, eitherZero: true,
	conduct: block.ExactFlags,
})

// Fminimum is fminimumf, which is also Go's min and WebAssembly's f32.min.
var Fminimum = several("fminimumf", &operation{
	about: "the lesser, with -0 below +0, or NaN", aliases: []string{"minimum"}, binary: oracle.Fminimum, families: comparisons,
	conduct: block.ExactFlags,
	goFunc:  func(x, y float32) float32 { return min(x, y) },
})

// Fmaximum is fmaximumf, which is also Go's max and WebAssembly's f32.max.
var Fmaximum = several("fmaximumf", &operation{
	about: "the greater, with +0 above -0, or NaN", aliases: []string{"maximum"}, binary: oracle.Fmaximum, families: comparisons,
	conduct: block.ExactFlags,
	goFunc:  func(x, y float32) float32 { return max(x, y) },
})

var comparisons = []family{
	{"close", "equal magnitudes and their neighbours", func(rng random) (x, y, _ column) { return nearlyEqual(rng) }},
}
