//go:build !amd64 || purego

package model

func operateVector(_ Op, _, _, _, _ *narrowRegister, _ int) bool { return false }
