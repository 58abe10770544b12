//go:build integration && unix

package report_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/request"
)

// brokenLinks clicks each link, and lists those that do not bring their target into view.
const brokenLinks = `[...document.links].filter(link => {
	link.click();
	const target = document.querySelector(":target"), top = target?.getBoundingClientRect().top;
	return !(link.hash === "#" + target?.id && top > -2 && top < innerHeight);
}).map(link => link.href).join()`

// leastContrast is WCAG's ratio for the faintest text on the page.
const leastContrast = `(() => {
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
		.map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4).reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = e => (colour => colour.startsWith("rgba") ? behind(e.parentElement) : colour)(getComputedStyle(e).backgroundColor);
	return Math.min(...[...document.body.querySelectorAll("*")].map(e => luminance(getComputedStyle(e).color) / luminance(behind(e))).map(r => Math.max(r, 1 / r)));
})()`

// Run it with -artifacts to keep the screenshots.
func TestIntegrationChromium(t *testing.T) {
	r := report.FromNight(night(t))
	// Only the second entry is drawn.
	drawn, zoom := report.Report{Entries: r.Entries[1:2]}, request.Request{Ranges: []string{"0.4..0.6"}}
	must(t, drawn.Draw(t.Context(), report.Drawing{Request: zoom, Progress: noProgress, Warnings: t.Output()}))
	page, b := html(t, r), startBrowser(t)

	backgrounds := map[any]bool{}
	for _, screen := range []struct {
		width  int
		scheme string
	}{{1100, "light"}, {360, "dark"}} {
		b.call("Emulation.setDeviceMetricsOverride", object{"width": screen.width, "height": 800, "deviceScaleFactor": 1, "mobile": screen.width < 500})
		b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": screen.scheme}}})
		b.open(page)
		if len(b.requests) != 1 || len(b.complaints) > 0 {
			t.Errorf("%v: requests %q, console %q", screen, b.requests, b.complaints)
		}
		shot := b.call("Page.captureScreenshot", object{
			"captureBeyondViewport": true, "clip": object{"x": 0, "y": 0, "width": screen.width, "height": 4200, "scale": 1},
		})
		picture, err := base64.StdEncoding.DecodeString(shot["data"].(string))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), screen.scheme+".png"), picture, 0o666))
		for expression, want := range map[string]any{
			brokenLinks:                           "",
			leastContrast + " >= 4.5":             true,
			"document.links.length":               18.0,
			"document.scripts.length":             0.0,
			"document.images[0].naturalWidth > 0": true,
			fmt.Sprint("document.documentElement.scrollWidth <= ", screen.width): true,
			"document.querySelector('.matrix').offsetWidth < innerWidth":         true,
			"document.querySelectorAll('th.group')[2].textContent":               hostile,
		} {
			if got := b.eval(expression); got != want {
				t.Errorf("%v: %s is %v, want %v", screen, expression, got, want)
			}
		}
		backgrounds[b.eval("getComputedStyle(document.body).backgroundColor")] = true
	}
	if len(backgrounds) != 2 {
		t.Errorf("dark mode changes nothing: %v", backgrounds)
	}

	// The checks can fail.
	b.open(strings.NewReplacer("default-src 'none'; img-src data:;", "", `id="e1"`, "", "<main>", `<main><img src="missing.png">`+hostile).Replace(page))
	if broken := b.eval(brokenLinks); len(b.requests) != 2 || len(b.complaints) != 2 || broken == "" {
		t.Errorf("planted faults gave requests %q, console %q and broken links %q", b.requests, b.complaints, broken)
	}
}
