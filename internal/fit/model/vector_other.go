//go:build !amd64 || purego

package model

var vectorLoops map[*Op]loop

func maskVectors(_, _ []uint32, _, _ uint32) int { return 0 }
func withinVectors(_ []uint32, _, _ uint32) int  { return 0 }
