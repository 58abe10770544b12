package report_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

var firstNight = time.Date(2026, 3, 1, 1, 0, 0, 0, time.UTC)

// nightOf returns the night of a day. With no checks, its build failed.
func nightOf(day int, checks ...nightly.Outcome) *nightly.Night {
	n := &nightly.Night{
		Version: 1, Plan: "everyfloat.toml", Started: firstNight.AddDate(0, 0, day), Status: nightly.Pass, Checks: checks,
		Revision: &nightly.Revision{Commit: fmt.Sprintf("%08x%08x", uint32(day+1)*0x9e3779b1, day), Subject: fmt.Sprint("Tune step ", day)},
	}
	for _, o := range checks {
		if o.Status != nightly.Pass && n.Status != nightly.Error {
			n.Status = o.Status
		}
	}
	if len(checks) == 0 {
		n.Status, n.Unfinished = nightly.Error, "the build failed:\nasin.c:3: error: "+hostile
	}
	return n
}

func historyOf(t testing.TB, all ...*nightly.Night) report.Report {
	t.Helper()
	var nights report.Nights
	for _, n := range all {
		if err := nights.Add(n); err != nil {
			t.Fatal(err)
		}
	}
	return nights.Report()
}

func check(status nightly.Status, result *results.Result, outputs string, change *nightly.Change) nightly.Outcome {
	return nightly.Outcome{Name: "mine", Function: "asinf", Gate: nightly.GateAll, Status: status, Result: result, Outputs: outputs, Change: change}
}

func named(name, function string, o nightly.Outcome) nightly.Outcome {
	o.Name, o.Function = name, function
	return o
}

var notLoaded = nightly.Outcome{Name: "mine", Function: "asinf", Gate: nightly.GateAll, Status: nightly.Error, Error: "cannot open libmine.so"}

func TestWhatChangedBetweenNights(t *testing.T) {
	exact, wrong := sweep(t, source.Exact(), ranges.Up), sweep(t, source.Shipped("glibc"), ranges.Up)
	wrong.Candidate.Source = exact.Candidate.Source
	edit := func(r *results.Result, change func(*results.Result)) *results.Result {
		other := *r
		other.Modes = slices.Clone(r.Modes)
		other.Modes[0].Ranges = slices.Clone(r.Modes[0].Ranges)
		change(&other)
		return &other
	}
	narrower := edit(exact, func(r *results.Result) { r.Plan.Ranges = ranges.Span(0, 1) })
	looser := edit(exact, func(r *results.Result) { r.Plan.Policy.Limits = []results.Limit{{ULP: 9}} })
	listing := edit(exact, func(r *results.Result) { r.Plan.Worst = 5 })
	shifted := edit(wrong, func(r *results.Result) { r.Modes[0].Ranges[0].WorstInput = "0" })
	withNaN := edit(wrong, func(r *results.Result) { r.Modes[0].NonFinite = 1 })
	crashed := edit(exact, func(r *results.Result) { r.Complete = false })
	same := &nightly.Change{Compared: exact.Inputs}
	good, bad, moved := check("pass", exact, "a", same), check("fail", wrong, "b", same), check("fail", exact, "c", changedBit())
	gated := bad
	gated.Gate, gated.Status = nightly.GateBits, nightly.Pass
	unbuilt, other := nightly.Outcome{}, named("other", "asinf", good)
	type nights = []nightly.Outcome
	for name, c := range map[string]struct {
		nights     nights
		has, lacks []string
	}{
		"nothing":         {nights{good, good, check("pass", listing, "a", same)}, []string{"No bit changed in the 3 nights"}, []string{"Before:"}},
		"old nights":      {nights{check("pass", exact, "", same), good}, []string{"1 night kept no digest"}, []string{"No bit changed", "Before:"}},
		"only a bit":      {nights{good, check("pass", exact, "z", same)}, []string{"Bits changed in the outputs.", "(Tune step 1)", "Before: 2026-03-01 01:00, 9e3779b10000 (Tune step 0)"}, []string{"No bit changed"}},
		"an old bit":      {nights{check("pass", exact, "", same), check("fail", exact, "", changedBit())}, []string{"from 0 outputs to 1 output, so either bits or the baseline"}, nil},
		"old tallies":     {nights{check("fail", wrong, "", nil), check("fail", shifted, "", nil)}, []string{"The tallies changed"}, nil},
		"a fix":           {nights{bad, good}, []string{"from fail to pass", "Mismatches went from", "The largest error went from"}, []string{"plan changed"}},
		"a NaN":           {nights{bad, check("fail", withNaN, "z", same)}, []string{"not finite went from 0 to 1", "Largest finite error"}, nil},
		"accepted":        {nights{moved, check("pass", exact, "c", same)}, []string{"outputs stayed the same, and the baseline was replaced"}, []string{"Bits changed"}},
		"baseline gone":   {nights{moved, check("pass", exact, "c", nil)}, []string{"no longer compared with a baseline"}, nil},
		"narrower":        {nights{bad, check("pass", narrower, "z", same)}, []string{"plan changed in its ranges", `class="breaks"`}, []string{"Mismatches went", "Bits changed"}},
		"looser":          {nights{bad, check("pass", looser, "z", same)}, []string{"plan changed in its policy", "Bits changed"}, []string{"Mismatches went"}},
		"another gate":    {nights{bad, gated}, []string{"plan changed in its gate"}, nil},
		"vanished":        {nights{bad, other}, []string{"no longer run", "last status was fail", "–&nbsp;not run</span> asinf"}, []string{"to pass"}},
		"appeared":        {nights{other, bad}, []string{"It appeared, with the status fail"}, nil},
		"not built":       {nights{good, unbuilt}, []string{"INCOMPLETE: the build failed", "The latest night did not finish", "1 passed, 1 not run"}, []string{"✓", "no longer run"}},
		"across a build":  {nights{good, unbuilt, moved}, []string{"Bits changed in the outputs.", "Before: 2026-03-01", "checked nothing: 1"}, []string{"appeared"}},
		"across an error": {nights{good, notLoaded, check("pass", exact, "z", same)}, []string{"The error was: cannot open", "Bits changed"}, []string{"Before: 2026-03-02"}},
		"a crash":         {nights{bad, check("error", crashed, "", nil)}, []string{"from fail to error"}, []string{"Mismatches went", "✓"}},
	} {
		t.Run(name, func(t *testing.T) {
			var all []*nightly.Night
			for day, o := range slices.Backward(c.nights) {
				if o.Name == "" {
					all = append(all, nightOf(day))
				} else {
					all = append(all, nightOf(day, o))
				}
			}
			page := html(t, historyOf(t, all...))
			has(t, page, c.has...)
			lacks(t, page, append(c.lacks, "<script", "ZgotmplZ")...)
		})
	}
}

func TestTrendHasAGapWhereNothingWasMeasured(t *testing.T) {
	good, bad := check("pass", sweep(t, source.Exact(), ranges.Up), "a", nil), check("fail", sweep(t, source.Shipped("glibc"), ranges.Up), "b", nil)
	bad.Result.Candidate = good.Result.Candidate
	page := html(t, historyOf(t, nightOf(0, good), nightOf(1, good), nightOf(2, bad), nightOf(3, notLoaded), nightOf(4), nightOf(5, bad)))
	has(t, page, `d="M0 22.0H2V2.0H3M5 2.0H6"`, `"on-pass" d="M0 9H2V12H0z"`, `"on-fail" d="M2 0H3V12H2zM5 0H6V12H5z"`,
		`"on-not-run" d="M4 3H5V9H4z"`, `"dots" d="M5.5 16h0M3.5 16h0M2.5 16h0"`)
}

func TestQuietNightsAddNothingToThePage(t *testing.T) {
	good := check("pass", sweep(t, source.Exact(), ranges.Up), "a", nil)
	var all []*nightly.Night
	for day := range 365 {
		all = append(all, nightOf(day, good))
	}
	if few, many := len(html(t, historyOf(t, all[:36]...))), len(html(t, historyOf(t, all...))); many > few+100 {
		t.Errorf("36 nights take %d bytes, and 365 take %d", few, many)
	}
}

func TestReadingNights(t *testing.T) {
	t.Chdir(t.TempDir())
	store := func(path string, n *nightly.Night) string {
		var text bytes.Buffer
		must(t, n.WriteJSON(&text))
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, text.Bytes(), 0o666))
		return path
	}
	read := func(paths ...string) (string, error) {
		files, err := report.Files(paths)
		if err != nil {
			return "", err
		}
		r, err := report.Read(files)
		return html(t, r), err
	}
	first, foreign := nightOf(0, check("pass", sweep(t, source.Exact(), ranges.Up), "a", nil)), nightOf(2, notLoaded)
	foreign.Plan = "other.toml"
	store("nights/a.json", nightOf(1, notLoaded))
	store("nights/b.json", first)
	must(t, os.WriteFile("nights/notes.txt", nil, 0o666))
	must(t, os.WriteFile("torn.json", []byte(`{"night_format_version": 1, "che`), 0o666))
	must(t, os.Mkdir("empty", 0o777))

	page, err := read("nights", store("copy.json", first))
	must(t, err)
	has(t, page, "everyfloat.toml, 2 nights", "The latest night, 2026-03-02 01:00 UTC</small>ERROR", "from pass to error")
	if page, err = read("nights/b.json", "copy.json"); err != nil || page != html(t, report.FromNight(first)) {
		t.Errorf("one night given twice is not its own report: %v", err)
	}
	for want, paths := range map[string][]string{
		"foreign.json: it is a night of other.toml": {"nights", store("foreign.json", foreign)},
		"rival.json: another night started":         {"nights", store("rival.json", nightOf(0, notLoaded))},
		"twice.json: the night is damaged":          {"nights", store("twice.json", nightOf(3, notLoaded, notLoaded))},
		"torn.json: ":                               {"nights", "torn.json"},
		"empty has no .json file":                   {"empty"},
		"at most 4,000 nights":                      slices.Repeat([]string{"copy.json"}, 4001),
	} {
		if _, err := read(paths...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
