package editor

import (
	"context"
	"errors"
	"slices"

	"github.com/wits/wits/brain"
)

// problem is a mistake or a warning.
type problem struct {
	// Source is as in "boss.yaml:3:5".
	Source  string `json:"source"`
	Text    string `json:"text"`
	Warning bool   `json:"warning,omitempty"`
}

// problemsOf lists joined errors.
func problemsOf(err error) (list []problem) {
	var placed *brain.Error
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			list = append(list, problemsOf(err)...)
		}
	} else if errors.As(err, &placed) {
		list = []problem{{Source: placed.Source, Text: placed.Err.Error()}}
	} else if err != nil {
		list = []problem{{Text: err.Error()}}
	}
	return list
}

type checkRequest struct {
	Drafts drafts
	// Subtree is what the preview is to run in place of the brain, if anything.
	Subtree string
}

type verdict struct {
	// Files are the main one and all that it includes.
	Files    []string  `json:"files"`
	Problems []problem `json:"problems,omitempty"`
}

// check finds a draft's mistakes, and if there are none, its warnings. The preview then takes it up.
func (e *Editor) check(_ context.Context, r checkRequest) (verdict, error) {
	doc := e.folder.document(e.main(), r.Drafts)
	v, roots := verdict{Files: doc.Files()}, []string{""}
	if !doc.HasBrain() {
		if roots, v.Problems = doc.Subtrees(), problemsOf(e.game.check(doc)); v.Problems != nil {
			return v, nil
		}
	}
	for _, root := range roots {
		outline, err := e.game.outline(doc, root)
		if err != nil && root == "" {
			v.Problems = problemsOf(err)
			return v, nil
		} else if err != nil {
			continue // it needs what a caller gives it
		}
		for _, w := range outline.Warnings {
			if p := (problem{w.Source, w.Err.Error(), true}); !slices.Contains(v.Problems, p) {
				v.Problems = append(v.Problems, p)
			}
		}
	}
	e.preview.adopt(func() (*brain.Definition[standIn], error) { return compile(e.game.standIns(), doc, r.Subtree) })
	return v, nil
}
