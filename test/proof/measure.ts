import { checkSources, fixSources } from "../support/in-memory";
import { printFigures } from "./figures";

void printFigures(process.argv.slice(2), { checkSources, fixSources }, console.log).then((isMet) => {
  process.exitCode = isMet ? 0 : 1;
});
