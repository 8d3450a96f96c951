//! `includeTools` and `excludeTools`.

use crate::glob;
use crate::host::name_map::NameMap;
use crate::host::names::is_name_byte;

pub const EVERY_TOOL: &str = "*";

/// A tool, as the lists may name it.
pub struct FilteredTool<'a> {
    pub name: &'a str,
    /// Whether its server has a tool of some name, which then stands for no other.
    pub is_listed: &'a dyn Fn(&str) -> bool,
}

impl FilteredTool<'_> {
    /// Claude Code and opencode deny `files.delete` as `files_delete`.
    fn plain_name(&self) -> Option<String> {
        (!self.name.bytes().all(is_name_byte))
            .then(|| glob::name_in_tools(self.name))
            .filter(|plain_name| !(self.is_listed)(plain_name))
    }
}

/// Which of a server's tools are switched on.
#[derive(Default)]
pub struct ToolFilter {
    /// `None` includes every tool.
    pub include: Option<NameList>,
    pub exclude: Option<NameList>,
}

impl ToolFilter {
    /// The list that names the tool more exactly wins. If both do so alike, the tool is off.
    pub fn allows(&self, tool: &FilteredTool) -> bool {
        let mention = |list: &NameList| list.mention(tool.name);
        let included = self.include.as_ref().map_or(Mention::Pattern, mention);
        let mut excluded = self.exclude.as_ref().map_or(Mention::Absent, mention);
        if let Some(list) = &self.exclude
            && let Some(plain_name) = tool.plain_name()
        {
            // Like a pattern, it may stand for several tools.
            excluded = excluded.max(list.mention(&plain_name).min(Mention::Pattern));
        }
        included > excluded
    }

    /// Switches one tool. Returns whether that changed anything.
    pub fn set_enabled(&mut self, tool: &FilteredTool, enabled: bool) -> bool {
        if self.allows(tool) == enabled {
            return false;
        }
        let exclude = self.exclude.get_or_insert_default();
        if !enabled {
            exclude.add_name(tool.name);
            return true;
        }
        exclude.remove(tool.name);
        if !self.allows(tool) {
            let everything = || NameList::new([EVERY_TOOL.to_owned()]);
            self.include
                .get_or_insert_with(everything)
                .add_name(tool.name);
        }
        true
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    Absent,
    Pattern,
    Exact,
}

/// Names and `*` patterns.
#[derive(Default)]
pub struct NameList {
    written: NameMap<()>,
    patterns: NameMap<String>,
}

impl NameList {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let list = Self::default();
        for name in names {
            list.add_name(&name);
        }
        list
    }

    pub fn has(&self, name: &str) -> bool {
        self.written.has(name)
    }

    /// Whether any of its names or patterns stands for the tool.
    pub fn covers(&self, tool: &str) -> bool {
        self.mention(tool) != Mention::Absent
    }

    fn add_name(&self, name: &str) {
        self.written.insert(name, ());
        if name.as_bytes().contains(&b'*') {
            self.patterns.insert(name, name.to_owned());
        }
    }

    fn remove(&self, name: &str) {
        self.written.remove(name);
        self.patterns.remove(name);
    }

    fn mention(&self, tool: &str) -> Mention {
        let fits_tool = |pattern: String| glob::matches(&pattern, tool);
        if self.has(tool) {
            Mention::Exact
        } else if self.patterns.values().any(fits_tool) {
            Mention::Pattern
        } else {
            Mention::Absent
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOOLS: [&str; 4] = ["get", "put", "delete_a", "delete_b"];

    fn filter(include: Option<&str>, exclude: Option<&str>) -> ToolFilter {
        let list = |names: &str| NameList::new(names.split_whitespace().map(str::to_owned));
        ToolFilter {
            include: include.map(list),
            exclude: exclude.map(list),
        }
    }

    fn named(name: &str) -> FilteredTool<'_> {
        FilteredTool {
            name,
            is_listed: &|name| TOOLS.contains(&name),
        }
    }

    fn allowed(filter: &ToolFilter) -> String {
        let tools: Vec<_> = TOOLS
            .into_iter()
            .filter(|tool| filter.allows(&named(tool)))
            .collect();
        tools.join(" ")
    }

    #[test]
    fn the_more_exact_list_wins_and_a_tie_is_off() {
        for (include, exclude, expected) in [
            (None, None, "get put delete_a delete_b"),
            (Some(""), None, ""),
            (Some("get put"), Some("put"), "get"),
            (None, Some("delete*"), "get put"),
            (Some("delete_a"), Some("delete*"), "delete_a"),
            (Some("delete*"), Some("delete_a"), "delete_b"),
            (Some("*t"), Some("p*"), "get"),
        ] {
            assert_eq!(
                allowed(&filter(include, exclude)),
                expected,
                "{include:?} {exclude:?}"
            );
        }
    }

    #[test]
    fn a_tool_is_excluded_by_its_plain_name_unless_another_has_that() {
        let mut filter = filter(None, Some("files_delete admin_* delete_a"));
        let tools = ["files.delete", "admin/reset", "delete.a", "files.read"].map(named);
        let states = |filter: &ToolFilter| tools.each_ref().map(|tool| filter.allows(tool));
        assert_eq!(states(&filter), [false, false, true, true]);
        assert!(filter.set_enabled(&tools[0], true));
        assert_eq!(states(&filter), [true, false, true, true]);
    }

    #[test]
    fn a_star_stands_for_any_text() {
        for (name, pattern, expected) in [
            ("", "*", true),
            ("abc", "a*c", true),
            ("ac", "a**c", true),
            ("a", "a*a", false),
            ("abcb", "*b", true),
            ("a.b", "a.*", true),
            ("axb", "a.*", false),
            ("abab", "*ab*ab*", true),
            ("aba", "*ab*ba*", false),
            ("天气", "天*", true),
        ] {
            assert_eq!(glob::matches(pattern, name), expected, "{name} {pattern}");
        }
    }

    #[test]
    fn a_switch_that_changes_nothing_says_so() {
        let mut filter = filter(None, Some("delete*"));
        assert!(!filter.set_enabled(&named("get"), true));
        assert!(!filter.set_enabled(&named("delete_a"), false));
        assert!(filter.set_enabled(&named("get"), false));
        assert!(!filter.set_enabled(&named("get"), false));
    }

    #[test]
    fn switching_on_against_a_pattern_keeps_the_other_tools() {
        let mut filter = filter(None, Some("delete*"));
        filter.set_enabled(&named("delete_a"), true);
        assert_eq!(allowed(&filter), "get put delete_a");
        let include = filter.include.unwrap();
        assert!(include.has("*") && include.has("delete_a"));
        assert_eq!(include.written.len(), 2);
    }

    #[test]
    fn any_run_of_switches_changes_only_the_tool_that_is_named() {
        let lists = [
            None,
            Some(""),
            Some("get delete_a"),
            Some("delete*"),
            Some("* put"),
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut filter = filter(lists[random.usize(..5)], lists[random.usize(..5)]);
            let mut expected = TOOLS.map(|tool| filter.allows(&named(tool)));
            for _ in 0..20 {
                let index = random.usize(..TOOLS.len());
                expected[index] = random.bool();
                filter.set_enabled(&named(TOOLS[index]), expected[index]);
                assert_eq!(TOOLS.map(|tool| filter.allows(&named(tool))), expected);
            }
        }
    }
}
