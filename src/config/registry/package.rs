//! The command that runs a listed package.

use super::value::RegistryValue;
use crate::config::json::{Json, Section};
use crate::config::output::{Checked, Pairs, ServerLocation};
use crate::config::variables::Variables;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Package<'a> {
    #[serde(alias = "registry_type", alias = "registry_name")]
    registry_type: String,
    #[serde(alias = "registry_base_url")]
    registry_base_url: String,
    identifier: String,
    /// The identifier, in the first drafts.
    name: String,
    version: String,
    #[serde(borrow, alias = "file_sha256")]
    file_sha256: Option<Json<'a>>,
    #[serde(alias = "runtime_hint")]
    runtime_hint: String,
    transport: Section<PackageTransport>,
    #[serde(alias = "runtime_arguments")]
    runtime_arguments: Vec<RegistryValue<'a>>,
    #[serde(alias = "package_arguments")]
    package_arguments: Vec<RegistryValue<'a>>,
    #[serde(alias = "environment_variables")]
    environment_variables: Vec<RegistryValue<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PackageTransport {
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Runner {
    Npx,
    Uvx,
    Docker,
    Dnx,
}

impl Runner {
    fn command(self) -> &'static str {
        match self {
            Self::Npx => "npx",
            Self::Uvx => "uvx",
            Self::Docker => "docker",
            Self::Dnx => "dnx",
        }
    }

    /// The domains of the registry that it fetches from by default.
    fn domains(self) -> &'static [&'static str] {
        match self {
            Self::Npx => &["npmjs.org", "npmjs.com"],
            Self::Uvx => &["pypi.org"],
            Self::Docker => &["docker.io", "docker.com"],
            Self::Dnx => &["nuget.org"],
        }
    }
}

impl Package<'_> {
    /// What can run it just as it is listed.
    pub fn runner(&self) -> Checked<Runner> {
        let runner = match self.registry_type.trim().to_ascii_lowercase().as_str() {
            "npm" => Runner::Npx,
            "pypi" => Runner::Uvx,
            "oci" | "docker" => Runner::Docker,
            "nuget" => Runner::Dnx,
            _ => return Err("its \"registryType\" is not npm, pypi, oci or nuget, so it must be installed first.".into()),
        };
        let has_other_runner =
            !self.runtime_hint.is_empty() && self.runtime_hint != runner.command();
        let cause = if self.identifier().is_empty() || self.identifier().starts_with('-') {
            "its package has no usable \"identifier\"."
        } else if !matches!(self.transport.0.kind.as_str(), "" | "stdio") {
            "its package listens on a port. Start it yourself, and add its URL."
        } else if self.file_sha256.is_some() {
            "its package has a \"fileSha256\", which cannot be checked here."
        } else if runner != Runner::Docker && self.other_registry(runner).is_some() {
            // The public registry may have a stranger's package of that name.
            "its package is in another registry than the one that its runner uses."
        } else if has_other_runner && !self.runtime_arguments.is_empty() {
            "its \"runtimeArguments\" are for a runner that is not known here."
        } else {
            return Ok(runner);
        };
        Err(cause.into())
    }

    pub fn endpoint(&self, runner: Runner, variables: &mut Variables) -> Checked<ServerLocation> {
        let mut env = Pairs::default();
        for variable in &self.environment_variables {
            if let Some(value) = variable.resolve_credential(variables)? {
                env.set(&variable.name, value);
            }
        }

        let fixed: &[&str] = match runner {
            Runner::Npx => &["-y"],
            Runner::Uvx => &[],
            Runner::Docker => &["run", "-i", "--rm"],
            Runner::Dnx => &["--yes"],
        };
        let mut for_runner = self.runtime_words(variables)?;
        for_runner.retain(|word| !fixed.contains(&word.as_str()));
        let mut args: Vec<String> = fixed.iter().map(|word| word.to_string()).collect();
        if runner == Runner::Docker {
            // Only the name, so that no value shows in the list of processes.
            for (name, _) in env.0.iter().filter(|(name, _)| !for_runner.contains(name)) {
                args.extend(["-e".into(), name.clone()]);
            }
        }
        args.append(&mut self.with_reference(for_runner, runner)?);
        let mut for_package = Vec::new();
        for argument in &self.package_arguments {
            for_package.append(&mut argument.words(variables)?);
        }
        if runner == Runner::Dnx && !for_package.is_empty() {
            args.push("--".into());
        }
        args.extend(for_package);
        let env = (!env.is_empty()).then_some(env);
        Ok(ServerLocation::Local {
            command: runner.command().into(),
            args: Some(args),
            env,
            cwd: None,
        })
    }

    fn runtime_words(&self, variables: &mut Variables) -> Checked<Vec<String>> {
        let mut words = Vec::new();
        let mut arguments = self.runtime_arguments.iter().peekable();
        while let Some(argument) = arguments.next() {
            // Listings write `-e NAME` as two arguments.
            let next = arguments.next_if(|next| argument.is_short_flag_alone() && !next.is_named());
            let mut added = next.unwrap_or(argument).words(variables)?;
            if next.is_some() && !added.is_empty() {
                words.push(argument.name.clone());
            }
            words.append(&mut added);
        }
        Ok(words)
    }

    /// A runner takes the first word that belongs to no flag for the package. Many listings have theirs there already.
    fn with_reference(&self, mut words: Vec<String>, runner: Runner) -> Checked<Vec<String>> {
        let takes_value =
            |word: &String| word.starts_with('-') && !word.contains('=') && word != "--from";
        let mut is_value = false;
        let free = words.iter_mut().find(|word| {
            let is_free = !word.starts_with('-') && !is_value;
            is_value = takes_value(word);
            is_free
        });
        match free {
            None => words.push(self.reference(runner)),
            Some(word) if bare_name(word) != bare_name(self.identifier()) => {
                return Err(
                    "its \"runtimeArguments\" would run another package than the listed one."
                        .into(),
                );
            }
            // Python's extras are in the word alone.
            Some(word) if word.contains('[') => {}
            Some(word) => *word = self.reference(runner),
        }
        Ok(words)
    }

    fn identifier(&self) -> &str {
        if self.identifier.is_empty() {
            &self.name
        } else {
            &self.identifier
        }
    }

    fn other_registry(&self, runner: Runner) -> Option<&str> {
        let (_, address) = self
            .registry_base_url
            .split_once("://")
            .unwrap_or(("", &self.registry_base_url));
        let host = address.split('/').next().filter(|host| !host.is_empty())?;
        let is_in = |domain: &&str| {
            host.strip_suffix(domain)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        (!runner.domains().iter().any(is_in)).then_some(host)
    }

    /// The package with its version, as its runner wants it.
    fn reference(&self, runner: Runner) -> String {
        let mut reference = self.identifier().to_string();
        let mut separator = "@";
        if runner == Runner::Docker {
            let (first, _) = reference.split_once('/').unwrap_or_default();
            if let Some(host) = self
                .other_registry(runner)
                .filter(|_| !first.contains(['.', ':']))
            {
                reference = format!("{host}/{reference}");
            }
            let has_tag = reference
                .rsplit('/')
                .next()
                .is_some_and(|image| image.contains(':'));
            if has_tag {
                return reference;
            }
            separator = ":";
        }
        match self.version.as_str() {
            "" => reference,
            version => reference + separator + version,
        }
    }
}

/// Without its registry, scope and version.
fn bare_name(package: &str) -> Option<&str> {
    package
        .rsplit('/')
        .next()?
        .split(['@', ':', '[', '='])
        .next()
}
