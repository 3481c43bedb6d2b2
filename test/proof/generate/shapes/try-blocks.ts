/** Code whose fix is a try block, and which a block that is too long or too short breaks. */
import type { Body } from "../body";
import { fillContainer, release, switchDevice, work } from "../steps";
import type { Shape } from "./shape";

/** Writes `inside` while the elements of a container are held, which no simple guard can own. */
function whileFilled(body: Body, inside: () => void): void {
  fillContainer(body);
  const debt = body.debts.at(-1);
  inside();
  if (debt && !body.isConstructor) release(body, debt, false);
}

/** A local that is used after the release draws the block past it, and over a call that may throw. */
export const tryPastRelease: Shape = {
  name: "try_past_release",
  inC: "never",
  handlings: ["throw"],
  inConstructor: "never",
  step({ body, seed }) {
    const name = body.freshName("progress");
    const type = `Progress${seed}`;
    const measure = `measure_${seed}`;
    body.preamble.push(
      ...[`struct ${type} {`, "int level = 1;", "std::string note;", "};", ""],
      ...[`inline ${type} ${measure}() {`, "CUDA_CHECK(cudaDeviceSynchronize());", "return {};", "}", ""],
    );
    body.includes.add("<string>");
    // The declaration may throw, so it has to be inside the block.
    const [declaration, level] = body.random.pick([
      [`${type} ${name} = ${measure}();`, `${name}.level`],
      [`const auto ${name} = ${measure}();`, `${name}.level`],
      [`const int ${name} = ${measure}().level;`, name],
    ] as const);
    whileFilled(body, () => {
      work(body);
      body.write(declaration);
      work(body);
    });
    body.write(body.random.pick([`library_step(${level});`, `if (library_step(${level}) < 0) puts("behind");`]));
  },
};

/** The local's name is not used after the range, but its storage is. */
export const pointerIntoLocal: Shape = {
  name: "pointer_into_local",
  inC: "never",
  handlings: ["throw"],
  step({ body }) {
    const [local, pointer] = [body.freshName("properties"), body.freshName("title")];
    const text = `const char* ${pointer} = "none";`;
    const { before, point, after } = body.random.pick([
      { before: [text], point: `${pointer} = ${local}.name;`, after: `library_print(${pointer});` },
      { before: [text], point: `${pointer} = &${local}.name[0];`, after: `library_print(${pointer});` },
      {
        before: [`const cudaDeviceProp* ${pointer} = ${body.style.null};`],
        point: `${pointer} = &${local};`,
        after: `library_print(${pointer}->name);`,
      },
      { before: [], point: `library_set_title(${local}.name);`, after: "library_print_title();" },
    ]);
    body.write(...before);
    body.random.pick([switchDevice, whileFilled])(body, () => {
      work(body);
      body.write(`cudaDeviceProp ${local};`);
      body.check("CUDA", `cudaGetDeviceProperties(&${local}, 1)`);
      body.write(point);
      work(body);
    });
    body.write(after);
  },
};
