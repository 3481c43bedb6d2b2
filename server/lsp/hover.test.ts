import { expect, it } from "vitest";
import { Positions } from "../positions";
import { toHover } from "./hover";

const span = { path: "/p/[x].h", start: 1, end: 2 };
const explanation = { name: "__CHECK__", span, meaning: "<b>\n![a](b)", sources: [{ span, message: "*p" }] };
const positions = new Positions({ read: () => "\nC" });

it("keeps the user's text out of the Markdown", () => {
  expect(toHover(explanation, positions, () => "file:///p/x.h", "markdown").contents).toEqual({
    kind: "markdown",
    value: [
      String.raw`**\_\_CHECK\_\_** (cuda-hygiene)`,
      String.raw`\<b\> \!\[a\]\(b\)`,
      String.raw`- [\[x\]\.h\:2](<file:///p/x.h#L2>): \*p`,
    ].join("\n\n"),
  });
});

it("escapes nothing in plain text", () => {
  expect(toHover(explanation, positions, String, "plaintext").contents).toEqual({
    kind: "plaintext",
    value: "__CHECK__ (cuda-hygiene)\n\n<b>\n![a](b)\n\n- [x].h:2: *p",
  });
});
