//! The two functions that join a host. Their definitions say nothing of what is connected, so an API can cache them.

use super::catalogue::{HostTools, SERVER_NAME};
use super::limits::{MAX_MEMORY_BYTES, ScriptLimits};
use super::run::ScriptRun;
use super::sandbox::ScriptSandbox;
use crate::js::{self, Fields, JsString, JsValue, Payload, Result, array, error, object, text};

const ABOUT_RUN: &str = "Runs JavaScript that calls your other tools. Use it to chain calls, or to filter large \
    results without reading them: you get only what it returns or gives to console.log. \
    `await tools.server__tool(args)` gives the result's structured content, or else its text, and throws if the call \
    fails or the user refuses it. Write tools[\"a__b-c\"] for a name with a hyphen. code__types has the types. An \
    integer beyond 2^53 is a BigInt. There are no imports, timers or network, and nothing is kept between scripts. \
    Await every promise, or its error is lost.";
const ABOUT_TYPES: &str =
    "Gives the TypeScript types of tools' arguments and results, for a script of code__run.";

/// The server's `name` and `functions`, given the `execute` of each.
pub fn server(run: &JsValue, types: &JsValue) -> Payload {
    let functions = object! {
        "run" => function(ABOUT_RUN, "code", "The body of an async function, in plain JavaScript.", run),
        "types" => function(ABOUT_TYPES, "query", "Tools' exact names, or keywords for what one does.", types),
    };
    object! { "name" => SERVER_NAME, "functions" => functions }
}

/// `arguments` and `context` are those of `execute`.
pub async fn run(
    tools: &HostTools,
    limits: ScriptLimits,
    sandbox: &JsValue,
    arguments: &JsValue,
    context: &JsValue,
) -> Result<Payload> {
    let (code, names) = (argument(arguments, "code")?, tools.names()?);
    let context = Fields::of(context, "context")?;
    // Scripts that start scripts would escape every limit.
    if context.value("parent")?.is_some() {
        return Err(error!(Usage, "A script cannot run another script."));
    }
    let call_tool = context.callback("callTool")?;
    let call_tool =
        call_tool.ok_or_else(|| error!(Usage, "A script must be run through its host."))?;

    let aborted = js::aborted(context.signal()?.as_ref());
    let script = ScriptRun::new(limits, call_tool).finish(
        ScriptSandbox::new(sandbox, limits)?,
        &code,
        &names,
    );
    let outcome = js::first(async { Err(aborted.await) }, script).await?;
    let (Ok(text) | Err(text)) = &outcome;
    Ok(object! {
        "content" => array![object! { "type" => "text", "text" => text }],
        "isError" => outcome.is_err().then_some(true),
    })
}

pub fn types(tools: &HostTools, arguments: &JsValue) -> Result<String> {
    tools.declarations(&argument(arguments, "query")?)
}

/// The host runs a read-only tool of this trusted server without asking. It asks about each call of a script instead.
fn function(
    description: &'static str,
    parameter: &'static str,
    about: &'static str,
    execute: &JsValue,
) -> Payload {
    let properties =
        object! { parameter => object! { "type" => "string", "description" => about } };
    object! {
        "description" => description,
        "inputSchema" => object! { "type" => "object", "properties" => properties, "required" => array![parameter] },
        "annotations" => object! { "readOnlyHint" => true },
        "waitsForUser" => true,
        "execute" => execute,
    }
}

fn argument(arguments: &JsValue, name: &'static str) -> Result<JsString> {
    Ok(Fields::of(arguments, "arguments")?
        .text(name)?
        .unwrap_or_else(|| text!("")))
}

/// `options` are those of `offerCode()`.
pub fn read_limits(options: &JsValue) -> Result<ScriptLimits> {
    let limits = Fields::of(options, "options")?.nested("limits")?;
    if let Some(key) = limits
        .unknown_keys(&["maxCpuMs", "maxMemoryBytes", "maxCalls"])
        .next()
    {
        return Err(error!(Usage, "There is no limit called {}.", key));
    }
    let read = |key: &'static str, default: u32, least: u32, most: u32| match limits.number(key)? {
        None => Ok(default),
        Some(value) if (f64::from(least)..=f64::from(most)).contains(&value) => Ok(value as u32),
        Some(_) => Err(error!(
            Usage,
            "{} must be a number from {} to {}.", key, least, most
        )),
    };
    const MOST: u32 = 1_000_000_000;
    let defaults = ScriptLimits::default();
    Ok(ScriptLimits {
        cpu_ms: read("maxCpuMs", defaults.cpu_ms, 1, MOST)?,
        memory_bytes: read("maxMemoryBytes", defaults.memory_bytes, 1, MAX_MEMORY_BYTES)?,
        calls: read("maxCalls", defaults.calls, 0, MOST)?,
    })
}
