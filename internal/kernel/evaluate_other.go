//go:build !amd64 || purego

package kernel

func polynomialVector([]float64, *[7]float64, float64, float64) int { return 0 }

func waveVector([]float64, *[11]float64, *Phase) int { return 0 }

func divideVector(_, _ []float64) int { return 0 }

func narrowVector([]uint32, []float32, []float64, *Narrowing) (int, bool) { return 0, false }

func rampVector([]uint32, []float32, uint32, uint32, float32) int { return 0 }
