// Package libraries shows everyfloat testing two Go libraries, chewxy/math32 and viterin/vek.
//
//	go test -tags faults -run TestExp    shows the faults of one function
//	go test                              checks that the default depth finds each known fault
package libraries
