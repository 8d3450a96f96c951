//! A tool's result that stands for a 401, as servers made for ChatGPT send it.

use crate::context::ClientContext;
use crate::js::http::Response;
use crate::js::{Payload, text};
use crate::protocol::view::{RefusedCallView, ToolResultView};
use crate::rpc::Call;
use crate::transport::{Outcome, renew_credentials};

pub fn is_in(result: &Payload) -> bool {
    ToolResultView(result).is_error() && RefusedCallView(result).challenges().is_present()
}

/// Gives whether the provider has new credentials to try.
pub async fn answer(context: &ClientContext, call: &Call, result: &Payload) -> Outcome<bool> {
    let Some(provided) = call.provided.take() else {
        return Ok(false);
    };
    // A list turns into text with commas, as in the header.
    let response = Response::unauthorized(&text!("{}", RefusedCallView(result).challenges()))?;
    renew_credentials(context, &provided, call.sender(), &response, 1).await
}
