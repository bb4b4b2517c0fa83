// Package recipes holds the code of docs/recipes.md. Each recipe is an example, and
// most are also a brain file, which a test holds to the same behaviour.
package recipes
