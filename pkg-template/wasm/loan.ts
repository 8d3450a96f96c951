// Whatever wasm holds is never collected. If it held an app's function, and that function named the handle, both would
// stay for ever. So a handle with no sure end gives wasm weak stand-ins, and itself holds what they stand for.
import { held, holding } from "../../src/js/task.js";

/** What a handle has lent, by stand-in. An entry goes when wasm lets go of the stand-in. */
type Loans = WeakMap<object, object>;

/** There is one for each value, so that wasm sees when two handles were given the same store. */
const standIns = /* @__PURE__ */ new WeakMap<object, object>();
const originals = /* @__PURE__ */ new WeakMap<object, WeakRef<object>>();

/**
 * Makes a handle whose arguments are lent. They live as long as the handle, or any task that one of its methods
 * began: a refresh that outlasts its provider still finds the store.
 */
export function borrowing<Args extends unknown[], Handle extends object>(
  Handle: new (...args: Args) => Handle,
  ...args: Args
): Handle {
  const loans: Loans = new WeakMap();
  const handle = holding(loans, () => new Handle(...(args.map(lend) as Args)));
  for (const name of Object.getOwnPropertyNames(Handle.prototype)) {
    const method = (...given: unknown[]) => holding(loans, () => Handle.prototype[name].apply(handle, given));
    Reflect.set(handle, name, method);
  }
  return handle;
}

/** A stand-in that can be read and called. The functions and the `store` that are read from it are lent in turn. */
export function lend<Value>(value: Value): Value {
  // Where WeakRef is missing, as in older Workers, so is FinalizationRegistry, and no handle is ever freed.
  if (!mayNameHandle(value) || !globalThis.WeakRef) return value;
  const standIn = standIns.get(value) ?? newStandIn(new WeakRef(value), typeof value === "function");
  standIns.set(value, standIn);
  (held as Loans | undefined)?.set(standIn, value);
  return standIn as Value;
}

/** A plain `Map` is only data, and wasm must know it for one. */
const mayNameHandle = (value: unknown): value is object =>
  Object(value) === value &&
  !Array.isArray(value) &&
  !(value instanceof Map && value.get === Map.prototype.get);

function newStandIn(reference: WeakRef<object>, isFunction: boolean): object {
  const original = () => reference.deref() as () => unknown;
  const standIn = new Proxy(isFunction ? () => {} : {}, {
    apply: (_, receiver, args) =>
      Reflect.apply(original(), originals.get(receiver)?.deref() ?? receiver, args),
    get(_, key) {
      const member = Reflect.get(original(), key);
      return typeof member === "function" || key === "store" ? lend(member) : member;
    },
    ownKeys: () => Reflect.ownKeys(original()),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(original(), key);
      return descriptor && { ...descriptor, configurable: true };
    },
  });
  originals.set(standIn, reference);
  return standIn;
}
