//go:build !(amd64 || arm64) || purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

func applyVector(_ Op, _, _, _, _ *Lanes, _ int) bool { return false }

func seedVector(*Lanes, uint64, int) bool { return false }

func drawVector(_ Distribution, _, _, _, _, _ *Lanes, _ int) bool { return false }

func joinVector(_ []block.Args, _, _, _ *Lanes) int { return 0 }

func splitVector(_, _, _ *Lanes, _ []block.Args) int { return 0 }

func roundProxiesVector([]uint32, []float32, []float64) int { return 0 }

func powsVector(_ *PowTables, _ []float64, _ *Mask, _, _ []float64) int { return 0 }

func atan2sVector(_ *AtanTable, _ []float64, _ *Mask, _, _ []float64) int { return 0 }
