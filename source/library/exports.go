//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"strings"
)

// exportsOf returns the functions that a shared library defines for others. They serve only for advice, so a file that
// cannot be read has none.
func exportsOf(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if f, err := elf.NewFile(file); err == nil {
		return elfExports(f)
	}
	if f, err := macho.NewFile(file); err == nil {
		return machoExports(f)
	}
	if fat, err := macho.NewFatFile(file); err == nil {
		for _, arch := range fat.Arches {
			if strings.EqualFold(arch.Cpu.String(), "Cpu"+runtime.GOARCH) {
				return machoExports(arch.File)
			}
		}
	}
	image, _ := io.ReadAll(file) // package pe would make a system call for each symbol
	return peExports(image)
}

func elfExports(f *elf.File) (names []string) {
	all, _ := f.DynamicSymbols()
	for _, s := range all {
		kind := elf.ST_TYPE(s.Info)
		// Hand-written assembly may give no type. A hidden version is kept only for programs that were linked with it.
		if s.Section != elf.SHN_UNDEF && kind != elf.STT_OBJECT && kind != elf.STT_TLS && (!s.HasVersion || !s.VersionIndex.IsHidden()) {
			names = append(names, s.Name)
		}
	}
	return names
}

func machoExports(f *macho.File) (names []string) {
	const externalInASection = 0x0f // N_SECT | N_EXT
	if f.Symtab == nil {
		return nil
	}
	for _, s := range f.Symtab.Syms {
		if s.Type == externalInASection && s.Sect > 0 && int(s.Sect) <= len(f.Sections) && f.Sections[s.Sect-1].Seg == "__TEXT" {
			names = append(names, strings.TrimPrefix(s.Name, "_"))
		}
	}
	return names
}

// peExports reads the export directory, which package pe does not.
func peExports(image []byte) (names []string) {
	const longestName = 256
	f, err := pe.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil
	}
	header, ok := f.OptionalHeader.(*pe.OptionalHeader64)
	if !ok {
		return nil
	}
	from := func(address uint32) []byte {
		for _, s := range f.Sections {
			within := address - s.VirtualAddress
			if offset := uint64(s.Offset) + uint64(within); within < s.Size && offset < uint64(len(image)) {
				return image[offset:]
			}
		}
		return nil
	}
	var directory struct {
		_                                 [6]uint32
		Count, Functions, Names, Ordinals uint32
	}
	place := header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT]
	if _, err := binary.Decode(from(place.VirtualAddress), binary.LittleEndian, &directory); err != nil {
		return nil
	}
	word := func(table, i uint32, size int) uint32 {
		var value [4]byte
		copy(value[:size], from(table+i*uint32(size)))
		return binary.LittleEndian.Uint32(value[:])
	}
	for i := range min(directory.Count, 1<<16) { // an ordinal has 16 bits
		text := from(word(directory.Names, i, 4))
		name, _, _ := bytes.Cut(text[:min(len(text), longestName)], []byte{0})
		// An address within the directory is that of another library's function, by name.
		if address := word(directory.Functions, word(directory.Ordinals, i, 2), 4); address-place.VirtualAddress >= place.Size {
			names = append(names, string(name))
		}
	}
	return names
}
