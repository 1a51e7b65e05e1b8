// Prints the time of each call through the built library. It is JavaScript, so that no compiler is timed with it.
import { openSpecwire } from "specwire";

const { options, tool, args, calls } = JSON.parse(process.argv[2]);
const specwire = await openSpecwire(options);
const times = [];
while (times.length < calls) {
  const start = performance.now();
  await specwire.call(tool, args);
  times.push(performance.now() - start);
}
await specwire.close();
console.log(JSON.stringify(times));
