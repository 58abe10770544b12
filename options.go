package everyfloat

import (
	"errors"
	"reflect"
	"slices"

	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Option changes what [Test] and [TestAll] do.
type Option func(*config) error

func setting(set func(*config)) Option {
	return func(c *config) error {
		set(c)
		return nil
	}
}

// Modes runs the candidate in these rounding modes, in place of nearest alone.
func Modes(modes ...ranges.Mode) Option {
	return func(c *config) error {
		if c.request.Modes = slices.Compact(slices.Sorted(slices.Values(modes))); len(modes) == 0 {
			return errors.New("the option Modes needs at least one mode")
		}
		return nil
	}
}

// AllModes runs the candidate in all four rounding modes.
func AllModes() Option { return Modes(ranges.AllModes()...) }

// Ranges runs only some inputs. Each is a range's name ("core"), hex bits with the upper end left out
// ("38800000:3f800000"), or values ("0.5..1"). For a whole table the bits are those of float32s, and a function of a small
// format gets the inputs with the same values.
func Ranges(inputs ...string) Option {
	return func(c *config) error {
		if len(inputs) == 0 {
			return errors.New("the option Ranges needs at least one range")
		}
		c.request.Ranges = append(c.request.Ranges, inputs...)
		return nil
	}
}

// Exclude leaves out some inputs, written as for [Ranges]. For a whole table it passes over the functions that lack a range.
func Exclude(inputs ...string) Option {
	return func(c *config) error {
		if len(inputs) == 0 {
			return errors.New("the option Exclude needs at least one range")
		}
		set, err := c.parseRanges(inputs)
		c.request.Excluded = c.request.Excluded.Union(set)
		return err
	}
}

// Profile judges by a standard's limits, such as "opencl" or "faithful", or by a TOML file of limits and known faults.
func Profile(nameOrPath string) Option {
	return func(c *config) (err error) {
		c.request.Profile, err = profile.Load(nameOrPath)
		return err
	}
}

// Known accepts the mismatches of one kind in some ranges, however large they are. An empty kind means every kind, and no
// range means every input. The test logs a known fault that no longer occurs.
func Known(reason string, kind results.Kind, inputs ...string) Option {
	return func(c *config) (err error) {
		k := results.KnownFault{Reason: reason}
		if kind != "" {
			k.Kinds = make([]results.Kind, 1)
			if err := k.Kinds[0].UnmarshalText([]byte(kind)); err != nil {
				return err
			}
		} else if len(inputs) == 0 {
			return errors.New("the option Known needs a kind or a range, or it would accept every result")
		}
		if k.Inputs, err = c.parseRanges(inputs); len(k.Inputs) > 0 || len(inputs) == 0 {
			c.request.Known = append(c.request.Known, k)
		}
		return err
	}
}

// MaxULP lets a result pass if its error is at most limit: in ULP from the true value, or in steps of the result's
// format from any other reference.
func MaxULP(limit float64) Option {
	return setting(func(c *config) { c.request.MaxULP = &limit })
}

// MaxAbs lets a result pass if it lies at most limit from the true value, or from any other reference's result. With
// [MaxULP] or [MaxRel], a result passes if it is within any of them.
func MaxAbs(limit float64) Option {
	return setting(func(c *config) { c.request.MaxAbs = &limit })
}

// MaxRel is like [MaxAbs], with a limit that is a share of the true value. It allows nothing where that rounds to zero.
func MaxRel(limit float64) Option {
	return setting(func(c *config) { c.request.MaxRel = &limit })
}

// AnyNaN lets any NaN stand for any other, which is the default against the correctly rounded result.
func AnyNaN() Option { return setting(func(c *config) { c.request.NaN = results.AnyNaN }) }

// NaNBits compares NaNs bit for bit, which is the default against any other reference.
func NaNBits() Option { return setting(func(c *config) { c.request.NaN = results.NaNBits }) }

// Monotonic also checks that results keep the function's order, between each input and the one run before it.
func Monotonic() Option {
	return setting(func(c *config) {
		// Among several functions, one whose order is not known gets a note and no error.
		if c.request.Monotonic = true; c.sharing {
			c.request.Functions = []string{"all"}
		}
	})
}

// AllLanes runs every input of vector code beside unlike values, in place of a share of them.
func AllLanes() Option { return setting(func(c *config) { c.request.AllLanes = true }) }

// Environment runs the candidate with flush-to-zero, denormals-are-zero or another x87 precision.
func Environment(e results.Environment) Option {
	return setting(func(c *config) { c.request.Environment = e })
}

// Against compares the candidate with another Go function or a source, in place of the correctly rounded result. A function
// that returns a float64 gives the true value, as [source.Float64] describes.
func Against(reference any) Option {
	return setting(func(c *config) {
		c.request.Reference = asSource(reference)
		if t := reflect.TypeOf(reference); t != nil && t.Kind() == reflect.Func && t.NumOut() > 0 && t.Out(0) == reflect.TypeFor[float64]() {
			c.request.Reference = source.Float64(reference)
		}
	})
}

// Golden compares the candidate with the recording at path, which must exist. With update it first records the
// candidate there, at the depth being run; it refuses to replace a recording that holds more.
func Golden(path string, update bool) Option {
	return func(c *config) error {
		if c.golden, c.path, c.update = true, path, update; path == "" {
			return errors.New("the option Golden needs a path")
		}
		return nil
	}
}

// NoWorseThan accepts the faults of the recording at path. The test then fails only for an input that conformed there and
// now does not, or that does not conform and whose error grew. With no recording there, every input must conform. With
// update it first records the candidate as [Golden] does, unless that conforms and has no recording.
func NoWorseThan(path string, update bool) Option {
	return func(c *config) error {
		if c.noWorse, c.path, c.update = true, path, update; path == "" {
			return errors.New("the option NoWorseThan needs a path")
		}
		return nil
	}
}
