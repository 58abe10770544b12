//go:build linux

// Bench measures the everyfloat command beside a bare C loop and an MPFR check, as whole processes in one run.
// It needs gcc and MPFR. docs/performance.md has the figures.
//
//	go run ./internal/tools/bench asinf     the targets for glibc's asinf on core
//	go run ./internal/tools/bench nearest   four cheap functions in nearest alone
//	go run ./internal/tools/bench vectors   the same four of libmvec, with 8 and 16 lanes
//	go run ./internal/tools/bench approximate  fast approximations, which are nearly always wrong
//	go run ./internal/tools/bench flags     asinf with --flags, beside the same without
//	go run ./internal/tools/bench formulas  the oracle of four activations, or of the formulas named after it, beside a bare asinf
//	go run ./internal/tools/bench samples   functions of several arguments, beside the build that -against names
//	go run ./internal/tools/bench library   every one-argument function that the C library has, or those named after it
//	go run ./internal/tools/bench fixed     functions of two arguments, with one fixed
//	go run ./internal/tools/bench small     float16: every function of one argument, conversions, and all pairs of pow
//	go run ./internal/tools/bench pair      musl against glibc, beside a bare loop of each
//	go run ./internal/tools/bench compare   compare, beside a sweep of each side
//	go run ./internal/tools/bench worst     sweeps with --worst 100, beside the same without
//	go run ./internal/tools/bench worker    the same library through workers
//	go run ./internal/tools/bench runtimes  NumPy, Node and Java, beside a loop in each
//	go run ./internal/tools/bench nightly   checkpoints, and plans with many shards or entries
//	go run ./internal/tools/bench history   the report of 365 nights, beside that of 36
//	go run ./internal/tools/bench shards    how even eight shards are
//	go run ./internal/tools/bench explain   plot and explain, beside a sweep
//	go run ./internal/tools/bench fit       recovering glibc's asinf, beside a sweep
//	go run ./internal/tools/bench neon      the instructions of each kernel on arm64, counted under qemu-aarch64
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"everyfloat.example/everyfloat/ranges"
)

//go:embed baseline.c
var baselineSource string

var (
	rounds  = flag.Int("rounds", 5, "how many times to measure; the median ratio is reported")
	thin    = flag.Uint64("thin", 1, "run only one part in this many of each binade; for library, fixed, small and flags, one task in this many; for explain, one binade; for history, one check")
	against = flag.String("against", "", "for samples: another build of the command")
	tags    = flag.String("tags", "", "build tags for the command; purego measures the plain Go path")
)

// core is asinf's range of that name.
var core = ranges.Span(0x38800000, 0x3f800000)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// bench holds the programs that are measured, and the first error in running them.
type bench struct {
	folder, command, baseline string
	err                       error
}

var cases = map[string]func(*bench){
	"asinf": (*bench).asinf, "library": (*bench).library, "fixed": (*bench).fixed, "worker": (*bench).worker,
	"nightly": (*bench).nightly, "shards": (*bench).shards, "history": (*bench).history, "explain": (*bench).explain, "fit": (*bench).fit,
	"small": (*bench).small, "pair": (*bench).pair, "nearest": (*bench).nearest, "vectors": (*bench).vectors,
	"approximate": (*bench).approximate, "flags": (*bench).flags, "samples": (*bench).samples,
	"formulas": (*bench).formulas, "neon": (*bench).neon, "runtimes": (*bench).runtimes, "opencl": (*bench).openCL, "compare": (*bench).compare, "worst": (*bench).worst,
}

// These cases run one copy of the command at a time, and so can measure the build that users get.
var besideBareLoops = []string{"asinf", "nearest", "vectors", "approximate", "library", "fixed", "small"}

func run() error {
	measure, ok := cases[flag.Arg(0)]
	if !ok {
		return errors.New("usage: bench [-rounds N] [-thin N] [-tags T] " + strings.Join(slices.Sorted(maps.Keys(cases)), " | "))
	}
	if *rounds < 1 || *thin < 1 || *thin > 1<<11 {
		return errors.New("-rounds must be at least 1, and -thin from 1 to 2048")
	}
	folder, err := os.MkdirTemp("", "everyfloat-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b := &bench{folder: folder, command: filepath.Join(folder, "everyfloat")}
	// Copies at one address that share a core mislead each other's branch prediction, by 15% on AMD's Zen 5.
	mode := "pie"
	if slices.Contains(besideBareLoops, flag.Arg(0)) {
		mode = "default"
	}
	b.measure("go", "build", "-buildmode="+mode, "-tags", *tags, "-ldflags=-w", "-o", b.command, "everyfloat.example/everyfloat/cmd/everyfloat")
	b.baseline = b.compile("baseline", baselineSource, "-frounding-math", "-pthread", "-lmpfr", "-lm", "-ldl")
	measure(b)
	return b.err
}

// compile builds C source, and returns the path of what it made.
func (b *bench) compile(name, source string, options ...string) string {
	path := filepath.Join(b.folder, name)
	if b.err == nil {
		b.err = os.WriteFile(path+".c", []byte(source), 0o666)
	}
	b.measure(append([]string{"gcc", "-O2", "-o", path, path + ".c"}, options...)...)
	return path
}

// cost is what a process and its children used.
type cost struct {
	cpu, wall float64 // seconds
	peak      float64 // MiB: the largest sum of the resident memory of the process and its children
}

func (b *bench) measure(argv ...string) (c cost) {
	if b.err != nil {
		return c
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	var said strings.Builder
	cmd.Stderr = &said
	began := time.Now()
	if b.err = cmd.Start(); b.err != nil {
		return c
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-tick:
			c.peak = max(c.peak, residentMiB(fmt.Sprint(cmd.Process.Pid)))
		case err := <-done:
			state := cmd.ProcessState
			if err != nil && (argv[0] != b.command && argv[0] != *against || state.ExitCode() != 1) {
				b.err = fmt.Errorf("%.200s: %w\n%s", strings.Join(argv, " "), err, said.String())
			}
			c.cpu, c.wall = (state.UserTime() + state.SystemTime()).Seconds(), time.Since(began).Seconds()
			c.peak = max(c.peak, float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
			return c
		}
	}
}

// residentMiB adds up a process and its descendants. One that has just ended counts for nothing.
func residentMiB(pid string) float64 {
	var size, pages float64
	if statm, err := os.ReadFile("/proc/" + pid + "/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &size, &pages)
	}
	total := pages * float64(os.Getpagesize()) / (1 << 20)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentMiB(child)
		}
	}
	return total
}

// thinned returns one part in n from the middle of each binade of a set.
func thinned(set ranges.Set, n uint64) ranges.Set {
	const binade = 1 << 23
	var parts []ranges.Interval
	for start := uint64(0); start < 1<<32; start += binade {
		lo := start + (binade-binade/n)/2&^4095
		parts = append(parts, ranges.Interval{Lo: lo, Hi: lo + binade/n})
	}
	return ranges.NewSet(parts...).Intersect(set)
}

func (b *bench) base(kind, function string, threads int, inputs ranges.Set) cost {
	argv := []string{b.baseline, kind, function, fmt.Sprint(threads)}
	for _, v := range inputs {
		argv = append(argv, v.String())
	}
	return b.measure(argv...)
}

func (b *bench) everyfloat(inputs ranges.Set, args ...string) cost {
	argv := append([]string{b.command}, args...)
	for _, v := range inputs {
		argv = append(argv, "--range", v.String())
	}
	return b.measure(argv...)
}
