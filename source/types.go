package source

import (
	"reflect"
	"slices"
)

// convert returns f as a function of the wanted type, if it is one but for the names that it gives to bits.
func convert(f any, wanted reflect.Type) (any, bool) {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() || v.Type().IsVariadic() ||
		!slices.EqualFunc(slices.Collect(v.Type().Ins()), slices.Collect(wanted.Ins()), standsFor) ||
		!slices.EqualFunc(slices.Collect(v.Type().Outs()), slices.Collect(wanted.Outs()), standsFor) {
		return nil, false
	}
	// Go passes values by their layout and not their names, so no call needs a wrapper.
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	return reflect.NewAt(wanted, held.UnsafePointer()).Elem().Interface(), true
}

// standsFor reports whether t is the wanted type, or has the layout of the uint16 or uint8 that is wanted.
func standsFor(t, wanted reflect.Type) bool {
	switch kind := wanted.Kind(); {
	case kind == reflect.Slice:
		return t.Kind() == kind && standsFor(t.Elem(), wanted.Elem())
	case kind != reflect.Uint16 && kind != reflect.Uint8:
		return t == wanted
	case t.Kind() == reflect.Struct:
		return t.NumField() == 1 && standsFor(t.Field(0).Type, wanted)
	default:
		return t.Kind() == kind
	}
}
