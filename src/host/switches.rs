//! The part of a server's config that changes while the host runs.

use super::rules::filter::{EVERY_TOOL, FilteredTool, NameList, ToolFilter};
use crate::js::{Fields, JsValue, Payload, Result, array, error, object};
use js_sys::{Array, Set};

#[derive(Default)]
pub struct ServerSwitches {
    pub is_disabled: bool,
    filter: ToolFilter,
    include: ShownNames,
    exclude: ShownNames,
}

impl ServerSwitches {
    /// `disabled` holds even if the rest cannot be read.
    pub fn read(&mut self, config: &Fields) -> Result<()> {
        self.is_disabled = config
            .value("disabled")?
            .is_some_and(|flag| flag.is_truthy());
        self.filter.include = self.include.read(config, "includeTools")?;
        self.filter.exclude = self.exclude.read(config, "excludeTools")?;
        Ok(())
    }

    pub fn allows(&self, tool: &FilteredTool) -> bool {
        self.filter.allows(tool)
    }

    /// Returns whether that changed anything.
    pub fn set_tool_enabled(&mut self, tool: &FilteredTool, enabled: bool) -> bool {
        let has_changed = self.filter.set_enabled(tool, enabled);
        for name in [EVERY_TOOL, tool.name] {
            self.include.follow(self.filter.include.as_ref(), name);
            self.exclude.follow(self.filter.exclude.as_ref(), name);
        }
        has_changed
    }

    /// The config as the app wrote it, with what has been switched since.
    pub fn applied_to(&self, written: &Payload) -> Payload {
        let names_disabled = self.is_disabled || written.has("disabled");
        written.merged(&object! {
            "disabled" => names_disabled.then_some(self.is_disabled),
            "includeTools" => self.include.to_list(),
            "excludeTools" => self.exclude.to_list(),
        })
    }
}

/// One of the filter's lists, in order. A listener gets all of it at each switch, so it is kept where the
/// engine can copy it in one step.
#[derive(Default)]
struct ShownNames(Option<Set>);

impl ShownNames {
    fn read(&mut self, config: &Fields, key: &'static str) -> Result<Option<NameList>> {
        let Some(written) = config.json(key)? else {
            return Ok(None);
        };
        let list = if written.is_array() {
            written
        } else {
            array![written]
        };
        let names: Option<Vec<_>> = list.items().map(|name| name.as_string()).collect();
        let names = names.ok_or_else(|| error!(Usage, "{} must be a list of names.", key))?;
        self.0 = Some(Set::new(&list));
        Ok(Some(NameList::new(names)))
    }

    fn follow(&mut self, list: Option<&NameList>, name: &str) {
        let Some(list) = list else { return };
        let shown = self.0.get_or_insert_with(|| Set::new(&JsValue::UNDEFINED));
        if list.has(name) {
            shown.add(&name.into());
        } else {
            shown.delete(&name.into());
        }
    }

    fn to_list(&self) -> Option<JsValue> {
        self.0.as_ref().map(|names| Array::from(names).into())
    }
}
