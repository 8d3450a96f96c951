//! `~` for the home folder, which a shell would have filled in.

use crate::config::output::{Checked, Note, ServerLocation};
use crate::config::shell::program_name;
use crate::config::variables::Variables;

const NO_HOME: &str = "has a ~ that is not expanded, since no value was given for HOME.";

/// Fills in a local server's `~` and `~/…`. Without a home folder they stay, as some servers expand them.
pub fn expand(location: &mut ServerLocation, variables: &mut Variables) -> Checked<Option<Note>> {
    let ServerLocation::Local {
        command,
        args,
        env,
        cwd,
    } = location
    else {
        return Ok(None);
    };
    // Their arguments are paths of another system, whose shell knows its own home folder.
    let runs_elsewhere = matches!(program_name(command), "ssh" | "wsl");
    let args = args.iter_mut().flatten().filter(|_| !runs_elsewhere);
    let values = env.iter_mut().flat_map(|env| &mut env.0);
    let texts = args
        .chain([command])
        .chain(cwd)
        .chain(values.map(|(_, value)| value));
    for path in texts.filter(|text| starts_at_home(text)) {
        let Some(home) = variables.home() else {
            return Ok(Some(Note::new(NO_HOME)));
        };
        variables.count_inserted(&home)?;
        *path = path.replacen('~', &home, 1);
    }
    Ok(None)
}

fn starts_at_home(text: &str) -> bool {
    text.strip_prefix('~')
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
}
