import { lex } from "../../syntax/lexer";
import type { SourceLanguage } from "../language";

export const CPP: SourceLanguage = {
  id: "cpp",
  hasPreprocessor: true,
  hasDestructors: true,
  lineComment: "//",
  blockComment: ["/*", "*/"],
  comments: (text) => lex(text, { only: "comment" }),
  preambleLength: () => 0,
};
