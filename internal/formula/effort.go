package formula

import "time"

// tick is the unit of effort, and about what one operation in double-double takes.
const tick = 100 * time.Nanosecond

// effort counts operations. No clock is read, so every machine gets the same results.
type effort struct {
	allowance uint64 // counts the calls of Allow
	left      [2]int // for double-double, and for math/big
	cost      int    // of one operation on balls, in the evaluation in hand
}

// Allow limits the evaluations that follow to about so long together, in double-double and in math/big. After that their
// values are unknown.
func (e *Evaluator) Allow(quick, precise time.Duration) {
	e.allowance, e.left = e.allowance+1, [2]int{int(quick / tick), int(precise / tick)}
}

func (e *Evaluator) spend(ticks int) { e.left[min(e.prec, 1)] -= ticks }

func (e *Evaluator) isSpent() bool { return e.left[min(e.prec, 1)] < 0 }

func costOf(prec uint, single bool) int {
	switch {
	case prec > 0:
		return 30 + int(prec/32)
	case single:
		return 1
	}
	return 2
}

// functionCost is that of a function of package ball.
func (e *Evaluator) functionCost() int { return e.cost * (10 + int(e.prec/4)) }
