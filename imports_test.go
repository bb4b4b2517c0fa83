package wits_test

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/wits/wits/"

// imports returns what each package imports, apart from its tests. The packages
// of this module go by their folders.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	graph := map[string][]string{}
	for name, code := range files(t, ".go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, code, parser.ImportsOnly)
		require.NoError(t, err)
		dir := path.Dir(name)
		graph[dir] = append([]string{}, graph[dir]...)
		for _, spec := range file.Imports {
			graph[dir] = append(graph[dir], strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module))
		}
	}
	return graph
}

// reach returns everything that a package depends on.
func reach(graph map[string][]string, from string) []string {
	all := []string{from}
	for i := 0; i < len(all); i++ {
		for _, next := range graph[all[i]] {
			if !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all[1:]
}

func top(folder string) string {
	first, _, _ := strings.Cut(folder, "/")
	return first
}

func TestTheDirectionOfImports(t *testing.T) {
	allowed := map[string][]string{
		"brain": {}, "fsm": {"brain"}, "hfsm": {"brain", "fsm"},
		"bt": {"brain"}, "utility": {"brain"}, "goap": {"brain"},
		"crowd": {"brain"}, "inspect": {"brain"}, "braintest": {"brain"},
		"job": {"brain"}, "claim": {"brain", "utility"}, "guest": {"brain"}, "world": {"brain", "crowd"},
		"load":     {"brain", "fsm", "hfsm", "bt", "utility", "goap", "job", "claim", "guest"},
		"profile":  {"brain", "crowd"},
		"zone":     {"brain", "crowd"},
		"debugger": {"brain", "inspect"},
		"explore":  {"brain"},
		"playtest": {"brain", "fsm", "hfsm", "bt", "utility", "goap", "job", "claim", "guest", "load", "inspect", "explore"},
		"editor":   {"brain", "fsm", "hfsm", "bt", "utility", "goap", "job", "claim", "guest", "load", "inspect", "explore", "playtest", "debugger"},
	}
	graph := imports(t)
	for from := range graph {
		switch top(strings.TrimPrefix(from, "zone/")) {
		case ".", "internal", "test", "bench":
		case "cmd", "examples":
			for _, to := range graph[from] {
				assert.NotEqual(t, "internal", top(to), "%s is written as a user would, with public packages", from)
			}
		default:
			require.Contains(t, allowed, top(from), "say here what a new package may import")
			for _, to := range reach(graph, from) {
				if _, ours := graph[to]; ours && top(to) != "internal" && top(to) != top(from) {
					assert.Contains(t, allowed[top(from)], top(to), "%s depends on %s", from, to)
				}
			}
		}
	}
}

// Game servers that load plugins break when their dependencies clash.
func TestTheCoreNeedsOnlyTheStandardLibrary(t *testing.T) {
	graph := imports(t)
	for _, from := range []string{"brain", "fsm", "hfsm", "bt", "utility", "goap", "crowd", "inspect", "debugger", "braintest", "explore", "job", "claim", "guest", "world"} {
		require.Contains(t, graph, from)
		for _, to := range reach(graph, from) {
			assert.NotContains(t, top(to), ".", "%s depends on %s", from, to)
		}
	}
}

// Each stage of loading imports only earlier ones, and none imports the public face.
func TestTheStagesOfLoadAreInOrder(t *testing.T) {
	const folder = "load/internal/"
	stages := []string{"syntax", "keyword", "source", "formula", "catalogue", "registry", "eval", "tree", "resolve", "check", "canon", "diff", "build"}
	graph := imports(t)
	for from := range graph {
		stage, ok := strings.CutPrefix(from, folder)
		if !ok {
			continue
		}
		require.Contains(t, stages, stage, "say here where a new stage comes")
		for _, to := range graph[from] {
			if top(to) == "load" {
				assert.Contains(t, stages[:slices.Index(stages, stage)], strings.TrimPrefix(to, folder), "%s imports %s", from, to)
			}
		}
	}
	for _, stage := range []string{"check", "build"} {
		assert.NotContains(t, reach(graph, folder+stage), folder+"resolve", "%s works from the tree alone", stage)
	}
	assert.NotContains(t, reach(graph, folder+"build"), folder+"check")
}

// The top-level internal folder is for what several packages share, below the paradigms.
func TestSharedMachineryHasSeveralUsersAndKnowsNoParadigm(t *testing.T) {
	graph := imports(t)
	forTests := []string{"internal/race", "internal/seeded"}
	for shared := range graph {
		if top(shared) != "internal" {
			continue
		}
		users := map[string]bool{}
		for from, list := range graph {
			if slices.Contains(list, shared) {
				users[strings.Split(from, "/internal/")[0]] = true
			}
		}
		assert.True(t, len(users) > 1 || slices.Contains(forTests, shared), "%s belongs under its one user", shared)
		for _, to := range reach(graph, shared) {
			if _, ours := graph[to]; ours {
				assert.Contains(t, []string{"internal", "brain"}, top(to), "%s depends on %s", shared, to)
			}
		}
	}
	assert.NotContains(t, reach(graph, "internal/run"), "brain")
}

func TestTheManualListsEachInternalPackageAndEachUseOfUnsafe(t *testing.T) {
	page := files(t, ".md")["docs/architecture.md"]
	for folder := range imports(t) {
		if strings.Contains(folder, "internal/") {
			assert.Contains(t, page, "`"+folder+"`")
		}
	}
	for name, code := range files(t, ".go") {
		if !strings.HasSuffix(name, "_test.go") && strings.Contains(code, `"unsafe"`) {
			assert.Contains(t, code, "Invariant: ", name)
			assert.Regexp(t, "`"+path.Dir(name)+"`.*`"+path.Base(name)+"`", page)
		}
	}
}
