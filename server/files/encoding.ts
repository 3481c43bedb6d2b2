import { isUtf8 } from "node:buffer";

/** How a file's text is stored. Decoding and encoding again gives back every byte. */
export interface Encoding {
  /** `latin1` stands for all that is not Unicode: one character for each byte, whatever it means. */
  readonly charset: "utf8" | "utf16le" | "utf16be" | "latin1";
  readonly byteOrderMark: Buffer;
  /** Every line ends in a lone carriage return, which the text shows as a line feed, as editors do. */
  readonly carriageReturnsOnly?: boolean;
}

export interface DecodedFile {
  readonly text: string;
  readonly encoding: Encoding;
}

/** A file starts with a byte-order mark, which is the match, or else with an ASCII character. */
const SIGNATURES = [
  ["utf16le", /^\xff\xfe|^(?=[^\0]\0)/],
  ["utf16be", /^\xfe\xff|^(?=\0[^\0])/],
  ["utf8", /^(?:\xef\xbb\xbf)?/],
] as const;

/** As in git, a file is binary if it has a NUL this near its start. */
const SAMPLE_LENGTH = 8000;

/**
 * In Shift-JIS, GBK and Big5, the second byte of a character can be that of a backslash. Read as one, it would continue
 * a comment onto the next line or escape a closing quote, so it is held as a private character until it is written.
 */
const SECOND_BYTE = "\uf05c";
/** A character that ends a line, a Latin-1 letter before an escape, and any other character of two bytes. */
const NON_ASCII = /[\x81-\xfe]{1,2}\\(?=[\r\n])|(?<![\x80-\xff])([\xa0-\xff]\\["'\\])|[\x81-\xfe][^]/g;

/** The text of a file, or undefined for a binary file. */
export function decode(bytes: Buffer): DecodedFile | undefined {
  const start = bytes.toString("latin1", 0, 3);
  const [unicode, signature] = SIGNATURES.find(([, pattern]) => pattern.test(start)) ?? SIGNATURES[2];
  const byteOrderMark = Buffer.from(signature.exec(start)?.[0] ?? "", "latin1");
  const body = bytes.subarray(byteOrderMark.length);
  const charset = (unicode === "utf8" ? isUtf8(body) : body.length % 2 === 0) ? unicode : "latin1";
  const raw = charset === "utf16be" ? Buffer.from(body).swap16().toString("utf16le") : body.toString(charset);
  if (raw.slice(0, SAMPLE_LENGTH).includes("\0")) return undefined;
  const text =
    charset === "latin1"
      ? raw.replace(NON_ASCII, (all, escape?: string) => escape ?? all.replace("\\", SECOND_BYTE))
      : raw;
  const carriageReturnsOnly = !text.includes("\n") && text.includes("\r");
  return {
    text: carriageReturnsOnly ? text.replaceAll("\r", "\n") : text,
    encoding: { charset, byteOrderMark, carriageReturnsOnly },
  };
}

/** Throws if the encoding cannot hold the text. */
export function encode(text: string, { charset, byteOrderMark, carriageReturnsOnly }: Encoding): Buffer {
  const raw = charset === "latin1" ? text.replaceAll(SECOND_BYTE, "\\") : text;
  if (charset === "latin1" && /[\u0100-\uffff]/.test(raw)) {
    throw new Error("the new text has a character that the file's encoding lacks");
  }
  const stored = carriageReturnsOnly ? raw.replaceAll("\n", "\r") : raw;
  const body = charset === "utf16be" ? Buffer.from(stored, "utf16le").swap16() : Buffer.from(stored, charset);
  return Buffer.concat([byteOrderMark, body]);
}
