package interval

// polish returns the variant of c, and the values of its unknowns, that give the fewest wrong results. Each of the tiny
// observations stands for millions of inputs, so a wrong one costs more.
func (f *fitter) polish(c *candidate, pool, tiny []observation) *candidate {
	penalty := func(c *candidate) int { return mostOutliers * wrongInputs(tiny, f.outcomes(c, tiny)) }
	var closest []observation
	band := near * 0x1p14 / float64(len(pool)) // holds some 2^14 of them
	all := f.outcomes(c, pool)
	for i, o := range all {
		if o.margin() < band+o.noise {
			closest = append(closest, pool[i])
		}
	}
	best, fewest := c, wrongInputs(pool, all)+penalty(c)
	for _, variant := range c.form.variants() {
		trial, chosen := f.candidate(variant, c.values), make([]bool, len(closest))
		// A coarse resolution averages over noise, and a fine one fits it.
		for coarseness := 16.0; coarseness >= 1.0/16 && trial != nil && fewest > 0; coarseness /= 4 {
			all := f.outcomes(trial, closest)
			if wrongInputs(closest, all)+penalty(trial) < fewest {
				if n := wrongInputs(pool, f.outcomes(trial, pool)) + penalty(trial); n < fewest {
					best, fewest = trial, n
				}
			}
			problem := f.problem(trial, choose(closest, all, chosen, len(c.values)), false, 0x1p-10)
			problem.Resolution, problem.Tolerated = coarseness*resolution, len(closest)
			trial = f.moved(trial, problem.Solve().X)
		}
	}
	return best
}

// wrongInputs counts the inputs with a wrong result in some mode. The pool is in order.
func wrongInputs(pool []observation, all []outcome) (n int) {
	last := -1
	for i, o := range all {
		if o.wrong && (last < 0 || pool[last].x != pool[i].x) {
			n, last = n+1, i
		}
	}
	return n
}
