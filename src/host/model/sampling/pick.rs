//! Choosing among the app's models by a server's preferences.

use crate::host::model::strings::{readable, short_name};
use crate::js::{Error, Fields, JsValue, Payload, Result, error};
use crate::protocol::block::one_or_many;
use crate::protocol::view::{ModelHintView, ModelPreferencesView};

/// A model's ratings, or a server's priorities, each from 0 to 1.
#[derive(Clone, Copy, Default)]
struct Qualities {
    intelligence: f64,
    speed: f64,
    cost: f64,
}

struct Candidate {
    /// Its name and aliases, in lower case.
    names: Vec<String>,
    ratings: Qualities,
}

impl Candidate {
    fn read(model: &JsValue) -> Result<Self> {
        let model = Fields::of(model, "A model")?;
        let aliases = one_or_many(model.json("aliases")?.unwrap_or_default());
        let names = aliases.chain(model.json("name")?);
        let rating = |key| Ok::<_, Error>(model.number(key)?.unwrap_or(0.5));
        Ok(Self {
            names: names.filter_map(|name| in_lower_case(&name)).collect(),
            ratings: Qualities {
                intelligence: rating("intelligence")?,
                speed: rating("speed")?,
                cost: rating("cost")?,
            },
        })
    }

    fn matches(&self, hint: &str) -> bool {
        self.names.iter().any(|name| name.contains(hint))
    }

    fn score(&self, priorities: Qualities) -> f64 {
        let Qualities {
            intelligence,
            speed,
            cost,
        } = self.ratings;
        priorities.intelligence * intelligence + priorities.speed * speed - priorities.cost * cost
    }
}

pub fn pick_model(models: &Payload, preferences: &Payload) -> Result<Payload> {
    let mut candidates = Vec::new();
    for model in models.items() {
        candidates.push(Candidate::read(&model)?);
    }
    let preferences = ModelPreferencesView(preferences);
    let hints = preferences.hints().items();
    let hints = hints.filter_map(|hint| in_lower_case(&ModelHintView(&hint).name()));
    let priority = |given: Option<f64>| given.map_or(0.0, |value| value.clamp(0.0, 1.0));
    let priorities = Qualities {
        intelligence: priority(preferences.intelligence()),
        speed: priority(preferences.speed()),
        cost: priority(preferences.cost()),
    };
    match best(&candidates, hints, priorities) {
        Some(index) => Ok(models.at(index as u32)),
        None => Err(error!(
            Usage,
            "pickModel() needs a list of at least one model."
        )),
    }
}

fn in_lower_case(name: &Payload) -> Option<String> {
    short_name(&readable(name)?.to_lower_case())
}

/// The first hint that matches any model narrows the choice, and the priorities decide within it.
fn best(
    candidates: &[Candidate],
    mut hints: impl Iterator<Item = String>,
    priorities: Qualities,
) -> Option<usize> {
    let hint = hints.find(|hint| candidates.iter().any(|model| model.matches(hint)));
    let fits = |model: &Candidate| hint.as_ref().is_none_or(|hint| model.matches(hint));
    let fitting = candidates
        .iter()
        .enumerate()
        .filter(|(_, model)| fits(model));
    let scored = fitting.map(|(index, model)| (index, model.score(priorities)));
    let best = scored.reduce(|best, other| if other.1 > best.1 { other } else { best });
    best.map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(hints: &[&str], priorities: Qualities) -> Option<usize> {
        let models =
            [("acme-mid", 0.5), ("acme-large", 1.0), ("tiny", 0.0)].map(|(name, size)| Candidate {
                names: vec![name.to_owned()],
                ratings: Qualities {
                    intelligence: size,
                    speed: 1.0 - size,
                    cost: size,
                },
            });
        let hints = hints.iter().map(|hint| (*hint).to_owned());
        best(&models, hints, priorities)
    }

    #[test]
    fn the_first_hint_that_matches_outweighs_any_priority() {
        let clever = Qualities {
            intelligence: 1.0,
            ..Qualities::default()
        };
        assert_eq!(pick(&["none", "tiny", "acme"], clever), Some(2));
    }

    #[test]
    fn priorities_decide_within_a_hint_and_the_earlier_model_wins_a_tie() {
        let cheap = Qualities {
            cost: 1.0,
            ..Qualities::default()
        };
        assert_eq!(pick(&["acme"], cheap), Some(0));
        assert_eq!(pick(&[], cheap), Some(2));
        assert_eq!(pick(&[], Qualities::default()), Some(0));
    }
}
