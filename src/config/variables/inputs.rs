//! Variables that a file describes.

use crate::config::json::Json;
use crate::config::output::NeededInput;
use serde::Deserialize;

const MAX_DESCRIPTION_CHARACTERS: usize = 300;

pub struct Input {
    pub needed: NeededInput,
    pub default: Option<String>,
}

impl Input {
    pub fn new(name: &str, description: Option<Json>, secret: bool) -> Self {
        let shorten = |text: String| text.chars().take(MAX_DESCRIPTION_CHARACTERS).collect();
        let description = description.and_then(Json::text).map(shorten);
        let needed = NeededInput {
            name: name.into(),
            description,
            secret,
            choices: Vec::new(),
        };
        Self {
            needed,
            default: None,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VsCodeInput<'a> {
    id: String,
    #[serde(borrow)]
    description: Option<Json<'a>>,
    default: Option<String>,
    password: bool,
    options: Vec<Json<'a>>,
}

/// An input that cannot be read is still asked for, without its description.
pub fn read_vs_code_inputs(list: Json) -> Vec<Input> {
    let items: Vec<Json> = list.read().unwrap_or_default();
    let written = items
        .into_iter()
        .filter_map(|item| item.read::<VsCodeInput>().ok());
    let value_of = |option: Json| option.text_or_member("value");
    let inputs = written.map(|written| {
        let mut input = Input::new(&written.id, written.description, written.password);
        input.needed.choices = written.options.into_iter().filter_map(value_of).collect();
        // An empty default only leaves the box empty.
        input.default = written.default.filter(|default| !default.is_empty());
        input
    });
    inputs.collect()
}
