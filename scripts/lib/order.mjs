// gzip finds more to share between functions that are neighbours. wasm-opt can sort functions only by name, so
// this names each after its place in the order of their instructions.
import { cutModule } from "./instructions.mjs";

const [CUSTOM_SECTION, FUNCTION_NAMES] = [0, 1];

const leb128 = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...leb128(number >> 7)]);
const sized = (bytes) => [...leb128(bytes.length), ...bytes];

/** Takes a module that has no names. */
export function withNamesInOrder(module) {
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const firstIndex = imported.filter(({ kind }) => kind === "function").length;
  const opcodes = cutModule(module).functions.map((pieces) =>
    Buffer.from(pieces.map(({ fixed }) => fixed[0] ?? 0)),
  );
  const order = [...opcodes.keys()].sort((left, right) => Buffer.compare(opcodes[left], opcodes[right]));

  const names = [];
  order.forEach((index, place) => {
    names[index] = [
      ...leb128(firstIndex + index),
      ...sized(Buffer.from(`f${String(place).padStart(6, "0")}`)),
    ];
  });
  const subsection = [FUNCTION_NAMES, ...sized([...leb128(names.length), ...names.flat()])];
  const section = [CUSTOM_SECTION, ...sized([...sized(Buffer.from("name")), ...subsection])];
  return Buffer.concat([module, Buffer.from(section)]);
}
