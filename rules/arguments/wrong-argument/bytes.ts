/** As `0x7f7f7f7f` or -1, which come out as they are meant. */
export function repeatsOneByte(value: number): boolean {
  return (
    Number.isInteger(value) &&
    (value < 0 ? value >= -128 : /^(?:.|(..)\1*)$/.test(value.toString(16).replace(/^.(?:..)+$/, "0$&")))
  );
}
