//! Resources and their contents.

use super::open::{one_or_many, open_struct};

open_struct! {
    /// Something that can be read.
    Resource {
        /// What it is read by.
        uri: String,
    }
    optional {
        /// Its name, such as a file's.
        name: String,
        /// A name for people.
        title: Option<String>,
        /// What it holds.
        description: Option<String>,
        /// Such as `text/plain`.
        mime_type: Option<String>,
        /// Its size in bytes.
        size: Option<u64>,
    }
}

open_struct! {
    /// A family of resources.
    ResourceTemplate {
        /// Their URIs, as an RFC 6570 template.
        uri_template: String,
    }
    optional {
        /// Its name.
        name: String,
        /// A name for people.
        title: Option<String>,
        /// What they hold.
        description: Option<String>,
        /// Their type, if all have the same.
        mime_type: Option<String>,
    }
}

open_struct! {
    /// The contents of one resource: either `text` or `blob`.
    ResourceContents {
        /// The contents, if they are text.
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        /// The contents in base64, if they are bytes.
        #[serde(skip_serializing_if = "Option::is_none")]
        blob: Option<String>,
    }
    optional {
        /// The resource, which may be a part of the one that was read.
        uri: String,
        /// Such as `text/plain`.
        mime_type: Option<String>,
    }
}

open_struct! {
    /// What reading a resource gave.
    ReadResourceResult {
        /// One entry, or several for something like a folder.
        #[serde(default, deserialize_with = "one_or_many")]
        contents: Vec<ResourceContents>,
    }
}
