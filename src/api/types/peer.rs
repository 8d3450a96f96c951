//! What each side says of itself.

use super::open::open_struct;

open_struct! {
    /// The name and version of a client or a server.
    Implementation {
        /// Its name for programs.
        #[serde(default, deserialize_with = "super::open::or_default")]
        name: String,
        /// Its version, in any format.
        #[serde(default, deserialize_with = "super::open::or_default")]
        version: String,
    }
    optional {
        /// A name for people.
        title: Option<String>,
        /// What it does.
        description: Option<String>,
        /// Its home page.
        website_url: Option<String>,
    }
}

impl Implementation {
    /// One that has a name and a version alone.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            ..Self::default()
        }
    }
}

open_struct! {
    /// A folder that a server may work in.
    Root {
        /// It must start with `file://`.
        uri: String,
    }
    optional {
        /// A name for people.
        name: Option<String>,
    }
}

impl Root {
    /// One without a name.
    pub fn new(uri: impl Into<String>) -> Self {
        Self {
            uri: uri.into(),
            ..Self::default()
        }
    }
}
