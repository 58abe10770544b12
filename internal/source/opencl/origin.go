package opencl

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
)

// loadedDetail carries the paths of a worker's files of code to its parent. A driver with its compiler has some 200 MB,
// which the parent hashes once for all jobs and functions.
const loadedDetail = "loaded"

// driverOptions matches the variables through which drivers such as PoCL and AMD's take further options.
var driverOptions = words.Pattern(`^(POCL|AMD_OCL)_\w*(BUILD_FLAGS|BUILD_OPTIONS|KERNELLIB)\w*=`)

// origin must be taken before a build. Then drivers load code from their caches, or a compiler only if those lack it.
func (t target) origin(c call, device Device) results.Origin {
	host := session.Host()
	o := results.Origin{
		Symbol: c.symbol, Version: device.Platform + " " + device.Driver, OS: host.OS, Arch: host.Arch, CPU: host.CPU,
		Details: map[string]string{"device": device.Name, optionsVariable: t.with.Get(optionsVariable)},
	}
	if c.width > 0 {
		o.Symbol += fmt.Sprint("/", c.width)
	}
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !driverOptions().MatchString(setting) })
	for _, setting := range append(inherited, t.with.Env()...) {
		name, value, _ := strings.Cut(setting, "=")
		o.Details[name] = value
	}
	program, _ := child.Program() // if it is unknown, it is only hashed too
	loaded := slices.DeleteFunc(session.MappedCode("self"), func(path string) bool { return path == program })
	o.Details[loadedDetail] = strings.Join(loaded, "\x00")
	return o
}

// hashLoaded turns the paths that a worker gave into dependencies.
func hashLoaded(o *results.Origin) error {
	paths := strings.FieldsFunc(o.Details[loadedDetail], func(c rune) bool { return c == 0 })
	delete(o.Details, loadedDetail)
	return session.NoteDependencies(o, paths...)
}
