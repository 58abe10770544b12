package wasm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// For a function that gives more than 32 bits, a third module stands between the driver and the user's, and returns the
// part that is wanted. It shares the user's memory, which a pointer must lead into.

const (
	adapter = "adapter"

	memoryKind                      = 2
	opDrop, opI64Const              = 0x1a, 0x42
	opI32ShrS, opI64ShrU, opI32Wrap = 0x75, 0x88, 0xa7

	slotSize = 16 // for each written result, with room for a function that writes too much
)

// typesInC returns a function's type as a C compiler for wasm32 has it.
func typesInC(spec suites.Spec, narrowLong bool) (params, results []api.ValueType) {
	call := session.CallOf(spec)
	if narrowLong {
		call.Returns = suites.Int32
	}
	pointers := slices.Repeat([]api.ValueType{api.ValueTypeI32}, len(call.Written))
	return append(valueTypes(spec.Args...), pointers...), valueTypes(call.Returns)
}

func givesNarrowLong(f api.FunctionDefinition, spec suites.Spec) bool {
	return session.CallOf(spec).Returns == suites.Long && slices.Equal(f.ResultTypes(), valueTypes(suites.Int32))
}

func (s *instance) adapt(user api.Module, export string, spec suites.Spec) error {
	s.narrowLong = givesNarrowLong(user.ExportedFunction(export).Definition(), spec)
	imports := [][]byte{slices.Concat(sized([]byte(candidate)...), exportEntry(export, 0))}
	var slots uint32
	if len(session.CallOf(spec).Written) > 0 {
		memory, address, err := reserve(s.ctx, user)
		if err != nil {
			return fmt.Errorf("%s writes a result through a pointer, but %w", export, err)
		}
		slots, imports = address, append(imports, slices.Concat(sized([]byte(candidate)...), sized([]byte(memory)...), []byte{memoryKind, 0, 0}))
	}
	_, err := s.runtime.InstantiateWithConfig(s.ctx, slices.Concat(
		[]byte(magic),
		section(typeSection, typeEntry(typesInC(spec, s.narrowLong)), typeEntry(valueTypes(spec.Args...), valueTypes(spec.Result))),
		section(importSection, imports...),
		section(functionSection, []byte{1}),
		section(exportSection, exportEntry(export, 1)),
		section(codeSection, sized(slices.Concat([]byte{0}, callForPart(spec, slots, s.narrowLong), []byte{opEnd})...)),
	), wazero.NewModuleConfig().WithName(adapter).WithStartFunctions())
	return err
}

// reserve returns the name of a module's memory, and the address of two slots in it that the module does not use.
func reserve(ctx context.Context, user api.Module) (memory string, address uint32, err error) {
	for name := range user.ExportedMemoryDefinitions() { // a module has at most one, under any number of names
		memory = name
	}
	if user.ExportedMemory(memory) == nil {
		return "", 0, errors.New("the module does not export its memory")
	}
	if pages, grown := user.ExportedMemory(memory).Grow(1); grown {
		return memory, pages << 16, nil
	}
	if malloc := user.ExportedFunction("malloc"); malloc != nil {
		if got, err := malloc.Call(ctx, 2*slotSize); err == nil && len(got) == 1 && got[0] != 0 {
			return memory, uint32(got[0]), nil
		}
	}
	return "", 0, errors.New("the module's memory cannot grow, and it exports no malloc that works")
}

func callForPart(spec suites.Spec, slots uint32, narrowLong bool) (code []byte) {
	call := session.CallOf(spec)
	slot := func(i int) []byte { return constant(slots + slotSize*uint32(i)) }
	for i := range spec.Args {
		code = append(code, opLocalGet, byte(i))
	}
	for i := range call.Written {
		code = slices.Concat(code, slot(i), slot(i), constant(session.Unwritten(spec)), []byte{opI32Store, 2, 0})
	}
	code = append(code, opCall, 0)
	switch {
	case call.Wanted > 0:
		if call.Returns != suites.Void {
			code = append(code, opDrop)
		}
		return slices.Concat(code, slot(call.Wanted-1), []byte{opLoad[valueTypes(spec.Result)[0]], 2, 0})
	case narrowLong && call.High:
		return append(code, opI32Const, 31, opI32ShrS)
	case narrowLong, call.Returns == suites.Float32, session.IsSmall(call.Returns):
		return code
	case call.High:
		code = append(code, opI64Const, 32, opI64ShrU)
	}
	return append(code, opI32Wrap)
}

// constant pushes an i32, whose signed LEB128 may be padded to five bytes.
func constant(bits uint32) []byte {
	n := int32(bits)
	return []byte{opI32Const, byte(n) | 0x80, byte(n>>7) | 0x80, byte(n>>14) | 0x80, byte(n>>21) | 0x80, byte(n>>28) & 0x7f}
}
