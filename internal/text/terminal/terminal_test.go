package terminal

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

const hostile = "a\x1b[2J\r\a\x7f\u009b é€\ufffd'\\\t\n"

func TestControlCharactersAreShownHoweverTheTextIsCut(t *testing.T) {
	const text, want = "\x9b\xe2" + hostile, `\x9b\xe2a\u001b[2J\u000d\u0007\u007f\u009b` + " é€\ufffd'\\\t\n"
	for cut := range len(text) {
		var got strings.Builder
		w := Escaping(&got)
		for _, part := range []string{text[:cut], text[cut:]} {
			if n, err := w.Write([]byte(part)); n != len(part) || err != nil {
				t.Fatal(n, err)
			}
		}
		if got.String() != want {
			t.Errorf("cut at %d: got %q", cut, got.String())
		}
	}
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	var text strings.Builder
	if err := json.NewEncoder(Escaping(&text)).Encode(hostile); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := json.Unmarshal([]byte(text.String()), &got); err != nil || got != hostile {
		t.Errorf("%s gave %q, %v", text.String(), got, err)
	}
}

func TestAShellReadsAShownCommandBack(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("bash is not installed")
	}
	line := Escape(Command("printf", "%s|", "plain word", "\x9b1"+hostile))
	if got, err := exec.Command(bash, "-c", line).Output(); err != nil || string(got) != "plain word|\x9b1"+hostile+"|" {
		t.Errorf("%s gave %q, %v", line, got, err)
	}
}
