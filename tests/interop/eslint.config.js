import js from "@eslint/js";
import ts from "typescript-eslint";

export default [
  { ignores: ["**/.project*"] },
  js.configs.recommended,
  // These import code that the tests generate, so it is there that tsc checks their types.
  ...ts.configs.strict.map((config) => ({ ...config, files: ["typescript/*.ts"] })),
  ...ts.configs.strictTypeChecked.map((config) => ({
    ...config,
    files: ["schemas/generated/typescript/*.ts"],
    languageOptions: {
      ...config.languageOptions,
      parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname },
    },
  })),
];
