//go:build mips || mips64 || ppc64 || s390x

package block

// Stored files and workers would be misread, so refuse to build.
var _ int = "everyfloat needs a little-endian CPU"
