//! Every API wants a plain object at the root of a schema, so `$ref`, `allOf`, `anyOf` and `oneOf` are merged in.

use crate::js::collections::{as_list, equal};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, KeySet, global, stringify};
use crate::{array, object, text};

const COMBINERS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const REFUSED: [&str; 7] = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"];
/// Ends a cycle of references. Branches past it are left out, which only loosens the schema.
const MAX_BRANCHES: u32 = 256;

thread_local! {
    static REFUSED_KEYS: KeySet = KeySet::new(REFUSED.into_iter());
}

pub fn flatten(root: &JsValue) {
    if REFUSED_KEYS.with(|keys| keys.found_in(root).next().is_some()) {
        let mut merger = Merger {
            root,
            budget: MAX_BRANCHES,
            properties: object! {},
            choices: array![],
        };
        let required = merger.add(root, "allOf");
        root.set(
            "properties",
            &merger.properties.deep_copy().unwrap_or_default(),
        );
        if required.count() > 0 {
            root.set("required", &required);
        }
        if merger.choices.count() > 0 {
            let told = text!(
                "{} {}",
                root.get("description").or(&""),
                merger.choices.joined(" ")
            );
            root.set("description", &told.trimmed());
        }
        keep_referenced_branches(root);
        REFUSED.iter().for_each(|key| root.remove(key));
    }
    root.set("type", &"object");
}

/// Where a pointer into a branch of the root leads after [`flatten`].
pub fn moved(reference: &JsValue) -> JsValue {
    reference.replaced(r"^#/(allOf|anyOf|oneOf)/(\d+)", &"#/$$defs/$1_$2")
}

/// One step of a JSON Pointer in a URI fragment.
pub fn unescape(step: &JsValue) -> JsValue {
    let decoded = global("decodeURIComponent")
        .call(array![step])
        .unwrap_or_else(|_| step.clone());
    decoded.replaced("~1", &"/").replaced("~0", &"~")
}

fn keep_referenced_branches(root: &JsValue) {
    let text = stringify(root).unwrap_or_default();
    for found in text.capture_all(r##""\$ref":"#/(allOf|anyOf|oneOf)/(\d+)"##) {
        root.set("$defs", &root.get("$defs").or(&object! {}));
        let branch = root.get_key(&found.at(1)).get_key(&found.at(2));
        root.get("$defs").set_key(
            &text!("{}_{}", found.at(1), found.at(2)),
            &branch.or(&object! {}),
        );
    }
}

struct Merger<'a> {
    root: &'a JsValue,
    budget: u32,
    properties: JsValue,
    /// Sentences that tell the model what the merge loses.
    choices: JsValue,
}

impl Merger<'_> {
    /// Takes in the properties of `schema`, and returns the names that it always requires.
    fn add(&mut self, schema: &JsValue, combiner: &'static str) -> JsValue {
        if self.budget == 0 {
            return array![];
        }
        self.budget -= 1;
        let properties = schema.get("properties");
        properties
            .keys()
            .for_each(|name| self.add_property(&name, properties.get_key(&name), combiner));

        let required = array![];
        let require = |name: JsValue| {
            if name.is_string() && !required.includes(&name) {
                required.push(&name);
            }
        };
        as_list(&schema.get("required")).items().for_each(require);
        if schema.get("$ref").matches("^#/") {
            let steps = schema.get("$ref").ask("split", array!["/"]).items().skip(1);
            let target = steps.fold(self.root.clone(), |node, step| {
                node.get_key(&unescape(&step))
            });
            self.add(&target, combiner).items().for_each(require);
        }
        for key in COMBINERS {
            let (demands, spelled) = (array![], array![]);
            for branch in schema.get(key).items() {
                let demand = self.add(&branch, if key == "allOf" { combiner } else { "anyOf" });
                spelled.push(&text!("({})", demand.joined(", ")));
                demands.push(&demand);
            }
            if key == "allOf" {
                demands.ask("flat", array![]).items().for_each(require);
            } else if demands.count() > 0 {
                demands
                    .at(0)
                    .items()
                    .filter(|name| demands.items().all(|other| other.includes(name)))
                    .for_each(require);
                if demands.items().any(|demand| demand.count() > 0) {
                    self.choices.push(&text!(
                        "Give one of these sets of fields: {}.",
                        spelled.joined(" or ")
                    ));
                }
            }
        }
        required
    }

    fn add_property(&self, name: &JsValue, schema: JsValue, combiner: &'static str) {
        let known = self.properties.get_key(name);
        let is_merged = known.keys().count() == 1 && known.get(combiner).count() > 0;
        let variants = if is_merged {
            as_list(&known.get(combiner))
        } else {
            as_list(&known)
        };
        if variants.count() == 0 {
            self.properties.set_key(name, &schema);
        } else if !variants.items().any(|variant| equal(&variant, &schema)) {
            variants.push(&schema);
            self.properties
                .set_key(name, &object! { combiner => variants });
        }
    }
}
