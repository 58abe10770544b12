package half_test

import (
	"testing"

	"github.com/chewxy/math32"
	"github.com/x448/float16"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/source"
)

var conversions = everyfloat.Table{
	"f32_to_f16": float16.Fromfloat32,
	"f16_to_f32": float16.Float16.Float32,
}

func TestConversions(t *testing.T) {
	everyfloat.TestAll(t, conversions)
}

// The package has no arithmetic, so its users compute in float32. That is correctly rounded for the basic operations.
func TestArithmetic(t *testing.T) {
	type half = float16.Float16
	everyfloat.TestAll(t, everyfloat.Table{
		"addf16":  func(x, y half) half { return float16.Fromfloat32(x.Float32() + y.Float32()) },
		"mulf16":  func(x, y half) half { return float16.Fromfloat32(x.Float32() * y.Float32()) },
		"divf16":  func(x, y half) half { return float16.Fromfloat32(x.Float32() / y.Float32()) },
		"sqrtf16": func(x half) half { return float16.Fromfloat32(math32.Sqrt(x.Float32())) },
	})
}

// InFloat32 needs no float16 package.
func TestMath32(t *testing.T) {
	everyfloat.TestAll(t, everyfloat.Table{
		"asinf16": source.InFloat32(source.Func(math32.Asin)),
		"expf16":  source.InFloat32(source.Func(math32.Exp)),
		"logf16":  source.InFloat32(source.Func(math32.Log)),
	}, everyfloat.MaxULP(0.51))
}
