package wire

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// A conversation in version 1, written out from docs/workers.md. Workers in the field depend on these bytes.
const (
	// sqrtf of 1 and the float after it, in nearest and up.
	spanV1     = "SPAN\x10\x00\x00\x00" + "\x05\x00\x00\x00\x02\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x00" + "SPAN"
	spanOutsV1 = "OUTS\x10\x00\x00\x00" + "\x00\x00\x80\x3f\x00\x00\x80\x3f" + "\x00\x00\x80\x3f\x01\x00\x80\x3f" + "OUTS"
	// sqrtf of 4 and 9, in down.
	listV1     = "LIST\x18\x00\x00\x00" + "\x08\x00\x00\x00\x02\x00\x00\x00\x00\x00\x80\x40\x00\x00\x00\x00" + "\x00\x00\x80\x40\x00\x00\x10\x41" + "LIST"
	listOutsV1 = "OUTS\x08\x00\x00\x00" + "\x00\x00\x00\x40\x00\x00\x40\x40" + "OUTS"
)

var sqrtOrder = Order{Request: &session.Request{Suite: suites.Sqrt}}

func opening(t testing.TB) string {
	frame, err := sqrtOrder.Frame()
	if err != nil {
		t.Fatal(err)
	}
	return string(frame)
}

// converse returns all that a worker for Go's math package answers. It does not go through Serve, which leaves
// unfinished work behind when its input ends.
func converse(t testing.TB, input []byte) []byte { return converseWith(t, source.Go(), input) }

func converseWith(t testing.TB, served source.Source, input []byte) []byte {
	frames := make(chan frame, len(input))
	if readFrames(t.Context(), NewReader(bytes.NewReader(input)), frames) != nil {
		close(frames)
	}
	var out bytes.Buffer
	s := &server{out: &out, outputs: block.NewOutputs()}
	if err := s.work(t.Context(), frames, func(string) (source.Source, error) { return served, nil }); err != nil {
		out.Write(complaint(err))
	}
	return out.Bytes()
}

func TestVersion1(t *testing.T) {
	span := AppendRequest(nil, &block.Block{First: 0x3f800000, N: 2}, ModesOf([]ranges.Mode{ranges.Nearest, ranges.Up}), nil, false)
	list := AppendRequest(nil, &block.Block{First: 0x40800000, N: 2, Args: []block.Args{{0x40800000}, {0x41100000}}},
		ModesOf([]ranges.Mode{ranges.Down}), suites.Sqrt.Spec().Args, false)
	if string(span) != spanV1 || string(list) != listV1 {
		t.Errorf("the requests are %q and %q", span, list)
	}
	if got := converse(t, []byte(opening(t)+spanV1+listV1)); !bytes.HasSuffix(got, []byte("INFO"+spanOutsV1+listOutsV1)) {
		t.Errorf("the answers are %q", got)
	}
}

func TestPairsOf16BitsTravelAsASpanOnlyIfTheyAreARun(t *testing.T) {
	suite, err := suites.Lookup("subf16")
	if err != nil {
		t.Fatal(err)
	}
	opening, err := Order{Request: &session.Request{Suite: suite}}.Frame()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		second    block.Args
		tag, want string
	}{
		{block.Args{0x4200, 0x3c01}, "SPAN", "\x00\x40\x00\x00" + "\xff\x3f\x00\x00"}, // 3 - 1, and 3 less the float after 1
		{block.Args{0x4400, 0x3c00}, "LIST", "\x00\x40\x00\x00" + "\x00\x42\x00\x00"}, // and 4 - 1
	} {
		b := AsSpan(&block.Block{First: 0x42003c00, N: 2, Args: []block.Args{{0x4200, 0x3c00}, c.second}}, suite.Spec())
		request := AppendRequest(nil, b, ModesOf([]ranges.Mode{ranges.Nearest}), suite.Spec().Args, true)
		got := converseWith(t, source.Exact(), slices.Concat(opening, request))
		if string(request[:4]) != c.tag || !bytes.Contains(got, []byte("\ntypes=float16\n")) || !bytes.HasSuffix(got, TextFrame(Outputs, c.want)) {
			t.Errorf("%q is answered with %q", request, got)
		}
	}
}

func TestServeRefusesWhatIsNotTheProtocol(t *testing.T) {
	err := Serve(strings.NewReader("0.5\n"), io.Discard, nil)
	if err == nil || !strings.Contains(err.Error(), "a worker is run by everyfloat") {
		t.Error(err)
	}
}

func TestRequestsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		types := rapid.SliceOfN(rapid.SampledFrom([]suites.Type{suites.Float32, suites.Float64, suites.Int32, suites.Float16, suites.E4M3}), 1, 3).Draw(t, "types")
		sent := block.Block{First: rapid.Uint64Range(0, 1<<39).Draw(t, "first"), N: rapid.IntRange(2, 9).Draw(t, "count")}
		for i := range sent.N {
			var args block.Args
			for j, typ := range types {
				args[j] = rapid.Uint64().Draw(t, "bits") >> (64 - 8*width(typ))
			}
			sent.Args, sent.Indexes = append(sent.Args, args), append(sent.Indexes, sent.First+uint64(3*i))
		}
		modes, indexes := Modes(rapid.IntRange(1, 15).Draw(t, "modes")), rapid.Bool().Draw(t, "indexes")
		frame := AppendRequest(nil, &sent, modes, types, indexes)
		if !indexes {
			sent.Indexes = nil
		}
		var got request
		err := got.parse(List, frame[8:len(frame)-4], suites.Spec{Args: types, Size: 1 << 40}, indexes)
		if err != nil || got.modes != modes || !reflect.DeepEqual(got.Block, sent) {
			t.Fatalf("%v: got %+v", err, got)
		}
	})
}

func TestOfferRoundTrips(t *testing.T) {
	order := Order{&session.Request{Suite: suites.Pow, Flags: true, Environment: results.Environment{FlushToZero: true, X87Precision: 53}, Without: []string{"fma"}}, ""}
	sent := Offer{Indexes: true, Batch: MaxBatch, Info: session.Info{
		Modes: []ranges.Mode{ranges.Nearest, ranges.Down}, Coverage: ranges.Span(5, 9), Notes: []string{"a note"}, Live: true, Flags: true, Errno: true,
		Lanes: 1,
		Side: results.Side{Recording: "abc", Origin: results.Origin{
			Library: `C:\a=b.dll`, Symbol: "powf", Version: "1", SHA256: "00", OS: "windows", Arch: "386", CPU: "K6", Features: []string{"sse2", "avx"},
			Disabled: []string{"fma"}, GoVersion: "go1", Build: map[string]string{"GO386": "sse2"}, Details: map[string]string{"FMA3": "off"},
			Dependencies: map[string]string{"core.dll": "11"},
		}},
	}}
	frame := sent.frame(order)
	if got, err := order.Accept(frame[8 : len(frame)-4]); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("%v: got %+v", err, got)
	}
}

// readAll reads a worker's frames, and hands the first to an order.
func readAll(data []byte) error {
	for r := NewReader(bytes.NewReader(data)); ; {
		tag, length, err := r.Header(Info, Outputs, Twins, Lacks, Failed, Control, Aborted)
		if err != nil {
			return err
		}
		payload, err := r.Bytes(tag, length)
		if err != nil {
			return err
		}
		if offer, err := sqrtOrder.Accept(payload); err == nil && (len(offer.Modes) == 0 || !bytes.Contains(payload, []byte("function=sqrtf"))) {
			return errors.New("an offer was accepted with no mode or no function")
		}
	}
}

// FuzzServe checks that a worker answers any input with whole frames.
func FuzzServe(f *testing.F) {
	f.Add([]byte(opening(f) + spanV1 + listV1))
	f.Add([]byte(opening(f) + strings.Replace(spanV1, "\x02", "\x00", 1)))
	f.Add(TextFrame(Open, "function=asinf"))
	f.Fuzz(func(t *testing.T, input []byte) {
		if err := readAll(converse(t, input)); !errors.Is(err, io.EOF) {
			t.Error(err)
		}
	})
}

// FuzzReader checks that anything a worker writes ends in a violation or at the end of the stream.
func FuzzReader(f *testing.F) {
	f.Add(converse(f, []byte(opening(f)+spanV1)))
	f.Add(TextFrame(Info, "function=sqrtf\nargs=float32\nresult=float32\nmodes=up\ncovers=0:10,5:20\nnote.1=x"))
	f.Add([]byte("everyfloat worker 1\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, err := range []error{NewReader(bytes.NewReader(data)).Greeting(), readAll(data)} {
			if _, violation := errors.AsType[ViolationError](err); err != nil && !violation && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Error(err)
			}
		}
	})
}
