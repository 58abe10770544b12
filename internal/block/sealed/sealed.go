// Package sealed lets a public type carry something for this module's other packages without exporting a name.
package sealed

// Box holds the thing. Embed it under an unexported alias.
type Box[T any] struct{ content T }

func (b *Box[T]) open() *T { return &b.content }

// Of returns what is in the box that holder embeds.
func Of[T any](holder interface{ open() *T }) *T { return holder.open() }
