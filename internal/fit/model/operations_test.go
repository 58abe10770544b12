package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"everyfloat.example/everyfloat/internal/fenv"
)

var awkward = []float64{0, 0.5, 1, 1.5, 2.5, 0.49999999999999994, 0.49999997, 0x1p23 + 1, 0x1p52 + 1, 0x1p31, 0x1p62, 0x1p63, 0x1p64,
	0x1p-140, 5e-324, math.MaxFloat64, math.Inf(1), math.NaN()}

func randomRegister(random *rand.Rand, t Type) register {
	r := register(new([Chunk]uint64))
	for i := range Chunk {
		v := math.Ldexp(random.Float64(), random.IntN(80)-10)
		if i%2 == 0 {
			v = awkward[random.IntN(len(awkward))]
		}
		switch v = math.Copysign(v, random.NormFloat64()); t {
		case Float32:
			view[float32](r, Chunk)[i] = float32(v)
		case Float64:
			view[float64](r, Chunk)[i] = v
		case Int:
			view[int64](r, Chunk)[i] = int64(random.Uint64()) >> random.IntN(100)
		}
	}
	return r
}

func TestVectorLoopsAgreeWithPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for op, vector := range vectorLoops {
		if vector == nil {
			continue
		}
		var args [3]register
		for k := range op.arity() {
			args[k] = randomRegister(random, Type(op.Types[k]))
		}
		for i := range Chunk {
			switch op.Name {
			case "<<", ">>":
				view[int64](args[1], Chunk)[i] &= 63
			case "chop":
				view[int64](args[1], Chunk)[i] = 0xfffff000
			}
		}
		bits := map[Type]func(register, int) int64{
			Float32: func(r register, i int) int64 { return bits32(view[float32](r, Chunk)[i]) },
			Float64: func(r register, i int) int64 { return bits64(view[float64](r, Chunk)[i]) },
			Int:     func(r register, i int) int64 { return view[int64](r, Chunk)[i] },
		}[Type(op.Types[op.arity()])]
		for _, mode := range fenv.Modes() {
			got, want := register(new([Chunk]uint64)), register(new([Chunk]uint64))
			if err := fenv.Run(fenv.State{Mode: mode}, func() {
				vector(got, args[0], args[1], args[2], Chunk)
				op.run(want, args[0], args[1], args[2], Chunk)
			}); err != nil {
				t.Fatal(err)
			}
			for i := range Chunk {
				if bits(got, i) != bits(want, i) {
					t.Errorf("%s %s in %v: value %d is %x, want %x", op.Name, op.Types, mode, i, bits(got, i), bits(want, i))
					break
				}
			}
		}
	}
}

func BenchmarkTableDrivenExp(b *testing.B) {
	m, err := Load(fixture2)
	if err != nil {
		b.Fatal(err)
	}
	e, out := NewEvaluator(m), make([]uint32, 4096)
	for b.Loop() {
		e.Fill(0x40000000, out)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(out)), "ns/input")
}
