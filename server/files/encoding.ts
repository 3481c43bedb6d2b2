import { isUtf8 } from "node:buffer";
import { hideTrailingBackslashes, restoreTrailingBackslashes } from "./double-byte";

/** How a file's text is stored. Decoding and encoding again gives back every byte. */
export interface Encoding {
  /** `latin1` stands for any 8-bit or legacy encoding: one character for each byte, whatever it means. */
  readonly charset: "utf8" | "utf16le" | "utf16be" | "latin1";
  readonly byteOrderMark: Buffer;
  /** Every line ends in a lone carriage return, which the text shows as a line feed, as editors do. */
  readonly carriageReturnsOnly?: boolean;
}

export interface DecodedFile {
  readonly text: string;
  readonly encoding: Encoding;
}

const MARKED_ENCODINGS: readonly Encoding[] = [
  { charset: "utf8", byteOrderMark: Buffer.from([0xef, 0xbb, 0xbf]) },
  { charset: "utf16le", byteOrderMark: Buffer.from([0xff, 0xfe]) },
  { charset: "utf16be", byteOrderMark: Buffer.from([0xfe, 0xff]) },
];

/** As in git, a file is binary if it has a NUL this near its start. */
const SAMPLE_LENGTH = 8000;

/** The text of a file, or undefined for a binary file. */
export function decode(bytes: Buffer): DecodedFile | undefined {
  const marked = MARKED_ENCODINGS.find(({ byteOrderMark }) =>
    byteOrderMark.equals(bytes.subarray(0, byteOrderMark.length)),
  );
  const byteOrderMark = marked?.byteOrderMark ?? Buffer.alloc(0);
  const body = bytes.subarray(byteOrderMark.length);
  const claimed = marked?.charset ?? guessCharset(body);
  const wellFormed = claimed === "utf8" ? isUtf8(body) : body.length % 2 === 0;
  const charset = wellFormed ? claimed : "latin1";
  const raw = charset === "utf16be" ? Buffer.from(body).swap16().toString("utf16le") : body.toString(charset);
  if (raw.slice(0, SAMPLE_LENGTH).includes("\0")) return undefined;
  const text = charset === "latin1" ? hideTrailingBackslashes(raw) : raw;
  const carriageReturnsOnly = !text.includes("\n") && text.includes("\r");
  return {
    text: carriageReturnsOnly ? text.replaceAll("\r", "\n") : text,
    encoding: { charset, byteOrderMark, carriageReturnsOnly },
  };
}

/** Throws if the encoding cannot hold the text. */
export function encode(text: string, { charset, byteOrderMark, carriageReturnsOnly }: Encoding): Buffer {
  const raw = charset === "latin1" ? restoreTrailingBackslashes(text) : text;
  if (charset === "latin1" && /[\u0100-\uffff]/.test(raw)) {
    throw new Error("the new text has a character that the file's encoding lacks");
  }
  const stored = carriageReturnsOnly ? raw.replaceAll("\n", "\r") : raw;
  const body = charset === "utf16be" ? Buffer.from(stored, "utf16le").swap16() : Buffer.from(stored, charset);
  return Buffer.concat([byteOrderMark, body]);
}

/** Source code is mostly ASCII, so in UTF-16 most of every other byte is zero. */
function guessCharset(bytes: Buffer): Encoding["charset"] {
  const sample = bytes.subarray(0, SAMPLE_LENGTH);
  if (!sample.includes(0)) return "utf8";
  const mostlyZero = (parity: number): boolean =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length > sample.length / 4;
  return mostlyZero(1) ? "utf16le" : mostlyZero(0) ? "utf16be" : "utf8";
}
