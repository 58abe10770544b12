// Everyfloat tests float32 functions on every input, in every rounding mode.
package main

import (
	"os"

	"everyfloat.example/everyfloat/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
