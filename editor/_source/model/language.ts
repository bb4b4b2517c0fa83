// What the server says of the file format and of the game. Each type matches a Go struct.

export interface Field {
  key: string;
  shape: string;
  required?: boolean;
}

export interface Word {
  help: string;
  form: Field[];
  also?: string;
  yields?: boolean;
  wraps?: boolean;
}

export interface Grammar {
  words: Record<string, Word[] | undefined>;
  forms: Record<string, Field[] | undefined>;
  items: Record<string, string | undefined>;
  entries: Record<string, string | undefined>;
  choices: Record<string, string[] | undefined>;
  functions: string[];
}

export interface Parameter {
  name: string;
  type: string;
  default?: string;
  required?: boolean;
  key?: boolean;
}

export interface Offer {
  name: string;
  role: string;
  help?: string;
  parameters?: Parameter[];
}

export interface Catalogue {
  entries: Offer[];
  agent: Parameter[];
  variables: Parameter[];
  events?: string[];
  types: { name: string; kind: string; fields?: Parameter[]; variable?: boolean }[];
}

export interface Language {
  grammar: Grammar;
  catalogue: Catalogue;
  /** Any name will do for one of the game's. */
  stubs: boolean;
}

export function nameOf(word: Word): string {
  return word.form[0].key;
}
