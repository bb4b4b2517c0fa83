package utility

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
)

// curveSamples is how many outputs describe a curve to tools.
const curveSamples = 33

type params []brain.Param

func (p *params) add(name string, value any, isSet bool) {
	if isSet {
		*p = append(*p, brain.Param{Name: name, Value: fmt.Sprint(value)})
	}
}

func (p *params) addTime(name string, d time.Duration) { p.add(name, d, d != 0) }

func (p *params) addRetry(r, usual retrying) {
	p.add("retry after", r.retry, r != usual && !r.backsOff)
	p.add("back off", r.retry.String()+" to "+r.most.String(), r != usual && r.backsOff)
}

func (s *settings) params() (p params) {
	p.add("near best", s.nearBest, s.nearBest != 1)
	p.add("margin", s.margin, s.margin != 0)
	p.add("relative margin", s.relativeMargin, s.relativeMargin != 0)
	p.add("margin lasts", true, s.marginLasts)
	p.addTime("min run", s.minRun)
	p.addTime("interval", s.interval)
	p.addRetry(s.retrying, retrying{retry: defaultRetry})
	p.add("finishes", true, s.finishes)
	return p
}

func (e *entry) params(o *option, considerations []consideration, r *settings) (p params) {
	if e.targets != nil {
		t := e.targets.common()
		p.add("targets", t.key, true)
		for _, name := range t.filters {
			p.add("where", name, true)
		}
	}
	p.add("combine", Combiner(e.formula.How), Combiner(e.formula.How) != Product)
	p.add("weight", e.weight.text(), e.weight.text() != "1")
	if e.rankFrom.Given {
		p.add("rank", strconv.Itoa(e.rank)+" + the agent's", true)
	} else {
		p.add("rank", e.rank, e.rank != 0)
	}
	p.addTime("cooldown", e.cooldown)
	p.add("cooldown", o.cooldownFrom, o.cooldownFrom != nil)
	p.addTime("min run", e.minRun)
	p.addRetry(e.retrying, r.retrying)
	for _, k := range considerations {
		text := fmt.Sprintf("%v to %v, %v", k.low, k.high, k.curve)
		if weight := k.weight.text(); weight != "1" {
			text += ", weight " + weight
		}
		p.add("consider "+k.name, text, true)
		p = append(p, k.plot().Param())
	}
	return p
}

func (w *weight) text() string {
	if w.from.Given {
		return fmt.Sprint(w.fixed, " * the agent's")
	}
	return fmt.Sprint(w.fixed)
}

// plot samples the consideration's curve, to three decimal places.
func (k *consideration) plot() brain.Plot {
	values := make([]float64, curveSamples)
	for i := range values {
		values[i] = math.Round(k.curve.At(float64(i)/(curveSamples-1))*1000) / 1000
	}
	return brain.Plot{Label: k.name, From: k.low, To: k.high, Values: values}
}
