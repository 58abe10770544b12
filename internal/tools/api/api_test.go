package api

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/files"
)

var update = flag.Bool("update", false, "add new names to api.txt")

var (
	notPublic = regexp.MustCompile(`/(internal|cmd|examples)/`)
	// No caller depends on the name of a parameter.
	parameterName = regexp.MustCompile(`(\(|, )#?\w+ `)
)

func publicPackages(t *testing.T) (public []*types.Package) {
	t.Helper()
	listing, err := exec.Command("go", "list", "-f", "{{.ImportPath}}", "everyfloat.example/everyfloat/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := slices.DeleteFunc(strings.Fields(string(listing)), notPublic.MatchString)
	listing, err = exec.Command("go", append([]string{"list", "-export", "-f", "{{.Export}}"}, paths...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	files := strings.Split(string(listing), "\n")
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[slices.Index(paths, path)])
	})
	for _, path := range paths {
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		public = append(public, p)
	}
	return public
}

// names returns a line for each thing that a program could depend on.
func names(p *types.Package) (lines []string) {
	add := func(format string, args ...any) {
		lines = append(lines, p.Name()+": "+parameterName.ReplaceAllString(fmt.Sprintf(format, args...), "$1"))
	}
	short := func(other *types.Package) string {
		if other == p {
			return ""
		}
		return strings.TrimPrefix(other.Path(), "everyfloat.example/everyfloat/")
	}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if constant, ok := object.(*types.Const); ok {
			add("%s = %s", types.ObjectString(object, short), constant.Val().ExactString())
			continue
		}
		fields, isStruct := object.Type().Underlying().(*types.Struct)
		_, isType := object.(*types.TypeName)
		if isType && isStruct {
			add("type %s struct", name)
			for i := range fields.NumFields() {
				if f := fields.Field(i); f.Exported() {
					add("%s", strings.TrimSpace(fmt.Sprintf("type %s: field %s %s %s", name, f.Name(), types.TypeString(f.Type(), short), fields.Tag(i))))
				}
			}
		} else {
			add("%s", types.ObjectString(object, short))
		}
		if isType {
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				if method.Obj().Exported() {
					add("type %s: method %s%s", name, method.Obj().Name(), strings.TrimPrefix(types.TypeString(method.Type(), short), "func"))
				}
			}
		}
	}
	return lines
}

func TestThePublicNamesAreThoseListed(t *testing.T) {
	var now []string
	for _, p := range publicPackages(t) {
		now = append(now, names(p)...)
	}
	slices.Sort(now)
	for _, line := range now {
		// Source names an internal type so that only this module can implement it.
		if strings.Contains(line, "internal/") && !strings.HasPrefix(line, "source: type Source interface") {
			t.Errorf("users cannot name its types, so it should not be exported: %s", line)
		}
	}
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed, which breaks users' programs: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := files.WriteBytes("api.txt", []byte(strings.Join(now, "\n")+"\n")); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range now {
		if !slices.Contains(listed, line) {
			t.Errorf("new, and to be kept for good; -update lists it: %s", line)
		}
	}
}
