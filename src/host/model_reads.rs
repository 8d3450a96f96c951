//! Where a model's `read_resource` leads: to the rest of a result, or to a server.

use super::call::{CallBatch, CallRequest, CallTarget};
use super::client::ListKind;
use super::cut_results::Recipient;
use super::model::arguments::Arguments;
use super::model::reader::ResourceQuery;
use super::server::asker::read_user;
use super::servers::Host;
use crate::js::{JsString, Result, error, object};

impl Host {
    /// The whole text of a result that was cut, if whoever makes these calls was given it.
    pub(super) async fn kept_text(
        &self,
        batch: &CallBatch,
        uri: &str,
    ) -> Result<(Recipient, JsString)> {
        for (recipient, text) in self.cut_results.copies_of(uri) {
            let asker = match &recipient {
                Recipient::AtServer(scope) => batch
                    .scope_at(&scope.server.name)
                    .await
                    .map(Recipient::AtServer),
                Recipient::AtHost(_) => self.own_recipient().await,
            };
            if asker.is_ok_and(|asker| asker == recipient) {
                return Ok((recipient, text));
            }
        }
        Err(error!(
            Usage,
            "That result is no longer kept. Ask its tool for less, if it is safe to call again."
        ))
    }

    pub(super) async fn own_recipient(&self) -> Result<Recipient> {
        read_user(&self.context).await.map(Recipient::AtHost)
    }

    /// The request for a server's resource, which is approved and audited like a call.
    pub(super) async fn read_request(
        &self,
        batch: &CallBatch,
        query: &ResourceQuery,
        id: Option<String>,
    ) -> Result<CallRequest> {
        let server = self.server_for(batch, query).await?;
        Ok(CallRequest {
            id,
            target: CallTarget::Resource { server },
            arguments: Arguments::from_app(object! { "uri" => query.uri }),
            parent: None,
            task_id: None,
        })
    }

    /// It never guesses, since a URI may tell one server what is another's business.
    async fn server_for(&self, batch: &CallBatch, query: &ResourceQuery) -> Result<String> {
        let mut servers = self.available_servers().await?;
        servers.retain(|server| server.outline.borrow().has(ListKind::Resources));
        let uri = JsString::from(query.uri.as_str());
        let mut meant = Vec::new();
        for server in &servers {
            let is_meant = match &query.server {
                // A model may know a server only by the prefix of its tools.
                Some(named) => {
                    server.name == *named || server.prefix.strip_suffix("__") == Some(named)
                }
                None if servers.len() == 1 => true,
                None => {
                    let scope = batch.scope_at(&server.name).await;
                    scope.is_ok_and(|scope| self.cut_results.has_link(&scope, &uri))
                }
            };
            meant.extend(is_meant.then_some(&server.name));
        }
        let names: Vec<_> = servers.iter().map(|server| server.name.as_str()).collect();
        match meant.as_slice() {
            [name] => Ok((*name).clone()),
            _ if names.is_empty() => {
                Err(error!(Usage, "No server that is connected has resources."))
            }
            _ => Err(error!(
                Usage,
                "Say which server has this resource: server must be \"{}\".",
                names.join("\" or \"")
            )),
        }
    }
}
