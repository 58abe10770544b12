//go:build linux

package main

import (
	"bufio"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/text/words"
)

const (
	module = "everyfloat.example/everyfloat/"
	// benchmarkStart is the function that the testing package enters once for each benchmark.
	benchmarkStart = "testing.(*B).runN"
)

// neon counts the instructions that the kernels execute on arm64. An emulator's timings say nothing, but its counts
// repeat, so -rounds and -thin do not apply.
func (b *bench) neon() {
	names, vector := b.instructionsPerInput("")
	_, plain := b.instructionsPerInput("purego")
	if b.err != nil {
		return
	}
	rows := [][]string{{"arm64 instructions for each input", "NEON", "plain Go", "ratio"}}
	for i, name := range names {
		rows = append(rows, []string{
			strings.NewReplacer(",", ", ", "_", " ").Replace(name),
			fmt.Sprintf("%.2f", vector[i]), fmt.Sprintf("%.2f", plain[i]), fmt.Sprintf("%.1f", plain[i]/vector[i]),
		})
		if vector[i] > 0.9*plain[i] {
			b.err = fmt.Errorf("%s seems not to take its vector loop", name)
		}
	}
	fmt.Print(words.Table(rows))
}

func (b *bench) instructionsPerInput(tags string) (names []string, perInput []float64) {
	program := filepath.Join(b.folder, "kernel.test")
	b.measure("env", "CGO_ENABLED=0", "GOARCH=arm64", "GOARM64=v8.0", "go", "test", "-c", "-tags", tags, "-o", program, module+"internal/kernel")
	var counts []int
	if b.err == nil {
		names, counts, b.err = emulate(program)
	}
	for _, count := range counts {
		perInput = append(perInput, float64(count)/block.Size)
	}
	return names, perInput
}

// emulate returns how many of this module's instructions each benchmark executes on one block. Those of Go's runtime
// would vary.
func emulate(program string) (names []string, counts []int, err error) {
	addresses, err := loggedAddresses(program)
	if err != nil {
		return nil, nil, err
	}
	log := program + ".log"
	said, err := exec.Command("qemu-aarch64", "-d", "in_asm,exec,nochain", "-dfilter", addresses, "-D", log,
		"-E", "GODEBUG=asyncpreemptoff=1", program,
		"-test.run=^$", "-test.bench=^BenchmarkBlock$", "-test.cpu=1", "-test.benchtime=1x").CombinedOutput()
	if err != nil {
		return nil, nil, fmt.Errorf("qemu-aarch64: %w\n%s", err, said)
	}
	for _, found := range regexp.MustCompile(`(?m)^BenchmarkBlock/(\S+)`).FindAllSubmatch(said, -1) {
		names = append(names, string(found[1]))
	}
	if counts, err = countInstructions(log); err != nil {
		return nil, nil, err
	}
	if len(names) == 0 || len(counts) < len(names) {
		return nil, nil, fmt.Errorf("qemu's log has %d benchmarks, and its output %d", len(counts), len(names))
	}
	return names, counts[len(counts)-len(names):], nil // the first are their parents, which prepare the inputs
}

// loggedAddresses returns the ranges of this module's functions, and the first address of benchmarkStart.
func loggedAddresses(program string) (string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	var spans []string
	for _, s := range symbols {
		if s.Name == benchmarkStart {
			spans = append(spans, fmt.Sprintf("%#x+4", s.Value))
		} else if elf.ST_TYPE(s.Info) == elf.STT_FUNC && strings.HasPrefix(s.Name, module) {
			spans = append(spans, fmt.Sprintf("%#x+%d", s.Value, s.Size))
		}
	}
	return strings.Join(spans, ","), err
}

// countInstructions reads a log in which qemu lists each straight run of code once, and names it whenever it executes.
func countInstructions(log string) (counts []int, err error) {
	file, err := os.Open(log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lengths := map[uint64]int{}
	var first uint64 // the address of the run that is being listed
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "IN:"):
			first = 0
		case strings.HasPrefix(line, "0x"): // 0x00144d90:  f94007e1  ldr x1, [sp, #8]
			text, _, _ := strings.Cut(line[2:], ":")
			address, _ := strconv.ParseUint(text, 16, 64)
			if first == 0 {
				first = address
			}
			lengths[first] = int(address-first)/4 + 1
		case strings.HasPrefix(line, "OBJD"):
			return nil, errors.New("this qemu-aarch64 has no disassembler")
		case !strings.HasPrefix(line, "Trace"):
		case strings.HasSuffix(line, benchmarkStart):
			// Go starts a function again after it has grown the stack or been preempted there.
			if len(counts) == 0 || counts[len(counts)-1] > 0 {
				counts = append(counts, 0)
			}
		case len(counts) > 0: // Trace 0: 0x7fbb61cb5040 [0000000001009331/0000000000144d90/00000001/00080200] name
			_, rest, _ := strings.Cut(line, "/")
			text, _, _ := strings.Cut(rest, "/")
			address, _ := strconv.ParseUint(text, 16, 64)
			if lengths[address] == 0 {
				return nil, fmt.Errorf("qemu's log does not list the code of %q", line)
			}
			counts[len(counts)-1] += lengths[address]
		}
	}
	return counts, lines.Err()
}
