import { asText } from "../dom.js";

/** The JSON Schema keywords that decide what a field looks like. The rest matter only to validation. */
export interface FieldSchema {
  $ref?: string;
  $defs?: Record<string, FieldSchema>;
  definitions?: Record<string, FieldSchema>;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  minimum?: number;
  maximum?: number;
  const?: unknown;
  enum?: unknown[];
  enumNames?: string[];
  oneOf?: FieldSchema[];
  anyOf?: FieldSchema[];
  items?: FieldSchema;
  properties?: Record<string, FieldSchema>;
  required?: string[];
}

export interface Choice {
  value: unknown;
  title: string;
}

export const listOf = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value : []);

/** Schema generators write an optional field as "this or null", and put enums under `$defs`. This undoes both. */
export function simplified(schema: FieldSchema | undefined, root: FieldSchema): FieldSchema {
  const inlined = (part?: FieldSchema): FieldSchema => {
    const name = /^#\/(?:\$defs|definitions)\/(.+)/.exec(asText(part?.$ref))?.[1];
    return { ...(name ? (root.$defs ?? root.definitions)?.[name] : {}), ...part };
  };
  const branches = listOf(schema?.anyOf).filter((branch) => branch?.type !== "null");
  const merged = inlined(
    branches.length === 1 && branches[0]?.const === undefined
      ? { ...branches[0], ...schema, anyOf: undefined }
      : schema,
  );
  const types = [merged.type].flat().filter((type) => type !== "null");
  return { ...merged, items: inlined(merged.items), type: types.length === 1 ? types[0] : undefined };
}

/** The values of an enum, in any of the ways that the protocol has had of giving them titles. */
export function choicesOf(schema: FieldSchema | undefined): Choice[] | undefined {
  if (Array.isArray(schema?.enum)) {
    return schema.enum.map((value, index) => ({ value, title: asText(schema.enumNames?.[index] ?? value) }));
  }
  const branches = listOf(schema?.oneOf ?? schema?.anyOf);
  if (branches.length === 0 || branches.some((branch) => branch?.const === undefined)) return undefined;
  return branches.map((branch) => ({ value: branch.const, title: asText(branch.title ?? branch.const) }));
}
