package measure

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// The plot's frame, and the room that its text takes, in pixels.
const (
	left, right, top, bottom = 64.0, 624.0, 64.0, 384.0
	lineHeight, letterWidth  = 17.0, 8.0
	maxLabel                 = 48 // letters
)

// MaxLines is the most rows that a plot shows. It keeps those that change most.
const MaxLines = 16

// colours are those of Okabe and Ito, which most eyes can tell apart, with their yellow darkened.
var colours = [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8400"}

type plot struct {
	*Sweep
	bytes.Buffer
	most float64 // the figure at the top
}

// SVG plots a line for each row, under a title and a line that says how it was measured.
func (s *Sweep) SVG(how string) []byte {
	rows := slices.Clone(s.Rows)
	if len(rows) > MaxLines {
		slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(s.spread(b), s.spread(a)) })
		rows, how = rows[:MaxLines], fmt.Sprintf("%s; the %d of %d that change most", how, MaxLines, len(rows))
	}
	p, longest := &plot{Sweep: s}, 0
	if s.Aim != nil {
		p.most = *s.Aim
	}
	for _, r := range rows {
		p.most, longest = max(p.most, slices.Max(s.figures(r))), max(longest, min(utf8.RuneCountInString(s.label(r)), maxLabel))
	}
	step := roundStep(cmp.Or(p.most, 1) / 5)
	p.most = step * max(1, math.Ceil(p.most/step-1e-9))

	width, height := right+48+letterWidth*float64(longest), bottom+56
	fmt.Fprintf(p, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" font-family="sans-serif" font-size="13">`+"\n", width, height)
	fmt.Fprintf(p, `<rect width="%g" height="%g" fill="#fff"/>`+"\n", width, height)
	title := s.Title() + ", by " + s.Of
	p.text(left, 26, `font-size="16" font-weight="bold"`, strings.ToUpper(title[:1])+title[1:])
	p.text(left, 45, `fill="#555"`, how)
	p.axes(step)
	if s.Aim != nil {
		p.line(left, p.y(*s.Aim), right, p.y(*s.Aim), `stroke="#555" stroke-dasharray="2 4"`)
	}
	for i, at := range p.labelPlaces(rows) {
		p.series(rows[i], i, at)
	}
	p.WriteString("</svg>\n")
	return p.Bytes()
}

func (p *plot) y(figure float64) float64 { return bottom - (bottom-top)*figure/p.most }

// x places a value by its size, or if the values have none, by its place among them.
func (p *plot) x(i int) float64 {
	numbers := p.Values.numbers
	if last := len(numbers) - 1; last > 0 && numbers[last] > numbers[0] {
		return left + (right-left)*(numbers[i]-numbers[0])/(numbers[last]-numbers[0])
	}
	return left + (right-left)*float64(i)/float64(max(len(p.Values.Texts)-1, 1))
}

func (p *plot) axes(step float64) {
	for i := 0.0; i*step < p.most+step/2; i++ {
		label := Values{}.spell(i*step, 6)
		if p.Measure != "picks" {
			label += "%"
		}
		p.line(left, p.y(i*step), right, p.y(i*step), `stroke="#e2e2e2"`)
		p.text(left-8, p.y(i*step)+4, `text-anchor="end" fill="#555"`, label)
	}
	p.line(left, bottom, right, bottom, `stroke="#555"`)
	free := math.Inf(-1) // where the last label ended
	for i, text := range p.Values.Texts {
		if half := letterWidth * float64(utf8.RuneCountInString(text)) / 2; p.x(i)-half >= free {
			p.line(p.x(i), bottom, p.x(i), bottom+5, `stroke="#555"`)
			p.text(p.x(i), bottom+20, `text-anchor="middle" fill="#555"`, text)
			free = p.x(i) + half + letterWidth
		}
	}
	p.text((left+right)/2, bottom+43, `text-anchor="middle"`, p.Of)
}

// labelPlaces puts each row's label beside the end of its line, or as near as the others allow.
func (p *plot) labelPlaces(rows []Row) []float64 {
	places, order := make([]float64, len(rows)), make([]int, len(rows))
	for i, r := range rows {
		places[i], order[i] = p.y(p.figures(r)[len(p.Summaries)-1]), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	limit := top
	for _, i := range order {
		places[i] = max(places[i], limit)
		limit = places[i] + lineHeight
	}
	limit = bottom
	for _, i := range slices.Backward(order) {
		places[i] = min(places[i], limit)
		limit = places[i] - lineHeight
	}
	return places
}

func (p *plot) series(r Row, index int, labelAt float64) {
	colour, dashes, figures := colours[index%len(colours)], "none", p.figures(r)
	if index >= len(colours) {
		dashes = "6 4"
	}
	var points []string
	for i, figure := range figures {
		points = append(points, fmt.Sprintf("%.1f,%.1f", p.x(i), p.y(figure)))
	}
	fmt.Fprintf(p, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round" stroke-dasharray="%s"/>`+"\n", strings.Join(points, " "), colour, dashes)
	for i, figure := range figures {
		if len(figures) <= 60 {
			fmt.Fprintf(p, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s</title></circle>`+"\n", p.x(i), p.y(figure), colour,
				escaped(fmt.Sprintf("%s: %s at %s", p.label(r), p.spell(figure), p.Values.Texts[i])))
		}
	}
	label := []rune(p.label(r))
	if len(label) > maxLabel {
		label = append([]rune("…"), label[len(label)-maxLabel+1:]...)
	}
	p.line(right+6, p.y(figures[len(figures)-1]), right+22, labelAt, `stroke="`+colour+`"`)
	p.text(right+26, labelAt+4, `fill="`+colour+`"`, string(label))
}

func (p *plot) line(x1, y1, x2, y2 float64, style string) {
	fmt.Fprintf(p, `<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" %s/>`+"\n", x1, y1, x2, y2, style)
}

func (p *plot) text(x, y float64, style, text string) {
	fmt.Fprintf(p, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, style, escaped(text))
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a builder cannot fail
	return out.String()
}
