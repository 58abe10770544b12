package vectors

import (
	"strings"
	"testing"

	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

// In each line, the @ stands for a result that is right and then for one that is wrong.
func TestEachResultOfALineIsChecked(t *testing.T) {
	for _, c := range []struct{ name, line, right, wrong, part string }{
		{"a", "= sincos tonearest binary32 0x0p+0 : @ 0x1p+0 : inexact-ok", "0x0p+0", "0x1p-9", "sincosf.sin"},
		{"a", "= sincos tonearest binary32 0x0p+0 : 0x0p+0 @ : inexact-ok", "0x1p+0", "0x2p+0", "sincosf.cos"},
		{"a", "= compoundn upward binary32 0x0p+0 (-9223372036854775807LL-1) : @ : inexact-ok", "0x1p+0", "0x2p+0", "compoundnf"},
		{"a.tst", "func=sincosf_cosf op1=00000000 result=@", "3f800000", "3f800001", "sincosf.cos"},
		{"a.tst", "func=frexpf op1=41000000 result=3f000000 res2=@", "00000004", "00000003", "frexpf.exponent"},
		{"modff.h", "T(RN, 0x1.8p+0, 0x1p-1, 0x0p+0, @, 0x0p+0, 0)", "0x1p+0", "0x1p+1", "modff.integer"},
		{"lgammaf_r.h", "T(RN, 0x1p+0, 0x0p+0, 0x0p+0, @, 0)", "1", "-1", "lgammaf_r.sign"},
		{"remquof.h", "T(RN, 0x1.dp+4, 0x1.8p+1, -0x1p+0, 0x0p+0, @, 0)", "10", "11", "remquof.quotient"},
		{"llrintf.h", "T(RU, 0x1p+32, @, 0)", "4294967296", "0", "llrintf.high"},
		{"ldexpf.h", "T(RN, 0x1p+0, -10000000, @, 0x0p+0, INEXACT|UNDERFLOW)", "0x0p+0", "0x1p-149", "ldexpf"},
		{"frexpf.csv", "8, 0.5, @", "4", "5", "frexpf.exponent"},
	} {
		for result, mismatches := range map[string]int{c.right: 0, c.wrong: 1} {
			line := strings.Replace(c.line, "@", result, 1)
			found := check(t, c.name, line, runner.Plan{Candidate: source.Exact()}).Files[0]
			if len(found.Examples) != mismatches || found.Inputs == 0 || mismatches > 0 && found.Examples[0].Function != c.part {
				t.Errorf("%s: %+v", line, found)
			}
		}
	}
}

func TestOneResultOfTwoIsRefused(t *testing.T) {
	for _, text := range []string{"0, 1", "x,expected\n0,1"} {
		if got := summary("sincosf.csv", text); !strings.Contains(got, "name the one that is meant, as sincosf.sin or sincosf.cos") {
			t.Errorf("%q: %s", text, got)
		}
	}
}
