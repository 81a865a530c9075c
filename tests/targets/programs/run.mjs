// Runs the driver as a WebAssembly module, and moves its bytes.
import fs from "node:fs";

const input = fs.openSync("input.bin", "r");
const output = fs.openSync("output.bin", "w");
const view = (address, bytes) => new Uint8Array(instance.exports.memory.buffer, address, bytes);
const env = {
  ReadBytes: (to, bytes) => fs.readSync(input, view(to, bytes)) === bytes,
  WriteBytes: (from, bytes) => fs.writeSync(output, view(from, bytes)) === bytes,
};
const { instance } = await WebAssembly.instantiate(fs.readFileSync(process.argv[2]), { env });
process.exit(instance.exports.RunModels());
