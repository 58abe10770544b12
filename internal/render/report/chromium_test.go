//go:build integration && unix

package report_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/source"
)

// brokenLinks clicks each link, and lists those that do not bring their target into view.
const brokenLinks = `[...document.links].filter(link => {
	link.click();
	const target = document.querySelector(":target"), top = target?.getBoundingClientRect().top;
	return !(link.hash === "#" + target?.id && target.checkVisibility() && top > -2 && top < innerHeight);
}).map(link => link.href).join()`

// leastContrast is WCAG's ratio for the faintest text on the page.
const leastContrast = `(() => {
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
		.map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4).reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = e => (colour => colour.startsWith("rgba") ? behind(e.parentElement) : colour)(getComputedStyle(e).backgroundColor);
	return Math.min(...[...document.body.querySelectorAll("*")].filter(e => e.textContent)
		.map(e => luminance(getComputedStyle(e).color) / luminance(behind(e))).map(r => Math.max(r, 1 / r)));
})()`

const unfold = `document.querySelectorAll("details").forEach(d => d.open = true)`

// tooWide lists the elements that are wider inside than out, or that pass the edge of a screen of some width.
const tooWide = `[document.documentElement, ...document.body.querySelectorAll("*:not(svg, svg *)")]
	.filter(e => e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > %d + 0.5)
	.map(e => e.tagName + " " + e.textContent.slice(0, 30)).join()`

// contradictions lists the checks whose section and row do not have exactly one verdict, in words and in colour.
const contradictions = `[...document.querySelectorAll("section")].filter(section => {
	const status = section.className.replace("of-", ""), row = document.querySelector("a[href='#" + section.id + "']")?.closest("tr");
	return [section, row ?? section].some(part => part.querySelectorAll(".status").length != 1 || !part.querySelector(".status." + status) ||
		[...part.querySelectorAll(".pass, .fail, .error, .incomplete")].some(e => !e.classList.contains(status)) ||
		/PASS|FAIL/.test(part.textContent) || part.textContent.match(/[✓✗]/g)?.length > 1);
}).map(section => section.querySelector("h3").textContent).join()`

// failingNight adds to the usual night what is hardest to fit: a plot, a long name, three arguments and large counts.
func failingNight(t *testing.T) report.Report {
	n, large := night(t), sweep(t, source.Shipped("glibc"))
	for i := range large.Modes {
		m := &large.Modes[i]
		m.Mismatches, m.NonFinite, m.MaxError, m.Ranges[0].Inputs, m.Ranges[0].Mismatches = 4278190080, 16777214, 3.4e38, 1<<32, 4278190080
	}
	long := strings.Repeat("aarch64_unknown_linux_gnu_", 3)
	n.Checks = append(n.Checks,
		nightly.Outcome{Name: "mine", Function: "fmaf", Gate: nightly.GateAll, Status: nightly.Fail, Result: unfused(t)},
		nightly.Outcome{Name: long, Function: "asinf", Gate: nightly.GateBits, Status: nightly.Pass, Result: large, Change: &nightly.Change{Compared: large.Inputs}})
	r := report.FromNight(n)
	// Only the second entry is drawn.
	drawn, zoom := report.Report{Entries: r.Entries[1:2]}, request.Request{Ranges: []string{"0.4..0.6"}}
	must(t, drawn.Draw(t.Context(), report.Drawing{Request: zoom, Progress: noProgress, Warnings: t.Output()}))
	return r
}

// sixtyNights has a regression and its fix, a failed build, an error, a new plan, a changed bit, and checks that come and go.
func sixtyNights(t *testing.T) report.Report {
	exact, wrong, narrower := sweep(t, source.Exact()), sweep(t, source.Shipped("glibc")), sweep(t, source.Exact(), ranges.Nearest)
	wrong.Candidate = exact.Candidate
	same := &nightly.Change{Compared: exact.Inputs}
	good, bad := check("pass", exact, "a", same), check("fail", wrong, "b", same)
	var all []*nightly.Night
	for day := range 60 {
		during := func(from, to int, then, otherwise nightly.Outcome) nightly.Outcome {
			if from <= day && day < to {
				return then
			}
			return otherwise
		}
		checks := []nightly.Outcome{
			named("mine", "cosf", good),
			during(57, 60, check("fail", exact, "c", changedBit()), during(30, 31, notLoaded, good)),
			named("mine", "expf", during(12, 19, bad, good)),
			named("mine", "logf", during(8, 44, bad, during(44, 60, check("pass", narrower, "d", same), good))),
			during(0, 25, named("old", "tanf", good), named(hostile, "tanf", good)),
		}
		if day == 38 || day == 39 {
			checks = nil
		}
		all = append(all, nightOf(day, checks...))
	}
	return historyOf(t, all...)
}

func (b *browser) screenshot(name string, width int) {
	shot := b.call("Page.captureScreenshot", object{
		"captureBeyondViewport": true, "clip": object{"x": 0, "y": 0, "width": width, "height": b.eval("Math.min(document.documentElement.scrollHeight, 2400)"), "scale": 1},
	})
	picture, err := base64.StdEncoding.DecodeString(shot["data"].(string))
	must(b.t, err)
	must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), picture, 0o666))
}

// Run it with -artifacts to keep the screenshots.
func TestIntegrationChromium(t *testing.T) {
	pages, b := map[string]string{"night": html(t, failingNight(t)), "history": html(t, sixtyNights(t))}, startBrowser(t)
	own := map[string]map[string]any{
		"night":   {"document.links.length": 8.0, "document.images[0].naturalWidth > 0": true, "document.querySelectorAll('.regions, .worst').length": 2.0},
		"history": {"document.querySelectorAll('section').length": 6.0, "document.querySelectorAll('.line').length": 4.0},
	}
	backgrounds := map[any]bool{}
	for _, screen := range []struct {
		name, scheme string
		width        int
	}{{"desktop", "light", 1100}, {"tablet", "dark", 790}, {"phone", "dark", 360}, {"small", "light", 320}} {
		b.call("Emulation.setDeviceMetricsOverride", object{"width": screen.width, "height": 800, "deviceScaleFactor": 1, "mobile": screen.width < 500})
		b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": screen.scheme}}})
		for name, page := range pages {
			expect := func(wanted map[string]any) {
				for expression, want := range wanted {
					if got := b.eval(expression); got != want {
						t.Errorf("%s on %v: %s is %v, want %v", name, screen, expression, got, want)
					}
				}
			}
			b.open(page)
			if len(b.requests) != 1 || len(b.complaints) > 0 {
				t.Errorf("%s on %v: requests %q, console %q", name, screen, b.requests, b.complaints)
			}
			b.screenshot(name+"-"+screen.name, screen.width)
			expect(map[string]any{
				brokenLinks: "", "document.querySelectorAll('details[open]').length": 0.0,
				"document.querySelector('section.of-fail:first-of-type .command').checkVisibility()": true,
			})
			b.eval(unfold)
			b.screenshot(name+"-"+screen.name+"-open", screen.width)
			wanted := map[string]any{
				fmt.Sprintf(tooWide, screen.width): "", contradictions: "", leastContrast + " >= 4.5": true, "document.scripts.length": 0.0,
				fmt.Sprintf("[...document.querySelectorAll('h3')].some(h => h.textContent.endsWith(%q))", hostile): true,
			}
			maps.Copy(wanted, own[name])
			expect(wanted)
			backgrounds[b.eval("getComputedStyle(document.body).backgroundColor")] = true
		}
	}
	if len(backgrounds) != 2 {
		t.Errorf("dark mode changes nothing: %v", backgrounds)
	}

	// The checks can fail.
	b.open(strings.NewReplacer("default-src 'none'; img-src data:;", "", "<main>", `<main><img src="missing.png">`+hostile).Replace(pages["night"]))
	if len(b.requests) != 2 || len(b.complaints) != 2 {
		t.Errorf("planted faults gave requests %q and console %q", b.requests, b.complaints)
	}
	for _, fault := range []struct{ old, planted, finder string }{
		{`id="e1"`, "", brokenLinks},
		{"white-space: pre-wrap", "overflow-x: auto", fmt.Sprintf(tooWide, 320)},
		{`class="fail">`, `class="pass">`, contradictions},
		{"Details</summary>", "Details</summary>PASS", contradictions},
		{"--faint: #57606a", "--faint: #aaa", leastContrast + ` < 4.5 ? "faint" : ""`},
	} {
		b.open(strings.Replace(pages["night"], fault.old, fault.planted, 1))
		if b.eval(unfold); b.eval(fault.finder) == "" {
			t.Errorf("%q in place of %q went unnoticed", fault.planted, fault.old)
		}
	}
}
