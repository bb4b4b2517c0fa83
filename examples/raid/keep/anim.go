package keep

import "fmt"

// Clip is an animation.
type Clip int

// The clips. Those from Roar on are poses, which send no events.
const (
	Still Clip = iota
	Cleave
	Slam
	Inferno
	Claw
	Thrust
	Hammer
	Roar
	Stunned
	Look
	Sleep
	Drinking
)

var clips = [...]struct {
	name     string
	hit, end int // the frames on which it sends "anim.hit" and "anim.end"
}{
	Still: {name: "still"}, Cleave: {"cleave", 36, 84}, Slam: {"slam", 66, 96}, Inferno: {"inferno", 110, 130},
	Claw: {"claw", 30, 54}, Thrust: {"thrust", 24, 66}, Hammer: {"hammer", 30, 48},
	Roar: {name: "roar"}, Stunned: {name: "stunned"}, Look: {name: "look"}, Sleep: {name: "sleep"}, Drinking: {name: "drink"},
}

// String returns the clip's name.
func (c Clip) String() string { return clips[c].name }

// UnmarshalText lets a brain file name a clip, and has a misspelt one refused as it loads.
func (c *Clip) UnmarshalText(name []byte) error {
	for i := range clips {
		if clips[i].name == string(name) {
			*c = Clip(i)
			return nil
		}
	}
	return fmt.Errorf("there is no clip %q; see anim.go for their names", name)
}

// Anim is a clip that is playing.
type Anim struct {
	Clip        Clip
	Time, Speed int // in hundredths of a frame, and those in a frame
	Aim         Vec
}

// Play starts a clip, and turns to face its aim if it is no pose.
func (u *Unit) Play(clip Clip, aim Vec, speed float64) {
	u.Anim = Anim{Clip: clip, Speed: int(100 * min(max(speed, 0.01), 100)), Aim: aim}
	if clip < Roar && aim != u.At {
		u.Facing = u.At.Toward(aim)
	}
}

// Progress returns how near it is to its hit, which is at 1.
func (a Anim) Progress() float64 { return float64(a.Time) / float64(100*max(1, clips[a.Clip].hit)) }

// Warning returns the radius of the circle that raiders see at its aim, or zero.
func (a Anim) Warning() float64 {
	if a.Clip == Slam && a.Progress() < 1 {
		return 2.2
	}
	return 0
}

func (u *Unit) animate() {
	clip, before := clips[u.Anim.Clip], u.Anim.Time
	u.Anim.Time += u.Anim.Speed
	passes := func(frame int) bool { return before < 100*frame && 100*frame <= u.Anim.Time }
	if passes(clip.hit) {
		u.tell("anim.hit")
	}
	if passes(clip.end) {
		u.tell("anim.end")
	}
}
