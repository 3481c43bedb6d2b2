import { languages, type Tab, TabInputText, TabInputTextDiff, type TextDocument, type Uri, window } from "vscode";
import { whyUnrelated } from "../server/protocol";
import { isEnabled } from "./settings";

const LANGUAGES = ["cuda-cpp", "hip", "cpp", "c", "python"];
/** Not `git` and the like: the old side of a diff would repeat every finding in the Problems panel. */
const SCHEMES = ["file", "untitled"];
const CUDA_NAME = /\.(?:cuh?|cu\.in|hip|cppm|ixx|inl|inc|ipp|tpp|tcc|txx|icc)$/i;
const GPU_WORD = /\b(?:cu(?:da)?|hip)[A-Z]\w|__global__/;
/** VS Code has no language for a fragment of that name, and other languages use the name too. */
const FRAGMENT = { language: "plaintext", scheme: "file", pattern: "**/*.{inc,INC}" };

export const DOCUMENT_SELECTOR = [
  ...LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
  FRAGMENT,
];

/** Whether a user could expect it to be checked. */
export function isOfInterest(document: TextDocument): boolean {
  return hasServedLanguage(document) || (CUDA_NAME.test(document.uri.path) && GPU_WORD.test(document.getText()));
}

function hasServedLanguage(document: TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) || languages.match(FRAGMENT, document) > 0;
}

/** Why the document is no reason to start the server, if it is none. */
export function whyNotServed(document: TextDocument): string | undefined {
  const { languageId, uri } = document;
  if (!isEnabled()) return "the setting cudaHygiene.enable is off";
  if (!hasServedLanguage(document)) return `its language mode is ${languageId}, not CUDA C++, HIP, C++, C or Python`;
  if (!SCHEMES.includes(uri.scheme)) return `it is a ${uri.scheme}: document, not a file`;
  return whyUnrelated(languageId, () => document.getText());
}

/** The documents that lost their last tab. */
export function hiddenBy(closed: readonly Tab[]): Uri[] {
  const shown = new Set(window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap(shownBy)).map(String));
  return closed.flatMap(shownBy).filter((uri) => !shown.has(String(uri)));
}

function shownBy({ input }: Tab): Uri[] {
  if (input instanceof TabInputText) return [input.uri];
  return input instanceof TabInputTextDiff ? [input.modified] : [];
}
