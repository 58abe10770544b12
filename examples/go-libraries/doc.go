// Package libraries shows everyfloat testing three Go libraries: chewxy/math32, viterin/vek and x448/float16.
//
//	go test -tags faults -run TestExp    shows the faults of one function
//	go test                              checks that the default depth finds each known fault
package libraries
