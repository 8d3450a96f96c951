// A form is a tree: a field has a control, and the control of an object or a list has fields.
import type { MaybePromise } from "../../types/transport.js";
import type { FieldSchema } from "./schema.js";

/** What the user edits for one value. */
export interface Control {
  element: HTMLElement;
  layout?: "checkbox" | "group";
  /** The value of its type that has nothing in it, if the schema allows that. */
  empty?: "" | [] | Record<string, never>;
  isBlank(): boolean;
  /** Makes it blank, if the user has no other way to. */
  clear?(): void;
  /** Called only if it is not blank. Throws a message for the user if what was typed cannot be read. */
  read(faults: Fault[]): MaybePromise<unknown>;
  /** The field of a property or an index. */
  child?(key: string): Field | undefined;
}

/** A control with its label, hint and error. */
export interface Field {
  element: HTMLElement;
  /** `undefined` if it is left out, or has a fault. */
  read(faults: Fault[]): Promise<unknown>;
  child(key: string): Field | undefined;
  addError(message: string): void;
}

/** What is wrong with a field. */
export interface Fault {
  field: Field;
  message: string;
  /** The values lack something that was typed. */
  isUnreadable?: boolean;
}

/** What a field is for. */
export interface Slot {
  /** The form as a whole has none. */
  label?: string;
  schema: unknown;
  required: boolean;
  /** What to show in place of the schema's default. */
  value?: unknown;
  /** How many objects and lists it is inside. */
  depth: number;
}

/** What the fields of one form share. */
export interface Builder {
  root: FieldSchema;
  /** How many fields have been made. */
  count: number;
  /** The fields being made show values that the user has edited, so what those lack was left out on purpose. */
  isRestoring: boolean;
  field(slot: Slot): Field;
}
