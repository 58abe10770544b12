package client

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const (
	greeting = "everyfloat worker 1\n"
	terms    = "function=asinf\nargs=float32\nresult=float32\n"
)

func frame(tag wire.Tag, text string) string { return string(wire.TextFrame(tag, text)) }

var opened = greeting + frame(wire.Info, terms+"modes=nearest")

// Each of these workers writes its bytes whatever it is asked. A request is for two outputs.
var misbehaving = map[string]struct {
	writes string
	exits  bool
	want   string
}{
	"silent":       {"", true, "ended before it greeted as a worker: exit status 3; it said: last words"},
	"banner":       {"Welcome to Debian\n" + greeting, false, `wrote "Welcome to Debian" on standard output in place of its greeting`},
	"version":      {"everyfloat worker 2\n", false, `speaks version "2" of the protocol, and this everyfloat speaks version 1`},
	"text mode":    {"everyfloat worker 1\r\n", false, "ends in CR LF"},
	"no modes":     {greeting + frame(wire.Info, terms), false, "the worker's line modes="},
	"other":        {greeting + frame(wire.Info, terms+"function=acosf\nmodes=nearest"), false, `has function=acosf, and was asked for "asinf"`},
	"unasked":      {greeting + frame(wire.Info, terms+"ftz=1\nmodes=nearest"), false, `has ftz=1, and was asked for ""`},
	"unconfirmed":  {greeting + frame(wire.Info, "function=asinf\nmodes=nearest"), false, "asked for args=float32, and did not confirm it"},
	"huge":         {greeting + "INFO\xff\xff\xff\xff", false, "claims 4294967295 bytes"},
	"fails":        {greeting + frame(wire.Failed, "no licence"), true, "worker: no licence"},
	"stray line":   {opened + "ok\n", false, `wrote "ok" on standard output in place of the frame OUTS`},
	"text inside":  {opened + "OUTS\x08\x00\x00\x001234oops\n5678OUTS", false, "does not end where its length says"},
	"short":        {opened + frame(wire.Outputs, "1234"), false, "answered short, with 4 bytes where 8 were due"},
	"long":         {opened + frame(wire.Outputs, "123456789abc"), false, "answered long, with 12 bytes where 8 were due"},
	"stops":        {opened + "OUTS\x08\x00\x00\x001234", false, "answered short: a frame stopped"},
	"dies halfway": {opened + "OUTS\x08\x00\x00\x001234", true, "died: it answered short; exit status 3; it said: last words"},
}

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "misbehave":
		fmt.Fprintln(os.Stderr, "last words")
		if fmt.Print(misbehaving[os.Args[2]].writes); !misbehaving[os.Args[2]].exits {
			_, _ = io.Copy(io.Discard, os.Stdin)
		}
		os.Exit(3)
	case len(os.Args) == 2 && os.Args[1] == "number":
		os.Exit(numberRequests())
	case len(os.Args) == 2 && os.Args[1] == "echo":
		os.Exit(echoInSharedMemory())
	case len(os.Args) == 3 && os.Args[1] == "repeat":
		os.Exit(repeatTheOrder(os.Args[2]))
	}
	os.Exit(m.Run())
}

// answerEach writes a worker's first bytes, and then answers requests until they end. It returns the exit status.
func answerEach(first string, answer func(tag wire.Tag, payload []byte) error) int {
	fmt.Print(first)
	for r := wire.NewReader(os.Stdin); ; {
		tag, length, err := r.Header(wire.Open, wire.Span)
		if err != nil {
			return 0
		}
		if payload, err := r.Bytes(tag, length); err != nil || answer(tag, payload) != nil {
			return 1
		}
	}
}

// numberRequests answers each input with the place of its request in turn, and the request's count.
func numberRequests() int {
	turn := 0
	return answerEach(opened, func(tag wire.Tag, payload []byte) error {
		if count := int(payload[4]) | int(payload[5])<<8 | int(payload[6])<<16; tag == wire.Span {
			fmt.Print(frame(wire.Outputs, string(block.Bytes(slices.Repeat([]uint32{uint32(turn<<20 | count)}, count)))))
		}
		turn++
		return nil
	})
}

// echoInSharedMemory answers each input with itself.
func echoInSharedMemory() int {
	memory := os.NewFile(3, "memory")
	return answerEach(greeting, func(tag wire.Tag, payload []byte) error {
		if tag == wire.Open {
			fmt.Print(frame(wire.Info, terms+"modes=nearest\n"+regexp.MustCompile("memory=.*").FindString(string(payload))))
			return nil
		}
		outputs := make([]uint32, binary.LittleEndian.Uint32(payload[4:]))
		for i := range outputs {
			outputs[i] = binary.LittleEndian.Uint32(payload[8:]) + uint32(i)
		}
		if _, err := memory.WriteAt(block.Bytes(outputs), 0); err != nil {
			return err
		}
		fmt.Print(frame(wire.Outputs, ""))
		return nil
	})
}

// repeatTheOrder confirms whatever it is asked, adds a line, and answers each input with the float32 1.
func repeatTheOrder(line string) int {
	return answerEach(greeting, func(tag wire.Tag, payload []byte) error {
		if tag == wire.Open {
			fmt.Print(frame(wire.Info, string(payload)+"memory=\nmodes=nearest\n"+line))
		} else {
			fmt.Print(frame(wire.Outputs, strings.Repeat("\x00\x00\x80\x3f", int(binary.LittleEndian.Uint32(payload[4:])))))
		}
		return nil
	})
}

func TestAWorkerMustShowThatItKnowsASmallType(t *testing.T) {
	for _, c := range []struct{ function, line, want string }{
		{"asinf", "", ""},
		{"asinf16", "", "asinf16 needs the type float16, which the worker does not list"},
		{"asinf16", "types=bfloat16", "needs the type float16"},
		{"f32_to_e4m3", "types=float16", "needs the type e4m3"},
		{"bf16_to_f32", "", "needs the type bfloat16"},
		{"bf16_to_f32", "types=float16,bfloat16", ""},
		{"asinf16", "types=float16", "an output has more than the 16 bits of a float16"},
	} {
		suite, err := suites.Lookup(c.function)
		if err != nil {
			t.Fatal(err)
		}
		s, err := openFor(t, &session.Request{Suite: suite}, "repeat", c.line)
		if errors.Is(err, session.ErrLacks) != strings.Contains(c.want, "needs the type") {
			t.Errorf("%s with %q opens with %v", c.function, c.line, err)
		}
		if err == nil {
			_, err = fill(s, &block.Block{N: 9})
		}
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.function, c.line, err, c.want)
		}
	}
}

func open(t *testing.T, inputs ranges.Set, args ...string) (session.Session, error) {
	return openFor(t, &session.Request{Suite: suites.Asin, Ranges: inputs}, args...)
}

func openFor(t *testing.T, request *session.Request, args ...string) (session.Session, error) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	s, err := Open(t.Context(), "worker", append([]string{self}, args...), request)
	if err == nil {
		t.Cleanup(func() { s.Close() })
	}
	return s, err
}

func fill(s session.Session, b *block.Block) ([]uint32, error) {
	out := block.NewOutputs()
	out.Reset(b.N)
	return out.Bits[ranges.Nearest], s.Fill(b, []ranges.Mode{ranges.Nearest}, out)
}

func TestMisbehavingWorkers(t *testing.T) {
	for name, c := range misbehaving {
		t.Run(name, func(t *testing.T) {
			if name == "stops" {
				defer func(usual time.Duration) { tick = usual }(tick)
				tick = 50 * time.Millisecond
			}
			s, err := open(t, nil, "misbehave", name)
			if err == nil {
				_, err = fill(s, &block.Block{N: 2})
			}
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if _, isFault := errors.AsType[*results.Fault](err); isFault != (name == "dies halfway") {
				t.Errorf("%v: a fault is for a worker that dies at work, and for nothing else", err)
			}
			if text := err.Error(); strings.Contains(text, "broke the protocol") && !strings.Contains(text, "it said: last words") {
				t.Errorf("%v lacks the worker's standard error", err)
			}
		})
	}
}

func TestReadingAheadStaysInThePlanAndNeverReplays(t *testing.T) {
	planned := ranges.Span(0x3f000007, 0x3f042345).Union(ranges.Span(0x3f7e0000, 0x3f810000))
	s, err := open(t, planned, "number")
	if err != nil {
		t.Fatal(err)
	}
	var asked, last uint64
	var final block.Block
	for _, class := range suites.Asin.Ranges() {
		for b := range block.Cut(planned.Intersect(class.Set)) {
			got, err := fill(s, b)
			if final = *b; err != nil {
				t.Fatal(err)
			}
			if turn := uint64(got[0] >> 20); turn != last {
				asked, last = asked+uint64(got[0]&0xfffff), turn
			}
		}
	}
	if asked != planned.Count() {
		t.Errorf("%d inputs were asked for, and %d planned", asked, planned.Count())
	}
	if again, err := fill(s, &final); err != nil || uint64(again[0]>>20) != last+1 {
		t.Errorf("a block that was wanted again was not run again: %v", err)
	}
}

// A check of symmetry takes the two signs in turn, while each has answers that were read ahead.
func TestAnswersInSharedMemoryOutlastAnotherRequest(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has shared memory")
	}
	positive := ranges.Span(0x3f000000, 0x3f040000)
	s, err := open(t, positive.Union(ranges.Span(0xbf000000, 0xbf040000)), "echo")
	if err != nil {
		t.Fatal(err)
	}
	for b := range block.Cut(positive) {
		for _, first := range []uint64{b.First, b.First | 1<<31} {
			if got, err := fill(s, &block.Block{First: first, N: b.N}); err != nil || got[0] != uint32(first) {
				t.Fatalf("%08x was answered with %08x, %v", first, got[0], err)
			}
		}
	}
}
