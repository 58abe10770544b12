package kernel

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestNEONMacrosEncodeTheirComments(t *testing.T) {
	const objdump = "aarch64-linux-gnu-objdump"
	if _, err := exec.LookPath(objdump); err != nil {
		t.Skipf("%s is not installed", objdump)
	}
	header, err := os.ReadFile("neon_arm64.h")
	if err != nil {
		t.Fatal(err)
	}
	operand := regexp.MustCompile(`([ {\[#-][vbsdqwx]?)(d\+1|d\+3|[dnmrk])\b`)
	source, want := "#include \"neon_arm64.h\"\nTEXT f(SB), 4, $0\n", []string{}
	for _, macro := range regexp.MustCompile(`(?m)^#define (\w+\(.*?\)) +NEON.*?(?:// (.*))?$`).FindAllStringSubmatch(string(header), -1) {
		// Between them, the two sets of registers clear and set nearly every bit of a field.
		for _, numbers := range []*strings.Replacer{
			strings.NewReplacer("d+1", "11", "d+3", "13", "d", "10", "n", "21", "m", "6", "r", "9", "k", "1"),
			strings.NewReplacer("d+1", "22", "d+3", "24", "d", "21", "n", "10", "m", "25", "r", "22", "k", "1"),
		} {
			source += numbers.Replace(macro[1]) + "\n"
			want = append(want, operand.ReplaceAllStringFunc(macro[2], func(text string) string {
				parts := operand.FindStringSubmatch(text)
				return parts[1] + numbers.Replace(parts[2])
			}))
		}
	}
	folder := t.TempDir()
	run := func(input []byte, argv ...string) string {
		file := filepath.Join(folder, "input")
		if err := os.WriteFile(file, input, 0o666); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(argv[0], append(argv[1:], file)...)
		cmd.Env = append(os.Environ(), "GOARCH=arm64")
		said, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", argv[0], err, said)
		}
		return string(said)
	}
	var code []byte
	listing := run([]byte(source), "go", "tool", "asm", "-S", "-I", ".", "-o", filepath.Join(folder, "output"))
	for _, found := range regexp.MustCompile(`WORD\s+\$(\d+)`).FindAllStringSubmatch(listing, -1) {
		word, _ := strconv.ParseUint(found[1], 10, 32)
		code = binary.LittleEndian.AppendUint32(code, uint32(word))
	}
	got := regexp.MustCompile(`(?m):\t\w{8} \t(.*)$`).FindAllStringSubmatch(run(code, objdump, "-D", "-b", "binary", "-m", "aarch64"), -1)
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%d instructions came of %d macros", len(got), len(want))
	}
	for i := range want {
		if text := strings.Join(strings.Fields(got[i][1]), " "); text != want[i] {
			t.Errorf("got %q, want %q", text, want[i])
		}
	}
}
