// The paths are from the root of the repository, where "npm run lint" runs eslint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/dagre/", "**/node_modules/", ".cache/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Names must stay text; build elements instead." })),
      ],
    },
  },
  { files: ["test/_browser/**", ".ci/**"], languageOptions: { globals: globals.node } },
];
