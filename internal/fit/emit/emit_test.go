package emit

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// trickyModels returns one in each format. Between them they use every operation, names that are keywords, and sums
// that a compiler would like to fuse.
func trickyModels(t *testing.T) (models []*model.Model) {
	t.Helper()
	for _, path := range []string{"testdata/tricky.toml", "testdata/tricky2.toml"} {
		m, err := model.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, m)
	}
	return models
}

func TestBadNamesAreRefused(t *testing.T) {
	m := trickyModels(t)[0]
	for _, name := range []string{"", "a b", "f(){}", "func", "float32", "math", "os", "digest"} {
		if _, err := Go(m, "p", name); err == nil {
			t.Errorf("Go took the name %q", name)
		}
	}
	if _, err := Go(m, "documentation", "F"); err == nil {
		t.Error("Go took a package that its build ignores")
	}
	for name, allowed := range map[string]bool{
		"f;": false, "int": false, "main": false, "sin": false, "powf": false, "sqrtf": false, "memcpy": false, "uint32_t": false, "NAN": false,
		"asinf": true, "stretch": true, "Sin": true, "x": true,
	} {
		if _, err := C(m, name, Options{}); (err == nil) != allowed {
			t.Errorf("for %q, C gave %v", name, err)
		}
	}
}

func TestAMismatchIsStatedAndTextStaysInComments(t *testing.T) {
	m := trickyModels(t)[1]
	inGo, _ := Go(m, "p", "F")
	defensive, _ := C(m, "f", Options{})
	plain, _ := C(m, "f", Options{Plain: true})
	for _, text := range [][]byte{inGo, defensive, plain} {
		for _, want := range []string{"WARNING: this model does not match", "3 in the mode up", "exceptions at 3 inputs", "not compared in zero and down"} {
			if !bytes.Contains(text[:800], []byte(want)) {
				t.Errorf("%q is not at the top of\n%.800s", want, text)
			}
		}
		if !bytes.Contains(text, []byte("WARNING: this piece")) || bytes.Contains(text, []byte("??")) || bytes.Contains(text, []byte("\\\n")) ||
			bytes.Contains(comments().ReplaceAll(text, nil), []byte("#error ?")) {
			t.Errorf("the users' text is missing or loose in\n%s", text)
		}
	}
	if warning := Warning(trickyModels(t)[0]); warning != "" {
		t.Errorf("a model with no source has the warning %q", warning)
	}
	for _, line := range prose(quote(strings.Repeat(`a\ `, 100))) {
		if strings.HasSuffix(line, `\`) {
			t.Errorf("%q would join the next line", line)
		}
	}
}

func TestTextCannotBecomeABuildConstraint(t *testing.T) {
	m := trickyModels(t)[0]
	m.About = strings.Repeat("+build ", 30) // so that a line of the comment starts with it
	if text, err := Go(m, "p", "F"); err != nil || bytes.Contains(text, []byte("//go:build")) {
		t.Errorf("%v in\n%.500s", err, text)
	}
}

func TestConditionsReadNaturally(t *testing.T) {
	const one, infinity = 0x3f800000, number.Infinity
	mirrored := func(lo, hi uint64) ranges.Set { return ranges.Span(lo, hi).Union(ranges.Span(lo+sign, hi+sign)) }
	numbers := everyInput.Minus(nans)
	for want, sets := range map[string][2]ranges.Set{
		"isnan(x)":                   {nans, everyInput},
		"isnan(x) && !signbit(x)":    {nans[:1], everyInput},
		"!isfinite(x)":               {notFinite, everyInput},
		"isinf(x)":                   {mirrored(infinity, infinity+1), numbers},
		"ax > 1.0f":                  {mirrored(one+1, infinity+1), numbers.Minus(mirrored(one, one+1))},
		"ax < 0x1p-12f":              {mirrored(0, 0x39800000), numbers},
		"x == 0.0f":                  {mirrored(0, 1), numbers},
		"x < 0.0f":                   {ranges.Span(sign+1, sign+infinity+1), numbers},
		"signbit(x)":                 {ranges.Span(sign, sign+infinity+1), numbers},
		"x >= 0.5f && x <= 1.0f":     {ranges.Span(0x3f000000, one+1), numbers},
		"isnan(x) || x == -INFINITY": {nans.Union(ranges.Span(sign+infinity, sign+infinity+1)), everyInput},
	} {
		if got := (&language{dialect: plainC}).condition(sets[0], sets[1]).text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSignalsComeFromTheOracle(t *testing.T) {
	signals, err := signalsOf("logf")
	want := []signal{
		{block.DivideByZero | block.ERANGE, ranges.Span(0, 1).Union(ranges.Span(sign, sign+1))},
		{block.Invalid | block.EDOM, ranges.Span(sign+1, sign+number.Infinity+1)},
	}
	if err != nil || !reflect.DeepEqual(signals, want) {
		t.Errorf("got %v and %v, want %v", signals, err, want)
	}
	for function, want := range map[string]string{"mine": "built-in", "tanpif": "a few ranges", "powf": "built-in", "sqrtf": "inexact"} {
		if _, err := signalsOf(function); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", function, err, want)
		}
	}
}

func FuzzEmit(f *testing.F) {
	for _, path := range []string{"testdata/tricky.toml", "testdata/tricky2.toml", "../model/testdata/format2.toml"} {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := model.Parse(text)
		if err != nil {
			return
		}
		_, inGo := Go(m, "p", "F") // which parses what it writes
		_, defensive := C(m, "fuzzed", Options{})
		_, plain := C(m, "fuzzed", Options{Plain: true})
		if err := errors.Join(inGo, defensive, plain); err != nil {
			t.Fatal(err)
		}
	})
}
