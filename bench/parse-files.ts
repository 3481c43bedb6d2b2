/** usage: parse-files.ts LIST. Parses each file that the list names, and does nothing else. */
import { readFileSync } from "node:fs";
import { plainParser } from "./measure";

void plainParser().then((parse) => {
  for (const path of JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as string[])
    parse(readFileSync(path, "utf8"));
});
