package cli_test

import (
	"runtime"
	"testing"
)

// The script is made here, since a file with these characters would act on the terminal of whoever reads it.
func TestControlCharactersAreShownEscaped(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a file cannot have such a name there")
	}
	const name = "a\x1b[2Jb"
	runScripts(t, map[string]string{"escapes": `
status 2 everyfloat info ` + name + `
stderr 'a\\u001b\[2Jb'
! stderr '\x1b'

exec everyfloat record asinf --impl exact --range one -o ` + name + `
status 0 everyfloat sweep asinf --impl file:` + name + ` --range one
stdout 'a\\u001b\[2Jb'
! stdout '\x1b'

# Binary output is left as it is.
exec everyfloat dump fabsf --impl exact --range 1b1b1b1b:1b1b1b1c -o -
stdout '\A\x1b{4}\z'
exec everyfloat record asinf --impl exact --range one --shard 1/1 -o part.efr
exec everyfloat merge part.efr -o whole.efr
exec everyfloat merge part.efr -o -
cmp stdout whole.efr
`})
}
