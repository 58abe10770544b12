package engine

// FieldError is a mistake in one field of a request or a plan. The field is named as its flag is, such as "max-ulp".
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// InField blames a field for err, unless err is nil.
func InField(field string, err error) error {
	if err == nil {
		return nil
	}
	return &FieldError{field, err}
}
