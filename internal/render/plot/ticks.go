package plot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// tick is a label at a share of the way along an axis.
type tick struct {
	share float64
	label string
}

// numberText writes v to so many significant digits, with a true minus sign.
func numberText(v float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it reads whatever FormatFloat writes
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e−", "-", "−", "+Inf", "∞", "Inf", "∞").Replace(strconv.FormatFloat(rounded+0, 'g', -1, 64))
}

// roundValues returns at most so many multiples of a round step from lo to hi. The step is at least finest.
func roundValues(lo, hi, finest float64, most int) (values []float64) {
	least := max((hi-lo)/float64(most), finest)
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if step*factor >= least && (factor != 2.5 || finest == 0) {
			step *= factor
			break
		}
	}
	const slack = 1e-9
	for n := math.Ceil(lo/step - slack); n <= hi/step+slack; n++ {
		values = append(values, n*step)
	}
	return values
}

func (a yAxis) ticks(whole bool) (ticks []tick) {
	finest := 0.0
	if whole {
		finest = 1
	}
	for _, v := range roundValues(a.Lo, a.Hi, finest, 8) {
		ticks = append(ticks, tick{a.share(v), numberText(v, 10)})
	}
	return ticks
}

// ticks returns as many as have room for their labels in width.
func (a xAxis) ticks(width float64) (ticks []tick) {
	for most := 10; most > 1; most-- {
		ticks = a.someTicks(most)
		var widest float64
		for _, t := range ticks {
			widest = max(widest, widthOf(smallText, t.label))
		}
		if len(ticks) < 2 || (ticks[1].share-ticks[0].share)*width > widest+36 {
			break
		}
	}
	return ticks
}

func (a xAxis) someTicks(most int) (ticks []tick) {
	if a.byValue {
		// An end that is within a fraction of a pixel of a round value gets its tick.
		margin := max(a.spacing/2, (a.hi-a.lo)/4000)
		for _, v := range roundValues(a.lo-margin, a.hi+margin, 0, most) {
			ticks = append(ticks, tick{a.share(v), numberText(v, 10)})
		}
		return ticks
	}
	step := max(1, math.Exp2(math.Ceil(math.Log2((a.hi-a.lo+1)/float64(most)))))
	for at := math.Ceil(a.lo/step) * step; at <= a.hi; at += step {
		label := fmt.Sprintf("%08x", uint64(at))
		if f := a.format; f != nil {
			digits := 2 + f.Precision*3/10 // enough to tell neighbours apart
			label = f.Hex(uint64(at)) + "\n" + numberText(f.Value(uint64(at)), max(2, digits-int(math.Log10(step))))
		}
		ticks = append(ticks, tick{a.share(at), label})
	}
	return ticks
}
