import type { Comment, SourceLanguage } from "../language";
import { STRING_OR_COMMENT } from "./device-code";

/** A shebang and an encoding declaration. */
const PREAMBLE = /^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/;

function comments(text: string): Comment[] {
  return [...text.matchAll(STRING_OR_COMMENT)]
    .filter(([token]) => token.startsWith("#"))
    .map(({ 0: token, index: start }) => ({
      text: token,
      start,
      end: start + token.length,
      startsLine: text.slice(text.lastIndexOf("\n", start) + 1, start).trim() === "",
    }));
}

export const PYTHON: SourceLanguage = {
  id: "python",
  hasPreprocessor: false,
  hasDestructors: false,
  lineComment: "#",
  comments,
  preambleLength: (text) => PREAMBLE.exec(text)?.[0].length ?? 0,
};
