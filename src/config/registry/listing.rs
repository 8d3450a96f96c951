//! A listing offers several ways to one server. A URL is chosen before a package, since it runs nothing here.

use super::package::Package;
use super::value::{RegistryValue, fill};
use crate::config::json::{Json, JsonObject, Members};
use crate::config::output::{Checked, Pairs, ServerLocation};
use crate::config::variables::Variables;
use serde::Deserialize;

pub struct Listing<'a> {
    /// With its namespace.
    name: String,
    remotes: Option<Json<'a>>,
    packages: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedRemote<'a> {
    #[serde(rename = "type", alias = "transport_type")]
    kind: String,
    url: String,
    #[serde(borrow)]
    headers: Vec<RegistryValue<'a>>,
    variables: Members<Json<'a>>,
}

impl<'a> Listing<'a> {
    /// `None` if the entry is not one.
    pub fn of(entry: &JsonObject<'a>) -> Option<Self> {
        // The registry's API puts the listing here.
        let inner = entry.get("server").map(Json::object).transpose().ok()?;
        let object = inner.as_ref().unwrap_or(entry);
        let listing = Self {
            name: object.get("name")?.text()?,
            remotes: object.get("remotes"),
            packages: object.get("packages"),
        };
        let mut ways = listing.remotes.into_iter().chain(listing.packages);
        (ways.any(Json::is_list) && listing.name.contains('/')).then_some(listing)
    }

    /// A model sees it before each tool's name, so `io.github.ada/weather` is `weather`, and `com.acme/mcp` is `acme`.
    pub fn short_name(self) -> Option<String> {
        let name = match self.name.split_once('/')? {
            (namespace, "" | "mcp" | "mcp-server" | "server") => namespace.rsplit('.').next()?,
            (_, name) => name,
        };
        Some(name.into())
    }

    pub fn endpoint(&self, variables: &mut Variables) -> Checked<ServerLocation> {
        let remotes: Vec<ListedRemote> = self.remotes.map_or(Ok(Vec::new()), Json::read)?;
        let streamable = remotes.iter().find(|remote| remote.kind != "sse");
        if let Some(remote) = streamable.or(remotes.first()) {
            return remote.endpoint(variables);
        }
        let packages: Vec<Package> = self.packages.map_or(Ok(Vec::new()), Json::read)?;
        let runnable = packages.iter().find(|package| package.runner().is_ok());
        let package = runnable.or(packages.first());
        let package = package.ok_or("it lists no \"remotes\" and no \"packages\".")?;
        package.endpoint(package.runner()?, variables)
    }
}

impl ListedRemote<'_> {
    fn endpoint(&self, variables: &mut Variables) -> Checked<ServerLocation> {
        let url = fill(&self.url, &self.variables, true, variables)?.unwrap_or_default();
        if url.contains('{') {
            return Err("its URL has a {variable} that it does not declare.".into());
        }
        let mut headers = Pairs::default();
        for header in &self.headers {
            if let Some(value) = header.resolve_credential(variables)? {
                headers.set_header(&header.name, &value);
            }
        }
        Ok(ServerLocation::Remote { url, headers })
    }
}
