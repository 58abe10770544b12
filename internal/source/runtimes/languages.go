package runtimes

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"everyfloat.example/everyfloat/internal/files/cache"
	"everyfloat.example/everyfloat/internal/session/settings"
)

//go:embed workers/worker.py workers/worker.mjs workers/EveryfloatWorker.java
var workers embed.FS

// The runtimes.
var (
	Python = &Runtime{
		prefix: "python:", variable: "PYTHON", usual: usualPython(), names: pythonNames, arguments: script("worker.py"), anySignature: true,
		// There is a job for each core already, and a rounding mode holds for one thread.
		defaults: []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"},
		options:  []string{"NPY_DISABLE_CPU_FEATURES", "ATEN_CPU_CAPABILITY"},
	}
	JavaScript = &Runtime{prefix: "js:", variable: "NODE", usual: "node", names: jsNames, arguments: script("worker.mjs"), options: []string{"NODE_OPTIONS"}}
	Java       = &Runtime{
		prefix: "java:", variable: "JAVA", usual: "java", names: javaNames, arguments: classes,
		options: []string{"JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"},
	}
)

func usualPython() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// unpack returns the folder of the cache that holds a worker, and whatever build has made of it.
func unpack(name string, build func(path string) error) (string, error) {
	text, err := workers.ReadFile("workers/" + name)
	if err != nil {
		return "", err
	}
	return cache.Folder([]string{name, string(text)}, func(folder string) error {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, text, 0o666); err != nil || build == nil {
			return err
		}
		return build(path)
	})
}

func script(name string) func(context.Context, []string, settings.List) ([]string, error) {
	return func(context.Context, []string, settings.List) ([]string, error) {
		folder, err := unpack(name, nil)
		return []string{filepath.Join(folder, name)}, err
	}
}

// classes compiles the worker once, since Java would take a second to do so at each start.
func classes(ctx context.Context, java []string, with settings.List) ([]string, error) {
	folder, err := unpack("EveryfloatWorker.java", func(path string) error {
		// Joining strings in place saves a tenth of a second at each start.
		javac := []string{"-m", "jdk.compiler/com.sun.tools.javac.Main", "--release", "11", "-proc:none", "-XDstringConcat=inline", "-cp", filepath.Dir(path), path}
		compile := exec.CommandContext(ctx, java[0], slices.Concat(java[1:], javac)...)
		compile.Env = append(os.Environ(), with.Env()...)
		if said, err := compile.CombinedOutput(); err != nil {
			return fmt.Errorf("cannot compile the worker, which needs JDK 11 or later: %w: %s", err, bytes.TrimSpace(said))
		}
		return nil
	})
	return []string{"-cp", folder + string(filepath.ListSeparator) + cmp.Or(with.Get("CLASSPATH"), "."), "EveryfloatWorker"}, err
}
