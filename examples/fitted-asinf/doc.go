// Package fitted is a whole asinf made by everyfloat fit, as a program would embed it. README.md says how it was made.
package fitted
