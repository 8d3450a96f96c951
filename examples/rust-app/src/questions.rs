//! What the host and the servers ask the user.

use crate::dialog::{Asking, Reply, ask};
use mcp_wasm_client::types::{FormAnswer, FormRequest, SamplingRequest, SamplingResult};
use mcp_wasm_client::{ApprovalRequest, Decision, Error, Result};

pub async fn approve(call: ApprovalRequest) -> Decision {
    let (server, tool, arguments) = (call.server, call.tool.name, call.arguments);
    let question = format!("Run {tool} on {server}?\n{arguments:#}");
    match ask(&question, Asking::Consent).await {
        Ok(Reply::Accepted(_)) => Decision::Once,
        Ok(Reply::Always) => Decision::Always,
        _ => Decision::Deny,
    }
}

pub async fn fill_in_form(form: FormRequest) -> Result<FormAnswer> {
    let schema = serde_json::to_string_pretty(&form.requested_schema)?;
    let question = format!("{}\nAnswer in JSON that fits:\n{schema}", form.message);
    Ok(match ask(&question, Asking::Text).await? {
        Reply::Accepted(json) => FormAnswer::Accept(serde_json::from_str(&json)?),
        Reply::Declined => FormAnswer::Decline,
        _ => FormAnswer::Cancel,
    })
}

/// A real app would call a model here, once the user has agreed.
pub async fn play_the_model(request: SamplingRequest) -> Result<SamplingResult> {
    let texts: Vec<String> = request.messages.iter().map(|said| said.text()).collect();
    match ask(&texts.join("\n"), Asking::Text).await? {
        Reply::Accepted(text) => Ok(SamplingResult::text("the user", text)),
        _ => Err(Error::denied("You did not answer the server.")),
    }
}
