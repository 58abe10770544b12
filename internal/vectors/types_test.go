package vectors

import (
	"fmt"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

var smallFiles = []struct {
	name, text string
	asked      suites.Type
	want       string // the cases and the reasons for skipping, or the error
}{
	{"f16_add.txt", "FBFF FBFF FC00 05", "", "addf16 fbff,fbff>fc00"},
	{"f16_roundToInt.txt", "3E00 4000 01", "", "nearbyintf16 3e00>4000"},
	{"f32_to_f16.txt", "44021000 6010 01", "", "f32_to_f16 44021000>6010"},
	{"f32_add.txt", "3F800000 3F800000 40000000 00", suites.Float16, "addf 3f800000,3f800000>40000000"},
	{"e4m3_to_f32.txt", "ff\nfe", "", "e4m3_to_f32 ff e4m3_to_f32 fe"},
	{"a.csv", "function,x,expected\nasinf16,bc00,be48\nsqrt_bf16,4.0,2.0", "", "asinf16 bc00>be48 sqrtbf16 4080>4000 a title or header"},
	{"sqrt.csv", "0x1p2\n0x1.0001p0\n1e6", suites.Float16, "sqrtf16 4400 a value that is not a float16"},
	{"sqrt.csv", "1000\n4", suites.Float16, `"1000" could be hex bits or a decimal`},
	{"sqrt.csv", "be careful\n4", "", "sqrtf 40800000 a title or header"},
	{"exp.csv", "dtype,input,output,ulperrortol\nnp.float32,0x0,0x3f800000,1\nnp.float16,0x1,0x3c00,1", suites.Float16,
		"expf16 0001>3c00 a title or header another format than float16"},
	{"a.out", "= asin tonearest binary32 0x0p+0 : 0x0p+0 :", suites.Float16, "another format than float16"},
	{"a.tst", "func=expf16 op1=3c00 result=416f.c2a", "", "expf16 3c00>4170"},
	{"a.tst", "func=expf16 op1=3f800000", "", `"3f800000" is not 4 hex digits`},
	{"expf16.h", "T(RN, 0x1p0, 0x1.5cp1, 0x1.eap-3, INEXACT)", "", "expf16 3c00>4170"},
	{"e4m3_to_f32.wc", "nan(0x1)", "", "a value that is not an e4m3"},
}

func TestSmallFormatsAreReadAsTheirOwn(t *testing.T) {
	for _, c := range smallFiles {
		f, err := Parse(c.name, c.text, nil, c.asked)
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: %v", c.text, err)
			}
			continue
		}
		var got []string
		for _, tc := range f.cases {
			text := fmt.Sprint(tc.suite.Name(), " ", tc.input())
			if tc.expected {
				text += ">" + tc.resultText(tc.want)
			}
			got = append(got, text)
		}
		for _, s := range f.skipped {
			got = append(got, s.Reason)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q gave %q, want %q", c.text, got, c.want)
		}
	}
}
