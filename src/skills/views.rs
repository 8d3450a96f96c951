//! The extension's payloads.

use crate::js::{JsString, Payload, view};

pub const EXTENSION: &str = "io.modelcontextprotocol/skills";

view! {
    SkillCapabilitiesView {
        settings: Payload = "extensions" / EXTENSION,
        reads_directories: bool = "extensions" / EXTENSION / "directoryRead",
    }

    /// The result of any request that is made here.
    SkillResultView {
        skills: Payload = "skills",
        skill: Payload = "skill",
        contents: Payload = "contents",
        resources: Payload = "resources",
    }

    SkillEntryView {
        uri: Payload = "uri",
        frontmatter: Payload = "frontmatter",
        name: Payload = "frontmatter" / "name",
        description: Payload = "frontmatter" / "description",
        resources: Payload = "resources",
    }

    /// A file as an entry or a directory lists it, or as it is read.
    SkillFileView {
        uri: Payload = "uri",
        digest: Payload = "digest",
        size: Payload = "size",
        mime_type: Option<JsString> = "mimeType",
        text: Option<JsString> = "text",
        blob: Option<JsString> = "blob",
    }
}
