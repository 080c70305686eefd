package install

import (
	"errors"

	"rlhf/internal/embed/model"
)

// ModelCheck is the name of the check on the search model.
const ModelCheck = "model"

// CheckModel reads the whole search model. Having none is only a warning,
// since search then goes by keyword.
func CheckModel() Check {
	name, err := "", model.Ensure()
	if err == nil {
		name, err = model.Check()
	}
	if err == nil {
		return passed(ModelCheck, name)
	}
	check := Check{Name: ModelCheck, Status: Problem}
	if errors.Is(err, model.ErrMissing) {
		check.Status = Warning
	}
	if fault, ok := errors.AsType[*model.Error](err); ok {
		err, check.Fix = fault.Cause, fault.Fix
	}
	if errors.Is(err, model.ErrOff) {
		check.Status, check.Fix = OK, ""
	}
	check.Detail = err.Error() + "; search is by keyword (BM25) only"
	return check
}
