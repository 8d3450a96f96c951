//! A listing offers several ways to one server. A URL is chosen before a package, since it runs nothing here.

use super::package::Package;
use super::value::{RegistryValue, fill};
use crate::config::json::{Json, JsonObject, Members};
use crate::config::output::{Checked, Pairs, ServerLocation};
use crate::config::variables::Variables;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listing<'a> {
    #[serde(borrow)]
    name: Option<Json<'a>>,
    remotes: Option<Json<'a>>,
    packages: Option<Json<'a>>,
    /// The registry's API puts the listing here.
    server: Option<Json<'a>>,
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
    fn of(object: &JsonObject<'a>) -> Option<Self> {
        let outer: Self = object.read().ok()?;
        let listing = match outer.server {
            Some(inner) => inner.read().ok()?,
            None => outer,
        };
        let has_ways = [listing.remotes, listing.packages]
            .into_iter()
            .flatten()
            .any(Json::is_list);
        (has_ways && listing.name?.text()?.contains('/')).then_some(listing)
    }
}

pub fn is_listing(object: &JsonObject) -> bool {
    Listing::of(object).is_some()
}

/// A model sees it before each tool's name, so `io.github.ada/weather` is `weather`, and `com.acme/mcp` is `acme`.
pub fn name(object: &JsonObject) -> Option<String> {
    let whole = Listing::of(object)?.name?.text()?;
    let (namespace, name) = whole.split_once('/')?;
    let says_nothing = ["", "mcp", "mcp-server", "server"].contains(&name);
    let name = if says_nothing {
        namespace.rsplit('.').next()?
    } else {
        name
    };
    Some(name.into())
}

pub fn read(object: &JsonObject, variables: &mut Variables) -> Checked<ServerLocation> {
    let listing = Listing::of(object).unwrap_or_default();
    let remotes: Vec<ListedRemote> = listing
        .remotes
        .map(Json::read)
        .transpose()?
        .unwrap_or_default();
    if let Some(remote) = remotes
        .iter()
        .find(|remote| remote.kind != "sse")
        .or(remotes.first())
    {
        return remote.endpoint(variables);
    }
    let packages: Vec<Package> = listing
        .packages
        .map(Json::read)
        .transpose()?
        .unwrap_or_default();
    let runnable = packages.iter().find(|package| package.runner().is_ok());
    let package = runnable.or(packages.first());
    let package = package.ok_or("it lists no \"remotes\" and no \"packages\".")?;
    package.endpoint(package.runner()?, variables)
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
