package session

// Traits is what a source declares of itself before it is opened. The zero value promises nothing.
type Traits struct {
	// Named says that its String parses back to the same source, so another process can open it.
	Named bool
	// Native says that it loads machine code, which can crash the process that calls it.
	Native bool
	// Command is the command line of a worker, if the source is one.
	Command []string
	// Oracle says that it computes the correctly rounded result.
	Oracle bool
	// Correct says that it gives that result, be it computed or stored.
	Correct bool
	// Narrow is set if the source is this conversion of a float64 in every mode.
	Narrow func(float64) float32
	// File is the path of the file that it reads, if it names one. That may be a pattern for [FillIn].
	File string
	// Stored says that it replays outputs, so opening it runs no code.
	Stored bool
}

// Described is a source that declares its traits.
type Described interface{ Traits() Traits }

// TraitsOf returns the traits of a source, which may be nil.
func TraitsOf(source any) Traits {
	if described, ok := source.(Described); ok {
		return described.Traits()
	}
	return Traits{}
}
