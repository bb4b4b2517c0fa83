module github.com/wits/wits/examples/raid/window

go 1.25.0

require (
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/wits/wits v0.0.0
	golang.org/x/image v0.45.0
)

replace github.com/wits/wits => ../../..
