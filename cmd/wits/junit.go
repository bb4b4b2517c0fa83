package main

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit has a case for each file.
func (r *testResult) junit() []byte {
	suite := junitSuite{Name: "wits", Tests: len(r.Files) + len(r.Skipped), Skipped: len(r.Skipped)}
	for _, file := range r.Files {
		path := filepath.ToSlash(file.File)
		one := junitCase{Name: path, Class: "wits", File: path, Out: file.remarks}
		var lines []string
		for _, e := range file.Errors {
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message))
		}
		for _, f := range file.Failures {
			lines = append(lines, f.whole)
		}
		switch text := strings.Join(lines, "\n"); {
		case len(file.Errors) > 0:
			one.Error, suite.Errors = &junitProblem{file.Errors[0].Message, text}, suite.Errors+1
		case len(file.Failures) > 0:
			one.Failure, suite.Failures = &junitProblem{file.Failures[0].Message, text}, suite.Failures+1
		case !file.OK:
			one.Failure, suite.Failures = &junitProblem{file.Warnings[0].Message, file.remarks}, suite.Failures+1
		case file.claimsNothing():
			one.Skipped, suite.Skipped = &junitProblem{Message: "the test has no claims"}, suite.Skipped+1
		}
		suite.Cases = append(suite.Cases, one)
	}
	for _, path := range r.Skipped {
		path = filepath.ToSlash(path)
		suite.Cases = append(suite.Cases, junitCase{Name: path, Class: "wits", File: path, Skipped: &junitProblem{Message: "it is not named as a test is"}})
	}
	out, _ := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ") // it holds only text and numbers
	return append(append([]byte(xml.Header), out...), '\n')
}

func isJUnit(path string) bool { return strings.Contains(head(path), "<testsuite") }
