//go:build !(amd64 || arm64) || purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

func shuffledVectors(*[block.Size]uint32, uint32) bool { return false }

func isShuffledVectors(_, _ *[block.Size]uint32) (same, done bool) { return false, false }
