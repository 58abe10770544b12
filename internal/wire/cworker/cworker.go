// Package cworker holds the worker that is written in C.
package cworker

import (
	"embed"
	"regexp"
)

//go:embed c
var files embed.FS

var localInclude = regexp.MustCompile(`(?m)^#include "(\w+\.h)"\n`)

// Source returns the worker as one file, with its parts in place of the lines that include them.
func Source() string {
	return localInclude.ReplaceAllStringFunc(read("worker.c"), func(line string) string {
		return read(localInclude.FindStringSubmatch(line)[1]) + "\n"
	})
}

func read(name string) string {
	text, err := files.ReadFile("c/" + name)
	if err != nil {
		panic(err) // it is embedded
	}
	return string(text)
}
