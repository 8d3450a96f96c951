import type { RequestParams, WithMeta } from "./common.js";

/** A server's request that the user fill in a form. */
export type ElicitRequestFormParams = RequestParams & {
  /** Absent before 2025-11-25. */
  mode?: "form";
  /** Why the server asks. */
  message: string;
  /** The fields, as a JSON Schema with no nesting. */
  requestedSchema: {
    $schema?: string;
    type: "object";
    properties: Record<string, PrimitiveSchemaDefinition>;
    required?: string[];
  };
};

/** A server's request that the user visit a page, for what must not pass through the client. */
export type ElicitRequestURLParams = RequestParams & {
  mode: "url";
  /** Why the server asks. */
  message: string;
  /** The page. */
  url: string;
  /** Repeated in the `elicitationComplete` event. Only 2025-11-25 has it. */
  elicitationId?: string;
};

/** Either kind of question for the user. */
export type ElicitRequestParams = ElicitRequestFormParams | ElicitRequestURLParams;

/** What `onElicitForm` and `onElicitUrl` return. */
export type ElicitResult = WithMeta & {
  /** `decline` is an explicit no; `cancel` is a dialog closed without a choice. */
  action: "accept" | "decline" | "cancel";
  /** The values of an accepted form, by field name. */
  content?: Record<string, string | number | boolean | string[]>;
  /** The fields whose default the user took out. The client fills in the default of any other that `content` lacks. */
  cleared?: string[];
};

/** What every field of a form has. */
export type FieldSchema<Type extends string, Value> = {
  /** The JSON type of its value. */
  type: Type;
  /** Its label. */
  title?: string;
  /** Its help text. */
  description?: string;
  /** Its value if the user gives none. */
  default?: Value;
};

/** One field of a form. */
export type PrimitiveSchemaDefinition = StringSchema | NumberSchema | BooleanSchema | EnumSchema;

/** A text field. */
export type StringSchema = FieldSchema<"string", string> & {
  /** The fewest characters. */
  minLength?: number;
  /** The most characters. */
  maxLength?: number;
  /** What the text must look like. */
  format?: "email" | "uri" | "date" | "date-time";
};

/** A number field. */
export type NumberSchema = FieldSchema<"number" | "integer", number> & {
  /** The lowest value allowed. */
  minimum?: number;
  /** The highest value allowed. */
  maximum?: number;
};

/** A checkbox. */
export type BooleanSchema = FieldSchema<"boolean", boolean>;

/** A field with fixed choices. */
export type EnumSchema = SingleSelectEnumSchema | MultiSelectEnumSchema | LegacyTitledEnumSchema;

/** A field in which one choice is picked. */
export type SingleSelectEnumSchema = UntitledSingleSelectEnumSchema | TitledSingleSelectEnumSchema;

/** Pick one, where each value is its own label. */
export type UntitledSingleSelectEnumSchema = FieldSchema<"string", string> & {
  /** The choices. */
  enum: string[];
};

/** Pick one, where each value has a label. */
export type TitledSingleSelectEnumSchema = FieldSchema<"string", string> & {
  /** The choices. */
  oneOf: { const: string; title: string }[];
};

/** Pick one, with labels as 2025-06-18 wrote them. */
export type LegacyTitledEnumSchema = UntitledSingleSelectEnumSchema & {
  /** A label for each value of `enum`, in the same order. */
  enumNames?: string[];
};

/** A field in which several choices can be picked. */
export type MultiSelectEnumSchema = UntitledMultiSelectEnumSchema | TitledMultiSelectEnumSchema;

/** What both kinds of multiple choice have. */
export type MultiSelectSchema<Items> = FieldSchema<"array", string[]> & {
  /** The choices. */
  items: Items;
  /** The fewest picks. */
  minItems?: number;
  /** The most picks. */
  maxItems?: number;
};

/** Pick several, where each value is its own label. */
export type UntitledMultiSelectEnumSchema = MultiSelectSchema<{ type: "string"; enum: string[] }>;

/** Pick several, where each value has a label. */
export type TitledMultiSelectEnumSchema = MultiSelectSchema<{ anyOf: { const: string; title: string }[] }>;
