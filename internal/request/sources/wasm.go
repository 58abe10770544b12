package sources

import (
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/wasm"
)

func init() {
	Register(Kind{"wasm:PATH[#EXPORT]", "a function of a WebAssembly module; nearest only", func(rest string) (source.Source, error) {
		return wasm.Open(CutSymbol(rest)), nil
	}})
}
