//go:build (darwin || (linux && race)) && (amd64 || arm64)

package library

// failOnExit does nothing where Go's own exit runs C's exit handlers.
func failOnExit() {}
