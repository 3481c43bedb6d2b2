import { expect, it } from "vitest";
import { decode, encode } from "./encoding";

it.each([
  ["Shift-JIS at the end of a comment", "// \x95\\\nint a;", 0],
  ["Shift-JIS after a half-width letter", "// \xb1\x95\\\r\nint a;", 0],
  ["Shift-JIS at the end of a string", 'puts("\x95\\");', 0],
  ["Shift-JIS before an escaped quote", 'puts("\x82\xa0\\"");', 1],
  ["GBK at the end of a string", 'puts("\xcf\xd4\xd5\\");', 0],
  ["Latin-1 before an escaped quote", 'puts("\\"\xe9t\xe9\\"");', 2],
  ["Latin-1 in a macro", '#define NAME "\xe9" \\\n "x"', 1],
])("tells a backslash from the second byte of a character: %s", (_, stored, backslashes) => {
  const bytes = Buffer.from(stored, "latin1");
  const file = decode(bytes);
  expect(file?.text.split("\\").length).toBe(backslashes + 1);
  expect(file && encode(file.text, file.encoding)).toEqual(bytes);
});
