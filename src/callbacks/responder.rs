//! Declaring capabilities, and passing each request to its handler.

use super::form::{Form, without_content};
use super::link_offer::LinkOffers;
use super::refusal::{malformed, undeclared};
use super::sampling;
use crate::context::ClientContext;
use crate::js::{self, Error, Payload, Result, error, object, text};
use crate::options::{HandlerContext, checked_roots};
use crate::protocol::code;
use crate::protocol::view::{CapabilitiesView, ElicitationView};
use crate::version::Version;
use std::cell::RefCell;
use std::rc::Rc;

/// How to write the client's capabilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    Stateless,
    Session,
    /// With only the keys of this revision, for a server that refuses those that it does not know.
    Plain(Version),
}

pub struct Responder {
    context: Rc<ClientContext>,
    roots: RefCell<Option<Payload>>,
    pub link_offers: LinkOffers,
}

impl Responder {
    pub fn new(context: Rc<ClientContext>) -> Self {
        Self {
            roots: RefCell::new(context.options.roots.clone()),
            context,
            link_offers: LinkOffers::default(),
        }
    }

    pub fn capabilities(&self, declaration: Declaration) -> Payload {
        let options = &self.context.options;
        let hooks = self.context.hooks();
        let flag = |is_set: bool| is_set.then(Payload::object);
        let has_form = hooks.on_elicit_form.is_some();
        let announces_roots = (declaration != Declaration::Stateless).then_some(true);
        let capabilities = object! {
            "sampling" => flag(hooks.on_sampling.is_some()),
            "roots" => options.roots.as_ref().map(|_| object! { "listChanged" => announces_roots }),
        };
        if let Declaration::Plain(version) = declaration {
            return capabilities.with_field(
                "elicitation",
                &flag(has_form && version >= Version::June2025),
            );
        }
        if options.sampling_tools {
            CapabilitiesView(&capabilities)
                .sampling()
                .set("tools", &Payload::object());
        }
        let modes =
            object! { "form" => flag(has_form), "url" => flag(hooks.on_elicit_url.is_some()) };
        capabilities
            .with_field("elicitation", &hooks.can_elicit().then_some(modes))
            .with_field("extensions", &options.extensions)
    }

    pub fn roots(&self) -> Option<Payload> {
        self.roots.borrow().clone()
    }

    pub fn set_roots(&self, roots: Payload) -> Result<()> {
        if self.context.options.roots.is_none() {
            return Err(error!(
                Usage,
                "To use setRoots(), give connect() the roots option, even if it is []."
            ));
        }
        self.roots.replace(Some(checked_roots(roots)?));
        Ok(())
    }

    pub fn too_many_requests(&self) -> Error {
        let template = "The server has more than {} requests open at once. Raise limits.maxServerRequests to allow it.";
        error!(Limit, template, self.context.options.limits.server_requests)
    }

    /// Dropping the future tells the handler that its answer is no longer wanted.
    pub async fn answer(
        &self,
        method: Payload,
        params: Payload,
        asker: &HandlerContext,
    ) -> Result<Payload> {
        if method.is("roots/list")
            && let Some(roots) = self.roots()
        {
            return Ok(object! { "roots" => Payload::copy_of(&roots)? });
        }
        let hooks = self.context.hooks();
        if method.is("sampling/createMessage")
            && let Some(handler) = &hooks.on_sampling
        {
            sampling::check_request(&params, self.context.options.sampling_tools)?;
            return sampling::checked_answer(handler(params, asker).await?);
        }
        if method.is("elicitation/create") && hooks.can_elicit() {
            let mode = ElicitationView(&params).mode().or("form");
            return match (&hooks.on_elicit_form, &hooks.on_elicit_url) {
                (Some(handler), _) if mode.is("form") => {
                    let form = Form::read(&params)?;
                    form.checked_answer(&handler(params, asker).await?)
                }
                (_, Some(handler)) if mode.is("url") => {
                    let unsafe_url = || malformed("a URL that is not https, or http on loopback");
                    let offer = self.link_offers.admit(&params).ok_or_else(unsafe_url)?;
                    without_content(&handler(offer, asker).await?)
                }
                _ => Err(undeclared(
                    &text!("{} elicitation", mode),
                    code::INVALID_PARAMS,
                )),
            };
        }
        let mut handlers = hooks.handlers.iter();
        match handlers.find(|(name, _)| js::same(name, &method)) {
            Some((_, handler)) => handler(params, asker).await,
            None => Err(undeclared(&method, code::METHOD_NOT_FOUND)),
        }
    }
}
