/**
 * In Shift-JIS and GBK, the second byte of a character can be that of a backslash. Read as one, it would continue a
 * comment onto the next line or escape a closing quote, so it is held as a private character until it is written.
 */
const TRAILING_BACKSLASH = "\uf05c";

const CHARSETS = [
  { label: "shift_jis", pair: /[\x81-\x9f\xe0-\xfc][^]/g },
  { label: "gbk", pair: /[\x81-\xfe][^]/g },
];
/** Kana, or two high bytes in a row. Latin-1 has its high bytes one by one, between ASCII letters. */
const EAST_ASIAN = /[\x81-\x83]|[\x80-\xff]{2}/;

/** Takes and gives one character for each byte. */
export function hideTrailingBackslashes(text: string): string {
  if (!/[\x81-\xfe]\\/.test(text) || !EAST_ASIAN.test(text)) return text;
  const bytes = Buffer.from(text, "latin1");
  // A short text can be valid in both.
  return CHARSETS.filter(({ label }) => isValid(label, bytes)).reduce(
    (hidden, { pair }) => hidden.replace(pair, (character) => character.replace("\\", TRAILING_BACKSLASH)),
    text,
  );
}

export function restoreTrailingBackslashes(text: string): string {
  return text.replaceAll(TRAILING_BACKSLASH, "\\");
}

function isValid(label: string, bytes: Buffer): boolean {
  try {
    new TextDecoder(label, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
