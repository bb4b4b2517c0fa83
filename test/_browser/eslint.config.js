// The paths are from the root of the repository, where "npm run lint" runs eslint.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dagre/", "**/node_modules/", ".cache/", "editor/page/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": ["error", { selector: "JSXAttribute[name.name=dangerouslySetInnerHTML]", message: "Names must stay text." }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Names must stay text; build elements instead." })),
      ],
    },
  },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.{ts,tsx}"] })),
  { files: ["test/_browser/**", ".ci/**", "editor/_source/build.js"], languageOptions: { globals: globals.node } },
];
