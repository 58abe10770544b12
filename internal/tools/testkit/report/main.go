// Report reads the output of go test -json, prints what failed or skipped, and fails if anything did or nothing ran.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := report(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

func report(events io.Reader, w io.Writer) error {
	said, ran := map[[2]string]string{}, map[string]int{}
	var failed, skipped int
	for decoder := json.NewDecoder(bufio.NewReader(events)); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		switch key := [2]string{e.Package, e.Test}; {
		case e.Action == "build-output":
			fmt.Fprint(w, e.Output)
		case e.Action == "output":
			said[key] += e.Output
		case e.Action == "fail":
			failed++
			fmt.Fprint(w, said[key])
		case e.Action == "skip" && e.Test != "":
			skipped++
			fmt.Fprint(w, said[key])
		case e.Action == "pass" && e.Test != "":
			ran[e.Package]++
			delete(said, key)
		case e.Action == "pass" && ran[e.Package] > 0:
			fmt.Fprintf(w, "ok %6.1fs %5d tests  %s\n", e.Elapsed, ran[e.Package], e.Package)
		}
	}
	if failed+skipped > 0 {
		return fmt.Errorf("%d failed and %d skipped", failed, skipped)
	}
	if len(ran) == 0 {
		return errors.New("no test ran")
	}
	return nil
}
