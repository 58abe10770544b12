package wasm

import (
	"encoding/binary"
	"slices"

	"github.com/tetratelabs/wazero/api"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/suites"
)

// The driver is a second module, assembled here, that imports the function and loops over a block in a memory of its
// own. So Go enters WebAssembly once a block, and the user's module needs no loop, allocator or memory.

const (
	magic     = "\x00asm\x01\x00\x00\x00"
	candidate = "candidate" // the name under which the driver imports the user's module

	// The driver's memory has a block's outputs at 0, and then its block.Args.
	argsAt      = 4 * block.Size
	argsStride  = 24
	memoryPages = (argsAt+argsStride*block.Size)>>16 + 1
)

// The parts of the binary format that the driver uses.
const (
	typeSection, importSection, functionSection, memorySection, exportSection, codeSection = 1, 2, 3, 5, 7, 10

	functionType, noResult, functionKind = 0x60, 0x40, 0

	opLoop, opEnd, opBrIf, opCall             = 0x03, 0x0b, 0x0d, 0x10
	opLocalGet, opLocalSet, opLocalTee        = 0x20, 0x21, 0x22
	opI32Store, opF32Store                    = 0x36, 0x38
	opI32Const, opI32LtU, opI32Add, opF32Bits = 0x41, 0x49, 0x6a, 0xbe
)

var opLoad = map[api.ValueType]byte{api.ValueTypeI32: 0x28, api.ValueTypeI64: 0x29, api.ValueTypeF32: 0x2a, api.ValueTypeF64: 0x2b}

func valueTypes(types ...suites.Type) (values []api.ValueType) {
	for _, t := range types {
		switch t {
		case suites.Float32:
			values = append(values, api.ValueTypeF32)
		case suites.Float64:
			values = append(values, api.ValueTypeF64)
		case suites.Int64, suites.Uint64, suites.Long:
			values = append(values, api.ValueTypeI64)
		case suites.Void:
		default:
			values = append(values, api.ValueTypeI32)
		}
	}
	return values
}

// sized puts its length before data.
func sized(data ...byte) []byte { return append(binary.AppendUvarint(nil, uint64(len(data))), data...) }

func section(id byte, entries ...[]byte) []byte {
	return append([]byte{id}, sized(append([]byte{byte(len(entries))}, slices.Concat(entries...)...)...)...)
}

func typeEntry(params, results []api.ValueType) []byte {
	return slices.Concat([]byte{functionType}, sized(params...), sized(results...))
}

func exportEntry(name string, function byte) []byte {
	return append(sized([]byte(name)...), functionKind, function)
}

// driverFor assembles span and list. Each takes the first input's bits, and the bytes of output to fill.
func driverFor(from, export string, spec suites.Spec) []byte {
	const input, end, out, row = 0, 1, 2, 3 // the two parameters, and two locals that start at 0
	params, result := valueTypes(spec.Args...), valueTypes(spec.Result)
	store := map[api.ValueType]byte{api.ValueTypeI32: opI32Store, api.ValueTypeF32: opF32Store}[result[0]]
	loopOver := func(pushArgs []byte, cursor, step byte) []byte {
		return sized(slices.Concat(
			[]byte{1, 2, api.ValueTypeI32, opLoop, noResult, opLocalGet, out},
			pushArgs,
			[]byte{opCall, 0, store, 2, 0},
			[]byte{opLocalGet, cursor, opI32Const, step, opI32Add, opLocalSet, cursor},
			[]byte{opLocalGet, out, opI32Const, 4, opI32Add, opLocalTee, out, opLocalGet, end, opI32LtU, opBrIf, 0, opEnd, opEnd},
		)...)
	}
	var loadArgs []byte
	for i, t := range params {
		loadArgs = binary.AppendUvarint(append(loadArgs, opLocalGet, row, opLoad[t], 2), uint64(argsAt+8*i))
	}
	list := loopOver(loadArgs, row, argsStride)
	span := list // never called unless the one argument is the index
	if spec.IndexIsArgument() && params[0] == api.ValueTypeF32 {
		span = loopOver([]byte{opLocalGet, input, opF32Bits}, input, 1)
	} else if spec.IndexIsArgument() {
		span = loopOver([]byte{opLocalGet, input}, input, 1)
	}
	return slices.Concat(
		[]byte(magic),
		section(typeSection, typeEntry(params, result), typeEntry([]api.ValueType{api.ValueTypeI32, api.ValueTypeI32}, nil)),
		section(importSection, slices.Concat(sized([]byte(from)...), exportEntry(export, 0))),
		section(functionSection, []byte{1}, []byte{1}),
		section(memorySection, []byte{0, memoryPages}),
		section(exportSection, exportEntry("span", 1), exportEntry("list", 2)),
		section(codeSection, span, list),
	)
}
