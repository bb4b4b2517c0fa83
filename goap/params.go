package goap

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
)

func (p *planner) params() []brain.Param {
	var sensed, kept []string
	for i, f := range p.Schema {
		if f.Filter {
			continue
		}
		if p.Sensed[i] {
			sensed = append(sensed, f.Title())
		} else {
			kept = append(kept, f.Title()+" = "+f.Format(p.Initial[i]))
		}
	}
	return model.Params(
		"senses", strings.Join(sensed, ", "),
		"keeps", strings.Join(kept, ", "),
		"slice", model.Either(p.slice != math.MaxInt, strconv.Itoa(p.slice), ""),
		"margin", model.Either(p.margin != 0, fmt.Sprint(p.margin), ""),
		"finishes", model.Either(p.finishes, "true", ""))
}
